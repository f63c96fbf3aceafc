//! Reports what is wrong with an XRD's own rules.

use xpvet_schema::cel::{Fault, FaultKind};
use xpvet_syntax::edit::Edit;
use xpvet_syntax::yaml::ScalarMap;

use crate::rules::prelude::*;

pub(super) fn report(cx: &mut Context<'_>, Fault { node, flaw }: &Fault<'_>, kind: FaultKind) {
    if flaw.kind != kind {
        return;
    }
    let file = cx.file;
    let range = flaw.range.map_or(node.focus(), |range| ScalarMap::new(node, &file.text).to_file(range));
    let finding = cx.error(range, format!("{}, so the CRD is refused", flaw.complaint));
    match (&flaw.meant, &flaw.help) {
        (Some(meant), _) => _ = finding.suggest(meant, Edit::replace(range, meant.as_str())),
        (None, Some(help)) => _ = finding.help(help),
        (None, None) => {}
    }
    for (range, note) in &flaw.related {
        finding.related(file.span(*range), note);
    }
}
