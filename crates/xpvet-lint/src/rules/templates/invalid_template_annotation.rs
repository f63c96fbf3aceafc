use rustc_hash::FxHashMap;
use xpvet_model::functions::go_templating::{Document, NAME_ANNOTATION, Purpose, READY_ANNOTATION, Script};
use xpvet_model::{Pipeline, Stage};
use xpvet_syntax::edit::Edit;

use super::report;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-template-annotation",
    severity: Severity::Error,
    summary: "A templated resource with no name or a repeated one, or with a bad `ready` annotation",
    explanation: "\
| Annotation, after `gotemplating.fn.crossplane.io/` | Mistake | What happens |
|---|---|---|
| `composition-resource-name` | missing | the step fails |
| `composition-resource-name` | used twice, or the same at every turn of a `range` | the later resource replaces the earlier; a warning |
| `ready` | anything but the strings `True`, `False` and `Unspecified` | the step fails; unquoted, `True` is a boolean |

`crossplane.io/composition-resource-name` does not count. A document with the composite's own `apiVersion` and `kind` needs no
name: it sets the composite's status.",
    example: Example {
        place: Place::Template,
        bad: "\
apiVersion: rds.aws.upbound.io/v1beta1
kind: SubnetGroup",
        good: "\
apiVersion: rds.aws.upbound.io/v1beta1
kind: SubnetGroup
metadata:
  annotations:
    {{ setResourceNameAnnotation \"subnets\" }}",
    },
    checks: &[Check::Script(check)],
};

const READY_VALUES: [&str; 3] = ["True", "False", "Unspecified"];

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, _: &Stage<'_>, script: &Script<'_>) {
    let mut named: FxHashMap<&str, &Document<'_>> = FxHashMap::default();
    for document in &script.documents {
        document.variants.iter().chain([&document.body]).for_each(|body| check_ready(cx, document, body));
        match (document.purpose, document.name.as_deref()) {
            (Purpose::Resource, None) => check_unnamed(cx, pipeline, document),
            (Purpose::Resource, Some(name)) if !name.contains('*') => {
                check_repeated(cx, document, name, named.insert(name, document));
            }
            _ => {}
        }
    }
}

fn check_ready(cx: &mut Context<'_>, document: &Document<'_>, body: &Node) {
    let Some(ready) = body.at(&["metadata", "annotations", READY_ANNOTATION]) else { return };
    let span = document.file.span(ready.focus());
    let meant = match (ready.as_str(), ready.ty()) {
        (Some(text), _) if !READY_VALUES.contains(&text) => spelling::closest(text, READY_VALUES).map(|it| it.name),
        (None, Some(ty)) if ty != Type::String => ready.as_bool().map(|it| if it { "True" } else { "False" }),
        _ => return,
    };
    let found = ready.as_str().map_or_else(|| ready.ty().map(|ty| ty.to_string()), |_| Some(wording::value(ready)));
    let message = format!("the `ready` annotation cannot be {}, so the step fails", found.unwrap_or_default());
    let finding = report(cx, Severity::Error, &span, message);
    finding.help("write `\"True\"`, `\"False\"` or `\"Unspecified\"`, in quotes");
    if let Some(meant) = meant {
        finding.safe_fix(format!("Change to `\"{meant}\"`"), Edit::replace(ready.range, format!("\"{meant}\"")));
    }
}

fn check_unnamed(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, document: &Document<'_>) {
    let Some(kind) = document.body.get("kind").filter(|_| !document.may_hide_annotations()) else { return };
    let annotations = document.body.entries_at(&["metadata", "annotations"]);
    let alike = annotations.iter().find(|entry| {
        entry.key.ends_with("/composition-resource-name") || spelling::typo_of(&entry.key, [NAME_ANNOTATION]).is_some()
    });
    let span = document.file.span(alike.map_or(kind.range, |entry| entry.node.head));
    let composite = pipeline.composition.and_then(|composition| composition.type_ref.as_ref());
    let message = format!("this resource has no `{NAME_ANNOTATION}` annotation, so the step fails");
    let finding = report(cx, Severity::Error, &span, message);
    match (alike, composite.filter(|_| document.body.get("status").is_some() && document.body.get("spec").is_none())) {
        (Some(_), _) => finding.suggest(NAME_ANNOTATION, Edit::replace(span.range, NAME_ANNOTATION)),
        (_, Some(composite)) => {
            finding.help(format!("to set the composite's status, the document must be {composite}"))
        }
        _ => finding.help("add `{{ setResourceNameAnnotation \"a-name\" }}` under `metadata.annotations`"),
    };
}

fn check_repeated(cx: &mut Context<'_>, document: &Document<'_>, name: &str, earlier: Option<&Document<'_>>) {
    let span_of = |document: &Document<'_>| Some(document.file.span(document.annotation(NAME_ANNOTATION)?.range));
    let Some(span) = span_of(document) else { return };
    // An unconditional document followed by a conditional one is a way to override it.
    if let Some(earlier) = earlier.filter(|it| document.branch.contains(it.branch) && span_of(it) != span_of(document))
    {
        let message = format!("two resources are called `{name}`, so the earlier one is never created");
        report(cx, Severity::Warning, &span, message).related(span_of(earlier), "this one is replaced");
    } else if document.is_repeated {
        let message = format!("every turn of the `range` calls its resource `{name}`, so only the last is created");
        report(cx, Severity::Warning, &span, message).help("put the item's key or name into it");
    }
}
