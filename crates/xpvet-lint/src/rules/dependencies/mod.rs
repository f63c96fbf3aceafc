pub(super) mod addition;
mod declaration;
mod duplicate_package;
mod forbidden_package_content;
mod incomplete_dependency;
mod invalid_activation_pattern;
mod invalid_constraint;
mod invalid_package_policy;
mod invalid_package_reference;
mod invalid_project;
mod mixed_provider_family;
mod no_packages_declared;
mod provider_too_old;
mod removed_controller_config;
mod undeclared_provider;
mod unknown_function;
mod unknown_group;
mod unmet_constraint;
mod unqualified_package;
mod unused_dependency;
mod wrong_function_input;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &duplicate_package::RULE,
    &forbidden_package_content::RULE,
    &incomplete_dependency::RULE,
    &invalid_activation_pattern::RULE,
    &invalid_constraint::RULE,
    &invalid_package_policy::RULE,
    &invalid_package_reference::RULE,
    &invalid_project::RULE,
    &mixed_provider_family::RULE,
    &no_packages_declared::RULE,
    &provider_too_old::RULE,
    &removed_controller_config::RULE,
    &undeclared_provider::RULE,
    &unknown_function::RULE,
    &unknown_group::RULE,
    &unmet_constraint::RULE,
    &unqualified_package::RULE,
    &unused_dependency::RULE,
    &wrong_function_input::RULE,
];
