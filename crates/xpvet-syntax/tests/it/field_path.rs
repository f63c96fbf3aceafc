use xpvet_syntax::{FieldPath, Step};

fn parse(text: &str) -> String {
    let show = |step: &Step| match step {
        Step::Field(name) => format!("<{name}>"),
        Step::Index(index) => index.to_string(),
    };
    FieldPath::parse(text).map_or_else(|error| error.to_string(), |path| path.steps().map(show).collect())
}

#[test]
fn paths_parse_as_in_crossplane() {
    for (text, expected) in [
        ("", ""),
        ("a[0][007]", "<a>07"),
        ("a['x.io/y']", "<a><x.io/y>"),
        ("a.\"b.c\"", "<a><b><c>"),
        ("a.0['1']", "<a><0><1>"),
        ("a[-1][+1][4294967296]", "<a><-1><+1><4294967296>"),
        ("a[0]b", "<a>0<b>"),
        ("a['']", "<a><>"),
        ("a[*].*", "<a><*><*>"),
        (".a", "unexpected '.' at position 0"),
        ("a[b].", "unexpected '.' at position 4"),
        ("a..b", "unexpected '.' at position 2"),
        ("a[0].[1]", "unexpected '[' at position 5"),
        ("a[]", "unexpected ']' at position 2"),
        ("a[b", "unterminated '[' at position 1"),
        ("a[b[c]]", "unexpected '[' at position 3"),
        ("a['x]y']", "unexpected ']' at position 7"),
    ] {
        assert_eq!(parse(text), expected, "{text}");
    }
}

#[test]
fn a_path_is_written_with_brackets_only_where_it_needs_them() {
    assert_eq!(FieldPath::parse("a['b'][0]c[x.io/y].*").unwrap().to_string(), "a.b[0].c[x.io/y][*]");
}
