use xpvet_syntax::edit::{self, Edit, Editor};
use xpvet_syntax::yaml::Node;

use crate::yaml::root;

/// Edits the value of the key `a`, with both kinds of line end.
#[track_caller]
fn check(before: &str, after: Option<&str>, make: impl Fn(Editor<'_>, &Node) -> Option<Edit>) {
    for line_end in ["\n", "\r\n"] {
        let text = before.replace('\n', line_end);
        let result =
            make(Editor::new(&text), root(&text).entry("a").unwrap()).map(|change| edit::apply(&text, [&change]));
        assert_eq!(result, after.map(|after| after.replace('\n', line_end)));
    }
}

#[test]
fn a_string_keeps_its_quotes_and_gains_them_when_it_must() {
    for (before, value, after) in [
        ("a: x # c", "y1", "a: y1 # c"),
        ("a: x", "on", "a: \"on\""),
        ("a: x", "b[0]", "a: \"b[0]\""),
        ("a: 'x'", "it's", "a: 'it''s'"),
        ("a: \"x\"", "y", "a: \"y\""),
    ] {
        check(before, Some(after), |editor, node| editor.set_string(node, value));
    }
}

#[test]
fn entries_are_added_in_the_layout_of_their_mapping() {
    for (before, after) in [
        ("a:\n    b: 1 # c\nz: 1\n", Some("a:\n    b: 1 # c\n    k:\n      v: 1\nz: 1\n")),
        ("a:\n  b: |\n    text\n\nz: 1\n", Some("a:\n  b: |\n    text\n  k:\n    v: 1\n\nz: 1\n")),
        ("a: # c\nz: 1\n", Some("a: # c\n  k:\n    v: 1\nz: 1\n")),
        ("a: {b: 1}\n", Some("a: {\"k\":{\"v\":1}, b: 1}\n")),
        ("z: &z {}\na: *z\n", None),
        ("a: text\n", None),
    ] {
        check(before, after, |editor, node| editor.append_entries(node, "k:\n  v: 1"));
    }
    check("a:\n- b: 1\n", Some("a:\n- k: 2\n  b: 1\n"), |editor, node| {
        editor.prepend_entries(&node.items()[0], "k: 2")
    });
}

#[test]
fn items_line_up_with_the_dashes_before_them() {
    for (before, after) in [
        ("a:\n- b: 1\nz: 1\n", "a:\n- b: 1\n- k: 1\n  v: 2\nz: 1\n"),
        ("a:\n    -   b\n", "a:\n    -   b\n    - k: 1\n      v: 2\n"),
        ("a:\n-\n  b: 1\n", "a:\n-\n  b: 1\n- k: 1\n  v: 2\n"),
        ("a:\n- -1\n", "a:\n- -1\n- k: 1\n  v: 2\n"),
        ("a:\n- &x b\n", "a:\n- &x b\n- k: 1\n  v: 2\n"),
        ("a: []\n", "a: [{\"k\":1,\"v\":2}]\n"),
    ] {
        check(before, Some(after), |editor, node| editor.append_item(node, "k: 1\nv: 2"));
    }
}

#[test]
fn entries_move_without_losing_comments() {
    let text = "a:\n  b:\n    c: 1 # keep\n    d: 2\n  e: 3\n";
    let nested = "a:\n  k:\n    b:\n      c: 1 # keep\n      d: 2\n  e: 3\n";
    check(text, Some(nested), |editor, node| editor.nest_entry(node, node.get("b")?, "k"));
    check(text, None, |editor, node| editor.replace_entry(node, node.get("b")?, "k: 1"));
    check(text, Some("a:\n  e: 3\n"), |editor, node| editor.remove_entry(node, node.get("b")?));
}
