//! Seeded jumbles of what references and constraints are made of.

use xpvet_packages::{Pin, Reference, Version};

fn jumbles(pieces: &[&str]) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut jumble = || (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
    (0..20_000).map(|_| jumble()).collect()
}

#[test]
fn the_source_of_a_reference_reads_back_as_itself() {
    let texts = jumbles(&["acme", "a.io", "/", "/", ":", "5000", "v1", "@", "sha256:", "-", "é", "A", " "]);
    let sources: Vec<String> = texts.iter().filter_map(|text| Some(Reference::parse(text).ok()?.source())).collect();
    assert!(sources.len() > 100);
    sources.iter().for_each(|source| assert_eq!(&Reference::parse(source).unwrap().source(), source));
}

#[test]
fn a_constraint_means_the_same_once_it_is_printed() {
    let pieces = [
        ">=",
        "<",
        "!=",
        "^",
        "~",
        "v",
        "1",
        "0",
        ".",
        ".",
        "x",
        ",",
        " ",
        "||",
        " - ",
        "-rc",
        "é",
        "99999999999999999999",
    ];
    let versions = [Version::new(0, 1, 0), Version::new(1, 0, 0), Version::new(11, 1, 1)];
    let admitted = |pin: &Pin| versions.each_ref().map(|version| pin.admits(Some(version)));
    for pin in jumbles(&pieces).iter().map(|text| Pin::from_constraint(text)).filter(|pin| !matches!(pin, Pin::Any)) {
        assert_eq!(admitted(&Pin::from_constraint(&pin.to_string())), admitted(&pin), "{pin}");
    }
}
