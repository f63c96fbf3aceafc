//! The names inside the actions of Go templates.

use xpvet_model::functions::go_templating::{Access, Form, Script};
use xpvet_model::{Pipeline, Span, View};

use super::fields::is_named;
use super::{Each, Field, Occurrence, Symbol, Written};

pub(super) fn in_script(view: &View<'_>, pipeline: &Pipeline<'_>, script: &Script<'_>, each: Each<'_>) {
    let mut emit = |span: &Span, symbol: Symbol<'_>| {
        let file = script.source.parts.iter().map(|part| part.file).find(|file| file.path == span.file);
        each(Occurrence { file: file.unwrap_or(view.file), range: span.range, symbol });
    };
    for access in script.facts.accesses.iter().filter(|access| access.form != Form::Computed && !access.name.is_empty())
    {
        if let Some(field) = field(access) {
            emit(&access.span, Symbol::Field(field));
        }
        let named = pipeline.resources.iter().filter(|it| it.name().is_some() && it.name() == access.names_resource());
        for definition in named.filter_map(|resource| Some(resource.file.span(resource.name.as_ref()?.range))) {
            emit(&access.span, Symbol::Named(&definition));
        }
    }
    for variable in &script.facts.variables {
        for span in variable.references.iter().chain([&variable.definition]) {
            emit(span, Symbol::Variable(variable));
        }
    }
    for call in &script.facts.calls {
        if let Some(signature) = call.signature {
            emit(&call.span, Symbol::Callable(signature));
        }
    }
    for include in &script.facts.includes {
        include.definition.iter().for_each(|definition| emit(&include.span, Symbol::Named(definition)));
    }
    for name in script.tree.definitions.iter().map(|definition| script.source.span(definition.name.range)) {
        emit(&name, Symbol::Named(&name));
    }
}

fn field(access: &Access) -> Option<Field<'_>> {
    let parent = access.holder.schema().filter(|parent| is_named(parent, &access.name, parent.field(&access.name)))?;
    let owner = access.holder.place().and_then(|place| place.root()?.0);
    Some(Field { name: &access.name, parent, owner, written: Written::Name })
}
