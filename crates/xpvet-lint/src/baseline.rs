//! Findings that a team has accepted for now.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use xpvet_model::SourceFile;
use xpvet_syntax::Range;

use crate::Finding;

const VERSION: u32 = 1;
/// How much text stands for a finding. A JSON file may be all one line.
const MAX_CHARS: usize = 120;

/// How many findings of each identity are accepted, by file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    files: BTreeMap<String, BTreeMap<Identity, usize>>,
}

/// It has no position, which moves, and no message, which a later release may reword.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Identity {
    rule: String,
    /// The name of the object that it is in.
    object: String,
    /// What is underlined.
    text: String,
    /// What stands before that on its line.
    before: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    file: String,
    #[serde(flatten)]
    identity: Identity,
    count: usize,
}

#[derive(Deserialize)]
struct Stored<Findings> {
    version: u32,
    findings: Findings,
}

impl Identity {
    fn of(file: &SourceFile, finding: &Finding) -> Self {
        let range = finding.span.range;
        let after = file.objects.partition_point(|object| object.node.range.start() <= range.start());
        let object = file.objects[..after].last().filter(|object| object.node.range.contains(range));
        let text = range.slice(&file.text).chars().take_while(|character| !matches!(character, '\r' | '\n'));
        let before = Range::new(0, range.start()).slice(&file.text).chars().rev();
        let before: Vec<char> =
            before.take_while(|character| !matches!(character, '\r' | '\n' | '\u{feff}')).take(MAX_CHARS).collect();
        // Indentation and a list's dash change when the lines around do, and quotes when a formatter runs.
        let is_no_quote = |character: &char| !matches!(character, '"' | '\'');
        let before = String::from_iter(before.into_iter().rev().filter(is_no_quote))
            .trim_start_matches([' ', '-'])
            .split_whitespace()
            .collect();
        Self {
            rule: finding.rule.name.to_owned(),
            object: object.and_then(|object| object.name()).unwrap_or_default().to_owned(),
            text: text.filter(is_no_quote).take(MAX_CHARS).collect(),
            before,
        }
    }
}

impl Baseline {
    pub const FILE_NAME: &str = "xpvet.baseline";

    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        if let Ok(Stored::<Option<serde::de::IgnoredAny>> { version, .. }) = serde_json::from_str(text)
            && version != VERSION
        {
            return Err(format!("it has version {version}, and this xpvet reads version {VERSION}"));
        }
        let stored: Stored<Vec<Entry>> = serde_json::from_str(text).map_err(|cause| cause.to_string())?;
        let mut baseline = Self::default();
        stored.findings.into_iter().for_each(|entry| baseline.add(entry.file, entry.identity, entry.count));
        Ok(baseline)
    }

    fn add(&mut self, file: String, identity: Identity, count: usize) {
        let total = self.files.entry(file).or_default().entry(identity).or_default();
        *total = total.saturating_add(count);
    }

    pub fn accept(&mut self, file: &SourceFile, finding: &Finding) {
        self.add(file.path.to_string(), Identity::of(file, finding), 1);
    }

    pub fn forget(&mut self, is_forgotten: impl Fn(&str) -> bool) {
        self.files.retain(|path, _| !is_forgotten(path));
    }

    /// Takes the accepted findings out of those of one file, and tells how many there were.
    pub fn remove_accepted(&self, file: &SourceFile, findings: &mut Vec<Finding>) -> usize {
        let Some(mut left) = self.files.get(&*file.path).cloned() else { return 0 };
        let is_accepted = |finding: &mut Finding| match left.get_mut(&Identity::of(file, finding)) {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        };
        findings.extract_if(.., is_accepted).count()
    }
}

/// JSON with a line for each entry, so that it merges well.
impl fmt::Display for Baseline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{{\"version\": {VERSION}, \"findings\": [")?;
        let entries = self.files.iter().flat_map(|(file, identities)| {
            identities.iter().map(|(identity, &count)| Entry { file: file.clone(), identity: identity.clone(), count })
        });
        for (position, entry) in entries.enumerate() {
            let line = serde_json::to_string(&entry).map_err(|_| fmt::Error)?;
            write!(out, "{}\n  {line}", if position == 0 { "" } else { "," })?;
        }
        out.write_str("\n]}\n")
    }
}
