//! Writes schemas as named shapes, each once.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::{Kind, entries, items, text};

pub(crate) fn file<'a>(kinds: impl Iterator<Item = &'a Kind>) -> String {
    let mut shapes = Shapes::default();
    let mut out = "# Generated; docs/schemas.md says how.\n".to_owned();
    for Kind { group, version, name, plural, scope, is_go, schema } in kinds {
        let api_version = if group.is_empty() { version.clone() } else { format!("{group}/{version}") };
        let shape = shapes.name(schema, name, name);
        out += &format!("kind {api_version} {name} {plural} {scope} {shape}{}\n", if *is_go { " go" } else { "" });
    }
    shapes.0.iter().fold(out, |out, (name, fields)| out + &format!("\nshape {name}\n{fields}"))
}

/// The lines of each shape, by its name.
#[derive(Default)]
struct Shapes(BTreeMap<String, String>);

impl Shapes {
    /// Adds the shape of an object. Another shape of the same `title` makes it take the name of its `kind` too.
    fn name(&mut self, schema: &Json, title: &str, kind: &str) -> String {
        let title = schema["title"].as_str().unwrap_or(title);
        let mut fields = String::new();
        for (name, field) in entries(&schema["properties"]) {
            let title: String = name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect();
            let mut words = vec![name.clone(), self.type_of(field, &title, kind)];
            words.extend(items(&schema["required"]).iter().filter(|it| *it == name).map(|_| "required".to_owned()));
            words.extend(marks(field));
            fields += &format!("  {}\n", words.join(" "));
        }
        let qualified = if title == kind { kind.to_owned() } else { format!("{kind}{title}") };
        let numbered = (2..).map(|number| format!("{qualified}{number}"));
        let mut names = [title.to_owned(), qualified.clone()].into_iter().chain(numbered);
        let earlier = self.0.iter().find(|(name, known)| name.contains(title) && **known == fields);
        let name = earlier.map(|(name, _)| name.clone()).or_else(|| names.find(|name| !self.0.contains_key(name)));
        let name = name.unwrap_or_default();
        self.0.insert(name.clone(), fields);
        name
    }

    fn type_of(&mut self, schema: &Json, title: &str, kind: &str) -> String {
        let values = &schema["additionalProperties"];
        match schema["type"].as_str() {
            _ if schema["x-kubernetes-int-or-string"] == true => "int-or-string".to_owned(),
            Some("array") => format!("[{}]", self.type_of(&schema["items"], title, kind)),
            Some("object") if schema["properties"].is_object() => self.name(schema, title, kind),
            Some("object") if values.is_object() => format!("{{{}}}", self.type_of(values, title, kind)),
            ty => ty.unwrap_or("any").to_owned(),
        }
    }
}

fn marks(field: &Json) -> Vec<String> {
    let inside = |schema: &'_ Json| ["items", "additionalProperties"].into_iter().find(|key| schema[key].is_object());
    let innermost = std::iter::successors(Some(field), |schema| Some(&schema[inside(schema)?])).last().unwrap_or(field);
    let joined = |list: &Json| items(list).iter().map(text).collect::<Vec<_>>().join("|");
    let is_typed = innermost["type"].is_string();
    // Spaces separate marks. Leaving an enum out only checks less.
    let allowed = joined(&innermost["enum"]);
    let list_type = &field["x-kubernetes-list-type"];
    let marks = [
        (is_typed && innermost["x-kubernetes-preserve-unknown-fields"] == true, "open".to_owned()),
        (innermost["x-kubernetes-embedded-resource"] == true, "resource".to_owned()),
        (!allowed.is_empty() && !allowed.contains(' '), format!("enum={allowed}")),
        (field["nullable"] == true, "nullable".to_owned()),
        (list_type == "set", "set".to_owned()),
        (list_type == "map", format!("keys={}", joined(&field["x-kubernetes-list-map-keys"]))),
        (field["minItems"].is_number(), format!("minItems={}", field["minItems"])),
        (field["maxItems"].is_number(), format!("maxItems={}", field["maxItems"])),
        (!field["default"].is_null(), format!("default={}", field["default"])),
    ];
    marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect()
}
