mod ignored_composite_spec;
mod invalid_meta_resource;
mod invalid_template;
mod invalid_template_annotation;
mod invalid_template_call;
mod invalid_template_output;
mod nothing_marks_ready;
mod unformatted_value;
mod unguarded_observed_read;
mod unguarded_optional_field;
mod unknown_template_field;
mod unknown_template_resource;

use xpvet_model::Span;
use xpvet_syntax::edit::Edit;

use crate::rules::prelude::*;

pub(super) static RULES: &[&Rule] = &[
    &ignored_composite_spec::RULE,
    &invalid_meta_resource::RULE,
    &invalid_template::RULE,
    &invalid_template_annotation::RULE,
    &invalid_template_call::RULE,
    &invalid_template_output::RULE,
    &nothing_marks_ready::RULE,
    &unformatted_value::RULE,
    &unguarded_observed_read::RULE,
    &unguarded_optional_field::RULE,
    &unknown_template_field::RULE,
    &unknown_template_resource::RULE,
];

/// A template may run across files, so its findings name their own.
fn report<'c>(cx: &'c mut Context<'_>, severity: Severity, span: &Span, message: impl Into<String>) -> &'c mut Finding {
    cx.report_at(severity, span.clone(), message)
}

/// Offers the closest of the names in place of the finding's own text. Tells whether there was one.
fn respell<'a>(finding: &mut Finding, written: &str, names: impl IntoIterator<Item = &'a str>) -> bool {
    let Some(closest) = spelling::closest(written, names) else { return false };
    let edit = Edit::replace(finding.span.range, closest.name);
    finding.suggest(closest.name, edit).typo(closest.is_typo);
    true
}
