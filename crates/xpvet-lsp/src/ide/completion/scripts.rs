//! Inside the actions of a Go template: fields, variables, functions and the names of templates.

use xpvet_model::functions::go_templating::{Access, Form, ResourceNames, Script, Signature, Typed};
use xpvet_model::{Pipeline, Span};
use xpvet_syntax::template::TokenKind;

use super::{Category, Completions, Item, Place};
use crate::ide::hover;

const KEYWORDS: [&str; 10] = ["if", "else", "end", "range", "with", "define", "block", "template", "break", "continue"];

pub(super) fn complete(place: &Place<'_, '_>) -> Option<Completions> {
    let (pipeline, cursor) = (place.pipeline?, place.cursor);
    let mut scripts = pipeline.stages.iter().filter_map(|stage| stage.script.as_ref());
    let (script, offset) = scripts.find_map(|it| Some((it, it.source.offset_of(&cursor.file.path, cursor.offset)?)))?;
    // The repair has put a word after the cursor, so its token starts at or before it and ends after it.
    let token = script.tree.tokens.iter().find(|token| (token.range.start()..token.range.end()).contains(&offset))?;
    let is_here = |span: &Span| span.file == cursor.file.path && span.range.touches(cursor.offset + 1);
    let range = script.source.span(token.range).range;
    // A named template is checked once for each call, and its dot may differ.
    let accesses = script.facts.accesses.iter().filter(|access| access.form != Form::Computed && is_here(&access.span));
    let accesses: Vec<&Access> = accesses.collect();
    let include = script.facts.includes.iter().find(|include| is_here(&include.span));
    Some(match (accesses.first(), include, token.kind) {
        (Some(first), ..) => Completions {
            range: first.span.range,
            items: accesses.iter().flat_map(|access| fields(pipeline, script, access)).collect(),
        },
        (_, Some(include), _) => {
            let names =
                script.tree.definitions.iter().map(|it| Item::new(Category::Reference, &*it.name.text, "template"));
            Completions { range: include.span.range, items: names.collect() }
        }
        (.., TokenKind::Variable) => Completions { range, items: variables(script, offset) },
        (.., TokenKind::Function) => Completions { range, items: functions() },
        _ => Completions { range, items: Vec::new() },
    })
}

fn fields(pipeline: &Pipeline<'_>, script: &Script<'_>, access: &Access) -> Vec<Item> {
    let item = |name: &str, detail: &str| Item::new(Category::Field, name, detail);
    let mut items = match &access.holder {
        _ if access.names_resource().is_some() => {
            ResourceNames::of(pipeline).literal().map(|name| item(name, "composed resource")).collect()
        }
        Typed::Dictionary(position) => script.facts.dictionaries[*position].iter().map(|key| item(key, "")).collect(),
        holder => {
            let owner = holder.place().and_then(|place| place.root()?.0);
            holder.schema().map(|schema| Item::fields(schema, owner)).unwrap_or_default()
        }
    };
    // Any other name takes `index`.
    items.retain(|item| access.form == Form::Key || item.label.chars().all(|it| it.is_alphanumeric() || it == '_'));
    items
}

/// The innermost first.
fn variables(script: &Script<'_>, offset: usize) -> Vec<Item> {
    let visible = script.facts.variables.iter().rev().filter(|variable| variable.scope.touches(offset));
    let items =
        visible.map(|variable| Item::new(Category::Variable, &*variable.name, hover::of_typed(&variable.typed)));
    items.chain([Item::new(Category::Variable, "$", "the template's argument")]).collect()
}

fn functions() -> Vec<Item> {
    let function = |signature: &Signature| Item {
        documentation: Some(hover::of_callable(signature)),
        ..Item::new(Category::Function, signature.name, signature.to_string())
    };
    KEYWORDS
        .map(|keyword| Item::new(Category::Keyword, keyword, ""))
        .into_iter()
        .chain(Signature::all().map(function))
        .collect()
}
