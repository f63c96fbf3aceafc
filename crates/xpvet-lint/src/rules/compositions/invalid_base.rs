use rustc_hash::FxHashSet;
use xpvet_model::functions::patch_and_transform::{Site, Template, Templates};
use xpvet_model::{Composed, Engine, Stage};
use xpvet_syntax::Range;
use xpvet_syntax::edit::Edit;
use xpvet_syntax::yaml::Style;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-base",
    severity: Severity::Error,
    summary: "A resource whose `base` is missing, empty, or has no `apiVersion` and `kind`",
    explanation: "\
A resource starts from its `base`, which is a whole object. In function-patch-and-transform an entry may leave it out, to
patch the resource of the same name from an earlier step. If there is none, the step fails with `has no base template`.

A frequent cause is an object that stands beside `base` instead of being indented under it.",
    example: Example {
        place: Place::Resource,
        bad: "\
- name: subnets
  base:
  apiVersion: rds.aws.upbound.io/v1beta1
  kind: SubnetGroup",
        good: "\
- name: subnets
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: SubnetGroup",
    },
    checks: &[Check::Templates(check)],
};

const ENTRY_FIELDS: [&str; 5] = ["name", "base", "patches", "readinessChecks", "connectionDetails"];

fn check(cx: &mut Context<'_>, site: Site<'_>, _: &Templates) {
    if cx.view.is_partial(cx.file, site.pipeline.object) {
        return;
    }
    let may_come_earlier = site.neighbours().0.iter().any(Stage::is_opaque);
    let mut seen = FxHashSet::default();
    for (template, resource) in site.pipeline.entries(site.stage) {
        let name = template.name().and_then(Node::as_str);
        let is_repeat = !seen.insert(name);
        match (template.base(), resource) {
            (Some(base), Some(resource)) => check_type(cx, base, resource),
            (None, _) if template.node.get("apiVersion").is_some() => report_unindented(cx, &template.node),
            (None, None) if site.engine == Engine::Function && !may_come_earlier && !is_repeat => {
                report_missing(cx, site, template)
            }
            _ => {}
        }
    }
}

fn check_type(cx: &mut Context<'_>, base: &Node, resource: &Composed<'_>) {
    let missing: Vec<&str> =
        ["apiVersion", "kind"].into_iter().filter(|key| surely_lacks(&resource.body, key)).collect();
    if !missing.is_empty() {
        cx.error(base.head, format!("this `base` has no {}, so nothing is composed", wording::list(missing, "and")));
    }
}

fn report_missing(cx: &mut Context<'_>, site: Site<'_>, template: &Template) {
    let Some((node, name)) = template.name().and_then(|node| Some((node, node.as_str()?))) else { return };
    let earlier = site.neighbours().0.iter().flat_map(|stage| site.pipeline.entries(stage));
    let names: Option<Vec<&str>> = earlier.map(|(template, _)| template.name()?.as_str()).collect();
    let Some(names) = names.filter(|names| surely_lacks(&template.node, "base") && !names.contains(&name)) else {
        return;
    };
    let editor = cx.editor();
    let finding =
        cx.error(node.range, format!("`{name}` has no `base`, and no earlier step makes it, so the step fails"));
    if let Some(closest) = spelling::closest(name, names) {
        finding.suggest(closest.name, editor.set_string(node, closest.name));
    }
}

fn report_unindented(cx: &mut Context<'_>, entry: &Node) {
    let (file, base) = (cx.file, entry.entry("base"));
    let strays = || entry.entries().iter().filter(|field| !ENTRY_FIELDS.contains(&field.key.as_str()));
    let edit = base.and_then(|base| indent(&file.text, entry, base, strays().count()));
    let finding =
        cx.error(base.unwrap_or(entry).head, "the resource's fields are not under `base`, so nothing is composed");
    finding.help("indent them under `base`").safe_fix("Indent them", edit).covers_related = true;
    for stray in strays() {
        finding.related(file.span(stray.node.head), "belongs under `base`");
    }
}

/// Indents the fields that follow an empty `base`, if they are all the stray ones.
fn indent(text: &str, entry: &Node, base: &Node, strays: usize) -> Option<Edit> {
    let following = entry.entries().iter().skip_while(|field| field.key != "base").skip(1);
    let run: Vec<&Node> =
        following.take_while(|field| !ENTRY_FIELDS.contains(&field.key.as_str())).map(|field| &field.node).collect();
    let is_plain = entry.style == Style::Block
        && base.range.is_empty()
        && run.len() == strays
        && run.iter().all(|node| !node.is_alias);
    let extent = Range::new(run.first()?.head.start(), run.last()?.range.end());
    let written = extent.slice(text).trim_end();
    is_plain.then(|| {
        Edit::replace(
            Range::new(extent.start(), extent.start() + written.len()),
            format!("  {}", written.replace('\n', "\n  ")),
        )
    })
}
