//! Reports what is wrong with an XRD's own rules.

use xpvet_model::{Object, Xrd};
use xpvet_schema::cel::{self, Fault, FaultKind};
use xpvet_syntax::edit::Edit;
use xpvet_syntax::yaml::ScalarMap;

use crate::rules::prelude::*;

pub(super) fn report(cx: &mut Context<'_>, object: &Object, xrd: &Xrd, kind: FaultKind) {
    // An overlay may well add the field or the limit.
    let is_open = kind != FaultKind::Invalid && cx.view.is_partial(cx.file, object);
    if is_open || !cx.file.text.contains("x-kubernetes-validations") {
        return;
    }
    // A claim has other injected fields than its composite, and the rules must suit both.
    let versions = xrd.definitions().flat_map(|definition| &definition.versions);
    for schema in versions.filter_map(|version| version.schema.get()) {
        for fault in cel::audit(schema).iter().filter(|fault| fault.flaw.kind == kind) {
            let is_at_root = schema.rules.iter().any(|rule| rule.written.range.contains(fault.node.range));
            if !(is_at_root && cx.view.releases().all_before(2, 2)) {
                report_one(cx, fault);
            }
        }
    }
}

fn report_one(cx: &mut Context<'_>, Fault { node, flaw }: &Fault<'_>) {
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
