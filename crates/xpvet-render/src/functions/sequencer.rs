//! function-sequencer: holds resources back until those before them are ready.

use std::collections::BTreeMap;

use regex::Regex;
use smol_str::{SmolStr, format_smolstr};

use super::{Desired, Request, Response};
use crate::failure::{Result, malformed, unsupported};
use crate::go::{self, codec, fmt::quote};
use crate::output::Event;
use crate::value::Value;

struct Pattern<'a> {
    text: &'a str,
    regex: Regex,
}

pub(super) fn run(request: &Request<'_, '_>, response: &mut Response) -> Result<()> {
    let input = request.input();
    let mut usages = BTreeMap::new();
    for rule in input.items_at(&["rules"]) {
        let [creates_only, deletes_only] = ["createOnly", "deleteOnly"].map(|key| rule.is_true(&[key]));
        if creates_only && deletes_only {
            return Err(malformed("a rule cannot be both `createOnly` and `deleteOnly`").at(rule.span()));
        }
        if !rule.text(&["condition"]).is_empty() {
            return Err(unsupported("a sequencer rule's `condition`").at(rule.span_at(&["condition"])));
        }
        let sequence: Vec<Pattern<'_>> = rule.items_at(&["sequence"]).iter().map(pattern).collect::<Result<_>>()?;
        if input.is_true(&["enableDeletionSequencing"]) && !creates_only {
            usages.extend(sequence.windows(2).flat_map(|pair| usages_for(request, response, &pair[0], &pair[1])));
        }
        for (position, pattern) in sequence.iter().enumerate().filter(|_| !deletes_only) {
            hold_back(request, response, &sequence[..position], pattern);
        }
    }
    response.resources.extend(usages);
    Ok(())
}

fn pattern(written: &Value) -> Result<Pattern<'_>> {
    let text = written.text(&[]);
    let anchored = if text.starts_with('^') || text.ends_with('$') { text.to_owned() } else { format!("^{text}$") };
    Ok(Pattern { text, regex: go::regex(&anchored).map_err(|failure| failure.at(written.span()))? })
}

fn hold_back(request: &Request<'_, '_>, response: &mut Response, earlier: &[Pattern<'_>], pattern: &Pattern<'_>) {
    let exists = |name: &str| request.observed.resources.contains_key(name);
    let obstacle = |before: &Pattern<'_>| {
        let matches: Vec<_> = response.resources.iter().filter(|(name, _)| before.regex.is_match(name)).collect();
        let ready = matches.iter().filter(|(_, desired)| desired.is_ready == Some(true)).count();
        match matches.len() {
            0 => Some(format!("{} does not exist yet", quote(before.text))),
            count => (ready < count).then(|| format!("{} is not fully ready ({ready} of {count})", quote(before.text))),
        }
    };
    let Some(why) = earlier.iter().filter(|_| !exists(pattern.text)).find_map(obstacle) else { return };
    let message = format!("Delaying creation of resource(s) matching {} because {why}", quote(pattern.text));
    response.events.push(Event::normal(message));
    let count = response.resources.len();
    response.resources.retain(|name, _| exists(name) || !pattern.regex.is_match(name));
    if response.resources.len() < count && request.input().is_true(&["resetCompositeReadiness"]) {
        response.composite.is_ready = Some(false);
    }
}

fn usages_for(
    request: &Request<'_, '_>,
    response: &Response,
    used: &Pattern<'_>,
    user: &Pattern<'_>,
) -> Vec<(SmolStr, Desired)> {
    let input = request.input();
    let is_v1 = input.text(&["usageVersion"]) == "v1";
    let api_version = if is_v1 { "apiextensions.crossplane.io/v1beta1" } else { "protection.crossplane.io/v1beta1" };
    let is_usage = |object: &Value| object.api_version() == api_version && object.kind().ends_with("Usage");
    let live = || request.observed.resources.iter().map(|(name, live)| (name, &live.value));
    let mut usages = Vec::new();
    for (user_name, by) in live().filter(|(name, object)| user.regex.is_match(name) && !is_usage(object)) {
        for (used_name, of) in
            live().filter(|(name, _)| used.regex.is_match(name) && response.resources.contains_key(*name))
        {
            let namespace = if is_v1 { "" } else { of.namespace() };
            let kind = if is_v1 || !namespace.is_empty() { "Usage" } else { "ClusterUsage" };
            let spec = Value::object([
                ("by", end(by)),
                ("of", end(of)),
                ("reason", "dependency".into()),
                ("replayDeletion", input.is_true(&["replayDeletion"]).into()),
            ]);
            let mut usage = Value::object([("apiVersion", api_version.into()), ("kind", kind.into()), ("spec", spec)]);
            usage.set_metadata("name", &usage_name(by, of));
            usage.set_metadata("namespace", namespace);
            let desired = Desired { is_ready: Some(true), ..Desired::new(usage) };
            usages.push((format_smolstr!("{user_name}-{used_name}-usage"), desired));
        }
    }
    usages
}

fn end(object: &Value) -> Value {
    let reference = ("resourceRef", Value::object([("name", object.name().into())]));
    Value::object([("apiVersion", object.api_version().into()), ("kind", object.kind().into()), reference])
}

fn usage_name(by: &Value, of: &Value) -> String {
    let name = [by.kind(), by.name(), of.kind(), of.name()].join("-").to_lowercase();
    let suffix = format!("{}-dependency", &codec::sha256(&name)[..6]);
    let kept = &name[..name.floor_char_boundary(63 - suffix.len() - 1)];
    format!("{}-{suffix}", kept.strip_suffix('-').unwrap_or(kept))
}
