use xpvet_model::flow::{ConnectionKey, Part, Tracer, Wiring};
use xpvet_model::{Kind, Object, Xrd, XrdScope};

use super::implementations;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "lost-connection-key",
    severity: Severity::Warning,
    summary: "A connection key that is promised and never produced, or is filtered out",
    explanation: "\
An XRD's `connectionSecretKeys`, unless it is empty, is the list of the keys that may reach the composite's Secret.
Crossplane says nothing when a key goes missing:

- the XRD lists a key that none of its Compositions produces;
- a Composition produces a key that the XRD does not list;
- a Composition reads a key from a nested composite that does not have it, for either reason.",
    example: Example {
        place: Place::Alone("cache.yaml"),
        bad: "\
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xcaches.example.org}
spec:
  group: example.org
  names: {kind: XCache, plural: xcaches}
  connectionSecretKeys: [host]
  versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: cache}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XCache}
  resources:
    - name: server
      base: {apiVersion: nop.crossplane.io/v1alpha1, kind: NopResource}
      connectionDetails:
        - {name: host, fromFieldPath: metadata.name}
        - {name: port, value: \"6379\"}",
        good: "\
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xcaches.example.org}
spec:
  group: example.org
  names: {kind: XCache, plural: xcaches}
  connectionSecretKeys: [host, port]
  versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}]",
    },
    checks: &[Check::Xrd(check_promised), Check::Wiring(check_produced), Check::Wiring(check_read)],
};

/// The XRD's list of keys, if it filters any.
fn listed(xrd: &Xrd) -> Option<&Node> {
    let is_usable = |list: &&Node| !list.items().is_empty() && list.is_fully_known() && xrd.scope == XrdScope::Legacy;
    xrd.spec(&["connectionSecretKeys"]).filter(is_usable)
}

fn names(list: &Node) -> impl Iterator<Item = &str> {
    list.items().iter().filter_map(Node::as_str)
}

fn has_key(wiring: &Wiring<'_>, name: &str) -> bool {
    wiring.may_have_more_keys || wiring.keys.iter().any(|key| key.name == name)
}

fn check_promised(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    let Some(list) = listed(xrd) else { return };
    let Some((_, wirings)) = implementations::of(cx, object, xrd) else { return };
    let produced = || wirings.iter().flat_map(|wiring| &wiring.keys).map(|key| key.name.as_str());
    for (node, name) in list.items().iter().filter_map(|node| Some((node, node.as_str()?))) {
        // A misspelt key is reported where it is produced.
        let unlisted = produced().filter(|key| names(list).all(|name| name != *key));
        if !wirings.iter().any(|wiring| has_key(wiring, name)) && spelling::closest(name, unlisted).is_none() {
            cx.warning(node.range, format!("no Composition produces `{name}`, so the Secret never has it"))
                .related(wirings[0].span(), "add it to the connection details here");
        }
    }
}

fn check_produced(cx: &mut Context<'_>, _: &Tracer<'_, '_>, wiring: &Wiring<'_>) {
    cx.under(&wiring.composite, |cx, kind, _| {
        let Some(list) = kind.xrd.as_deref().and_then(listed) else { return };
        for key in wiring.keys.iter().filter(|key| names(list).all(|name| name != key.name)) {
            let message = format!("the XRD of {kind} does not list `{}`, so it is dropped silently", key.name);
            let meant = spelling::closest(&key.name, names(list).filter(|name| !has_key(wiring, name)));
            let finding = cx.report_at(Severity::Warning, key.span.clone(), message);
            finding.related(kind.span(list.head), "the keys that are let through");
            match meant {
                Some(meant) => finding.help(format!("did you mean `{}`?", meant.name)),
                None => finding.help("add it to `connectionSecretKeys`"),
            };
        }
    });
}

fn check_read<'p>(cx: &mut Context<'_>, tracer: &Tracer<'_, 'p>, wiring: &Wiring<'p>) {
    for part in &wiring.parts {
        for key in &part.keys_read {
            cx.under(&part.lookup, |cx, kind, _| check_key(cx, tracer, part, kind, key));
        }
    }
}

fn check_key<'p>(cx: &mut Context<'_>, tracer: &Tracer<'_, 'p>, part: &Part<'p>, kind: &Kind, key: &ConnectionKey) {
    let Some(xrd) = kind.xrd.as_deref().filter(|xrd| xrd.scope == XrdScope::Legacy) else { return };
    let (children, name) = (tracer.below(part), &key.name);
    let (cause, span, others): (_, _, Vec<&str>) = match listed(xrd) {
        Some(list) if names(list).all(|listed| listed != name) => {
            (format!("the XRD of {kind} does not list"), kind.span(list.head), names(list).collect())
        }
        // A key that is listed and never produced is reported in the list.
        None if !children.is_empty() && !children.iter().any(|child| has_key(child, name)) => {
            let produced = children[0].keys.iter().map(|key| key.name.as_str());
            (format!("no Composition of {kind} produces"), Some(children[0].span()), produced.collect())
        }
        _ => return,
    };
    let editor = cx.editor();
    let message = format!("{cause} `{name}`, so this detail is left out silently");
    let finding = cx.report_at(Severity::Warning, key.span.clone(), message);
    finding.related(
        span,
        format!("its keys are {}", if others.is_empty() { "none".to_owned() } else { wording::list(&others, "and") }),
    );
    if let Some(meant) = spelling::closest(name, others) {
        finding.suggest(meant.name, key.node.as_ref().and_then(|node| editor.set_string(node, meant.name)));
    }
}
