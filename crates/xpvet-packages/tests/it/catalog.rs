use xpvet_packages::{PackageId, Reference, Version, catalog};

fn identify(text: &str) -> Vec<PackageId> {
    catalog::identify(&Reference::parse(text).unwrap())
}

fn names(ids: &[PackageId]) -> String {
    ids.iter().map(PackageId::name).collect::<Vec<_>>().join(" ")
}

#[test]
fn finds_the_providers_of_a_group() {
    for (group, expected) in [
        ("s3.aws.upbound.io", "provider-aws-s3 provider-aws"),
        ("s3.aws.m.upbound.io", "provider-aws-s3"),
        ("azure.upbound.io", "provider-family-azure provider-azure"),
        ("core.oci.upbound.io", "provider-oci-core"),
        ("s3.aws.crossplane.io", "provider-aws"),
        ("helm.m.crossplane.io", "provider-helm"),
        ("kubernetes.vault.upbound.io", "provider-vault"),
        ("nosuch.aws.upbound.io", ""),
        ("aws.platform.upbound.io", ""),
        ("charts.helm.crossplane.io", ""),
        ("myhelm.crossplane.io", ""),
    ] {
        assert_eq!(names(&catalog::providers_of(group)), expected, "{group}");
    }
}

#[test]
fn sees_through_mirrors_and_renamed_builds() {
    for (reference, expected) in [
        ("r.example.org/mirror/provider-aws-s3:v1", "provider-aws-s3"),
        ("r.example.org/acme/crossplane-provider-helm", "provider-helm"),
        ("r.example.org/crossplane-contrib-function-kcl", "function-kcl"),
        ("r.example.org/acme/provider-upjet-azuread", "provider-azuread"),
        ("r.example.org/acme/provider-gcp-beta-compute", "provider-gcp-beta-compute"),
        ("r.example.org/acme/provider-aws-nosuch", ""),
        ("r.example.org/acme/shop_function-kcl", ""),
    ] {
        assert_eq!(names(&identify(reference)), expected, "{reference}");
    }
}

#[test]
fn tells_the_monolith_from_the_community_provider() {
    let monolith = catalog::providers_of("s3.aws.upbound.io").split_off(1);
    let community = catalog::providers_of("s3.aws.crossplane.io");
    assert_ne!(monolith, community);
    assert_eq!(identify("xpkg.upbound.io/upbound/provider-aws"), monolith);
    assert_eq!(identify("xpkg.upbound.io/crossplane-contrib/provider-aws"), community);
    assert_eq!(identify("crossplane/provider-aws"), community);
    assert_eq!(identify("r.example.org/crossplane/provider-aws"), [monolith, community].concat());
}

#[test]
fn a_member_brings_its_family() {
    let member = &identify("xpkg.upbound.io/upbound/provider-gcp-sql")[0];
    let family = member.brings().unwrap();
    assert_eq!(family, catalog::providers_of("gcp.m.upbound.io")[0]);
    assert_eq!(family.brings(), None);
    assert_eq!(member.suggested_source(), "xpkg.crossplane.io/crossplane-contrib/provider-gcp-sql");
    assert_eq!(member.first_namespaced_version(), Some(Version::new(2, 0, 0)));
}

#[test]
fn suggests_the_group_that_was_meant() {
    for (group, meant) in [
        ("dynamdb.aws.m.upbound.io", Some("dynamodb.aws.m.upbound.io")),
        ("s3.aws.upbond.io", Some("s3.aws.upbound.io")),
        ("kubernets.crossplane.io", Some("kubernetes.crossplane.io")),
        ("s3.aws.upbound.io", None),
        ("platform.example.org", None),
    ] {
        assert_eq!(catalog::groups_like(group).as_deref(), meant, "{group}");
    }
}

#[test]
fn knows_scopes() {
    for (group, is_cluster_scoped, is_namespaced, twin) in [
        ("s3.aws.upbound.io", true, false, Some("s3.aws.m.upbound.io")),
        ("s3.aws.m.upbound.io", false, true, None),
        ("s3.aws.crossplane.io", true, false, None),
        ("vpc.yandex-cloud.jet.crossplane.io", true, false, Some("vpc.yandex-cloud.m.jet.crossplane.io")),
        ("nop.crossplane.io", false, false, None),
        ("db.m.example.org", false, false, None),
    ] {
        assert_eq!(catalog::is_cluster_scoped_group(group), is_cluster_scoped, "{group}");
        assert_eq!(catalog::is_namespaced_group(group), is_namespaced, "{group}");
        assert_eq!(catalog::namespaced_twin(group).as_deref(), twin, "{group}");
    }
}

#[test]
fn knows_a_function_by_its_input() {
    let function = catalog::function_for_input("pt.fn.crossplane.io/v1beta1").unwrap();
    assert_eq!(function.name(), "function-patch-and-transform");
    assert_eq!(catalog::function_for_input("template.fn.crossplane.io/v1beta1"), None);
}
