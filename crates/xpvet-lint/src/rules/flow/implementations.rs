use std::rc::Rc;

use xpvet_model::flow::{Tracer, Wiring};
use xpvet_model::{Kind, Object, Xrd};

use crate::rules::prelude::*;

/// An XRD's composite, at the version that Compositions read, with the wiring of each of them. `None` unless there is
/// one, and all of them can be read.
pub(super) fn of<'p>(cx: &Context<'p>, object: &Object, xrd: &Xrd) -> Option<(Kind, Vec<Rc<Wiring<'p>>>)> {
    let (view, composite) = (cx.view, xrd.composite.as_ref()?);
    let lookup = view.lookup_by_name(&composite.group, xrd.referenceable()?.str_at(&["name"])?, &composite.kind);
    let kind = lookup.kinds.iter().find(|kind| kind.xrd.as_deref().is_some_and(|its| std::ptr::eq(its, xrd)))?;
    if view.may_hide("Composition") || view.is_partial(cx.file, object) {
        return None;
    }
    let tracer = Tracer::new(view);
    let wirings: Vec<_> = view.compositions_for(kind, None).into_iter().filter_map(|it| tracer.wiring(it)).collect();
    (!wirings.is_empty()).then(|| (kind.clone(), wirings))
}
