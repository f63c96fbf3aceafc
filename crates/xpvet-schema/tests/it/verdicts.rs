//! Answers recorded from a real API server. `testdata/README.md` describes the files.

use xpvet_schema::cel::{self, FaultKind, Ruling};
use xpvet_schema::{Schema, verdict};
use xpvet_syntax::yaml::{self, Node};

fn read(text: &str) -> Node {
    yaml::parse(text).remove(0).root.unwrap()
}

/// What becomes of a rule, in the words of `expressions.txt`.
fn outcome(rule: &str) -> &'static str {
    let rules = format!("schema:\n  x-kubernetes-validations: [{{rule: {}}}]", serde_json::Value::from(rule));
    let fixture = read(&include_str!("../../../../testdata/verdicts/expressions.yaml").replacen("schema:", &rules, 1));
    let schema = Schema::read(fixture.get("schema").unwrap());
    if let Some(fault) = cel::audit(&schema).first() {
        return if fault.flaw.kind == FaultKind::OverBudget { "costly" } else { "invalid" };
    }
    match cel::enforce(fixture.get("value").unwrap(), &schema).first().map(|unmet| &unmet.ruling) {
        None => "true",
        Some(Ruling::False(_)) => "false",
        Some(Ruling::NoSuchKey(_)) => "error",
        Some(Ruling::Undecided) => "undecided",
    }
}

#[test]
fn expressions_come_out_as_on_the_api_server() {
    let lines = include_str!("../../../../testdata/verdicts/expressions.txt").lines().filter(|line| !line.is_empty());
    let differences = lines.filter_map(|line| {
        let (recorded, rule) = line.split_once(' ').unwrap();
        let found = outcome(rule.trim());
        let agrees = match recorded.strip_suffix('?') {
            Some("invalid" | "costly") => !matches!(found, "invalid" | "costly"),
            Some(_) => found == "undecided",
            None => found == recorded,
        };
        (!agrees).then(|| format!("{found}: {line}\n"))
    });
    let differences: String = differences.collect();
    assert!(differences.is_empty(), "\n{differences}");
}

#[test]
fn complaints_are_in_the_api_servers_words() {
    let mut lines = include_str!("../../../../testdata/verdicts/values.txt").lines().peekable();
    let (mut schema, mut differences) = (Schema::any(), String::new());
    while let Some(line) = lines.next() {
        if line.starts_with('{') {
            schema = Schema::read_root(&read(&format!("properties:\n  spec: {line}")));
        } else if !line.is_empty() {
            let mut recorded: Vec<&str> =
                std::iter::from_fn(|| lines.next_if(|it| it.starts_with("    "))).map(str::trim).collect();
            let complaints = verdict(&read(&format!("metadata: {{name: a}}\nspec: {line}")), &schema).complaints;
            let mut found: Vec<String> = complaints.iter().map(ToString::to_string).collect();
            recorded.sort();
            found.sort();
            if found != recorded {
                differences += &format!("{line}\n    found    {found:?}\n    recorded {recorded:?}\n");
            }
        }
    }
    assert!(differences.is_empty(), "\n{differences}");
}

#[test]
fn a_long_or_deep_rule_is_answered_without_a_crash() {
    assert_eq!(outcome(&vec!["self.b"; 10_000].join(" && ")), "true");
    for (open, close) in [("(", ")"), ("!", ""), ("", " == true"), ("[", "][0]"), ("self.l.exists(x, ", ")")] {
        assert_eq!(outcome(&format!("{}true{}", open.repeat(5000), close.repeat(5000))), "undecided", "{open}{close}");
    }
    let chained = format!("{}1{} > 0", "(".repeat(30), format!("{})", "+1".repeat(30)).repeat(30));
    assert_eq!(outcome(&chained), "undecided");
    assert_eq!(outcome(&format!("{}true{}", "(".repeat(60), ")".repeat(60))), "true");
}

#[test]
fn a_rule_that_is_cut_short_is_invalid() {
    let rule =
        r#"(has(self.o.a) ? self.l.all(x, x.matches(r'é\.') || b"\x41\101" == self.raw) : {?'k': -0x1u}[?1.5e-3])"#;
    for (at, _) in rule.char_indices() {
        assert_eq!(outcome(&rule[..at]), "invalid", "{}", &rule[..at]);
    }
}
