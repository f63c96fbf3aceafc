use xpvet_model::Stage;
use xpvet_model::functions::go_templating::{Call, Demand, Script, Signature, Wanted};

use super::{report, respell};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-template-call",
    severity: Severity::Error,
    summary: "A template function that does not exist, or that gets the wrong number or types of arguments",
    explanation: "\
A template has Go's functions, Sprig's, and a dozen of function-go-templating's own. It has none of Helm's, such as
`required` and `tpl`. An unknown name fails the step even in a branch that is never taken (`function \"tpl\" not defined`), and
so does one that is newer than the version which the project pins.

A piped value counts as the last argument. A call inside another needs parentheses.

Go converts nothing: `eq` fails on a boolean and a string, `upper` on a number, and `until` on a number of the request,
which is an `int64`. Convert it with `int` or `toString`.",
    example: Example {
        place: Place::Template,
        bad: "{{- $tags := required \"tags are needed\" .observed.composite.resource.spec.parameters.tags }}",
        good: "\
{{- $tags := .observed.composite.resource.spec.parameters.tags }}
{{- if not $tags }}{{ fail \"tags are needed\" }}{{ end }}",
    },
    checks: &[Check::ScriptText(check)],
};

/// The minor release of function-go-templating that dropped `env` and `expandenv`.
const WITHOUT_ENV: u64 = 5;

fn check(cx: &mut Context<'_>, stage: &Stage<'_>, script: &Script<'_>) {
    if !script.tree.errors.is_empty() {
        return;
    }
    script.facts.demands.iter().for_each(|demand| check_type(cx, demand));
    for call @ Call { name, span, .. } in &script.facts.calls {
        match call.signature {
            None if matches!(name.as_str(), "env" | "expandenv") && stage.is_before(WITHOUT_ENV) => {}
            None => {
                let message = format!("function-go-templating has no function `{name}`, so the step fails");
                let finding = report(cx, Severity::Error, span, message);
                match instead_of(name) {
                    Some(advice) => _ = finding.help(advice),
                    None => _ = respell(finding, name, Signature::all().map(|signature| signature.name)),
                }
            }
            Some(Signature { since: since @ 1.., .. }) if stage.is_before(*since) => {
                let message = format!("`{name}` needs function-go-templating v0.{since}.0, so the step fails");
                report(cx, Severity::Error, span, message).help(format!("the project asks for `{}`", stage.pin));
            }
            Some(signature) if !signature.accepts(call.arguments) => report_count(cx, call, signature),
            Some(_) => {}
        }
    }
}

fn check_type(cx: &mut Context<'_>, Demand { span, place, function, wanted }: &Demand) {
    cx.under(&place.kinds, |cx, kind, root| {
        let path = place.path();
        let Some(ty) = root.resolve(&path, true).known().filter(|it| !it.int_or_string).and_then(|it| it.ty) else {
            return;
        };
        let (complaint, help) = match *wanted {
            Wanted::Int => ("takes Go's `int`".to_owned(), "convert it with `int`"),
            Wanted::String if ty != Type::String => ("takes a string".to_owned(), "convert it with `toString`"),
            Wanted::Like(other) if other != ty && !(other.is_numeric() && ty.is_numeric()) => {
                (format!("compares it with {other}"), "give both sides one type")
            }
            _ => return,
        };
        let found = if ty == Type::Integer { "an `int64`".to_owned() } else { ty.to_string() };
        let message = format!(
            "`{path}` of {kind} is {found}, and `{function}` {complaint}, so the step fails once it has a value"
        );
        report(cx, Severity::Error, span, message).help(help);
    });
}

fn report_count(cx: &mut Context<'_>, call: &Call, signature: &Signature) {
    let (required, given) = (signature.required(), call.arguments);
    let least = if signature.is_variadic() { "at least " } else { "" };
    let plural = if required == 1 { "" } else { "s" };
    let piped = if call.is_piped_into { " with the piped one" } else { "" };
    let message = format!(
        "`{}` takes {least}{required} argument{plural} but gets {given}{piped}, so the step fails when this runs",
        call.name
    );
    report(cx, Severity::Error, &call.span, message).help(format!("it is `{signature}`"));
}

fn instead_of(name: &str) -> Option<&'static str> {
    Some(match name {
        "required" => "only Helm has it; make the field required in the XRD, or test it with `if` and call `fail`",
        "tpl" => "only Helm has it; use `define` and `include`",
        "lookup" => "only Helm has it; ask for the object with an `ExtraResources` document",
        "toYamlPretty" | "mustToYaml" => "only Helm has it; use `toYaml`",
        "fromYamlArray" => "only Helm has it; `fromYaml` reads lists too",
        "fromJsonArray" => "only Helm has it; `fromJson` reads lists too",
        "toToml" | "fromToml" => "only Helm has it",
        "env" | "expandenv" => "it was removed in v0.5.0; pass the value in an EnvironmentConfig",
        _ => return None,
    })
}
