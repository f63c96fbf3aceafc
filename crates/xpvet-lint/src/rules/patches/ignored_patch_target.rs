use xpvet_model::functions::patch_and_transform::{Access, PathUse, Side};
use xpvet_model::{Engine, Stage};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "ignored-patch-target",
    severity: Severity::Warning,
    summary: "A patch that writes where Crossplane does not save",
    explanation: "\
A function can change only the `status` of the composite. A patch to its `spec` or `metadata`, which worked in native
mode, is dropped silently. To pass a value from one resource to another, declare a field under `status` in the XRD, or
use the environment.

Likewise, the `status` of a composed resource belongs to its own controller, and a patch to it is dropped.",
    example: Example {
        place: Place::Patch,
        bad: "\
- type: ToCompositeFieldPath
  fromFieldPath: status.atProvider.address
  toFieldPath: metadata.annotations[example.org/address]",
        good: "- type: ToCompositeFieldPath\n  fromFieldPath: status.atProvider.address\n  toFieldPath: status.address",
    },
    checks: &[Check::Path(check)],
};

fn check(cx: &mut Context<'_>, used: &PathUse<'_>) {
    let (Access::Target(_), Some(path)) = (used.access, used.path.path()) else { return };
    let message = match used.side {
        Side::Composite
            if used.site.engine == Engine::Function
                && (path.starts_with(&["spec"]) || path.starts_with(&["metadata"])) =>
        {
            "a function can change only the composite's `status`, so this value is dropped silently"
        }
        Side::Composed if path.starts_with(&["status"]) => {
            "Crossplane does not write a composed resource's `status`, so this value is dropped silently"
        }
        _ => return,
    };
    // A later function may read the value from the desired state.
    let may_be_read = used.site.neighbours().1.iter().any(Stage::is_opaque);
    let lookup = used.site.lookup(cx.view, used.side);
    if !may_be_read && !lookup.best().is_some_and(|(_, schema)| used.resolve(schema).is_wrong()) {
        cx.warning(used.path.node.range, message);
    }
}
