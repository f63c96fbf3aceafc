//! Seeded damage to every case. Whatever the text, the rules end, point into it, and fix no more than they aim at.

use xpvet_lint::fix;
use xpvet_model::SourceFile;
use xpvet_syntax::Range;
use xpvet_syntax::yaml::{self, Node};

use crate::cases::case_files;
use crate::fixture::{Loaded, read_cases};

const PIECES: [&str; 16] = ["é", ":", "- ", "[", "]", "{{", "}}", "\"", "'", ".", "*x", " #", "\r\n", "  ", "$", "%"];

fn damage(text: &mut String, random: &mut fastrand::Rng) {
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let end = text.floor_char_boundary(start + random.usize(..3));
    text.replace_range(start..end, if random.bool() { PIECES[random.usize(..PIECES.len())] } else { "" });
}

/// Each scalar's place and value, or `None` if a document is broken.
fn scalars(text: &str) -> Option<Vec<(Range, String)>> {
    let mut pending: Vec<Node> = yaml::parse(text).into_iter().map(|it| it.root.ok()).collect::<Option<_>>()?;
    let mut found = Vec::new();
    while let Some(node) = pending.pop() {
        found.extend(node.ty().is_some_and(|ty| ty.is_scalar()).then(|| (node.range, node.to_json().to_string())));
        pending.extend(node.children().filter(|child| !child.is_alias).cloned());
    }
    Some(found)
}

fn assert_sound(loaded: &Loaded) {
    let file = |path: &str| -> &SourceFile { loaded.project.file(path).unwrap() };
    for finding in loaded.check().findings {
        let edits = finding.fixes.iter().flat_map(|one| &one.edits).map(|it| (&it.file, it.edit.range));
        let spans = finding.related.iter().map(|label| &label.span).chain([&finding.span]);
        for (path, range) in spans.map(|span| (&span.file, span.range)).chain(edits) {
            assert!(file(path).text.get(range.start()..range.end()).is_some(), "{}", loaded.describe(&finding));
        }
        for one in &finding.fixes {
            for (path, new) in fix::rewrite(&loaded.project, &[one]) {
                let Some((before, after)) = scalars(&file(&path).text).zip(scalars(&new)) else { continue };
                let is_target = |range: Range| {
                    let mut edits = one.edits.iter().filter(|it| it.file == path).map(|it| it.edit.range);
                    edits.any(|edit| edit.start() <= range.end() && range.start() <= edit.end())
                };
                let lost =
                    before.iter().find(|(range, value)| !is_target(*range) && after.iter().all(|it| it.1 != *value));
                assert_eq!(lost, None, "a fix of {} gives\n{new}", loaded.describe(&finding));
            }
        }
    }
}

#[test]
fn damaged_projects_get_sound_findings_and_fixes() {
    let mut random = fastrand::Rng::with_seed(1);
    for mut fixture in case_files().iter().flat_map(|(_, text)| read_cases(text)) {
        let expected = fixture.take_expectations();
        for (name, text) in &mut fixture.files {
            if expected.iter().any(|it| it.file == *name) || random.u8(..4) == 0 {
                damage(text, &mut random);
            }
        }
        assert_sound(&fixture.load());
    }
}
