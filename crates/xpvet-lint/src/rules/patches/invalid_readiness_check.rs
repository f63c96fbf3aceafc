use xpvet_model::functions::patch_and_transform::{Access, PathUse, Site, Templates};
use xpvet_model::{Engine, Kind};
use xpvet_schema::Schema;

use super::keywords::{choose, require};
use super::wrong_path::WrongPath;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-readiness-check",
    severity: Severity::Error,
    summary: "A readiness check that can never pass",
    explanation: "\
A check reads the observed resource. If its `fieldPath` cannot exist, or holds another type than the check compares, the
resource never counts as ready, and neither does the composite, although everything has been created.

A function gets every number as a float, so `MatchInteger` works only in native mode.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: replica
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: Instance
    spec:
      forProvider: {region: eu-west-1}
  readinessChecks:
    - {type: MatchString, fieldPath: status.atProvider.state, matchString: available}",
        good: "\
- name: replica
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: Instance
    spec:
      forProvider: {region: eu-west-1}
  readinessChecks:
    - {type: MatchString, fieldPath: status.atProvider.status, matchString: available}",
    },
    checks: &[Check::Templates(check_entries), Check::PathInto(check_path)],
};

/// Each type with the keys that it needs, and the type of the field that it compares.
const TYPES: [(&str, &[&str], Option<Type>); 7] = [
    ("None", &[], None),
    ("NonEmpty", &["fieldPath"], None),
    ("MatchString", &["fieldPath", "matchString"], Some(Type::String)),
    ("MatchInteger", &["fieldPath", "matchInteger"], Some(Type::Integer)),
    ("MatchTrue", &["fieldPath"], Some(Type::Boolean)),
    ("MatchFalse", &["fieldPath"], Some(Type::Boolean)),
    ("MatchCondition", &["matchCondition"], None),
];

fn check_entries(cx: &mut Context<'_>, site: Site<'_>, templates: &Templates) {
    for node in templates.resources.iter().flat_map(|template| &template.readiness_checks).map(|check| &check.node) {
        require(cx, node, "type", "a readiness check");
        let chosen = choose(cx, node, "type", &TYPES.map(|(name, ..)| name));
        check_status(cx, node);
        let Some((name, keys, _)) = TYPES.into_iter().find(|(name, ..)| Some(*name) == chosen) else { continue };
        for (&key, value) in keys
            .iter()
            .filter_map(|key| Some((key, require(cx, node, key, &format!("a `{name}` check"))?)))
            .collect::<Vec<_>>()
        {
            let is_zero = value.as_str() == Some("") || value.as_i64() == Some(0);
            match site.engine {
                Engine::Native if is_zero => {
                    _ = cx.error(
                        value.range,
                        format!("Crossplane takes this `{key}` for a missing one, and refuses the Composition"),
                    )
                }
                Engine::Function if key == "matchInteger" => {
                    cx.error(value.head, "a function gets every number as a float, so `MatchInteger` never passes")
                        .help("use `NonEmpty`, or compare a condition or a string");
                }
                _ => {}
            }
        }
    }
}

fn check_status(cx: &mut Context<'_>, check: &Node) {
    let Some((node, text)) = check.at(&["matchCondition", "status"]).and_then(|it| Some((it, it.as_str()?))) else {
        return;
    };
    if let Some(meant) = ["True", "False"].into_iter().find(|it| *it != text && it.eq_ignore_ascii_case(text)) {
        let edit = cx.editor().set_string(node, meant);
        cx.error(node.range, format!("no condition has the status `{text}`, so the check never passes"))
            .suggest(meant, edit);
    }
}

fn check_path(cx: &mut Context<'_>, used: &PathUse<'_>, kind: &Kind, schema: &Schema) {
    let Access::Readiness(node) = used.access else { return };
    if let Some(wrong) = WrongPath::find(used, kind, schema) {
        wrong.report(cx, Severity::Error, "the resource never counts as ready");
    }
    let compared =
        TYPES.into_iter().find_map(|(name, _, ty)| Some((name, ty?)).filter(|_| node.str_at(&["type"]) == Some(name)));
    if let Some(((name, ty), field)) =
        compared.zip(used.resolve(schema).known()).filter(|((_, ty), field)| !field.accepts(*ty))
    {
        let message = format!(
            "`{name}` compares {ty}, but this field of {kind} is {}, so the check never passes",
            field.expected()
        );
        cx.error(used.path.node.range, message);
    }
}
