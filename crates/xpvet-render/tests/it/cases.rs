//! Runs `testdata/render/own.cases`: what no recording can show. `testdata/README.md` describes the format.

use crate::fixture::{indented, job, project, template_step, testdata};

const SHOP: &str = "{size: small, shelves: 3, zones: [a, b], tags: {team: bread}}";

#[test]
fn each_case_prints_or_fails_as_it_says() {
    let mut failures = Vec::new();
    for section in format!("\n{}", testdata("own.cases")).split("\n%% ").skip(1) {
        let (header, body) = section.split_once('\n').unwrap();
        let spec = match header.split_once(':').unwrap().0 {
            "template" => template_step(body),
            "patches" => {
                let step = "pipeline:\n- step: patch\n  functionRef: {name: function-patch-and-transform}\n  input:\n";
                format!(
                    "{step}    resources:\n    - name: till\n      base: {{kind: Till}}\n      patches:\n{}",
                    indented(body, 6)
                )
            }
            _ => body.to_owned(),
        };
        failures.extend(check(&spec).err().map(|why| format!("{header}: {why}")));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn check(spec: &str) -> Result<(), String> {
    let project = project(SHOP, spec);
    let file = project.file("composition.yaml").unwrap();
    let comments = file.text.lines().enumerate().filter_map(|(line, text)| Some((line, text.split_once("#~ ")?.1)));
    let comments: Vec<(usize, &str)> = comments.collect();
    assert!(!comments.is_empty(), "a case expects nothing:\n{spec}");
    let outcome = job(&project).run().and_then(|rendered| rendered.to_yaml(Default::default()));
    for (line, comment) in comments {
        let (expectation, text) = comment.split_once(": ").unwrap();
        let holds = match (&outcome, expectation) {
            (Ok(yaml), "prints") => yaml.contains(text),
            (Ok(yaml), "lacks") => !yaml.contains(text),
            (Ok(_), _) => false,
            (Err(failure), cause) => {
                let place = failure.span.as_ref().map(|span| file.line_index().line_of(span.range.start()));
                format!("{:?}", failure.cause) == cause && failure.message.contains(text) && place == Some(line)
            }
        };
        holds.then_some(()).ok_or_else(|| format!("expected `{comment}` on line {line}, got {outcome:?}"))?;
    }
    Ok(())
}
