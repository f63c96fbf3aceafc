use xpvet_packages::{Constraint, ConstraintError, Dialect, Version};

#[test]
fn versions_sort_by_precedence() {
    let sorted = ["0.9", "v1.0.0-2", "v1.0.0-10", "v1.0.0-rc", "v1.0.0-rc.1", "v1", "1.0.1+build", "v1.10.0"];
    let versions = sorted.map(|text| Version::parse(text).unwrap());
    assert!(versions.is_sorted_by(|one, next| one < next));
    assert_eq!(versions[4].to_string(), "v1.0.0-rc.1");
    for text in ["", "latest", "1.x", "1.2.3.4", "1..2", "1.0.0-", "V1", "+1"] {
        assert_eq!(Version::parse(text), None, "{text}");
    }
}

#[test]
fn each_dialect_has_its_own_meaning() {
    for (text, version, before, from) in [
        ("v1.2.0", "1.2.0", true, true),
        ("v1.2.0", "1.2.1", false, false),
        ("v1", "1.9.0", true, true),
        ("v1.2", "1.2.1", false, true),
        ("~1.2", "1.3.0", false, false),
        ("*", "3.0.0", true, true),
        ("*", "3.0.0-rc.1", false, false),
        ("^0.2.0", "0.3.0", true, false),
        ("^0.0.2", "0.0.3", true, false),
        ("<v2", "2.5.0", true, false),
        (">1", "1.1.0", true, false),
        (">1.2", "1.2.1", true, false),
        ("<=1.2", "1.2.1", false, true),
        ("!=1.x", "1.4.0", false, false),
        ("!=1.0.0", "2.0.0-rc.1", true, false),
        (">= 1.0.0-0", "1.1.0-up.1", true, true),
        (">=1.0.0-0, <2.0.0", "1.1.0-up.1", false, true),
        ("1.0.0 - 1.4.0 || >=3", "1.4.0", true, true),
        ("1.0.0 - 1.4.0 || >=3", "2.0.0", false, false),
    ] {
        let version = Version::parse(version).unwrap();
        let found = Dialect::ALL.map(|dialect| Constraint::parse(text, dialect).unwrap().admits(&version));
        assert_eq!(found, [before, from], "{text} on {version}");
    }
}

#[test]
fn names_what_is_wrong() {
    for (text, error) in [
        ("", ConstraintError::Missing),
        (">=1,", ConstraintError::Missing),
        ("==1.0.0", ConstraintError::Operator("==".into())),
        ("latest", ConstraintError::NotAVersion("latest".into())),
    ] {
        for dialect in Dialect::ALL {
            assert_eq!(Constraint::parse(text, dialect), Err(error.clone()), "{text}");
        }
    }
    assert_eq!(Constraint::parse(">=1 <2", Dialect::Before2_3), Err(ConstraintError::MissingComma));
    assert!(Constraint::parse(">=1 <2", Dialect::From2_3).is_ok());
}
