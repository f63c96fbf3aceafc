use crate::sandbox::{Sandbox, claim};

#[test]
fn a_rule_can_change_its_severity_or_be_off() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", claim("colour: red\n    public: true # xpvet: ignore[wrong-type]"));
    sandbox.write("xpvet.toml", "\u{feff}[rules]\r\nunknown-field = 'info'\r\nwrong-type = 'off'\r\n");
    sandbox.run("check a.yaml --format short").assert_prints("info[unknown-field]").assert_prints(": 1 info.");
    sandbox.write("xpvet.toml", "rules.unknown-field = 'off'");
    assert_eq!(sandbox.findings(""), [""; 0]);
}

#[test]
fn a_mistake_is_refused_at_its_place() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        ("\nexlude = []", "xpvet.toml:2:1: unknown key `exlude`; did you mean `exclude`?"),
        ("[cluster]\nzzz = 1", "2:1: unknown key `zzz`; use `groups` or `packages`"),
        ("[rules]\nunknown-feild = 'off'", "2:1: unknown rule `unknown-feild`; did you mean `unknown-field`?"),
        ("[rules]\nunknown-field = 'warn'", "2:17: unknown severity `warn`; did you mean `warning`?"),
        ("exclude = 'vendor'", "1:11: expected an array of strings, not this string"),
        ("exclude = ['{a']", "1:12: error parsing glob"),
        ("schemas = ['missing']", "1:12: cannot read"),
        ("crossplane-version = 1.20", "1:22: expected a string in quotes"),
        ("crossplane-version = '7'", "1:22: `7` is not a release"),
        ("cluster.packages = ['https://a/b']", "1:21: this is no package reference"),
        ("cluster.groups = ['example.org/v1']", "1:19: this is no API group"),
        ("[rules", "xpvet.toml:1:7: "),
    ] {
        sandbox.write("xpvet.toml", text).run("check").assert_fails_with(message);
    }
}

#[test]
fn the_last_override_that_matches_wins() {
    let sandbox = Sandbox::new();
    ["new/a.yaml", "old/a.yaml", "old/deep/b.yaml", "old/kept.yaml"]
        .iter()
        .for_each(|name| _ = sandbox.write(name, claim("colour: red")));
    let overrides = "[[overrides]]\npaths = ['/old', '!kept.yaml']\nrules.unknown-field = 'off'\n\
        [[overrides]]\npaths = ['b.yaml']\nrules.unknown-field = 'warning'\n";
    sandbox.write("xpvet.toml", overrides).run("check --format short").assert_prints("b.yaml:8:5: warning");
    assert_eq!(
        sandbox.findings(""),
        ["new/a.yaml unknown-field", "old/deep/b.yaml unknown-field", "old/kept.yaml unknown-field"]
    );
}

#[test]
fn a_private_group_needs_its_package_from_any_registry() {
    let sandbox = Sandbox::new();
    let resource = "- {name: table, base: {apiVersion: sql.db.example.org/v1, kind: Table}}";
    sandbox.write("composition.yaml", sandbox.read("composition.yaml").replace("# <resource>", resource));
    assert_eq!(sandbox.findings(""), [""; 0]);
    sandbox.write("xpvet.toml", "providers.'*.db.example.org' = 'registry.example.org/platform/provider-db'");
    sandbox.run("check --format short").assert_prints("`Table` needs provider-db, which nothing declares");
    sandbox.write("db.yaml", crate::registry::install("Provider", "mirror.example.org/db/provider-db:v1.0.0"));
    assert_eq!(sandbox.findings(""), [""; 0]);
}
