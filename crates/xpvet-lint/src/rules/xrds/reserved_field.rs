use xpvet_model::{Object, Xrd};
use xpvet_schema::Schema;

use super::schema_walk;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "reserved-field",
    severity: Severity::Warning,
    summary: "A property that Crossplane replaces with its own of the same name",
    explanation: "\
Crossplane adds fields to every composite and claim, such as `spec.compositionRef`, `spec.writeConnectionSecretToRef` and
`status.conditions`; for a `Namespaced` or `Cluster` XRD, just `spec.crossplane` and `status.conditions`. Each replaces a
property of the same name whole, with no error. `resourceRef` and `compositeDeletePolicy` are replaced on the claim, and
never reach the composite.

It is reported if a type, a field or a default is lost that way, and not if the property only repeats Crossplane's.",
    example: Example {
        place: Place::Alone("xrd.yaml"),
        bad: concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
            "
          properties:
            status:
              properties:
                connectionDetails: {type: string}"
        ),
        good: concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
            "
          properties:
            status:
              properties:
                endpoint: {type: string}"
        ),
    },
    checks: &[Check::Xrd(check)],
};

fn check(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    for (version, section) in xrd.versions().iter().flat_map(|version| [(version, "spec"), (version, "status")]) {
        for field in version.entries_at(&["schema", "openAPIV3Schema", "properties", section, "properties"]) {
            let name = field.key.as_str();
            let definition = match name {
                "environmentConfigRefs" if !cx.view.releases().all_before(1, 18) => continue,
                "publishConnectionDetailsTo" if !cx.view.releases().is_v1() => continue,
                _ if schema_walk::is_injected(xrd, section, name) => &xrd.composite,
                _ if section == "spec" && xrd.injected_spec_fields(true).any(|injected| injected == name) => &xrd.claim,
                _ => continue,
            };
            let generated =
                definition.as_ref().zip(version.str_at(&["name"])).and_then(|(it, version)| it.served(version));
            let Some(injected) = generated.and_then(|it| it.schema.get()?.at(&[section, name])) else { continue };
            let mut written = Schema::read(&field.node);
            if own_default(xrd, name).is_some_and(|own| field.node.str_at(&["default"]) == Some(own)) {
                written.default = None;
            }
            if let Some(lost) = loss(&written, injected) {
                let message =
                    format!("Crossplane replaces `{section}.{name}` with its own, so {lost} is lost silently");
                cx.warning(field.node.head, message).help("give the field another name");
            }
        }
    }
}

/// The default that Crossplane gives a field of its own.
fn own_default<'x>(xrd: &'x Xrd, field: &str) -> Option<&'x str> {
    let (setting, otherwise) = match field {
        "compositionUpdatePolicy" => ("defaultCompositionUpdatePolicy", "Automatic"),
        "compositeDeletePolicy" => ("defaultCompositeDeletePolicy", "Background"),
        _ => return None,
    };
    Some(xrd.spec(&[setting]).and_then(Node::as_str).unwrap_or(otherwise))
}

/// Something that the written schema has and the injected one lacks.
fn loss(written: &Schema, injected: &Schema) -> Option<String> {
    if written.ty.zip(injected.ty).is_some_and(|(written, injected)| written != injected) {
        return Some(format!("its being {}", written.expected()));
    }
    if written.default.is_some() {
        return Some("a default".to_owned());
    }
    let mut fields = written.properties.iter().filter(|_| !injected.properties.is_empty());
    let in_fields = fields.find_map(|(name, field)| match injected.property(name) {
        Some(injected) => loss(field, injected),
        None => Some(format!("the field `{name}`")),
    });
    in_fields.or_else(|| loss(written.items.as_ref()?, injected.items.as_ref()?))
}
