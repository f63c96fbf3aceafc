use xpvet_lint::{Config, Finding, Fix, final_findings};
use xpvet_model::SourceFile;
use xpvet_syntax::edit::{self, Edit};
use xpvet_syntax::yaml;

use super::single;

/// Puts a comment that silences the finding above its line. `None` where a comment would be text, or not allowed.
pub(crate) fn suppress(file: &SourceFile, finding: &Finding) -> Option<Fix> {
    let (text, rule, range) = (&file.text, finding.rule.name, finding.span.range);
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    let start = text.get(..range.start())?.rfind('\n').map_or(first, |at| at + 1);
    let line = text[start..].split_inclusive('\n').next()?;
    let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let comment = Edit::insert(start, format!("{indent}# xpvet: ignore[{rule}]{line_end}"));

    let commented = SourceFile::parse(file.path.clone(), edit::apply(text, [&comment]), false);
    let moved = xpvet_syntax::Range::new(range.start() + comment.text.len(), range.end() + comment.text.len());
    let mut same = finding.clone();
    same.span.range = moved;
    let is_silenced =
        final_findings(&commented, vec![same], &Config::default()).iter().all(|left| left.rule != finding.rule);
    let errors = |text: &str| yaml::parse(text).iter().filter(|document| document.root.is_err()).count();
    let is_sound = !file.path.ends_with(".json") && errors(&commented.text) <= errors(text);
    (is_silenced && is_sound).then(|| single(format!("Ignore `{rule}` here"), file, comment))
}
