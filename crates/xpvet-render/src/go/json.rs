//! JSON as Go's `encoding/json` writes it.

use std::fmt::Write;

use super::Any;
use super::number::format_float;
use crate::failure::{Result, fatal};
use crate::value::Value;

#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    pub(crate) is_indented: bool,
    /// Otherwise `<`, `>` and `&` are escaped.
    pub(crate) keeps_html: bool,
}

/// Every number comes back as a float.
pub(crate) fn read(text: &str) -> Result<Any> {
    let json: serde_json::Value = serde_json::from_str(text).map_err(|why| fatal(format!("invalid JSON: {why}")))?;
    Ok((&Value::from(&json).with_floats()).into())
}

pub(crate) fn write(value: &Any, style: Style) -> Result<String> {
    let mut writer = Writer { out: String::new(), style };
    writer.value(value, 0)?;
    Ok(writer.out)
}

struct Writer {
    out: String,
    style: Style,
}

impl Writer {
    fn value(&mut self, value: &Any, depth: usize) -> Result<()> {
        match value {
            Any::Nil | Any::List(None, _) | Any::Map(None, _) => self.out.push_str("null"),
            Any::Bool(value) => _ = write!(self.out, "{value}"),
            Any::Int(value, _) => _ = write!(self.out, "{value}"),
            Any::Float(value) if !value.is_finite() => return Err(fatal(format!("JSON cannot hold {value}"))),
            Any::Float(value) if *value == 0.0 || (1e-6..1e21).contains(&value.abs()) => {
                _ = write!(self.out, "{value}");
            }
            Any::Float(value) => self.out.push_str(&format_float(*value, 'e', None).replace("e-0", "e-")),
            Any::Str(text) | Any::Named(text, _) => self.string(text),
            Any::List(_, super::Element::Byte) | Any::Time(_) => self.string(value.to_value().text(&[])),
            Any::List(..) => self.members("[", value.items().iter().map(|item| (None, item)), "]", depth)?,
            Any::Map(..) => {
                self.members("{", value.entries().iter().map(|(key, value)| (Some(&**key), value)), "}", depth)?;
            }
            Any::Record(record) if record.text.is_some() => self.value(&record.json, depth)?,
            Any::Record(record) => {
                // A struct keeps the order of its fields.
                let entries = record.json.entries();
                let named = |field: &str| entries.iter().find(|(key, _)| key.eq_ignore_ascii_case(field));
                let fields = record.fields.iter().filter_map(|(field, _)| named(field));
                self.members("{", fields.map(|(key, value)| (Some(&**key), value)), "}", depth)?;
            }
        }
        Ok(())
    }

    fn members<'a>(
        &mut self,
        open: &str,
        members: impl Iterator<Item = (Option<&'a str>, &'a Any)>,
        close: &str,
        depth: usize,
    ) -> Result<()> {
        self.out.push_str(open);
        let mut separator = "";
        for (key, value) in members {
            self.out.push_str(std::mem::replace(&mut separator, ","));
            self.new_line(depth + 1);
            if let Some(key) = key {
                self.string(key);
                self.out.push_str(if self.style.is_indented { ": " } else { ":" });
            }
            self.value(value, depth + 1)?;
            super::check_length(self.out.len())?;
        }
        if !separator.is_empty() {
            self.new_line(depth);
        }
        self.out.push_str(close);
        Ok(())
    }

    fn new_line(&mut self, depth: usize) {
        if self.style.is_indented {
            _ = write!(self.out, "\n{:1$}", "", 2 * depth);
        }
    }

    fn string(&mut self, text: &str) {
        for character in serde_json::Value::from(text).to_string().chars() {
            let is_html = matches!(character, '<' | '>' | '&') && !self.style.keeps_html;
            if is_html || matches!(character, '\u{2028}' | '\u{2029}') {
                _ = write!(self.out, "\\u{:04x}", u32::from(character));
            } else {
                self.out.push(character);
            }
        }
    }
}
