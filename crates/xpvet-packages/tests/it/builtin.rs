use std::sync::Arc;

use xpvet_packages::{Major, builtin, catalog};
use xpvet_schema::{Definition, Schema, Scope, validate};
use xpvet_syntax::yaml;

const FUNCTIONS: &str = "patch-and-transform go-templating auto-ready environment-configs extra-resources sequencer cel-filter status-transformer kcl";

fn inputs() -> impl Iterator<Item = &'static Arc<Definition>> {
    FUNCTIONS.split(' ').map(|name| builtin::function_input(&format!("function-{name}")).unwrap())
}

fn crossplane() -> impl Iterator<Item = &'static Arc<Definition>> {
    let of = |major| builtin::crossplane_groups(major).flat_map(move |group| builtin::crossplane(major, group));
    of(Major::V1).chain(of(Major::V2))
}

fn find<'a>(definitions: &'a [Arc<Definition>], kind: &str) -> &'a Definition {
    definitions.iter().find(|definition| definition.kind == kind).unwrap()
}

/// The path of each mistake in an object.
fn mistakes(definition: &Definition, object: &str) -> String {
    let node = yaml::parse(object).remove(0).root.unwrap();
    let violations = validate(&node, definition.versions[0].schema.get().unwrap());
    violations.iter().map(|violation| violation.path.to_string()).collect::<Vec<_>>().join(" ")
}

/// Each field, as its kind and the names that lead to it, and whether it has a description.
fn fields(definition: &Definition) -> Vec<(String, bool)> {
    fn below(path: String, schema: &Schema) -> Vec<(String, bool)> {
        let properties = &schema.items.as_deref().unwrap_or(schema).properties;
        let nested = properties.iter().flat_map(|(name, field)| below(format!("{path}.{name}"), field));
        nested.chain([(path.clone(), schema.description.is_some())]).collect()
    }
    let schemas = definition.versions.iter().map(|version| version.schema.get().unwrap());
    schemas.flat_map(|schema| below(format!(".{}", definition.kind), schema)).collect()
}

#[test]
fn every_definition_loads() {
    let all = builtin::kubernetes_groups().flat_map(builtin::kubernetes).chain(crossplane()).chain(inputs());
    for definition in all {
        assert!(fields(definition).len() > 1, "{}", definition.kind);
    }
    assert!(crossplane().all(|definition| catalog::is_crossplane_group(&definition.group)));
    assert!(builtin::kubernetes("example.org").is_empty());
    assert!(builtin::function_input("function-python").is_none());
}

#[test]
fn knows_names_scopes_and_versions() {
    let namespace = find(builtin::kubernetes(""), "Namespace");
    assert_eq!((namespace.plural.as_str(), namespace.scope), ("namespaces", Scope::Cluster));
    assert_eq!(find(builtin::kubernetes("apps"), "Deployment").scope, Scope::Namespaced);
    let xrd = |major| find(builtin::crossplane(major, "apiextensions.crossplane.io"), "CompositeResourceDefinition");
    assert!(xrd(Major::V1).served("v2").is_none() && xrd(Major::V2).served("v2").is_some());
}

#[test]
fn kubernetes_kinds_take_what_the_server_does() {
    let pod = find(builtin::kubernetes(""), "Pod");
    for (container, expected) in [
        ("{name: a, resources: {limits: {cpu: 0.5, memory: 1Gi}}, env: null, imagePullPolicy: ''}", ""),
        ("{name: a, ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}", ""),
        ("{name: a, ports: [{containerPort: 53}, {containerPort: 53, protocol: TCP}]}", ".ports[1]"),
        ("{name: a, livenessProbe: {httpGet: {port: true}}}", ".livenessProbe.httpGet.port"),
        ("{name: a, imagePullPolicy: always}", ".imagePullPolicy"),
        ("{name: a, env: [{value: b}]}", ".env[0]"),
        ("{name: a, imgae: b}", ".imgae"),
    ] {
        let found = mistakes(pod, &format!("spec: {{containers: [{container}]}}"));
        assert_eq!(found.replace("spec.containers[0]", ""), expected, "{container}");
    }
    let binding = find(builtin::kubernetes("rbac.authorization.k8s.io"), "RoleBinding");
    assert_eq!(mistakes(binding, "roleRef: {kind: Role, name: a}"), "");
}

#[test]
fn each_major_has_its_own_composition() {
    let native = "
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XDisk}
  environment: {environmentConfigs: [{ref: {name: a}}]}
  resources: [{base: {apiVersion: v1, kind: Pod, spec: {}}, patches: [{type: FromEnvironmentFieldPath}]}]
";
    let composition = |major| find(builtin::crossplane(major, "apiextensions.crossplane.io"), "Composition");
    assert_eq!(mistakes(composition(Major::V1), native), "");
    assert_eq!(mistakes(composition(Major::V2), native), "spec.environment spec.resources");
    let no_steps = "spec: {compositeTypeRef: {apiVersion: example.org/v1, kind: XDisk}, pipeline: []}";
    assert_eq!(mistakes(composition(Major::V2), no_steps), "spec.pipeline");
}

#[test]
fn package_metadata_requires_nothing() {
    let provider = find(builtin::crossplane(Major::V1, "meta.pkg.crossplane.io"), "Provider");
    assert_eq!(mistakes(provider, "spec: {dependsOn: null, dependson: []}"), "spec.dependson");
}

#[test]
fn function_inputs_follow_the_go_types() {
    for (function, input, expected) in [
        ("patch-and-transform", "resources: [{patches: [{transforms: [{string: {type: Join}}]}], base: null}]", ""),
        (
            "patch-and-transform",
            "patchSets: [{patches: [{policy: {mergeOptions: {}}}]}]",
            "patchSets[0].patches[0].policy.mergeOptions",
        ),
        ("go-templating", "inline: {template: [a]}", "inline.template"),
        ("status-transformer", "statusConditionHooks: [{matchers: [{type: AnyResourceMatchesAnyCondition}]}]", ""),
        ("kcl", "spec: {params: {count: 3}}", ""),
    ] {
        let definition = builtin::function_input(&format!("function-{function}")).unwrap();
        assert_eq!(mistakes(definition, input), expected, "{input}");
    }
}

#[test]
fn the_fields_that_people_type_are_described() {
    let kinds = ["CompositeResourceDefinition", "Composition", "Provider", "Function", "Configuration"];
    let typed = crossplane().filter(|definition| kinds.contains(&definition.kind.as_str())).chain(inputs());
    let rare = [".apiVersion", ".kind", ".metadata", ".status"];
    let deep = [".webhook.", ".functions.", ".permissionRequests.", "RevisionSelector.", ".status."];
    let is_typed =
        |path: &String| !rare.iter().any(|end| path.ends_with(end)) && !deep.iter().any(|part| path.contains(part));
    let bare =
        typed.flat_map(|definition| fields(definition)).filter(|(path, is_described)| !is_described && is_typed(path));
    assert_eq!(bare.collect::<Vec<_>>(), []);
}

#[test]
fn every_description_has_a_field() {
    let paths: Vec<_> = crossplane().chain(inputs()).flat_map(|definition| fields(definition)).collect();
    let lines = include_str!("../../data/descriptions.txt").lines().filter(|line| !line.starts_with('#'));
    let ends = lines.filter_map(|line| line.split_once(": ")).flat_map(|(ends, _)| ends.split(' '));
    let unused = ends.map(|end| format!(".{end}")).filter(|end| !paths.iter().any(|(path, _)| path.ends_with(end)));
    assert_eq!(unused.collect::<Vec<_>>(), [""; 0]);
}
