use xpvet_packages::{Pin, Reference, ReferenceError, Version};

fn digest() -> String {
    format!("sha256:{}", "0a".repeat(32))
}

#[test]
fn splits_into_parts() {
    let text = format!("localhost:5000/acme/provider-db:v1.2.0@{}", digest());
    let reference = Reference::parse(&text).unwrap();
    assert_eq!(reference.registry.as_deref(), Some("localhost:5000"));
    assert_eq!(reference.repository, "acme/provider-db");
    assert_eq!(reference.tag.as_deref(), Some("v1.2.0"));
    assert_eq!(reference.source(), "localhost:5000/acme/provider-db");
    assert_eq!(reference.name(), "provider-db");
    assert_eq!(reference.to_string(), text);
    assert_eq!(Reference::parse("acme/db").unwrap().registry, None);
    assert_eq!(Reference::parse("localhost:5000/db").unwrap().tag, None);
}

#[test]
fn names_what_is_wrong() {
    for (text, error) in [
        ("", ReferenceError::Empty),
        ("oci://r.io/a/b:v1", ReferenceError::Scheme("oci".into())),
        ("r.io:port/a/b", ReferenceError::Registry("r.io:port".into())),
        ("r.io/Acme/b", ReferenceError::RepositoryCharacter('A')),
        ("r.io/a", ReferenceError::RepositoryLength),
        ("r.io/a/b:", ReferenceError::TagLength),
        ("r.io/a/b:v1+2", ReferenceError::TagCharacter('+')),
        ("r.io/a/b:>=v1", ReferenceError::TagIsRange(">=v1".into())),
        ("r.io/a/b@v1.0.0", ReferenceError::Digest),
    ] {
        assert_eq!(Reference::parse(text), Err(error), "{text}");
    }
}

#[test]
fn derives_the_object_name() {
    for (text, name) in [
        ("r.io/crossplane-contrib/function-kcl:v1", "crossplane-contrib-function-kcl"),
        ("r.io/acme/shop_make-db", "acme-shopmake-db"),
        ("r.io/acme/a.b--c/fn-", "acme-a-b--c-fn"),
        ("docker.io/fn", "library-fn"),
        (&format!("r.io/{}/tail", "a".repeat(62)), &"a".repeat(62)),
        (&format!("r.io/_{}", "a".repeat(70)), &"a".repeat(62)),
    ] {
        assert_eq!(Reference::parse(text).unwrap().object_name(), name);
    }
}

#[test]
fn pins_admit_versions() {
    let of = |suffix: &str| Pin::from_reference(&Reference::parse(&format!("r.io/a/b{suffix}")).unwrap());
    for (pin, admitted) in [
        (of(""), "v1.2.0 v1.2.3 v1.3.0 v1.3.1-rc.1 v2.0.0 unknown"),
        (of(":v1"), "v1.2.0 v1.2.3 v1.3.0"),
        (of(":v1.2"), "v1.2.0 v1.2.3"),
        (of(":v1.3.1-rc.1"), "v1.3.1-rc.1"),
        (of(&format!(":v1.2.3@{}", digest())), "v1.2.3"),
        (of(&format!("@{}", digest())), ""),
        (of(":latest"), ""),
        (Pin::from_constraint(">=v1.2.1 <v2"), "v1.2.3 v1.3.0"),
        (Pin::from_constraint("<v2"), "v1.2.0 v1.2.3 v1.3.0 v2.0.0"),
        (Pin::from_constraint("${VERSION}"), "v1.2.0 v1.2.3 v1.3.0 v1.3.1-rc.1 v2.0.0 unknown"),
        (Pin::from_constraint(&digest()), ""),
    ] {
        let versions = ["v1.2.0", "v1.2.3", "v1.3.0", "v1.3.1-rc.1", "v2.0.0", "unknown"];
        let found: Vec<_> = versions.into_iter().filter(|text| pin.admits(Version::parse(text).as_ref())).collect();
        assert_eq!(found.join(" "), admitted, "{pin}");
    }
}
