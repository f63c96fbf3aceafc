//! What is known of particular composition functions: one module each.

mod cel_filter;
pub mod environment_configs;
mod expression;
pub mod extra_resources;
pub mod go_templating;
mod input;
pub mod kcl;
mod name_pattern;
pub mod patch_and_transform;
pub mod selection;
pub mod sequencer;
pub mod status_transformer;

use xpvet_packages::{PackageId, Pin, builtin, catalog};
use xpvet_syntax::yaml::Node;

pub use input::{InputRead, InputSchema, Reader};
pub use name_pattern::NamePattern;
use selection::Selection;

use crate::{Step, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    PatchAndTransform,
    GoTemplating,
    AutoReady,
    EnvironmentConfigs,
    ExtraResources,
    Sequencer,
    CelFilter,
    StatusTransformer,
    Kcl,
    /// Any other, or one that cannot be identified.
    Other,
}

const PACKAGES: [(Function, &str); 9] = [
    (Function::PatchAndTransform, "function-patch-and-transform"),
    (Function::GoTemplating, "function-go-templating"),
    (Function::AutoReady, "function-auto-ready"),
    (Function::EnvironmentConfigs, "function-environment-configs"),
    (Function::ExtraResources, "function-extra-resources"),
    (Function::Sequencer, "function-sequencer"),
    (Function::CelFilter, "function-cel-filter"),
    (Function::StatusTransformer, "function-status-transformer"),
    (Function::Kcl, "function-kcl"),
];

impl Function {
    pub fn package_name(self) -> Option<&'static str> {
        PACKAGES.iter().find(|(function, _)| *function == self).map(|(_, name)| *name)
    }

    fn of_package(package: &str) -> Self {
        PACKAGES.iter().find(|(_, name)| *name == package).map_or(Self::Other, |(function, _)| *function)
    }

    /// The package behind `functionRef` decides what runs. Where that is unknown, the input and the name are hints.
    pub fn identify(view: &View<'_>, step: &Step) -> (Self, Pin) {
        let name = step.function_ref().and_then(|name| name.as_str()).unwrap_or_default();
        let declared = view.functions_named(name);
        let mut known =
            declared.iter().filter_map(|declared| Some((declared.dependency.ids.first()?, &declared.dependency.pin)));
        if let Some((id, pin)) = known.next() {
            // Input for another function is one mistake, not one per field.
            if step.input().is_some_and(|input| other_reader_of(input, id).is_some()) {
                return (Self::Other, Pin::Any);
            }
            let is_one_pin = known.all(|(_, other)| other.to_string() == pin.to_string());
            return (Self::of_package(id.name()), if is_one_pin { pin.clone() } else { Pin::Any });
        }
        if is_variant(name) || declared.iter().filter_map(|declared| declared.dependency.name()).any(is_variant) {
            return (Self::Other, Pin::Any);
        }
        let by_input = step.input().and_then(|input| catalog::function_for_input(input.str_at(&["apiVersion"])?));
        let by_name = PACKAGES.iter().find(|(_, package)| name.contains(package.trim_start_matches("function-")));
        let function = by_input.map(|id| Self::of_package(id.name())).or(by_name.map(|(function, _)| *function));
        (function.unwrap_or(Self::Other), Pin::Any)
    }
}

/// A name such as `function-conditional-patch-and-transform` is that of a fork, which keeps the input's `apiVersion`
/// and adds fields of its own.
fn is_variant(name: &str) -> bool {
    let Some((_, rest)) = name.rsplit_once("function-") else { return false };
    PACKAGES.iter().any(|(_, package)| rest.contains(package.trim_start_matches("function")))
}

/// The function for which an input is plainly written, if that is not the one called. Functions do not look at
/// `apiVersion`, so a wrong one alone is no evidence.
pub fn other_reader_of(input: &Node, called: &PackageId) -> Option<PackageId> {
    let meant = catalog::function_for_input(input.str_at(&["apiVersion"])?).filter(|meant| meant != called)?;
    let fits = |function: &PackageId| {
        let schema = builtin::function_input(function.name())?.versions.first()?.schema.get()?;
        Some(input.entries().iter().all(|entry| schema.property(&entry.key).is_some()))
    };
    let is_plain = match (fits(called), fits(&meant)) {
        (Some(fits_called), fits_meant) => !fits_called && fits_meant != Some(false),
        (None, fits_meant) => fits_meant == Some(true),
    };
    is_plain.then_some(meant)
}
