use xpvet_model::Engine;
use xpvet_model::functions::patch_and_transform::{End, Flow, Known, Side};
use xpvet_schema::{Additional, Child, Problem, Schema, validate};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "patch-value",
    severity: Severity::Error,
    summary: "A patch whose value does not fit the field that it writes",
    explanation: "\
Nothing converts a value on its way. If the type that comes out of the source and its transforms is not the target's, the
resource is refused each time that the patch fires; in a pipeline that stops the whole reconcile. A combine, and every
`string` transform, gives a string.

Lists and objects are compared in depth. Where only some inputs fail, such as one value of an `enum`, or an optional field
that the target lacks, the finding is a warning.",
    example: Example {
        place: Place::Patch,
        bad: "- fromFieldPath: spec.parameters.storageGB\n  toFieldPath: spec.forProvider.tags.storage",
        good: "\
- fromFieldPath: spec.parameters.storageGB
  toFieldPath: spec.forProvider.tags.storage
  transforms:
    - type: convert
      convert: {toType: string}",
    },
    checks: &[Check::Flow(check)],
};

fn check(cx: &mut Context<'_>, flow: &Flow<'_>) {
    let Some(target) = flow.target.filter(|target| !target.path.text().is_empty()) else { return };
    let is_dropped = |(_, to): (Side, Side)| {
        (to == Side::Composed) == target.path.text().starts_with("status")
            && (to == Side::Composed || flow.site.engine == Engine::Function)
    };
    if flow.patch.sides().is_some_and(is_dropped) {
        return;
    }
    let untouched = flow.source().filter(|_| flow.transforms.is_empty());
    match flow.output.ty {
        Some(found) if !fits(found, target.schema) => {
            let message = format!(
                "this patch gives {found}, but {} is {}, so the write is refused",
                name(target),
                target.schema.expected()
            );
            let source = untouched.and_then(|source| source.declaration());
            let finding = cx.error(target.path.node.range, message).related(source, format!("the source is {found}"));
            finding.related(target.declaration(), format!("the target is {}", target.schema.expected()));
            finding.help = hint(flow, found, target.schema);
        }
        _ => {
            check_values(cx, &flow.output.values, target, untouched);
            if let Some(source) = untouched {
                check_members(cx, flow, source, target);
            }
        }
    }
}

fn name(end: End<'_>) -> String {
    format!("`{}` of {}", end.path.text(), end.kind)
}

/// A number may well be whole, and is then written as an integer.
fn fits(found: Type, target: &Schema) -> bool {
    target.accepts(found) || (found == Type::Number && target.accepts(Type::Integer))
}

fn hint(flow: &Flow<'_>, found: Type, target: &Schema) -> Option<String> {
    let to_type = match target.ty? {
        _ if found == Type::String
            && flow.output.values.iter().any(|known| known.written.is_some())
            && target.ty?.is_scalar() =>
        {
            return Some("write the results without quotes, or add a `convert` transform".to_owned());
        }
        Type::Array if found.is_scalar() => return Some("to write one item, end the path with `[0]`".to_owned()),
        Type::String if !found.is_scalar() => {
            return Some("add a `string` transform with `convert: ToJson`".to_owned());
        }
        Type::String => "string",
        Type::Boolean => "bool",
        Type::Integer => "int64",
        Type::Number => "float64",
        Type::Array | Type::Object => return None,
    };
    found.is_scalar().then(|| format!("add a `convert` transform with `toType: {to_type}`"))
}

fn check_values(cx: &mut Context<'_>, values: &[Known<'_>], target: End<'_>, source: Option<End<'_>>) {
    let is_refused = |known: &&Known<'_>| {
        !target.schema.allowed.is_empty() && target.schema.allowed.iter().all(|allowed| allowed.0 != known.value)
    };
    let offered: Vec<&str> = values
        .iter()
        .filter(|known| known.written.is_none())
        .filter(is_refused)
        .filter_map(|known| known.value.as_str())
        .collect();
    if !offered.is_empty() {
        let message = format!("the source may be {}, which {} refuses", wording::list(offered, "or"), name(target));
        cx.warning(target.path.node.range, message)
            .help(format!("the target takes {}", wording::list(&target.schema.allowed, "or")))
            .related(source.and_then(|source| source.declaration()), "the source's values are declared here");
    }
    for violation in values.iter().filter_map(|known| known.written).flat_map(|node| validate(node, target.schema)) {
        let complaint = match &violation.problem {
            Problem::WrongType(found) if !fits(*found, violation.schema) => {
                format!("it must be {}", violation.schema.expected())
            }
            Problem::NotInEnum => format!("it must be {}", wording::list(&violation.schema.allowed, "or")),
            Problem::Constraint(complaint) if violation.node.ty().is_some_and(Type::is_scalar) => {
                format!("it {complaint}")
            }
            _ => continue,
        };
        let message =
            format!("{} refuses {} when the patch gives it: {complaint}", name(target), wording::value(violation.node));
        cx.warning(violation.node.focus(), message).related(target.declaration(), "declared here");
    }
}

fn check_members(cx: &mut Context<'_>, flow: &Flow<'_>, source: End<'_>, target: End<'_>) {
    let Some((member, clash)) = first_clash(source.schema, target.schema, flow.site.engine) else { return };
    let place = format!("{}{member}", source.path.text());
    let message = match clash {
        Some((found, expected)) => format!(
            "`{place}` is {found}, but {} has {} there, so the write is refused when it is set",
            name(target),
            expected.expected()
        ),
        None => format!("{} has no place for `{place}`, so the reconcile stops when that is set", name(target)),
    };
    cx.warning(target.path.node.range, message)
        .related(source.declaration(), "the source")
        .related(target.declaration(), "the target");
}

/// The rest of a path, and the types that disagree there. With no types, the target lacks the field.
type Clash<'s> = (String, Option<(Type, &'s Schema)>);

fn first_clash<'s>(source: &Schema, target: &'s Schema, engine: Engine) -> Option<Clash<'s>> {
    if let Some(found) = source.ty.filter(|&found| !source.int_or_string && !fits(found, target)) {
        return Some((String::new(), Some((found, target))));
    }
    let below = |label: String, from: &Schema, to: Child<'s>| match to {
        Child::Known(to) => first_clash(from, to, engine).map(|(rest, clash)| (label + &rest, clash)),
        Child::Undeclared if engine == Engine::Function => Some((label, None)),
        _ => None,
    };
    let values = match (&source.additional, &target.additional) {
        (Additional::Each(from), Additional::Each(to)) => below("[*]".to_owned(), from, Child::Known(to)),
        _ => None,
    };
    values.or_else(|| below("[*]".to_owned(), source.items.as_ref()?, target.item())).or_else(|| {
        source.properties.iter().find_map(|(name, from)| below(format!(".{name}"), from, target.field(name)))
    })
}
