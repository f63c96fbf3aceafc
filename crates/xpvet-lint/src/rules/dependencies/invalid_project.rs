use xpvet_model::{Layout, Object};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-project",
    severity: Severity::Error,
    summary: "A missing or unknown field in `crossplane-project.yaml` or `upbound.yaml`",
    explanation: "\
A project cannot be built without its name and repository, or with an incomplete dependency or function. An unknown
field is ignored silently, which is a warning. `upbound.yaml` has no public schema, so there only a typo of a known
field is reported.",
    example: Example {
        place: Place::Alone("crossplane-project.yaml"),
        bad: "\
apiVersion: dev.crossplane.io/v1alpha1
kind: Project
metadata: {name: platform}
spec:
  license: Apache-2.0",
        good: "\
apiVersion: dev.crossplane.io/v1alpha1
kind: Project
metadata: {name: platform}
spec:
  license: Apache-2.0
  repository: xpkg.example.org/acme/platform",
    },
    checks: &[Check::Object(check)],
};

/// The fields of the mapping, or of each item of the list, under a key. `!` marks a required field, and exactly one of
/// those marked `|` must be set.
type Shapes = [(&'static str, &'static str)];

const SHARED: &Shapes = &[
    ("", "apiVersion kind metadata! spec!"),
    ("crossplane", "version"),
    ("paths", "apis functions examples tests operations schemas"),
    ("git", "repository! ref path"),
    ("http", "url!"),
    ("k8s", "version!"),
];

const CROSSPLANE: &Shapes = &[
    (
        "spec",
        "repository! crossplane dependencies functions paths architectures schemas imageConfigs maintainer source \
         license description readme",
    ),
    ("dependencies", "type! xpkg| git| http| k8s|"),
    ("xpkg", "apiVersion! kind! package! version! apiOnly"),
    ("functions", "source! directory| tarball|"),
    ("directory", "name!"),
    ("tarball", "name! pathPrefix!"),
    ("schemas", "languages"),
];

const UPBOUND: &Shapes = &[
    (
        "spec",
        "repository! crossplane dependsOn apiDependencies paths architectures imageConfig maintainer source license \
         description readme",
    ),
    ("dependsOn", "apiVersion kind package provider function configuration version"),
    ("apiDependencies", "type! git| http| k8s|"),
];

fn check(cx: &mut Context<'_>, object: &Object) {
    let Some(layout) = object.as_package().map(|package| package.layout) else { return };
    if matches!(layout, Layout::Meta(_)) {
        return;
    }
    check_mapping(cx, layout, "", &object.node);
    if let Some(metadata) = object.node.get("metadata").filter(|metadata| metadata.get("name").is_none()) {
        cx.error(metadata.head, "this needs `name`, so the project cannot be built");
    }
}

fn check_mapping(cx: &mut Context<'_>, layout: Layout, key: &str, node: &Node) {
    let own = if layout == Layout::CrossplaneProject { CROSSPLANE } else { UPBOUND };
    let Some((_, shape)) = own.iter().chain(SHARED).find(|(name, _)| *name == key && node.is_map()) else { return };
    let marked = |mark: char| shape.split(' ').filter_map(move |field| field.strip_suffix(mark));
    let fields: Vec<&str> = shape.split(' ').map(|field| field.trim_end_matches(['!', '|'])).collect();
    let missing: Vec<&str> = marked('!').filter(|field| surely_lacks(node, field)).collect();
    let is_undecided = marked('|').next().is_some() && marked('|').all(|field| surely_lacks(node, field));
    if !missing.is_empty() {
        cx.error(node.head, format!("this needs {}, so the project cannot be built", wording::list(missing, "and")));
    } else if is_undecided || marked('|').filter(|field| node.get(field).is_some()).count() > 1 {
        let choices = wording::list(marked('|'), "or");
        cx.error(node.head, format!("this needs exactly one of {choices}, so the project cannot be built"));
    }
    for entry in node.entries() {
        if fields.contains(&entry.key.as_str()) {
            let values = std::iter::once(&entry.node).chain(entry.node.items());
            values.for_each(|value| check_mapping(cx, layout, &entry.key, value));
        } else {
            let unset = fields.iter().copied().filter(|field| node.entry(field).is_none());
            report_unknown(cx, layout, &entry.key, &entry.node, spelling::typo_of(&entry.key, unset));
        }
    }
}

fn report_unknown(cx: &mut Context<'_>, layout: Layout, key: &str, node: &Node, meant: Option<&str>) {
    // Each project file's name for its dependencies is an easy mistake in the other.
    let counterpart = match key {
        "dependsOn" => Some("list packages under `spec.dependencies`, each with `type: xpkg`"),
        "dependencies" => Some("list packages under `spec.dependsOn`"),
        _ => None,
    };
    if layout == Layout::UpboundProject && meant.is_none() && counterpart.is_none() {
        return;
    }
    let editor = cx.editor();
    let finding = cx.warning(node.head, format!("a project has no field `{key}` here, so it is ignored silently"));
    if let Some(meant) = meant {
        finding.suggest(meant, editor.rename_key(node, meant));
    } else if let Some(help) = counterpart {
        finding.help(help);
    }
}
