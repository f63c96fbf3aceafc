//! The lines of a project that may be behind a message.

use xpvet_model::{Project, Releases, SourceFile, Span};
use xpvet_syntax::yaml::Node;

use super::Recognised;
use crate::{Config, Finding};

pub enum Culprit {
    Finding(Box<Finding>),
    /// A place that names what the message names, though nothing is known to be wrong there.
    Mention(Span),
}

/// For each error, the findings that would cause it or else the places that it may be about.
pub fn culprits(project: &mut Project, config: &Config, errors: &[Recognised]) -> Vec<Vec<Culprit>> {
    if errors.iter().any(|recognised| recognised.error.is_of_v2) {
        project.settings.releases.get_or_insert(Releases::V2);
    }
    let findings = crate::check(project, config, |_| true).findings;
    let of_error = |recognised: &Recognised| {
        let causes = findings.iter().filter(|finding| is_cause(project, finding, recognised));
        let mut culprits: Vec<Culprit> = causes.map(|finding| Culprit::Finding(finding.clone().into())).collect();
        if culprits.is_empty() {
            culprits.extend(project.files().flat_map(|file| mentions(project, file, recognised)).map(Culprit::Mention));
        }
        culprits
    };
    errors.iter().map(of_error).collect()
}

fn is_cause(project: &Project, finding: &Finding, Recognised { error, subjects, .. }: &Recognised) -> bool {
    let Some(file) = project.file(&finding.span.file) else { return false };
    let flagged = finding.span.range.slice(&file.text);
    let is_about = |subject: &String| {
        let is_named = [flagged, &finding.message].iter().any(|text| has_name(text, subject))
            // The server names an item of a list by its keys, and a patch by its index or by `*`.
            || subject.rsplit_once(']').is_some_and(|(_, rest)| rest.rsplit('.').next() == Some(flagged));
        // A missing provider is reported once, for whichever of its kinds comes first.
        is_named || (!error.named_at.is_empty() && is_beside(file, finding, &error.named_at, subject))
    };
    error.rules.iter().any(|rule| rule == finding.rule.name) && (subjects.is_empty() || subjects.iter().any(is_about))
}

/// Whether `name` stands in the text as a whole, not as a part of a longer name.
fn has_name(text: &str, name: &str) -> bool {
    let is_part = |character: char| character.is_alphanumeric() || "-_".contains(character);
    let name = name.trim_matches(['.', ':', '[', ']']);
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_part) && !text[at + name.len()..].starts_with(is_part))
}

/// Whether the finding is on the `apiVersion` or `kind` of a resource that has the same `apiVersion` as the subject.
fn is_beside(file: &SourceFile, finding: &Finding, keys: &[String], subject: &str) -> bool {
    let mut holders = Vec::new();
    file.objects.iter().for_each(|object| collect_mappings(&object.node, &mut holders));
    let is_flagged = |holder: &&&Node| {
        let is_group_wide = finding.rule.name == "undeclared-provider";
        let parts = ["apiVersion"].into_iter().chain(is_group_wide.then_some("kind"));
        parts.filter_map(|key| holder.get(key)).any(|node| node.range.contains(finding.span.range))
    };
    let Some(api_version) = holders.iter().find(is_flagged).and_then(|holder| holder.str_at(&["apiVersion"])) else {
        return false;
    };
    let is_subject = |holder: &&&Node| keys.iter().any(|key| holder.str_at(&[key]) == Some(subject));
    holders.iter().filter(is_subject).any(|holder| holder.str_at(&["apiVersion"]) == Some(api_version))
}

fn mentions(project: &Project, file: &SourceFile, Recognised { error, subjects, .. }: &Recognised) -> Vec<Span> {
    let view = project.view(file);
    let mut holders = Vec::new();
    let objects = file.objects.iter().filter(|object| !error.named_at.is_empty() && view.concerns_crossplane(object));
    objects.for_each(|object| collect_mappings(&object.node, &mut holders));
    let values = holders
        .iter()
        .flat_map(|holder| error.named_at.iter().filter_map(|path| holder.at(&path.split('.').collect::<Vec<_>>())));
    let is_subject = |node: &&Node| node.as_text().is_some_and(|text| subjects.iter().any(|name| has_name(text, name)));
    let mut spans: Vec<Span> = values.filter(is_subject).map(|node| file.span(node.range)).collect();
    spans.sort();
    spans.dedup();
    spans
}

/// Every mapping at or below a node.
fn collect_mappings<'n>(node: &'n Node, mappings: &mut Vec<&'n Node>) {
    if node.is_map() {
        mappings.push(node);
    }
    node.children().for_each(|child| collect_mappings(child, mappings));
}
