use xpvet_model::functions::Function;
use xpvet_schema::{Problem, Violation};

use crate::rules::prelude::*;
use crate::subject::{Subject, Usage};

pub(super) static RULE: Rule = Rule {
    name: "invalid-value",
    severity: Severity::Error,
    summary: "A value outside its schema's enum, bounds, pattern, format or alternatives",
    explanation: "\
The API server applies defaults, and then refuses a value that is not in the `enum` (`Unsupported value`), that breaks a
bound, a length, a `pattern` or a `format`, that does not suit `oneOf`, `anyOf`, `allOf` or `not`, or that repeats an item of a list
whose items must differ (`Duplicate value`).

A value that a patch overwrites is not judged, and neither is one that holds a `${placeholder}`.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: reports
spec:
  parameters:
    region: eu-west-1
    size: Large",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: reports
spec:
  parameters:
    region: eu-west-1
    size: large",
    },
    checks: &[Check::Violation(check)],
};

fn check(cx: &mut Context<'_>, subject: &Subject<'_>, violation: &Violation<'_>) {
    let Violation { node, schema, path, .. } = violation;
    let complaint = match &violation.problem {
        // Go cannot tell an empty string from an absent field.
        Problem::NotInEnum if node.as_str() == Some("") && has_lenient_reader(subject) => return,
        Problem::NotInEnum => format!("cannot be {}", wording::value(node)),
        Problem::Constraint(complaint) => complaint.clone(),
        Problem::Duplicate { .. } => "repeats an earlier item".to_owned(),
        _ => return,
    };
    // An overlay may replace a stand-in value or add to a collection, but is unlikely to mend a typo.
    let closest = node.as_str().and_then(|written| {
        // `1.21` is another version than `1.22`, not a typo of it.
        let letters = |text: &str| text.replace(|character: char| character.is_ascii_digit(), "");
        spelling::closest(written, schema.allowed_strings()).filter(|it| letters(it.name) != letters(written))
    });
    if subject.is_partial && !closest.is_some_and(|closest| closest.is_typo) {
        return;
    }
    let (editor, file) = (cx.editor(), cx.file);
    let (severity, outcome) = match has_lenient_reader(subject) {
        true => (Severity::Warning, "the step does not do what it says"),
        false => (Severity::Error, subject.refusal()),
    };
    let finding =
        cx.report(severity, node.focus(), format!("`{path}` of {} {complaint}, so {outcome}", subject.name()));
    if let Problem::Duplicate { first } = violation.problem {
        finding.related(file.span(first.focus()), "the earlier item");
    } else {
        finding.related(subject.declaration(schema), "declared here");
    }
    if matches!(violation.problem, Problem::NotInEnum) {
        match closest {
            Some(closest) => finding.suggest(closest.name, editor.set_string(node, closest.name)),
            None => finding.help(format!("use {}", wording::list(schema.allowed.iter(), "or"))),
        };
    }
}

/// Most functions take a keyword that they do not know for their default.
fn has_lenient_reader(subject: &Subject<'_>) -> bool {
    matches!(subject.usage, Usage::Input(stage) if !matches!(stage.function, Function::PatchAndTransform | Function::GoTemplating))
}
