/// A Composition for an example, with its composite's kind and the other lines of its `spec`.
macro_rules! composition {
    ($kind:literal, $($line:expr),+) => {
        composition!(named "database-subnets", $kind, $($line),+)
    };
    (named $name:literal, $kind:literal, $($line:expr),+) => {
        concat!(
            "\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: ",
            $name,
            "
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: ",
            $kind,
            $("\n  ", $line,)+
        )
    };
}

/// A step for such a Composition.
macro_rules! step {
    () => {
        "  - step: compose
      functionRef: {name: function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: network
            base: {apiVersion: platform.example.org/v1alpha1, kind: XNetwork}"
    };
}

/// A namespaced XRD, to go in front of such a Composition.
macro_rules! xrd_v2 {
    () => {
        "\
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: xdatabases.platform.example.org
spec:
  group: platform.example.org
  names: {kind: XDatabase, plural: xdatabases}
  versions:
    - {name: v1alpha1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}
---
"
    };
}

mod crossplane_too_old;
mod discarded_name;
mod duplicate_composition;
mod duplicate_name;
mod ignored_secret_namespace;
mod invalid_base;
mod invalid_step;
mod never_ready;
mod removed_environment;
pub(super) mod render_failure;
mod unnamed_resource;
mod wrong_composite_type;
mod wrong_composition_mode;
mod wrong_scope;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &crossplane_too_old::RULE,
    &discarded_name::RULE,
    &duplicate_composition::RULE,
    &duplicate_name::RULE,
    &ignored_secret_namespace::RULE,
    &invalid_base::RULE,
    &invalid_step::RULE,
    &never_ready::RULE,
    &removed_environment::RULE,
    &render_failure::RULE,
    &unnamed_resource::RULE,
    &wrong_composite_type::RULE,
    &wrong_composition_mode::RULE,
    &wrong_scope::RULE,
];
