use serde_json::{Value, json};
use xpvet_syntax::Range;
use xpvet_syntax::yaml::{self, Hazard, Node, ScalarMap};

pub(crate) fn root(text: &str) -> Node {
    yaml::parse(text).remove(0).root.unwrap()
}

/// Each document as JSON, or its error.
fn read(text: &str) -> Vec<Value> {
    let show = |document: yaml::Document| {
        document.root.map_or_else(|error| json!({"error": error.message}), |node| node.to_json())
    };
    yaml::parse(text).into_iter().map(show).collect()
}

#[test]
fn scalars_have_the_types_that_kubectl_gives_them() {
    let table = json!({
        "y": true, "On": true, "NO": false, "yEs": "yEs", "~": null, "Null": null, "": null,
        "0644": 420, "0o644": 420, "0X1f": 31, "0b11": 3, "1_000": 1000, "+1": 1, "-0x10": -16,
        "012345670123": 1402433619, "012345678901": 12345678901_i64, "089": 89,
        "1.0": 1, "5.": 5, "1E3": 1000, "1.10": 1.1, ".5": 0.5, "9223372036854775808": 9223372036854775808.0,
        "2020-01-01": "2020-01-01", "1:30": "1:30", "1.2.3": "1.2.3", "12e3456": "12e3456", "-inf": "-inf", "0x": "0x",
        "!!str 1": "1", "!!int \"3\"": 3, "!foo 1": "1", "'true'": "true",
    });
    for (written, expected) in table.as_object().unwrap() {
        assert_eq!(read(&format!("key: {written}")), [json!({"key": expected})], "{written}");
    }
    assert!(yaml::parse("key: .inf")[0].root.is_err());
}

#[test]
fn keys_are_typed_and_then_turned_into_text() {
    let text = "on: 1\n010: 2\n1.10: 3\n'no': 4\n80: 5\n";
    assert_eq!(read(text), [json!({"true": 1, "8": 2, "1.1": 3, "no": 4, "80": 5})]);
    assert_eq!(yaml::parse(text)[0].hazards.len(), 3);
    assert!(yaml::parse("a: {{ b }}")[0].root.is_err());
}

#[test]
fn merges_act_in_text_order() {
    let anchors = "a: &a {p: 1, q: 1}\nb: &b {q: 3, r: 3}\n";
    let merged = |tail: &str| {
        let document = yaml::parse(&format!("{anchors}c: {tail}")).remove(0);
        (document.root.unwrap().to_json()["c"].clone(), document.hazards.len())
    };
    assert_eq!(merged("{<<: *a, p: 2}"), (json!({"p": 2, "q": 1}), 0));
    assert_eq!(merged("{p: 2, <<: *a}"), (json!({"p": 1, "q": 1}), 1));
    assert_eq!(merged("{<<: [*a, *b]}"), (json!({"p": 1, "q": 1, "r": 3}), 0));
    assert_eq!(merged("{<<: {p: 1}, p: 2}"), (json!({"p": 2}), 0));
    assert_eq!(merged("{'<<': 1}"), (json!({"<<": 1}), 0));
}

#[test]
fn the_last_duplicate_wins_in_a_mapping_of_any_size() {
    for size in [1, 100] {
        let text: String = (0..size).map(|key| format!("k{key}: old\n")).collect::<String>() + "k0: new\n";
        let document = yaml::parse(&text).remove(0);
        assert_eq!(document.root.unwrap().str_at(&["k0"]), Some("new"));
        assert!(matches!(&document.hazards[..], [Hazard::DuplicateKey { key, .. }] if key == "k0"));
    }
}

#[test]
fn documents_are_split_by_line() {
    assert_eq!(
        read("\u{feff}---\r\na: 1\r\n---#c\r\n# only a comment\r\n--- \r\nb: 2"),
        [json!({"a": 1}), json!({"b": 2})]
    );
    assert_eq!(read("a: |\n  ---\n  x"), [json!({"a": "---\nx\n"})]);
    assert_eq!(read("a: 1\n...\nb: 2\n---\nc: 3"), [json!({"a": 1}), json!({"c": 3})]);
    assert_eq!(read("{\"a\":\t\"\\/\"}\n{\"b\": [2]}"), [json!({"a": "/"}), json!({"b": [2]})]);
    let spoiled = read("a: 1\n--- {b: 2}\n---\nc: [\n---\nd: 4");
    assert_eq!(
        spoiled.iter().map(|document| document.get("error").is_some()).collect::<Vec<_>>(),
        [false, true, true, false]
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let mut bomb = String::from("a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n");
    for level in 1..12 {
        bomb += &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 10].join(", "));
    }
    let tower: String = (1..300).map(|level| format!("a{level}: &a{level} [*a{}]\n", level - 1)).collect();
    for text in [bomb, "- ".repeat(100_000), "[".repeat(100_000), format!("a0: &a0 x\n{tower}")] {
        assert!(read(&text)[0]["error"].as_str().unwrap().contains("limit"), "{}", &text[..20]);
    }
}

#[test]
fn placeholders_are_unknown() {
    let node = root("a: ${x}\nb: 'v${x}'\nc: v{{ x }}\nd: '{{ x }}'");
    assert_eq!(node.children().map(Node::is_unknown).collect::<Vec<_>>(), [true, true, true, false]);
}

#[test]
fn decoded_text_maps_back_to_the_file() {
    for scalar in [
        "a é\n  needle z",
        "'it''s\n\n   needle'",
        "\"a\\tb\\u00e9\\\"\\\n   \\ c\n\n\n  \\\"needle\"",
        "|\n    a\n\n      b needle\n    c\n",
        ">-\n  a\n  b\n\n  needle\n",
    ] {
        for text in [format!("key: {scalar}"), format!("key: {scalar}").replace('\n', "\r\n")] {
            let document = root(&text);
            let node = document.get("key").unwrap();
            let at = node.as_text().unwrap().find("needle").unwrap();
            let map = ScalarMap::new(node, &text);
            let found = map.to_file(Range::new(at, at + 6));
            assert_eq!((found.slice(&text), map.to_decoded(found.start())), ("needle", at), "{text:?}");
        }
    }
}
