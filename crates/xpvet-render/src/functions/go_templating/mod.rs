//! function-go-templating: runs a template over the request, and reads what it prints as YAML.

mod budget;
mod builtins;
mod call;
mod documents;
mod execute;
mod helpers;
mod library;
mod request;
mod sprig;

use std::time::UNIX_EPOCH;

use chrono::{DateTime, TimeDelta};
use xpvet_model::functions::go_templating::{Signature, Source};
use xpvet_model::{Span, Step, View};
use xpvet_syntax::Range;
use xpvet_syntax::template::{self, Delimiters, ErrorKind, TokenKind};
use xpvet_syntax::yaml::{self, Node};

use self::execute::{Machine, MissingKey, Output};
use super::{ENVIRONMENT, EXTRA_RESOURCES, Request, Response, need};
use crate::crossplane::conditions::FIXED_TIME;
use crate::failure::{Result, bad_input, fatal, malformed, past_limit, unsupported};
use crate::go::time::Time;
use crate::value::{Origin, Value};

const NAME_ANNOTATION: &str = "gotemplating.fn.crossplane.io/composition-resource-name";

/// A template's text, and where it is written.
enum Text<'a> {
    Written(Source<'a>),
    /// A string in the environment.
    Passed(Value),
}

impl Text<'_> {
    fn as_str(&self) -> &str {
        match self {
            Self::Written(source) => &source.text,
            Self::Passed(value) => value.text(&[]),
        }
    }

    fn span(&self, range: Range) -> Option<Span> {
        match self {
            Self::Written(source) => Some(source.span(range)),
            Self::Passed(value) => value.span(),
        }
    }
}

pub(super) fn run(request: &Request<'_, '_>, response: &mut Response) -> Result<()> {
    if let Some(schemas) = request.step.at(&["requirements", "requiredSchemas"]) {
        return Err(unsupported("`requiredSchemas`").at(schemas.span()));
    }
    let text = find_text(request, response)?;
    let output = execute(&text, request, response)?;
    let origin_of = |node: &Node| {
        let [key, value] = [node.head, node.focus()].map(|range| text.span(output.source_of(range)));
        let (key, value) = key.zip(value)?;
        Some(Origin {
            value: if value.file == key.file { value.range } else { key.range },
            key: key.range,
            file: key.file,
        })
    };
    response.take_up_composite();
    let reader =
        documents::Reader { request, context: response.context.clone(), is_provisional: output.is_provisional };
    for document in yaml::parse(&output.text) {
        let root = document.root.map_err(|error| {
            let line = output.text[..error.range.start()].rfind('\n').map_or(0, |end| end + 1);
            let printed: String =
                output.text[line..].lines().next().unwrap_or_default().trim().chars().take(80).collect();
            let message = format!("the template prints invalid YAML, at `{printed}`: {}", error.message);
            fatal(message).at(text.span(output.source_of(error.range)))
        })?;
        reader.read(Value::read_with(&root, &origin_of), response)?;
    }
    if !request.required.is_empty() {
        let earlier = reader.context.at(&[EXTRA_RESOURCES]).filter(|earlier| earlier.as_map().is_some());
        response.context.put(&[EXTRA_RESOURCES], earlier.cloned().unwrap_or_else(Value::empty));
        request::required(request)
            .fields()
            .for_each(|(name, it)| response.context.put(&[EXTRA_RESOURCES, name], it.clone()));
    }
    Ok(())
}

/// Whether the step calls a function that is built with the project from nothing but template files.
pub(super) fn is_embedded<'p>(view: &View<'p>, step: &Step) -> bool {
    Source::of_embedded(view, step).is_some()
}

fn find_text<'p>(request: &Request<'_, 'p>, response: &Response) -> Result<Text<'p>> {
    let written = match request.written.input() {
        Some(input) => Source::of_input(request.view, input),
        None => Source::of_embedded(request.view, request.written),
    };
    let input = request.input();
    if let Some(mut source) = written {
        // The function ends the last file with a separator too, which a `-}}` would glue to the text before it.
        source.text.push_str(if input.text(&["source"]) == "Inline" { "" } else { "\n---\n" });
        return Ok(Text::Written(source));
    }
    match need(&input, "source")?.text(&[]) {
        "Inline" => Err(malformed("`inline.template` is missing").at(input.span_at(&["inline"]))),
        "FileSystem" => {
            let path = need(need(&input, "fileSystem")?, "dirPath")?;
            Err(bad_input(format!("the project has no folder of templates like `{}`", path.text(&[]))).at(path.span()))
        }
        "Environment" => {
            let key = need(need(&input, "environment")?, "key")?;
            let found = response.context.at(&[ENVIRONMENT, key.text(&[])]).filter(|value| value.as_str().is_some());
            let missing = || bad_input(format!("the environment has no string `{}`", key.text(&[]))).at(key.span());
            found.cloned().map(Text::Passed).ok_or_else(missing)
        }
        other => Err(malformed(format!("unknown `source` `{other}`")).at(input.span_at(&["source"]))),
    }
}

fn execute(text: &Text<'_>, request: &Request<'_, '_>, response: &Response) -> Result<Output> {
    let input = request.input();
    let [left, right] = ["left", "right"].map(|side| input.at(&["delims", side]).and_then(Value::as_str));
    let delimiters = left.zip(right).map(|(left, right)| Delimiters { left, right }).unwrap_or_default();
    let parsed = template::parse(text.as_str(), delimiters);
    if let Some(error) = parsed.errors.first() {
        let message = format!("cannot parse the template: {}", error.message);
        let failure = if error.kind == ErrorKind::TooDeep { past_limit(message) } else { malformed(message) };
        return Err(failure.at(text.span(error.range)));
    }
    // Go refuses an unknown function even where it never runs.
    let mut calls = parsed.tokens.iter().filter(|token| token.kind == TokenKind::Function).map(|token| token.range);
    if let Some(name) = calls.find(|name| Signature::named(name.slice(text.as_str())).is_none()) {
        return Err(malformed(format!("there is no function `{}`", name.slice(text.as_str()))).at(text.span(name)));
    }
    let since_epoch = request.now.and_then(|now| TimeDelta::from_std(now.duration_since(UNIX_EPOCH).ok()?).ok());
    let now = since_epoch.and_then(|delta| DateTime::UNIX_EPOCH.checked_add_signed(delta)).map(|now| Time(now.into()));
    let machine = Machine::new(
        text.as_str(),
        &parsed,
        missing_key(&input)?,
        now.or(Time::from_yaml(FIXED_TIME)).unwrap_or_default(),
    );
    machine.run(request::data(request, response)).map_err(|stop| stop.0.at(text.span(stop.1)))
}

fn missing_key(input: &Value) -> Result<MissingKey> {
    input.items_at(&["options"]).iter().try_fold(MissingKey::Invalid, |_, option| match option.text(&[]) {
        "missingkey=default" | "missingkey=invalid" => Ok(MissingKey::Invalid),
        "missingkey=zero" => Ok(MissingKey::Zero),
        "missingkey=error" => Ok(MissingKey::Error),
        other => Err(malformed(format!("unknown option `{other}`")).at(option.span())),
    })
}
