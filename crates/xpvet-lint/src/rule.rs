use std::fmt;

use xpvet_model::flow::{Tracer, Wiring};
use xpvet_model::functions::go_templating::Script;
use xpvet_model::functions::patch_and_transform::{Flow, Patch, PathUse, Site, Templates};
use xpvet_model::{Composed, Kind, Object, Pipeline, Stage, TypeRef, Xrd};
use xpvet_schema::cel::{Fault, Unmet};
use xpvet_schema::{Schema, Violation};

use crate::Severity;
use crate::context::Context;
use crate::subject::Subject;

/// A rule with its page. `xpvet explain` and the docs are made from this, and the example is run as a test.
pub struct Rule {
    pub name: &'static str,
    /// That of the example. A finding's own follows from what the cluster would do in its case.
    pub severity: Severity,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// Markdown: why that is a mistake, and what the cluster would say.
    pub explanation: &'static str,
    pub example: Example,
    pub(crate) checks: &'static [Check],
}

pub struct Example {
    pub place: Place,
    pub bad: &'static str,
    pub good: &'static str,
}

/// Where an example goes in the project `testdata/sample`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// An item of a composed resource's `patches`, in function-patch-and-transform.
    Patch,
    /// An item of that function's `resources`.
    Resource,
    /// An item of a native Composition's `resources`.
    NativeResource,
    /// An item of `pipeline`.
    Step,
    /// An item of `pipeline`, in a project that has function-go-templating and function-auto-ready.
    TemplateStep,
    /// The template of a function-go-templating step.
    Template,
    /// An entry of `spec.parameters.properties` in the XRD.
    Property,
    /// A file of its own, beside the others.
    Document,
    /// A file with this name, in a project that has no other.
    Alone(&'static str),
    /// The same, under `--crossplane-version 2`.
    OnV2(&'static str),
    /// A project's only file, which had this text before.
    Changed(&'static str),
}

/// What a rule looks at. The driver finds each of these once, and hands it to every rule that asks.
///
/// Where several definitions of a kind may apply, a check that is given one runs under each, and only what it finds
/// under all of them is reported.
#[derive(Clone, Copy)]
pub(crate) enum Check {
    File(fn(&mut Context<'_>)),
    /// An object with a Crossplane kind, a provider's kind, or one that the project defines.
    Object(fn(&mut Context<'_>, &Object)),
    Xrd(fn(&mut Context<'_>, &Object, &Xrd)),
    /// What the API server has against one of an XRD's own CEL rules.
    Fault(fn(&mut Context<'_>, &Fault<'_>)),
    /// The `apiVersion` and `kind` of an object or of a composed resource.
    TypeRef(fn(&mut Context<'_>, &TypeRef, Option<&Composed<'_>>)),
    /// An object or a composed resource, with its kind.
    Instance(fn(&mut Context<'_>, &Subject<'_>, &Kind)),
    /// A way in which an object, a composed resource or a function's input breaks its schema. A finding made here
    /// gives way to any other rule's at the same place, which will be more specific.
    Violation(fn(&mut Context<'_>, &Subject<'_>, &Violation<'_>)),
    /// The CEL rules that are not known to hold for such a value. A finding made here gives way in the same manner.
    Unmet(fn(&mut Context<'_>, &Subject<'_>, &[Unmet<'_>])),
    /// A Composition or an Operation.
    Pipeline(fn(&mut Context<'_>, &Pipeline<'_>)),
    Resource(fn(&mut Context<'_>, &Pipeline<'_>, &Composed<'_>)),
    /// What a Composition's resources wait for and pass on, with the means to follow that into nested composites.
    Wiring(for<'p> fn(&mut Context<'_>, &Tracer<'_, 'p>, &Wiring<'p>)),
    /// The `resources` and `patchSets` of a native Composition or of a patch-and-transform step.
    Templates(fn(&mut Context<'_>, Site<'_>, &Templates)),
    /// A Go template, whether it parses or not.
    ScriptText(fn(&mut Context<'_>, &Stage<'_>, &Script<'_>)),
    /// A Go template that parses.
    Script(fn(&mut Context<'_>, &Pipeline<'_>, &Stage<'_>, &Script<'_>)),
    /// A patch, once, where it is written.
    Patch(fn(&mut Context<'_>, Site<'_>, &Patch)),
    /// A field path, at each place where it runs.
    Path(fn(&mut Context<'_>, &PathUse<'_>)),
    /// The same, with the kind that it points into and that kind's schema.
    PathInto(fn(&mut Context<'_>, &PathUse<'_>, &Kind, &Schema)),
    /// The value of a patch on its way from source to target.
    Flow(fn(&mut Context<'_>, &Flow<'_>)),
    /// A Composition or an Operation after every other check, with the position of the first finding on it.
    Reviewed(fn(&mut Context<'_>, &Pipeline<'_>, usize)),
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Rule {}

impl fmt::Debug for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}
