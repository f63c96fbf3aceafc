use xpvet_model::{Composed, Engine, Kind, Lookup, Object, Pipeline, Role, TypeRef};
use xpvet_packages::catalog;
use xpvet_schema::Scope;
use xpvet_schema::names::Form;

use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

pub(super) static RULE: Rule = Rule {
    name: "invalid-metadata",
    severity: Severity::Error,
    summary: "A name, namespace, label or annotation key that the API server refuses",
    explanation: "\
| Field | Form |
|---|---|
| `name` | required on an applied object. Up to 253 lower-case letters, digits, `-` and `.` |
| the name of a claim or composite | up to 63, or the XRD's lower `maxLength` |
| `namespace` | up to 63 lower-case letters, digits and `-` |
| a label's value | empty, or up to 63 letters, digits, `-`, `_` and `.` |
| a label's or annotation's key | the same, after an optional domain and `/` |

Each starts and ends with a letter or digit. Text that is plainly a stand-in, such as `<name>`, `$NAME` or `CHANGE_ME`, is
not judged.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: sales_reports
spec:
  parameters: {region: eu-west-1}",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: sales-reports
spec:
  parameters: {region: eu-west-1}",
    },
    checks: &[Check::Object(check_object), Check::Resource(check_resource), Check::Instance(check_embedded)],
};

const OUTCOME: &str = "so the API server refuses the object";
const MAX_COMPOSITE_NAME: usize = 63;

fn check_object(cx: &mut Context<'_>, object: &Object) {
    let Some(type_ref) = &object.type_ref else { return };
    let lookup = cx.view.lookup(type_ref);
    let is_api = !lookup.kinds.is_empty() || !catalog::providers_of(&type_ref.group).is_empty();
    if !is_api
        || object.as_package().is_some()
        || object.observed_name().is_some()
        || cx.view.is_partial(cx.file, object)
    {
        return;
    }
    let metadata = object.node.get("metadata");
    if let Some(metadata) = metadata {
        check_maps(cx, metadata);
    }
    if matches!(object.role, Role::Xrd(_)) {
        return;
    }
    if let Some(metadata) = metadata {
        check_identity(cx, metadata, type_ref, &lookup);
    }
    let is_nameless = metadata.map_or(surely_lacks(&object.node, "metadata"), |metadata| {
        surely_lacks(metadata, "name") && surely_lacks(metadata, "generateName")
    });
    // With a `status` it is a pattern for a test to match, and a `name` beside `metadata` is reported as such.
    if is_nameless
        && object.node.get("spec").is_some()
        && ["status", "name"].iter().all(|key| object.node.get(key).is_none())
    {
        let place = object.node.entry("metadata").unwrap_or(&object.node);
        cx.error(place.head, format!("this {} has no `metadata.name`, {OUTCOME}", type_ref.kind));
    }
}

fn check_resource(cx: &mut Context<'_>, _: &Pipeline<'_>, resource: &Composed<'_>) {
    let (Some(metadata), Some(type_ref)) = (resource.body.get("metadata"), &resource.type_ref) else { return };
    check_maps(cx, metadata);
    // Native mode discards the name and the namespace of a base.
    if resource.engine == Engine::Function && !resource.may_be_completed {
        check_identity(cx, metadata, type_ref, &cx.view.lookup(type_ref));
    }
}

/// An object inside another, such as the manifest of provider-kubernetes' `Object`, may have almost any name.
fn check_embedded(cx: &mut Context<'_>, subject: &Subject<'_>, kind: &Kind) {
    let is_judged = !subject.is_partial && matches!(subject.usage, Usage::Applied | Usage::Composed(_));
    let Some(schema) = kind.schema().filter(|_| is_judged) else { return };
    let embedded = schema.embedded_in(subject.node).into_iter().filter(|(path, _)| path.starts_with(&["spec"]));
    for metadata in embedded.filter_map(|(_, object)| object.get("metadata")) {
        check_maps(cx, metadata);
        if let Some(namespace) = metadata.get("namespace") {
            check_value(cx, namespace, "namespace", Form::Label);
        }
    }
}

fn check_identity(cx: &mut Context<'_>, metadata: &Node, type_ref: &TypeRef, lookup: &Lookup) {
    let is_namespaced = lookup.kinds.first().is_some_and(|kind| kind.definition.scope == Scope::Namespaced);
    if let Some(namespace) =
        metadata.get("namespace").filter(|_| is_namespaced || catalog::is_namespaced_group(&type_ref.group))
    {
        check_value(cx, namespace, "namespace", Form::Label);
    }
    let Some((node, name)) = metadata.get("name").and_then(|node| Some((node, literal(node.as_str()?)?))) else {
        return;
    };
    let form = match (type_ref.group.as_str(), type_ref.kind.as_str()) {
        ("", "Namespace" | "Service") => Form::Label,
        // Crossplane 2 holds every composed resource to the usual form, but lets these have colons.
        ("rbac.authorization.k8s.io", _) if name.contains(':') || !cx.view.releases().is_v2() => return,
        _ => Form::Subdomain,
    };
    let limits: Option<Vec<usize>> = lookup.kinds.iter().map(name_limit).collect();
    match limits.into_iter().flatten().max() {
        Some(limit) if name.len() > limit => {
            let (length, kind) = (name.len(), &type_ref.kind);
            cx.error(
                node.focus(),
                format!("this name has {length} characters, where {kind} allows {limit}, {OUTCOME}"),
            );
        }
        _ => check_value(cx, node, "name", form),
    }
}

fn name_limit(kind: &Kind) -> Option<usize> {
    let version =
        kind.xrd.as_ref()?.versions().iter().find(|version| version.str_at(&["name"]) == Some(&kind.version))?;
    let own = version.at(&["schema", "openAPIV3Schema", "properties", "metadata", "properties", "name", "maxLength"]);
    let own = own.and_then(|limit| usize::try_from(limit.as_i64()?).ok());
    Some(own.map_or(MAX_COMPOSITE_NAME, |own| own.min(MAX_COMPOSITE_NAME)))
}

fn check_maps(cx: &mut Context<'_>, metadata: &Node) {
    for label in metadata.entries_at(&["labels"]).iter().filter(|label| !label.node.is_supplied) {
        check_key(cx, &label.node, "label", &label.key);
        check_value(cx, &label.node, "label value", Form::Token);
    }
    for annotation in metadata.entries_at(&["annotations"]).iter().filter(|annotation| !annotation.node.is_supplied) {
        check_key(cx, &annotation.node, "annotation", &annotation.key);
    }
}

fn check_key(cx: &mut Context<'_>, value: &Node, what: &str, key: &str) {
    let Some(key) = literal(key) else { return };
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    let prefix =
        prefix.map(|prefix| if what == "annotation" { prefix.to_ascii_lowercase() } else { prefix.to_owned() });
    let complaint = match prefix.and_then(|prefix| Form::Subdomain.complaint(&prefix)) {
        Some(complaint) => format!("has a prefix that {complaint}"),
        None if name.contains('/') => "has more than one `/`".to_owned(),
        None => match Form::Token.complaint(name) {
            Some(complaint) => complaint,
            None => return,
        },
    };
    cx.error(value.head, format!("the {what} key `{key}` {complaint}, {OUTCOME}"))
        .help(format!("after an optional domain and `/`, {}", Form::Token.advice()));
}

fn check_value(cx: &mut Context<'_>, node: &Node, what: &str, form: Form) {
    let Some(text) = node.as_str().and_then(literal) else { return };
    let Some(complaint) = form.complaint(text) else { return };
    let editor = cx.editor();
    let finding = cx
        .error(node.focus(), format!("the {what} {} {complaint}, {OUTCOME}", wording::value(node)))
        .help(form.advice());
    if let Some(mended) = form.mend(text) {
        finding.change_to(&mended, editor.set_string(node, &mended));
    }
}

/// The text, unless it is empty or stands for something that a person or a script fills in.
fn literal(text: &str) -> Option<&str> {
    let is_shouted =
        |word: &str| word.len() > 3 && word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    let is_stand_in =
        text.contains(['$', '<', '{', '%']) || text.starts_with('(') || text.split(['-', '.']).any(is_shouted);
    (!text.is_empty() && !is_stand_in).then_some(text)
}
