//! What to say when the type checker finds a fault.

use xpvet_syntax::{Range, spelling};

use super::expr::Name;
use super::fault::{FaultKind, Flaw};
use super::types::Ty;
use super::{data, signatures};
use crate::Schema;

const MACROS: [&str; 7] = [".all", ".exists", ".exists_one", ".filter", ".map", ".transformList", ".transformMap"];

/// `holder` is the text before the field's name, and `rest` the text after it.
pub(super) fn unknown_field(holder: &str, field: &Name, rest: &str, schema: &Schema) -> Box<Flaw> {
    let flaw = |range: Range, complaint: String| Flaw::new(FaultKind::UnknownField, range, complaint);
    let undeclared = format!("`{holder}` has no field `{}`", field.text);
    let is_continued = |name: &&str| {
        name.strip_prefix(field.text.as_str())
            .is_some_and(|tail| tail.starts_with(['-', '.', '/']) && rest.starts_with(tail))
    };
    if let Some(name) = schema.field_names().filter(is_continued).max_by_key(|name| name.len()) {
        let range = Range::new(field.range.start(), field.range.start() + name.len());
        return flaw(range, format!("a rule cannot spell the field `{name}` like this"))
            .meant(Some(data::escape(name)));
    }
    if schema.property(&data::unescape(&field.text)).is_some() {
        let complaint =
            format!("rules cannot see `{holder}.{}`, which has no `type` or holds what has none", field.text);
        return flaw(field.range, complaint).help(Some("declare a `type` for it"));
    }
    let closest = spelling::closest(&field.text, schema.field_names()).map(|closest| data::escape(closest.name));
    let below = schema.find_field(&field.text, 3).first().map(ToString::to_string);
    let help = if schema.preserves_unknown {
        "rules see only declared fields, even where unknown ones are kept"
    } else {
        "`self` is the node on which the rule stands; to read a field beside it, move the rule up"
    };
    flaw(field.range, undeclared).meant(below.or(closest)).help(Some(help))
}

pub(super) fn hidden_metadata(holder: &str, field: &Name) -> Box<Flaw> {
    Flaw::new(FaultKind::UnknownField, field.range, format!("rules cannot see `{holder}.{}`", field.text))
        .meant(spelling::typo_of(&field.text, ["name", "generateName"]))
        .help(Some("of `metadata`, they see only `name` and `generateName`"))
}

pub(super) fn unknown_variable<'v>(
    name: &str,
    range: Range,
    known: impl Iterator<Item = &'v str>,
    this: &Ty<'_>,
) -> Box<Flaw> {
    let is_field = matches!(this, Ty::Object(schema) if schema.property(name).is_some());
    let meant = if is_field { Some(format!("self.{name}")) } else { spelling::typo_of(name, known).map(str::to_owned) };
    let help = match name {
        "math" | "base64" | "cel" | "regex" | "authorizer" => "Kubernetes does not offer this library in a CRD",
        _ => "a rule reads `self` and `oldSelf`; text needs quotes",
    };
    Flaw::invalid(range, format!("there is no variable `{name}`")).meant(meant).help(Some(help))
}

/// `key` is the name as [`signatures`] has it.
pub(super) fn bad_call(key: &str, name: &Name, arguments: &[Ty<'_>]) -> Box<Flaw> {
    let (is_method, text) = (key.starts_with('.'), name.text.as_str());
    if signatures::is_function(key) {
        let types: Vec<String> = arguments.iter().map(|ty| format!("`{ty}`")).collect();
        let listed = if types.is_empty() { "nothing".to_owned() } else { types.join(" and ") };
        return Flaw::invalid(name.range, format!("`{text}` does not take {listed}")).help(mismatch(arguments));
    }
    if MACROS.contains(&key) {
        return Flaw::invalid(name.range, format!("`{text}` needs a variable and an expression"))
            .help(Some(format!("write it like `self.{text}(item, ...)`")));
    }
    let alike = signatures::names().chain(MACROS).filter(|known| known.starts_with('.') == is_method);
    let meant = match text {
        "length" | "len" | "count" => Some("size"),
        "toLower" | "toLowerCase" | "lower" => Some("lowerAscii"),
        "toUpper" | "toUpperCase" | "upper" => Some("upperAscii"),
        "any" | "some" => Some("exists"),
        _ => spelling::typo_of(text, alike.map(|known| known.trim_start_matches('.'))),
    };
    let other_way = if is_method {
        signatures::is_function(text).then(|| format!("it is a function: write `{text}(value)`"))
    } else {
        signatures::is_function(&format!(".{text}")).then(|| format!("it is a method: write `value.{text}(...)`"))
    };
    let complaint = format!("CEL has no {} `{text}`", if is_method { "method" } else { "function" });
    Flaw::invalid(name.range, complaint).meant(meant.filter(|_| other_way.is_none())).help(other_way)
}

fn mismatch(arguments: &[Ty<'_>]) -> Option<&'static str> {
    let has = |name: &str| arguments.iter().any(|ty| ty.is(name));
    Some(match arguments {
        _ if has("null") => "test for a field with `has(self.field)`",
        _ if has("double") && has("int") => "a `number` is a double: write `1.0` for `1`, or convert with `double()`",
        [Ty::List(_), _] if has("string") => "test for an item with `item in list`",
        [Ty::Object(_), Ty::Object(_)] => "objects from two places in the schema have two types: compare their fields",
        [_, Ty::Object(_)] => "test for a field with `has(self.field)`",
        _ if has("string") && has("int") => "convert with `string()` or `int()`",
        _ => return None,
    })
}
