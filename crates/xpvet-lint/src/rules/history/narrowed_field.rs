use serde_json::Value as Json;
use xpvet_schema::{Additional, ListType, Schema};

use super::fields::{self, Field};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "narrowed-field",
    severity: Severity::Warning,
    summary: "A field of a served version that refuses values which it took",
    explanation: "\
Manifests that were valid are refused once the new XRD is applied.

| Change | Severity |
|---|---|
| an `enum` is added, or loses a value | warning |
| a bound on a number, a length or a count is added or tightened | warning |
| a `pattern` is added | warning |
| a list becomes a `set` or a `map`, which allow no duplicates | warning |
| an object stops taking undeclared keys | warning |
| a `pattern` is changed, or a CEL rule is added or changed | info, since it may be as wide as before |",
    example: Example {
        place: Place::Changed(xrd!("properties:", "  tier: {type: string, enum: [basic, fast]}")),
        bad: xrd!("properties:", "  tier: {type: string, enum: [standard, fast]}"),
        good: xrd!("properties:", "  tier: {type: string, enum: [basic, standard, fast]}"),
    },
    checks: &[Check::Xrd(|cx, object, xrd| fields::compare(cx, object, xrd, check))],
};

/// The keywords of a lower and an upper bound, and the least that the bounded quantity can be.
const BOUNDS: [(&str, &str, f64); 4] = [
    ("minimum", "maximum", f64::NEG_INFINITY),
    ("minLength", "maxLength", 0.0),
    ("minItems", "maxItems", 0.0),
    ("minProperties", "maxProperties", 0.0),
];

fn check(cx: &mut Context<'_>, field: &Field<'_>) {
    let Field { old, new, path, version, place } = *field;
    if field.lost_type().is_some() {
        return;
    }
    let name = if path.is_empty() { format!("`{version}`") } else { format!("`{path}` of `{version}`") };
    if let Some(change) = narrowing(old, new) {
        cx.warning(place, format!("{name} {change}, so objects that were valid may be refused"))
            .help("first make sure that no claim or composite has such a value");
    } else if let Some(change) = possible_narrowing(old, new) {
        cx.info(place, format!("{name} {change}, which may refuse objects that were valid"));
    }
}

fn keyword<'s>(schema: &'s Schema, name: &str) -> Option<&'s Json> {
    schema.constraints.as_ref()?.keyword(name)
}

fn narrowing(old: &Schema, new: &Schema) -> Option<String> {
    if !old.allowed.is_empty() {
        let is_refused = |schema: &Schema, value| {
            !(schema.allowed.is_empty() || schema.allowed.contains(value))
                || schema.constraints.as_ref().is_some_and(|constraints| constraints.complaint(&value.0).is_some())
        };
        let lost: Vec<_> = old.allowed.iter().filter(|it| is_refused(new, it) && !is_refused(old, it)).collect();
        return (!lost.is_empty()).then(|| format!("no longer takes {}", wording::list(lost, "or")));
    }
    let is_open = |schema: &Schema| schema.preserves_unknown || !matches!(schema.additional, Additional::None);
    if !new.allowed.is_empty() {
        Some(format!("now takes only {}", wording::list(&new.allowed, "or")))
    } else if let (None, Some(pattern)) = (keyword(old, "goPattern"), keyword(new, "goPattern").and_then(Json::as_str))
    {
        Some(format!("must now match `{pattern}`"))
    } else if let (None, Some(format)) = (keyword(old, "goFormat"), keyword(new, "goFormat").and_then(Json::as_str)) {
        Some(format!("must now have the format `{format}`"))
    } else if old.list_type == ListType::Atomic && new.list_type != ListType::Atomic {
        Some("no longer takes duplicates".to_owned())
    } else if new.ty == Some(Type::Object) && is_open(old) && !is_open(new) {
        Some("no longer takes undeclared keys".to_owned())
    } else {
        tighter_bound(old, new)
    }
}

fn tighter_bound(old: &Schema, new: &Schema) -> Option<String> {
    let bound = |schema, name| keyword(schema, name).and_then(Json::as_f64);
    let tightened = BOUNDS.into_iter().find_map(|(lower, upper, least)| {
        let raised = bound(new, lower).filter(|&now| now > bound(old, lower).unwrap_or(least));
        let lowered = bound(new, upper).filter(|&now| now < bound(old, upper).unwrap_or(f64::INFINITY));
        raised.map(|now| (lower, now)).or(lowered.map(|now| (upper, now)))
    });
    let excluded =
        [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")].into_iter().find(|(flag, name)| {
            keyword(new, flag).is_some() && keyword(old, flag).is_none() && bound(old, name) == bound(new, name)
        });
    let excluded = excluded.map(|(flag, _)| format!("now has `{flag}`"));
    tightened.map(|(name, now)| format!("now has `{name}: {now}`")).or(excluded)
}

fn possible_narrowing(old: &Schema, new: &Schema) -> Option<&'static str> {
    let pattern = keyword(new, "goPattern").filter(|_| old.allowed.is_empty());
    if pattern.is_some() && pattern != keyword(old, "goPattern") {
        return Some("has another `pattern`");
    }
    let is_known = |rule: &str| old.rules.iter().any(|was| was.rule.split_whitespace().eq(rule.split_whitespace()));
    new.rules.iter().any(|now| !is_known(&now.rule)).then_some("has a new CEL rule")
}
