//! The rules' pages, for `xpvet explain` and for `docs/rules`.

use crate::rules::GROUPS;
use crate::{Place, Rule, all_rules};

/// In Markdown.
pub fn of_rule(rule: &Rule) -> String {
    let Rule { name, severity, summary, explanation, example, .. } = rule;
    let place = match example.place {
        Place::Patch => "Among a composed resource's `patches`".to_owned(),
        Place::Resource => "Among the `resources` of function-patch-and-transform".to_owned(),
        Place::NativeResource => "Among the `resources` of a native Composition".to_owned(),
        Place::Template => "In a template of function-go-templating".to_owned(),
        Place::Step | Place::TemplateStep => "In a Composition's `pipeline`".to_owned(),
        Place::Property => "Among the `properties` of an XRD's schema".to_owned(),
        Place::Document => "In any file of the project".to_owned(),
        Place::Alone(file) => format!("In `{file}`"),
        Place::OnV2(file) => format!("In `{file}`, with `--crossplane-version 2`"),
        Place::Changed(before) => format!("Where a file was\n\n```yaml\n{before}\n```\n\nat the commit of `--since`"),
    };
    let (bad, good) = (example.bad.trim_end(), example.good.trim_end());
    format!(
        "# {name}\n\n{summary}.\n\n{explanation}\n\n## Example\n\n{place}, this gives one {severity}:\n\n\
         ```yaml\n{bad}\n```\n\nThis gives none:\n\n```yaml\n{good}\n```\n"
    )
}

/// Every rule in Markdown, with a link to its page in the folder `rules`.
pub fn index() -> String {
    let mut text = "\
# Rules

`xpvet explain RULE` prints a rule's page. The severity here is the usual one: each finding's own follows from what the
cluster would do in its case. [Configuration](configuration.md) tells how to change it, or to silence a rule.
"
    .to_owned();
    for group in GROUPS {
        text += &format!("\n## {}\n\n| Rule | Severity | Finds |\n|---|---|---|\n", group.title);
        for Rule { name, severity, summary, .. } in group.rules {
            text += &format!("| [`{name}`](rules/{name}.md) | {severity} | {} |\n", summary.replace('|', "\\|"));
        }
    }
    text
}

/// Every rule in plain columns.
pub fn list() -> String {
    let width = all_rules().iter().map(|rule| rule.name.len()).max().unwrap_or_default();
    let line = |rule: &&Rule| format!("  {:width$}  {:7}  {}\n", rule.name, rule.severity.to_string(), rule.summary);
    let sections =
        GROUPS.iter().map(|group| format!("{}\n{}", group.title, group.rules.iter().map(line).collect::<String>()));
    sections.collect::<Vec<_>>().join("\n")
}
