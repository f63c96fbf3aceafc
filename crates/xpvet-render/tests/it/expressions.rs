//! Templates against what Go printed for them. `EXPRESSIONS=PATH` runs another recording.

use xpvet_render::Cause;

use crate::fixture::{job, project, template_step, testdata};

#[test]
fn templates_print_what_go_printed() {
    let recording = testdata(&std::env::var("EXPRESSIONS").unwrap_or("expressions.tsv".to_owned()));
    let (data, lines) = recording.split_once('\n').unwrap();
    let mut differences = Vec::new();
    for (template, recorded) in lines.lines().map(|line| line.rsplit_once('\t').unwrap()) {
        let expected: Option<String> = (recorded != "fails").then(|| serde_json::from_str(recorded).unwrap());
        match (print(data, template), &expected) {
            (Ok(printed), Some(expected)) if printed == *expected => {}
            (Err((Cause::Fatal | Cause::Malformed, _)), None) => {}
            (outcome, _) => differences.push(format!("{template}\n    Go: {expected:?}\n    we: {outcome:?}")),
        }
    }
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}

fn print(data: &str, template: &str) -> Result<String, (Cause, String)> {
    // A `define` cannot stand inside another, so the template's own go first.
    let end_of_definitions = template.strip_prefix("{{ define").and_then(|_| template.rfind("{{ end }}"));
    let (definitions, body) = template.split_at(end_of_definitions.map_or(0, |at| at + "{{ end }}".len()));
    let document = "{apiVersion: example.org/v1, kind: Shop, status: {printed: '@'}}";
    let document = document.replace('@', r#"{{ include "body" .observed.composite.resource.spec | b64enc }}"#);
    let project = project(
        data,
        &template_step(&format!("{definitions}{{{{ define \"body\" }}}}{body}{{{{ end }}}}\n{document}")),
    );
    let rendered = job(&project).run().map_err(|failure| (failure.cause, failure.message))?;
    let bytes = data_encoding::BASE64.decode(rendered.composite.text(&["status", "printed"]).as_bytes());
    Ok(String::from_utf8(bytes.unwrap()).unwrap())
}
