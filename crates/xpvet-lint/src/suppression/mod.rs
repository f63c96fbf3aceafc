//! Comments that silence rules: `# xpvet: ignore[rule, other] reason` and `# xpvet: ignore-file[rule]`.

mod outline;
mod template;

use std::collections::BTreeSet;

use xpvet_model::{SourceFile, paths};
use xpvet_syntax::{Range, spelling};

use self::outline::Outline;
use crate::rules::unused_suppression;
use crate::{Config, Finding};

const MARKER: &str = "xpvet:";

pub(crate) struct Suppression {
    /// From its `#` to the end of its line.
    pub(crate) comment: Range,
    /// Where the name of each rule is written. Empty if the comment is malformed.
    pub(crate) names: Vec<Range>,
    /// Whether the rules had a look at the text that it stands in, so that their silence means something.
    pub(crate) is_checked: bool,
    /// It silences findings that start here.
    covers: Range,
}

/// Drops the findings that a comment silences, and adds one for each comment that silences nothing.
pub(crate) fn apply(file: &SourceFile, findings: &mut Vec<Finding>, config: &Config) {
    let suppressions = read(file);
    if suppressions.is_empty() {
        return;
    }
    let used = silence(file, &suppressions, findings);
    for suppression in &suppressions {
        findings.extend(unused_suppression::check(file, suppression, &used, config));
    }
    silence(file, &suppressions, findings);
}

/// Gives back the names that silenced something.
fn silence(file: &SourceFile, suppressions: &[Suppression], findings: &mut Vec<Finding>) -> BTreeSet<Range> {
    let key = |finding: &Finding| (finding.rule.name, finding.span.range.start());
    let places: BTreeSet<(&str, usize)> = findings.iter().map(key).collect();
    let (mut used, mut silenced) = (BTreeSet::new(), BTreeSet::<(&str, usize)>::new());
    for Suppression { names, covers, .. } in suppressions {
        for &name in names {
            let rule = name.slice(&file.text);
            for &place in places.range((rule, covers.start())..=(rule, covers.end())) {
                used.insert(name);
                silenced.insert(place);
            }
        }
    }
    findings.retain(|finding| !silenced.contains(&key(finding)));
    used
}

fn read(file: &SourceFile) -> Vec<Suppression> {
    let text = file.text.as_str();
    if !text.contains(MARKER) {
        return Vec::new();
    }
    let (outline, is_template_file) = (Outline::new(text), paths::is_template(&file.path));
    let is_filler = |code: &str| code.chars().all(|character| character.is_whitespace() || character == '-');
    let mut suppressions = Vec::new();
    let mut next_content = None;
    for content in text.trim_start_matches('\u{feff}').lines().rev() {
        let line = range_of(content, text);
        let is_in_template = file.template_of.is_some() || outline.is_in_template(line.end()) || is_template_file;
        let mut hashes = content.match_indices('#').map(|(at, _)| content.split_at(at)).filter(|(before, _)| {
            before.chars().next_back().is_none_or(char::is_whitespace)
                && (is_in_template || !outline.is_in_scalar(line.start() + before.len()))
        });
        let in_action = template::comment(content).filter(|_| is_in_template);
        let code = hashes.clone().next().map_or(content, |(code, _)| code);
        let has_content = !is_filler(in_action.map_or(code, |(before, _)| before));
        let directive = |(_, comment)| Some((comment, Directive::parse(comment)?));
        if let Some((comment, directive)) = hashes.find_map(directive).or_else(|| directive(in_action?)) {
            let comment = range_of(comment, text);
            let covers = match next_content {
                _ if directive.is_for_file => Range::new(0, text.len()),
                _ if has_content && is_in_template => template::with_deeper_lines(text, line),
                Some(next) if is_in_template => template::with_deeper_lines(text, next).cover(line),
                _ if has_content => outline.with_entries_on(line),
                Some(next) => outline.with_nodes_on(next).cover(line),
                None => line,
            };
            let names = directive.names.iter().map(|name| range_of(name, text)).collect();
            let is_checked = !is_in_template && !outline.is_in_broken_document(comment.start());
            suppressions.push(Suppression { comment, names, is_checked, covers });
        }
        if has_content {
            next_content = Some(line);
        }
    }
    suppressions
}

struct Directive<'a> {
    is_for_file: bool,
    names: Vec<&'a str>,
}

impl<'a> Directive<'a> {
    /// `None` for any other comment, including prose that starts with the marker.
    fn parse(comment: &'a str) -> Option<Self> {
        const VERBS: [&str; 2] = ["ignore", "ignore-file"];
        let rest =
            comment.strip_prefix('#').or(comment.strip_prefix("/*"))?.trim_start().strip_prefix(MARKER)?.trim_start();
        let (verb, rest) = rest.split_at(rest.find([' ', '\t', '[']).unwrap_or(rest.len()));
        let list = rest.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']')).map(|(list, _)| list);
        let names = match list {
            Some(list) if VERBS.contains(&verb) => {
                list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect()
            }
            None if !verb.starts_with("ignore") && spelling::typo_of(verb, VERBS).is_none() => return None,
            _ => Vec::new(),
        };
        Some(Self { is_for_file: verb == "ignore-file", names })
    }
}

/// Where a slice of `text` lies in it.
fn range_of(part: &str, text: &str) -> Range {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    Range::new(start, start + part.len())
}
