//! The CEL expressions of function-cel-filter and function-sequencer, as far as they plainly read the composite.

use std::sync::LazyLock;

use regex::Regex;
use xpvet_syntax::yaml::Node;
use xpvet_syntax::{FieldPath, Range, Segment, Step};

use super::patch_and_transform::PathRef;

/// Strings and comments are matched only to be skipped.
static READ: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|//.*"#;
    let read = r"\.?(?-u:\b)observed\.composite\.resource((?:\.[A-Za-z_][A-Za-z0-9_]*)+)";
    Regex::new(&format!("{skipped}|{read}")).expect("the pattern is valid")
});

/// Each chain of fields after `observed.composite.resource`, up to its first index or call.
pub(super) fn composite_paths(expression: &Node) -> Vec<PathRef> {
    let text = expression.as_str().unwrap_or_default();
    let reads = READ.captures_iter(text).filter(|read| !read[0].starts_with('.')).filter_map(|read| read.get(1));
    let path = |chain: regex::Match<'_>| {
        let mut end = chain.start();
        let segment = |name: &str| {
            end += 1 + name.len();
            Segment { step: Step::Field(name.into()), range: Range::new(end - name.len(), end) }
        };
        let mut segments: Vec<Segment> = chain.as_str().split('.').skip(1).map(segment).collect();
        if text[chain.end()..].trim_start().starts_with('(') {
            segments.pop();
        }
        (!segments.is_empty()).then(|| PathRef { node: expression.clone(), parsed: Ok(FieldPath { segments }) })
    };
    reads.filter_map(path).collect()
}
