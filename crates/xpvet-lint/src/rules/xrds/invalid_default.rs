use xpvet_model::{Object, Xrd};
use xpvet_schema::cel::{self, Ruling};
use xpvet_schema::{Child, Problem, Schema, Violation, validate};
use xpvet_syntax::edit::{self, Edit};

use super::schema_walk::{self, Part};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-default",
    severity: Severity::Error,
    summary: "A `default` that its own schema refuses",
    explanation: "\
The API server checks each default against the schema that it stands in, and refuses the CRD if it has the wrong type, is
outside the `enum` or the bounds, has an unknown field, or breaks a CEL rule.

The defaults of nested fields are not applied first. So `default: {}` is refused on an object that has a `required` field,
even one with a default of its own.",
    example: Example {
        place: Place::Property,
        bad: "engineVersion:\n  type: string\n  default: 15.4",
        good: "engineVersion:\n  type: string\n  default: \"15.4\"",
    },
    checks: &[Check::Xrd(check)],
};

fn check(cx: &mut Context<'_>, _: &Object, xrd: &Xrd) {
    // The API server does not look at defaults below `additionalProperties`.
    for field in schema_walk::nodes(xrd).filter(|schema| schema.part == Part::Field && !schema.is_in_map) {
        let Some(default) = field.node.get("default").filter(|it| !is_plainly_valid(field.node, it)) else { continue };
        let mut schema = Schema::read(field.node);
        // A default is judged by the `type`, if there is one.
        schema.int_or_string &= schema.ty.is_none();
        if let Some(violation) = validate(default, &schema).first() {
            report(cx, field.name, violation);
        } else if let Some((holder, missing)) = left_to_defaults(default, &schema) {
            let message =
                format!("the default of `{}` lacks the required `{missing}`, so the CRD is refused", field.name);
            cx.error(holder.head, message).help(format!(
                "its own default does not count here: take `{missing}` out of `required`, or repeat its value"
            ));
        } else if let Some(unmet) = cel::enforce(default, &schema).first()
            && let Ruling::False(message) = &unmet.ruling
            && !depends_on_defaults(&schema)
        {
            let name = field.name;
            cx.error(unmet.focus(), format!("the default of `{name}` breaks a rule, so the CRD is refused: {message}"));
        }
    }
}

/// Most defaults are such, and `default: {}` stands above whole subtrees that need not be read for it.
fn is_plainly_valid(schema: &Node, default: &Node) -> bool {
    let is_lenient = |key: &str| matches!(key, "type" | "description" | "default" | "properties" | "items");
    default.children().next().is_none()
        && default.ty().is_some_and(|ty| schema.str_at(&["type"]) == Some(ty.name()))
        && schema.entries().iter().all(|entry| is_lenient(&entry.key))
}

fn report(cx: &mut Context<'_>, name: &str, Violation { node, schema, path, problem, .. }: &Violation<'_>) {
    let complaint = match problem {
        Problem::UnknownField(_) => "is not a declared field".to_owned(),
        Problem::MissingFields(names) => format!("lacks the required {}", wording::list(names, "and")),
        Problem::WrongType(found) => format!("must be {}, not {found}", schema.expected()),
        Problem::Null => "cannot be null".to_owned(),
        Problem::NotInEnum => format!("is not {}", wording::list(&schema.allowed, "or")),
        Problem::Constraint(complaint) => complaint.clone(),
        Problem::Duplicate { .. } => return,
    };
    let inner = if path.segments.is_empty() { String::new() } else { format!("`{path}` in ") };
    let (editor, written) = (cx.editor(), node.range.slice(&cx.file.text));
    let range = if matches!(problem, Problem::UnknownField(_)) { node.head } else { node.focus() };
    let finding = cx.error(range, format!("{inner}the default of `{name}` {complaint}, so the CRD is refused"));
    match problem {
        Problem::WrongType(found) if found.is_scalar() && schema.ty == Some(Type::String) => {
            finding.fix("Quote the value", Edit::replace(node.range, edit::double_quoted(written)));
        }
        Problem::NotInEnum => {
            if let Some(meant) = node.as_str().and_then(|text| spelling::typo_of(text, schema.allowed_strings())) {
                finding.suggest(meant, editor.set_string(node, meant));
            }
        }
        _ => {}
    }
}

/// Whether a rule would see more in an object than in the default, to which the API server applies no nested defaults.
fn depends_on_defaults(schema: &Schema) -> bool {
    let mut children = schema.properties.values().chain(&schema.items);
    children.any(|child| child.default.is_some() || depends_on_defaults(child))
}

/// A mapping in `value` that lacks a required field. Validation lets it pass if that field has a default.
fn left_to_defaults<'a>(value: &'a Node, schema: &'a Schema) -> Option<(&'a Node, &'a str)> {
    if let Some(missing) = schema.required.iter().find(|name| value.is_map() && value.entry(name).is_none()) {
        return Some((value, missing));
    }
    let fields = value.entries().iter().map(|entry| (&entry.node, schema.field(&entry.key)));
    let mut children = fields.chain(value.items().iter().map(|item| (item, schema.item())));
    children
        .find_map(|(node, child)| if let Child::Known(schema) = child { left_to_defaults(node, schema) } else { None })
}
