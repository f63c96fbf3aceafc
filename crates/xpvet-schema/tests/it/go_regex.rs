use xpvet_schema::go_regex::{RegexError, compile};

#[test]
fn patterns_mean_what_they_mean_in_go() {
    for (pattern, matching, other) in [
        (r"^\d+$", "12", "١٢"),
        (r"(?i)^abc\z", "ABC", "abc\n"),
        (r"^\Qa.\E$", "a.", "ab"),
        (r"^\101\x{42}\_\/\<$", "AB_/<", "AB"),
        (r"^[\w-.]+$", "a-b.c", "a/b"),
        (r"^a{$", "a{", "a"),
        (r"^a{,3}$", "a{,3}", "aa"),
        (r"^[a&&b]$", "&", "c"),
        (r"^[[a]$", "[", "b"),
        (r"^[]a-]$", "]", "b"),
        (r"^(?P<n>[[:alpha:]])(?<m>\p{L})+?$", "aé", "a1"),
        (r"^[^\s]{2,}$", "ab", "a b"),
    ] {
        let regex = compile(pattern).unwrap_or_else(|error| panic!("{pattern}: {error}"));
        assert!(regex.is_match(matching) && !regex.is_match(other), "{pattern}");
    }
}

#[test]
fn what_go_refuses_is_invalid() {
    for pattern in [
        "(?=a)", "(?<!a)", r"(a)\1", "a++", "a{1001}", r"\u0041", r"\Z", r"\h", "(?x)a", "(", ")", "[a", "[b-a]", "*a",
        "\\",
    ] {
        assert!(matches!(compile(pattern), Err(RegexError::Invalid(_))), "{pattern}");
    }
}
