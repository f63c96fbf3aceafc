//! Builds schemas from the embedded data files. A file lists its kinds, then the shapes of their objects:
//!
//! ```text
//! kind apps/v1 Deployment deployments Namespaced Deployment go
//!
//! shape Container
//!   name string required
//!   ports [ContainerPort] keys=containerPort|protocol
//! ```
//!
//! A kind's line ends with its shape, and with `go` if Go decodes it, which takes a null anywhere.
//! A field has a name, a type and marks. A type is a JSON type, `any`, `int-or-string`, `quantity`, a shape,
//! `[T]` for a list or `{T}` for a map.
//!
//! | Marks | Apply to |
//! |---|---|
//! | `required`, `nullable`, `set`, `keys=A\|B`, `minItems=N`, `maxItems=N`; last of all `default=JSON` | the field |
//! | `open` (keeps unknown fields), `resource` (a whole object), `enum=A\|B` | the type inside any brackets |

use std::collections::HashMap;
use std::sync::Arc;

use smol_str::SmolStr;
use xpvet_schema::{Additional, ListType, Literal, Schema};
use xpvet_syntax::Range;
use xpvet_syntax::yaml::{Entry, Node, Type, Value};

use super::descriptions;

/// The lines of each shape, by its name.
pub(super) type Index = HashMap<&'static str, &'static str>;

pub(super) fn index(text: &'static str) -> Index {
    let shapes = text.split("\nshape ").skip(1).filter_map(|shape| shape.split_once('\n'));
    shapes.map(|(name, lines)| (name.trim_end(), lines)).collect()
}

/// Its methods give `None` for data that is malformed.
pub(super) struct Builder<'a> {
    pub(super) shapes: &'a Index,
    pub(super) is_go: bool,
    pub(super) is_described: bool,
    /// The kind, then the fields that lead to the schema being built.
    pub(super) path: Vec<&'static str>,
}

impl Builder<'_> {
    pub(super) fn root(&mut self, shape: &str) -> Option<Schema> {
        Some(Schema { is_resource: true, description: self.description(), ..self.shape(shape)? })
    }

    fn shape(&mut self, name: &str) -> Option<Schema> {
        let mut schema = Schema::of(Type::Object);
        for line in self.shapes.get(name)?.lines().filter_map(|line| line.strip_prefix("  ")) {
            let (line, default) = line.split_once(" default=").map_or((line, None), |(line, json)| (line, Some(json)));
            let words: Vec<&str> = line.split(' ').collect();
            let [name, ty, ref marks @ ..] = words[..] else { return None };
            self.path.push(name);
            let mut field = self.field(ty, marks)?;
            self.path.pop();
            field.default = default.map(serde_json::from_str).transpose().ok()?.map(Literal);
            schema.required.extend(marks.contains(&"required").then(|| SmolStr::new_static(name)));
            schema.properties.insert(SmolStr::new_static(name), field.into());
        }
        Some(schema)
    }

    fn field(&mut self, ty: &str, marks: &[&str]) -> Option<Schema> {
        let mut schema = Schema { description: self.description(), ..self.of_type(ty, marks)? };
        let mut bounds = Vec::new();
        for mark in marks {
            match mark.split_once('=').unwrap_or((mark, "")) {
                ("nullable", _) => schema.nullable = true,
                ("set", _) => schema.list_type = ListType::Set,
                ("keys", keys) => schema.list_type = ListType::Map(keys.split('|').map(SmolStr::from).collect()),
                (key @ ("minItems" | "maxItems"), count) => {
                    bounds.push(Entry { key: key.into(), node: node(Value::Int(count.parse().ok()?)) });
                }
                ("required" | "open" | "resource" | "enum", _) => {}
                _ => return None,
            }
        }
        if !bounds.is_empty() {
            schema.constraints = Schema::read(&node(Value::Map(bounds.into()))).constraints;
        }
        Some(schema)
    }

    fn of_type(&mut self, ty: &str, marks: &[&str]) -> Option<Schema> {
        let inside = |open, close| ty.strip_prefix(open)?.strip_suffix(close);
        let schema = if let Some(item) = inside('[', ']') {
            Schema { items: Some(Arc::new(self.of_type(item, marks)?)), ..Schema::of(Type::Array) }
        } else if let Some(value) = inside('{', '}') {
            Schema { additional: Additional::Each(self.of_type(value, marks)?.into()), ..Schema::of(Type::Object) }
        } else {
            self.innermost(ty, marks)?
        };
        Some(Schema { nullable: self.is_go, ..schema })
    }

    fn innermost(&mut self, ty: &str, marks: &[&str]) -> Option<Schema> {
        let mut schema = match ty {
            "any" => Schema::any(),
            "int-or-string" => Schema { int_or_string: true, ..Schema::default() },
            // No one type covers both numbers and strings.
            "quantity" => Schema::default(),
            _ => Type::from_name(ty).map(Schema::of).or_else(|| self.shape(ty))?,
        };
        let values = marks.iter().filter_map(|mark| mark.strip_prefix("enum=")).flat_map(|list| list.split('|'));
        schema.allowed = values.map(|value| Literal(value.into())).collect();
        schema.preserves_unknown |= marks.contains(&"open");
        schema.is_resource = marks.contains(&"resource");
        Some(schema)
    }

    fn description(&self) -> Option<Box<str>> {
        self.is_described.then(|| descriptions::of(&self.path)).flatten().map(Box::from)
    }
}

fn node(value: Value) -> Node {
    Node::new(value, Range::default())
}
