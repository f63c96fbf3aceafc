//! What is known of a function's result, given its arguments.

use xpvet_syntax::go_format::Format;
use xpvet_syntax::yaml::Type;

use super::checker::{Checker, Dictionary};
use super::expressions::Argument;
use super::value::{Layout, Lines, Shape, Sources, Value, any_item, extended, field};
use super::{COMPOSITE, Signature};

/// A map with more keys than this keeps only the first.
const MAX_ENTRIES: usize = 256;
const MAX_INDENT: i64 = 400;

impl Checker<'_> {
    pub(super) fn result(&mut self, signature: &Signature, arguments: &[Argument]) -> Value {
        let sources = arguments.iter().fold(Sources::default(), |all, argument| all.and(&argument.value.sources));
        let of = |shape: Shape| Value::new(shape, sources.clone());
        let laid_out = |text: &str, layout: Layout| Value { layout, ..of(Shape::text(text)) };
        let name = signature.name.strip_prefix("must").unwrap_or(signature.name).to_ascii_lowercase();
        match (name.as_str(), arguments) {
            ("index", [holder, keys @ ..]) => self.follow(&holder.value, keys),
            ("get", [holder, key]) => self.lookup(&holder.value, key).covered(),
            ("haskey", [holder, key]) => Value::new(Shape::Of(Type::Boolean), self.lookup(&holder.value, key).sources),
            ("dig", [keys @ .., fallback, holder]) => {
                let found = self.follow(&holder.value, keys);
                self.or_else(&found, &fallback.value)
            }
            ("default", [fallback, value]) | ("or" | "coalesce", [value, fallback]) => {
                self.or_else(&value.value, &fallback.value)
            }
            ("ternary", [yes, no, _]) => of(self.either(&yes.value, &no.value).shape).covered(),
            ("deepcopy" | "unset" | "pick" | "omit", [whole, ..]) => whole.value.clone().covered(),
            ("uniq" | "reverse" | "compact" | "rest" | "initial" | "without" | "slice", [list, ..]) => {
                of(Shape::list(self.child(&list.value, field("*")).shape))
            }
            ("first" | "last", [list]) => self.child(&list.value, field("*")).covered(),
            // Beside a part of the request, an empty map is another argument for a `define`, and no stand-in.
            ("list" | "tuple", [first, rest @ ..])
                if arguments.iter().any(|it| it.value.steps().is_some())
                    && rest.iter().any(|it| it.value.shape != first.value.shape) =>
            {
                of(Shape::list(Shape::Any))
            }
            ("list" | "tuple", _) => {
                let items = arguments.iter().map(|argument| argument.value.clone());
                of(items.reduce(|all, item| self.either(&all, &item)).map_or(Shape::Empty, |it| Shape::list(it.shape)))
            }
            ("until" | "untilstep", _) => of(Shape::list(Shape::Of(Type::Integer))),
            ("keys" | "splitlist" | "sortalpha" | "tostrings", _) => of(Shape::list(Shape::text("*"))),
            ("dict", _) => {
                self.dictionaries.push(Dictionary::default());
                let dictionary = of(Shape::Dictionary(self.dictionaries.len() - 1));
                for pair in arguments.chunks_exact(2) {
                    self.put(&dictionary, &pair[0].value.pattern(), &pair[1].value);
                }
                dictionary
            }
            ("set", [holder, key, value]) => {
                let stored = Value { sources: value.value.sources.and(&self.guard), ..value.value.clone() };
                self.put(&holder.value, &key.value.pattern(), &stored.covered());
                holder.value.clone()
            }
            ("merge" | "mergeoverwrite", [target, others @ ..]) => {
                others.iter().for_each(|other| self.merge(&target.value, &other.value));
                of(target.value.shape.clone()).covered()
            }
            ("getcompositeresource", [request]) => self.at(&request.value, &COMPOSITE),
            ("getcomposedresource" | "getcomposedconnectiondetails", [request, key]) => {
                let entry = self.lookup(&self.at(&request.value, &["observed", "resources"]), key);
                self.at(&entry, &[if name.ends_with("details") { "connectionDetails" } else { "resource" }]).covered()
            }
            ("getextraresources", [request, key]) => {
                self.at(&request.value, &["extraResources", &key.value.pattern(), "items"]).covered()
            }
            ("getresourcecondition", _) => of(Shape::Condition),
            ("include", [name, data]) => {
                name.literal.iter().for_each(|name| self.include(name, data.value.clone()));
                Value {
                    sources: Sources::vague(),
                    ..laid_out("*", Layout { lines: Lines::Included, ..Layout::default() })
                }
            }
            ("fail", _) => {
                self.may_leave = true;
                of(Shape::text(""))
            }
            ("toyaml", _) => laid_out("*", Layout { lines: Lines::Yaml, ..Layout::default() }),
            ("quote" | "squote", [text]) => {
                laid_out(&text.value.pattern(), Layout { is_quoted: true, ..Layout::default() })
            }
            ("indent" | "nindent", [width, text]) => {
                let mut layout = text.value.layout;
                layout.starts_line |= name == "nindent";
                match width.value.shape {
                    Shape::Int(width @ 0..=MAX_INDENT) if layout.indent <= MAX_INDENT as usize => {
                        layout.indent += width as usize;
                    }
                    _ => layout.lines = Lines::Included,
                }
                laid_out(&text.value.pattern(), layout)
            }
            ("trim", [text]) => laid_out("*", Layout { lines: text.value.layout.lines, ..Layout::default() }),
            ("trimsuffix", [_, text]) => laid_out("*", text.value.layout),
            ("setresourcenameannotation" | "tostring", [text]) => of(Shape::Text(text.value.pattern())),
            ("print", _) => {
                of(Shape::text(&arguments.iter().map(|it| it.value.pattern().to_string()).collect::<String>()))
            }
            ("printf", [format, values @ ..]) => of(Shape::text(&formatted(&format.value.pattern(), values))),
            _ => of(match signature.result {
                "string" => Shape::text("*"),
                "bool" => Shape::Of(Type::Boolean),
                "int" => Shape::Of(Type::Integer),
                "list" => Shape::list(Shape::Any),
                _ => Shape::Any,
            }),
        }
    }

    fn follow(&mut self, holder: &Value, keys: &[Argument]) -> Value {
        keys.iter().fold(holder.clone(), |holder, key| self.lookup(&holder, key))
    }

    fn at(&self, holder: &Value, fields: &[&str]) -> Value {
        fields.iter().fold(holder.clone(), |holder, name| self.child(&holder, field(name)))
    }

    /// A scalar fallback has no fields, so it takes nothing away from what is known of the value's.
    fn or_else(&self, value: &Value, fallback: &Value) -> Value {
        let either = self.either(value, fallback).covered();
        let is_scalar = fallback.shape.ty().is_some_and(Type::is_scalar);
        if is_scalar && value.steps().is_some() {
            let is_false = fallback.shape == Shape::text("") || fallback.shape == Shape::Int(0);
            Value { shape: value.shape.clone(), has_fallback: value.has_fallback || !is_false, ..either }.covered()
        } else {
            either
        }
    }

    fn put(&mut self, holder: &Value, key: &str, value: &Value) {
        let is_computed = key.contains('*');
        match &holder.shape {
            Shape::Data { steps, .. } => {
                self.written.insert(any_item(&if is_computed { steps.clone() } else { extended(steps, field(key)) }));
            }
            Shape::Any if !is_computed => _ = self.written_anywhere.insert(key.into()),
            Shape::Dictionary(position) => {
                let earlier = self.dictionaries[*position].entries.get(key);
                let value = earlier.map_or_else(|| value.clone(), |earlier| self.either(earlier, value));
                let dictionary = &mut self.dictionaries[*position];
                dictionary.is_touched = true;
                if !is_computed && (dictionary.entries.len() < MAX_ENTRIES || dictionary.entries.contains_key(key)) {
                    dictionary.entries.insert(key.into(), value);
                }
            }
            _ => {}
        }
    }

    fn merge(&mut self, target: &Value, other: &Value) {
        let is_known = matches!(other.shape, Shape::Dictionary(_));
        let entries = match (&target.shape, &other.shape) {
            (_, Shape::Dictionary(position)) | (Shape::Dictionary(position), _) => {
                self.dictionaries[*position].entries.clone()
            }
            _ => Default::default(),
        };
        // A map of unknown keys may replace or extend any of the target's values.
        let replacement = Value::new(Shape::Any, other.sources.clone());
        entries.iter().for_each(|(key, value)| self.put(target, key, if is_known { value } else { &replacement }));
        self.put(target, "*", &replacement);
    }
}

fn formatted(format: &str, values: &[Argument]) -> String {
    let (mut text, mut end) = (String::new(), 0);
    for verb in Format::parse(format).verbs {
        text.push_str(&format[end..verb.range.start()]);
        let value = values.get(verb.argument).filter(|_| matches!(verb.range.slice(format), "%s" | "%v"));
        text.push_str(&value.map_or("*".into(), |argument| argument.value.pattern()));
        end = verb.range.end();
    }
    (text + &format[end..]).replace("%%", "%")
}
