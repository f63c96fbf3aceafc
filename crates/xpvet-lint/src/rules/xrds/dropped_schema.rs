use xpvet_model::{Object, Xrd};

use super::keywords::{self, DOCUMENTATION, PRESERVE_UNKNOWN};
use super::schema_walk;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "dropped-schema",
    severity: Severity::Warning,
    summary: "A part of an XRD's schema that Crossplane does not copy into the CRD",
    explanation: "\
Crossplane builds the CRD from a fixed skeleton, and copies only these parts into it. The rest is dropped with no error.

| Place | Kept |
|---|---|
| the root | `description`; `x-kubernetes-validations` from 2.2 |
| `metadata` | the `maxLength` of `name` |
| `spec` | `properties`, `required`, `description`, `oneOf`, `x-kubernetes-validations`; `x-kubernetes-preserve-unknown-fields` from 1.17 |
| `status` | the same, but never `x-kubernetes-preserve-unknown-fields` |

So a free-form `status` does not work, while a free-form `status.outputs` does. Where nothing that matters is lost, this is
an info.",
    example: Example {
        place: Place::Alone("xrd.yaml"),
        bad: concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
            "
          properties:
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true"
        ),
        good: concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
            "
          properties:
            status:
              type: object
              properties:
                outputs:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true"
        ),
    },
    checks: &[Check::Xrd(check)],
};

const VALIDATIONS: &str = "x-kubernetes-validations";
const ROOT_FIELDS: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];

fn check(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    for root in schema_walk::roots(xrd) {
        check_keywords(cx, root, "the root");
        for field in root.entries_at(&["properties"]).iter().filter(|field| field.node.is_map()) {
            match field.key.as_str() {
                "spec" => check_keywords(cx, &field.node, "`spec`"),
                "status" => check_keywords(cx, &field.node, "`status`"),
                "metadata" => check_metadata(cx, &field.node),
                "apiVersion" | "kind" => {}
                name => report_root_field(cx, root, name, &field.node),
            }
        }
        let is_spec_field = |name: &&Node| {
            name.as_str().is_some_and(|name| {
                let is_enforced =
                    root.items_at(&["properties", "spec", "required"]).iter().any(|it| it.as_str() == Some(name));
                !is_enforced && root.at(&["properties", "spec", "properties", name]).is_some()
            })
        };
        if let Some(name) = root.items_at(&["required"]).iter().find(is_spec_field) {
            cx.warning(
                name.range,
                format!("Crossplane drops the root's `required`, so {} stays optional", wording::value(name)),
            )
            .help("list it in the `required` of `spec`");
        }
    }
}

fn report_root_field(cx: &mut Context<'_>, root: &Node, name: &str, node: &Node) {
    let editor = cx.editor();
    let finding = cx.warning(
        node.head,
        format!("Crossplane keeps only `spec` and `status`, so the field `{name}` is dropped silently"),
    );
    match spelling::typo_of(name, ROOT_FIELDS.into_iter().filter(|field| root.at(&["properties", field]).is_none())) {
        Some(meant) => finding.suggest(meant, editor.rename_key(node, meant)),
        None => finding.help("move it into the `properties` of `spec`"),
    };
}

fn check_keywords(cx: &mut Context<'_>, schema: &Node, place: &str) {
    let (is_root, releases) = (place == "the root", cx.view.releases());
    for entry in schema.entries().iter().filter(|entry| keywords::named(&entry.key).is_some()) {
        let (key, value) = (entry.key.as_str(), &entry.node);
        let is_idle = value.is_null()
            || value.as_bool() == Some(false)
            || value.ty().is_some_and(|ty| !ty.is_scalar() && value.children().next().is_none());
        let (severity, help) = match key {
            _ if is_idle || DOCUMENTATION.contains(&key) => continue,
            "type" | "properties" | "required" | "nullable" => continue,
            VALIDATIONS if !is_root || !releases.all_before(2, 2) => continue,
            VALIDATIONS => (Severity::Warning, "before Crossplane 2.2, rules work only on `spec`, `status` and below"),
            "oneOf" if !is_root && !releases.all_before(1, 15) => continue,
            PRESERVE_UNKNOWN if place == "`spec`" && !releases.all_before(1, 17) => continue,
            PRESERVE_UNKNOWN | "additionalProperties" => {
                let has_fields = !schema.entries_at(&["properties"]).is_empty()
                    || (place == "`spec`" && key != PRESERVE_UNKNOWN && schema.is_true(PRESERVE_UNKNOWN));
                let severity = if has_fields { Severity::Info } else { Severity::Warning };
                (severity, "only declared fields exist here; make a field one level down free-form instead")
            }
            "default" => (Severity::Warning, "put a default on each field"),
            "anyOf" | "allOf" | "oneOf" | "not" | "minProperties" | "maxProperties" => {
                (Severity::Warning, "say it as a CEL rule in the `x-kubernetes-validations` of `spec`")
            }
            _ => (Severity::Info, "it has no effect here"),
        };
        cx.report(severity, value.head, format!("Crossplane drops `{key}` from {place} silently")).help(help);
    }
}

fn check_metadata(cx: &mut Context<'_>, metadata: &Node) {
    let constraints = metadata.entries_at(&["properties", "name"]).iter();
    for entry in constraints.filter(|entry| matches!(entry.key.as_str(), "pattern" | "minLength" | "enum")) {
        cx.warning(
            entry.node.head,
            format!("Crossplane drops `{}` from `metadata.name`, so it is not enforced", entry.key),
        )
        .help("only `maxLength` is kept; from Crossplane 2.2 a CEL rule at the root can check `self.metadata.name`");
    }
}
