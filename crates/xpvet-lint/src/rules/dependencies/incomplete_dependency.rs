use xpvet_model::{Dependency, Form, Object, PackageKind};

use super::declaration::effective;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "incomplete-dependency",
    severity: Severity::Error,
    summary: "An entry of `dependsOn` that names no package, no version, or the wrong kind of package",
    explanation: "\
An entry names its package with `provider`, `function` or `configuration`, or else with all of `apiVersion`, `kind` and
`package`. It always needs a `version`. The build accepts an entry without them, and the install then fails with
`encountered an invalid dependency` or `improper constraint`.

A well-known function that is asked for as a provider, or the reverse, never becomes healthy. In `dependsOn` that
is a warning, since a cluster that has the package already does not install it again.",
    example: Example {
        place: Place::Alone("crossplane.yaml"),
        bad: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn:
    - provider: xpkg.crossplane.io/crossplane-contrib/provider-helm",
        good: "\
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata: {name: platform}
spec:
  dependsOn:
    - provider: xpkg.crossplane.io/crossplane-contrib/provider-helm
      version: '>=v1.0.0'",
    },
    checks: &[Check::Object(check), Check::Object(check_kinds)],
};

const SHORT_KEYS: [&str; 3] = ["provider", "function", "configuration"];

fn check(cx: &mut Context<'_>, object: &Object) {
    let entries = object.as_package().map_or(&[][..], |package| package.spec.items_at(&["dependsOn"]));
    for entry in entries.iter().filter(|entry| entry.is_map()) {
        if SHORT_KEYS.iter().all(|key| surely_lacks(entry, key)) {
            check_long_form(cx, entry);
        }
        // A version in the source is reported there.
        let reference = Dependency::of_entry(entry, Form::Long).and_then(|dependency| dependency.reference);
        if reference.is_some_and(|it| it.tag.is_none() && it.digest.is_none()) && surely_lacks(entry, "version") {
            let edit =
                entry.entry("version").is_none().then(|| cx.editor().append_entries(entry, "version: \">=v0.0.0\""));
            cx.error(entry.head, "this dependency has no `version`, so the package cannot be installed")
                .fix("Accept any release", edit.flatten());
        }
    }
}

fn check_kinds(cx: &mut Context<'_>, object: &Object) {
    for dependency in effective(cx, object) {
        let Some(id) = dependency.ids.first().filter(|id| dependency.name() == Some(id.name())) else { continue };
        let real = if id.is_function() { PackageKind::Function } else { PackageKind::Provider };
        if real != dependency.kind {
            let (real, asked) = (real.name(), dependency.kind.name());
            let message = format!("{id} is a {real}, so installed as a {asked} it never becomes healthy");
            // A dependency is met by any package of its source that is there already.
            let severity = if dependency.form == Form::Install { Severity::Error } else { Severity::Warning };
            cx.report(severity, dependency.source.range, message);
        }
    }
}

fn check_long_form(cx: &mut Context<'_>, entry: &Node) {
    let missing: Vec<&str> =
        ["apiVersion", "kind", "package"].into_iter().filter(|key| surely_lacks(entry, key)).collect();
    let outcome = "so the install fails with `encountered an invalid dependency`";
    let editor = cx.editor();
    if missing.contains(&"package") {
        cx.error(entry.head, format!("this dependency names no package, {outcome}"))
            .help("write `provider`, `function` or `configuration`, or all of `apiVersion`, `kind` and `package`");
    } else if !missing.is_empty() {
        let can_mend = missing == ["apiVersion"] && entry.entry("apiVersion").is_none();
        let edit = can_mend.then(|| editor.prepend_entries(entry, "apiVersion: pkg.crossplane.io/v1")).flatten();
        cx.error(entry.head, format!("`package` needs {} beside it, {outcome}", wording::list(missing, "and")))
            .safe_fix("Add `apiVersion`", edit);
    } else if let Some(node) = entry.get("kind")
        && let Some(kind) = node.as_str().filter(|kind| PackageKind::from_name(kind).is_none())
        && entry.str_at(&["apiVersion"]).is_some_and(|api_version| api_version.starts_with("pkg.crossplane.io/"))
    {
        let finding = cx.error(node.range, format!("`{kind}` is no kind of package, so this is never installed"));
        if let Some(meant) = spelling::typo_of(kind, ["Provider", "Function", "Configuration"]) {
            finding.suggest(meant, editor.set_string(node, meant));
        }
    }
}
