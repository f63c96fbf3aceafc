use std::collections::BTreeSet;

use xpvet_model::{Choice, Found, Key, Kind, Object, Xrd};

use super::selection;
use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

pub(super) static RULE: Rule = Rule {
    name: "unknown-composition",
    severity: Severity::Warning,
    summary: "A reference or selector that matches no Composition of the composite's kind",
    explanation: "\
Nothing checks a `compositionRef`, a `compositionSelector`, or an XRD's `defaultCompositionRef` and `enforcedCompositionRef`
when it is applied. The composite then fails with `cannot get Composition`, `no compatible Compositions found` or
`referenced composition is not compatible`, and never becomes ready. A selector that matches nothing does not fall back to
the default.

This is reported once the project holds the XRD and some Composition for it. It is not where a template or a kustomize
overlay may supply the name or the labels.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: reports
spec:
  compositionSelector:
    matchLabels: {cloud: azure}
  parameters: {region: eu-west-1}",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: reports
spec:
  compositionSelector:
    matchLabels: {cloud: aws}
  parameters: {region: eu-west-1}",
    },
    checks: &[Check::Instance(check_instance), Check::Xrd(check_xrd)],
};

fn check_instance(cx: &mut Context<'_>, subject: &Subject<'_>, kind: &Kind) {
    // An XRD from a package comes with that package's Compositions.
    let Some(xrd) = kind.xrd.as_ref().filter(|_| kind.definition_span().is_some()) else { return };
    let is_overridden = xrd.spec(&["enforcedCompositionRef"]).is_some();
    if !is_overridden && !subject.is_partial && !matches!(subject.usage, Usage::Observed) {
        check_choice(cx, xrd, &Choice::of(subject.node, xrd));
    }
}

fn check_xrd(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    for name in ["defaultCompositionRef", "enforcedCompositionRef"].iter().filter_map(|key| xrd.spec(&[key, "name"])) {
        if !cx.view.is_partial(cx.file, object) {
            check_choice(cx, xrd, &Choice::Named(name));
        }
    }
}

fn check_choice(cx: &mut Context<'_>, xrd: &Xrd, choice: &Choice<'_>) {
    let (view, Some(composite)) = (cx.view, &xrd.composite) else { return };
    if matches!(choice, Choice::Any) {
        return;
    }
    let own = selection::compositions_for(view, xrd);
    if own.is_empty() || own.iter().any(|&found| choice.may_pick(view, found)) {
        return;
    }
    // A Composition whose own `compositeTypeRef` is misspelt may be the one meant.
    let is_astray = |found: &Found<'_>| match found.object.as_composition().and_then(|it| it.type_ref.as_ref()) {
        Some(ty) => {
            let is_near =
                |written: &str, meant: &str| written == meant || spelling::typo_of(written, [meant]).is_some();
            is_near(&ty.kind, &composite.kind)
                && is_near(&ty.group, &composite.group)
                && view.lookup(ty).kinds.is_empty()
        }
        None => true,
    };
    if view.all(&Key::Composition).filter(is_astray).any(|found| choice.may_pick(view, found)) {
        return;
    }
    match choice {
        Choice::Named(name) => report_name(cx, name, &composite.kind, &own),
        Choice::Labelled(labels) => report_labels(cx, labels, &composite.kind, &own),
        Choice::Any => {}
    }
}

fn report_name(cx: &mut Context<'_>, node: &Node, kind: &str, own: &[Found<'_>]) {
    let (name, editor) = (node.as_str().unwrap_or_default(), cx.editor());
    let other = cx
        .view
        .all(&Key::CompositionNamed(name.into()))
        .find_map(|found| Some((found.file, found.object.as_composition()?.type_ref.as_ref()?)));
    let finding = match other {
        Some((file, ty)) => cx
            .warning(
                node.range,
                format!("the Composition `{name}` is for {ty}, not this {kind}, so nothing is composed"),
            )
            .related(file.span(ty.kind_node.range), "its kind"),
        None => cx.warning(node.range, format!("no Composition is called `{name}`, so nothing is composed")),
    };
    let names: BTreeSet<&str> = own.iter().filter_map(|found| found.object.name()).collect();
    match spelling::closest(name, names.iter().copied()) {
        Some(closest) => finding.suggest(closest.name, editor.set_string(node, closest.name)),
        None => finding.help(format!("{kind} has {}", wording::list(names, "and"))),
    };
}

fn report_labels(cx: &mut Context<'_>, labels: &Node, kind: &str, own: &[Found<'_>]) {
    let offered: BTreeSet<(&str, &str)> = own
        .iter()
        .flat_map(|found| found.object.node.entries_at(&["metadata", "labels"]))
        .filter_map(|label| Some((label.key.as_str(), label.node.as_text()?)))
        .collect();
    let mut asked =
        labels.entries().iter().filter_map(|label| Some((label.key.as_str(), label.node.as_str()?, &label.node)));
    let Some((key, value, node)) = asked.find(|&(key, value, _)| !offered.contains(&(key, value))) else {
        cx.warning(labels.head, format!("no one Composition for {kind} has all of these labels, so none is selected"));
        return;
    };
    let editor = cx.editor();
    let values: Vec<&str> = offered.iter().filter(|(other, _)| *other == key).map(|(_, value)| *value).collect();
    let keys = offered.iter().map(|(key, _)| *key).filter(|key| values.is_empty() && labels.entry(key).is_none());
    let range = if values.is_empty() { node.head } else { node.range };
    let finding =
        cx.warning(range, format!("no Composition for {kind} has the label `{key}: {value}`, so none is selected"));
    match (spelling::typo_of(value, values.iter().copied()), spelling::typo_of(key, keys)) {
        (Some(meant), _) => finding.suggest(meant, editor.set_string(node, meant)),
        (_, Some(meant)) => finding.suggest(meant, editor.rename_key(node, meant)),
        _ if offered.is_empty() => finding.help("its Compositions have no labels"),
        _ => {
            let relevant = offered.iter().filter(|(other, _)| values.is_empty() || *other == key);
            finding.help(format!(
                "its Compositions have {}",
                wording::list(relevant.map(|(key, value)| format!("{key}: {value}")), "and")
            ))
        }
    };
}
