use crate::sandbox::Sandbox;

#[test]
fn explain_prints_a_page_a_list_or_a_suggestion() {
    let sandbox = Sandbox::new();
    sandbox.run("explain duplicate-key").assert_prints("# duplicate-key\n").assert_prints("```yaml\n- fromFieldPath");
    sandbox.run("explain").assert_prints("YAML\n  duplicate-key ").assert_prints("  unknown-patch-source ");
    sandbox.run("explain duplicate-kye").assert_fails_with("did you mean `duplicate-key`?");
}
