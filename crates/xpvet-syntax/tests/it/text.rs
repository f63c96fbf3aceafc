use xpvet_syntax::go_format::Format;
use xpvet_syntax::{Encoding, LineIndex, Position, spelling};

#[test]
fn columns_count_in_each_encoding() {
    let text = "\u{feff}a\r\né😀x\rz";
    let (index, x) = (LineIndex::new(text), text.find('x').unwrap());
    for (encoding, column) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3), (Encoding::Chars, 2)] {
        assert_eq!(index.position(text, x, encoding), Position { line: 1, column });
        assert_eq!(index.offset(text, Position { line: 1, column }, encoding), x);
    }
    assert_eq!(index.position(text, 3, Encoding::Chars), Position { line: 0, column: 0 });
    assert_eq!(index.offset(text, Position { line: 0, column: 99 }, Encoding::Utf16), 4);
    assert_eq!(index.line_of(text.len()), 2);
}

#[test]
fn the_closest_name_is_suggested() {
    let closest = |written| {
        spelling::closest(written, ["region", "regionRef", "id", "timeoutSeconds"])
            .map(|found| (found.name, found.is_typo))
    };
    assert_eq!(closest("regoin"), Some(("region", true)));
    assert_eq!(closest("REGION"), Some(("region", true)));
    assert_eq!(closest("timeout"), Some(("timeoutSeconds", false)));
    assert_eq!(closest("az"), None);
    assert_eq!(closest("engine"), None);
}

#[test]
fn format_verbs_are_matched_with_their_values() {
    let verbs = |text| {
        Format::parse(text).verbs.iter().map(|verb| format!("{}{}", verb.letter, verb.argument)).collect::<String>()
    };
    assert_eq!(verbs("%s-%%-%-5.2f"), "s0f1");
    assert_eq!(verbs("%[2]s %s %[1]d"), "s1s2d0");
    assert_eq!(verbs("100%"), "!0");
}
