//! Whatever is typed, the server shows what a fresh `check` of the same text finds, and answers every request.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::client::{Editor, uri};
use crate::sandbox::{Sandbox, claim};

const FILES: [&str; 6] = ["xrd.yaml", "composition.yaml", "packages.yaml", "crds.yaml", "claim.yaml", "copy/xrd.yaml"];
const TYPED: [&str; 14] = ["", "", "x", "x", "s", "é", "🦀", "\n", "  ", ": ", ".", "\"", "#", "\n---\n"];
const REQUESTS: [&str; 6] = ["completion", "hover", "definition", "references", "codeAction", "documentSymbol"];

#[test]
fn random_edits_give_the_findings_of_a_fresh_check() {
    let (sandbox, saved) = (Sandbox::new(), Sandbox::new());
    sandbox.write("claim.yaml", claim("size: large")).write("copy/xrd.yaml", sandbox.read("xrd.yaml"));
    let abilities = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut editor = Editor::with(&sandbox, json!({"rootUri": uri(&sandbox, ""), "capabilities": abilities}));
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let mut pick = |count: usize| random.next_u32() as usize % count;
    let mut findings_seen = 0;
    for _ in 0..30 {
        let name = FILES[pick(FILES.len())];
        editor.set(name, &editor.text(name));
        for _ in 0..=pick(3) {
            let text = editor.text(name);
            let start = text.floor_char_boundary(pick(text.len()));
            editor.splice(name, start..text.floor_char_boundary(start + pick(3)), TYPED[pick(TYPED.len())]);
            let place = json!({"line": text[..start].matches('\n').count(), "character": pick(50)});
            let context = json!({"includeDeclaration": true, "diagnostics": [], "triggerKind": 1});
            let params = json!({"textDocument": {"uri": editor.uri(name)}, "position": place, "range": {"start": place, "end": place}, "context": context});
            REQUESTS.iter().for_each(|method| _ = editor.request(&format!("textDocument/{method}"), params.clone()));
        }
        // Closing drops the edits, so that the files do not all end up broken.
        (0..2).for_each(|_| editor.close(FILES[pick(FILES.len())]));
        FILES.iter().for_each(|name| _ = saved.write(name, editor.text(name)));
        let expected = checked(&saved);
        findings_seen += expected.len();
        editor.wait_until(|editor| showing(editor).as_ref() == Some(&expected));
    }
    assert!(findings_seen > 30);
}

/// File, rule, message and the text underlined.
type Seen = (String, String, String, String);

fn checked(saved: &Sandbox) -> Vec<Seen> {
    let report = saved.run("check --format json").json();
    let seen = |found: &Value| {
        let field = |key: &str| found[key].as_str().map(str::to_owned);
        let text = saved.read(&field("file")?);
        let offset = |place: &Value| {
            let [line, column] = ["line", "column"].map(|key| place[key].as_u64().unwrap() as usize - 1);
            let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
            start + text[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
        };
        let message = field("message")? + &field("help").map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        Some((field("file")?, field("rule")?, message, text[offset(&found["start"])..offset(&found["end"])].to_owned()))
    };
    report["diagnostics"].as_array().unwrap().iter().map(|found| seen(found).unwrap()).collect()
}

/// `None` while some are of an earlier text.
fn showing(editor: &Editor<'_>) -> Option<Vec<Seen>> {
    let mut all = Vec::new();
    for params in editor.published.values() {
        let name = editor.name(&params["uri"]);
        let text = editor.text(&name);
        editor.is_latest(params).then_some(())?;
        for found in params["diagnostics"].as_array().unwrap() {
            let field = |key: &str| found[key].as_str().unwrap().to_owned();
            all.push((
                name.clone(),
                field("code"),
                field("message"),
                text[editor.offsets(&text, &found["range"])].to_owned(),
            ));
        }
    }
    Some(all)
}
