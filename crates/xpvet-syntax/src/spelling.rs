//! "Did you mean": the known name closest to one that was not found.

/// A name within this many edits of a real one is a typo.
const TYPO_EDITS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suggestion<'a> {
    pub name: &'a str,
    /// Whether it is close enough to count as evidence of a mistake, rather than as a hint.
    pub is_typo: bool,
}

/// The candidate most likely meant by `written`: a typo of it, else a longer or shorter form of it.
pub fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<Suggestion<'a>> {
    let lower = written.to_ascii_lowercase();
    let ranked = candidates.into_iter().filter(|name| *name != written).filter_map(|name| {
        let (shorter, longer) = (name.len().min(written.len()), name.len().max(written.len()));
        let tolerance = (longer / 3).max(TYPO_EDITS);
        if longer > 3 * shorter + TYPO_EDITS {
            return None;
        }
        let candidate = name.to_ascii_lowercase();
        let is_part = shorter >= 4 && (candidate.contains(&lower) || lower.contains(&candidate));
        if !is_part && fewest_edits(&lower, &candidate) > tolerance {
            return None;
        }
        let edits = strsim::osa_distance(&lower, &candidate);
        // Any two names of two letters are within two edits.
        let is_alike = edits <= tolerance && edits < shorter;
        (is_alike || is_part).then(|| (edits, strsim::osa_distance(written, name), name.len() > written.len(), name))
    });
    ranked.min().map(|(edits, .., name)| Suggestion { name, is_typo: edits <= TYPO_EDITS })
}

/// A cheap lower bound: each character that one name has more often than the other takes an edit.
fn fewest_edits(one: &str, other: &str) -> usize {
    let mut surplus = [0_isize; 32];
    one.chars().for_each(|character| surplus[character as usize % 32] += 1);
    other.chars().for_each(|character| surplus[character as usize % 32] -= 1);
    let total = |sign: isize| surplus.iter().map(|count| (count * sign).max(0).unsigned_abs()).sum::<usize>();
    total(1).max(total(-1))
}

/// The candidate of which `written` is a typo.
pub fn typo_of<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let near_in_length = candidates.into_iter().filter(|name| name.len().abs_diff(written.len()) <= TYPO_EDITS);
    closest(written, near_in_length).filter(|suggestion| suggestion.is_typo).map(|suggestion| suggestion.name)
}
