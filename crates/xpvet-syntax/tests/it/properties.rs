use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use xpvet_syntax::go_format::Format;
use xpvet_syntax::yaml::{self, Node, ScalarMap};
use xpvet_syntax::{FieldPath, Range, edit};

fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

const YAML: &[&str] = &[
    "a", "é", ": ", ":", "\n", "\r\n", "\n  ", "- ", "[", "]", "{", "}", ",", "&x ", "*x", "<<", "'", "\"", "\\", "|",
    ">-", " #", "---", "...", "? ", "!!str ", "\t", "1", "\u{feff}",
];

fn assert_inside(node: &Node, text: &str) {
    let whole = Range::new(0, node.as_text().map_or(0, str::len));
    for range in [node.range, node.head, ScalarMap::new(node, text).to_file(whole)] {
        assert!(text.get(range.start()..range.end()).is_some(), "{range:?} in {text:?}");
    }
    node.children().for_each(|child| assert_inside(child, text));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_range_is_inside_the_text(text in soup(YAML)) {
        for document in yaml::parse(&text) {
            match document.root {
                Ok(node) => assert_inside(&node, &text),
                Err(error) => prop_assert!(text.get(error.range.start()..error.range.end()).is_some()),
            }
        }
    }

    #[test]
    fn a_written_scalar_reads_back(value in soup(YAML)) {
        let text = format!("[{}]", edit::scalar(&value));
        prop_assert_eq!(crate::yaml::root(&text).items()[0].as_text().map(str::to_owned), Some(value));
    }

    #[test]
    fn path_segments_and_verbs_point_at_their_text(text in soup(&["a", "é", ".", "[", "]", "0", "'", "*", "%", "s"])) {
        for segment in FieldPath::parse(&text).map(|path| path.segments).unwrap_or_default() {
            prop_assert!(segment.step.field().is_none_or(|name| name == segment.range.slice(&text)));
        }
        prop_assert!(Format::parse(&text).verbs.iter().all(|verb| verb.range.slice(&text).starts_with('%')));
    }
}
