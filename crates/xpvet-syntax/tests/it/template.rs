use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};
use xpvet_syntax::template::{Delimiters, ErrorKind, Literal, NodeKind, Operand, Template, Term, TokenKind, parse};

fn parsed(text: &str) -> Template {
    parse(text, Delimiters::default())
}

fn first_operand(template: &Template) -> &Operand {
    let operand = template.body.iter().find_map(|node| match &node.kind {
        NodeKind::Action { pipeline, .. } => pipeline.commands.first()?.operands.first(),
        _ => None,
    });
    operand.expect("an action")
}

#[test]
fn accepts_what_go_accepts() {
    for text in [
        "{{ .a | f 1 (g $.b).c | }}",
        "{{- /* }} */ -}}",
        "{{ range $k, $v := . }}{{ if $v }}{{ break }}{{ end }}{{ else }}{{ $k }}{{ end }}",
        "{{ with .a }}{{ else with $b := .b }}{{ else }}{{ $b }}{{ end }}",
        "{{ define `a` }} {{ end }}{{ block \"a\" . }}x{{ end }}{{ template \"a\" }}",
        "{{ $undeclared = 1 }}",
        "{{ now.Year }}{{ f\n  \"}}\"\n}}",
    ] {
        assert_eq!(parsed(text).errors, [], "{text}");
    }
}

#[test]
fn points_at_the_one_mistake() {
    for (text, place, message) in [
        ("{{ .a-b }}", ".a", "`index`"),
        ("{{ f(1) }}", "(", "spaces"),
        ("{{ if .a }} x", "if", "no `end`"),
        ("{{ end }}", "end", "belongs to no"),
        ("{{ .a\nb: {{ .b }}", "{{", "no closing"),
        ("{{ f 'ab' }}", "'ab'", "double quotes"),
        ("{{ f \"\\d\" }}", "\"\\d\"", "escape"),
        ("{{ f (g }}", "(", "never closed"),
        ("{{ 09 }}", "09", "not a number"),
        ("{{ .a | 1 }}", "1", "must be a function"),
        ("{{/* a */ }}", "*/", "must end"),
        ("{{ if 1 }}{{ $a := 1 }}{{ end }}{{ $a }}", "$a", "not defined"),
        ("{{ $a := 1 }}{{ define \"d\" }}{{ $a }}{{ end }}", "$a", "not defined"),
        ("{{ range . }}{{ else }}{{ break }}{{ end }}", "break", "inside a `range`"),
        ("{{ with 1 }}{{ else if 2 }}{{ end }}", "else", "cannot continue"),
        ("{{ define \"d\" }}1{{ end }}{{ define \"d\" }}2{{ end }}", "d", "already defined"),
    ] {
        let errors = parsed(text).errors;
        assert_eq!(errors.len(), 1, "{text}: {errors:?}");
        assert_eq!(errors[0].range.slice(text), place, "{text}");
        assert!(errors[0].message.contains(message), "{text}: {errors:?}");
    }
}

#[test]
fn decodes_literals() {
    for (text, value) in [
        ("0x_1F", Literal::Int(31)),
        ("-017", Literal::Int(-15)),
        ("'\\n'", Literal::Int(10)),
        ("1_0.5e1", Literal::Float(105.0)),
        ("0x1.8p1", Literal::Float(3.0)),
        ("1e+1-2i", Literal::Complex(10.0, -2.0)),
        ("18446744073709551615", Literal::Overflow(u64::MAX)),
        ("\"\\303\\xa9\\u00e9\\\"\"", Literal::String("éé\"".into())),
        ("`a\r\n\\n`", Literal::String("a\n\\n".into())),
    ] {
        let template = parsed(&format!("{{{{ {text} }}}}"));
        assert!(matches!(&first_operand(&template).term, Term::Literal(found) if *found == value), "{text}");
    }
}

#[test]
fn a_half_typed_chain_ends_in_an_empty_field() {
    for text in ["a: {{ $.spec. }}\nb: 1", "a: {{ $.spec.\nb: 1"] {
        let template = parsed(text);
        let fields: Vec<_> = first_operand(&template).fields.iter().map(|it| (&*it.text, it.range.start())).collect();
        assert_eq!(fields, [("spec", 8), ("", 13)]);
        assert_eq!(template.body.last().unwrap().range.slice(text), "\nb: 1");
    }
}

#[test]
fn trims_text_and_colours_tokens_with_other_delimiters() {
    let text = "{{ a \n[[- f .b -]]\n c";
    let template = parse(text, Delimiters { left: "[[", right: "]]" });
    let nodes: Vec<_> = template.body.iter().map(|node| node.range.slice(text)).collect();
    assert_eq!(nodes, ["{{ a", "[[- f .b -]]", "c"]);
    let kinds: Vec<_> = template.tokens.iter().map(|token| token.kind).collect();
    assert_eq!(kinds, [TokenKind::Delimiter, TokenKind::Function, TokenKind::Field, TokenKind::Delimiter]);
}

#[test]
fn refuses_deep_nesting_once_but_not_long_chains() {
    for text in ["{{ if 1 }}".repeat(10_000), format!("{{{{ {} }}}}", "(".repeat(10_000))] {
        let kinds: Vec<_> = parsed(&text).errors.iter().map(|error| error.kind).collect();
        assert_eq!(kinds, [ErrorKind::TooDeep]);
    }
    assert_eq!(parsed(&format!("{{{{ if 1 }}}}{}{{{{ end }}}}", "{{ else if 1 }}".repeat(10_000))).errors, []);
}

#[test]
fn any_text_gives_ordered_tokens_on_character_boundaries() {
    let words = "{{ {{ {{ }} }} }} - . $ a é if else end range define \" ` ' \\ ( ) | := , /* */ 0x 1";
    let pieces: Vec<&str> = words.split(' ').chain([" ", " ", "\n"]).collect();
    let texts = prop::collection::vec(prop::sample::select(pieces), 0..30).prop_map(|pieces| pieces.concat());
    let config = ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let check = |text: String| {
        let template = parsed(&text);
        prop_assert!(template.tokens.is_sorted_by(|left, right| left.range.end() <= right.range.start()));
        let mut ranges = template.tokens.iter().map(|it| it.range).chain(template.errors.iter().map(|it| it.range));
        prop_assert!(ranges.all(|range| !range.slice(&text).is_empty()));
        Ok(())
    };
    runner.run(&texts, check).unwrap();
}
