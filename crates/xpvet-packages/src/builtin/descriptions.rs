//! Reads `data/descriptions.txt`, whose header describes its format.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The end of a path, and its description.
type Line = (Vec<&'static str>, &'static str);

/// For a kind followed by field names.
pub(super) fn of(path: &[&str]) -> Option<&'static str> {
    static BY_LAST_NAME: LazyLock<HashMap<&str, Vec<Line>>> = LazyLock::new(|| {
        let mut lines: HashMap<&str, Vec<Line>> = HashMap::new();
        let text = include_str!("../../data/descriptions.txt").lines().filter(|line| !line.starts_with('#'));
        for (ends, description) in text.filter_map(|line| line.split_once(": ")) {
            for end in ends.split(' ') {
                let last = end.rsplit('.').next().unwrap_or(end);
                lines.entry(last).or_default().push((end.split('.').collect(), description));
            }
        }
        lines
    });
    let fitting = BY_LAST_NAME.get(path.last()?)?.iter().filter(|(end, _)| path.ends_with(end));
    fitting.max_by_key(|(end, _)| end.len()).map(|(_, description)| *description)
}
