use xpvet_model::functions::Function;
use xpvet_model::functions::go_templating::{Purpose, READY_ANNOTATION, Script};
use xpvet_model::{Pipeline, Stage};

use crate::rules::prelude::*;

macro_rules! step {
    () => {
        "\
- step: subnets
  functionRef: {name: function-go-templating}
  input:
    apiVersion: gotemplating.fn.crossplane.io/v1beta1
    kind: GoTemplate
    source: Inline
    inline:
      template: |
        apiVersion: rds.aws.upbound.io/v1beta1
        kind: SubnetGroup
        metadata:
          annotations:
            {{ setResourceNameAnnotation \"subnets\" }}"
    };
}

pub(super) static RULE: Rule = Rule {
    name: "nothing-marks-ready",
    severity: Severity::Error,
    summary: "A pipeline in which nothing marks a template's resources ready",
    explanation: "\
function-go-templating does not look at a resource's conditions. Unless function-auto-ready follows it, or the resource has the
annotation `gotemplating.fn.crossplane.io/ready`, everything is created and the composite still says `Unready resources`.

Nothing is reported where a later step may set readiness in a way that cannot be read.",
    example: Example {
        place: Place::TemplateStep,
        bad: step!(),
        good: concat!(step!(), "\n- step: ready\n  functionRef: {name: function-auto-ready}"),
    },
    checks: &[Check::Script(check)],
};

fn check(cx: &mut Context<'_>, pipeline: &Pipeline<'_>, stage: &Stage<'_>, script: &Script<'_>) {
    let (_, later) = pipeline.neighbours(stage);
    let may_mark = |other: &Stage<'_>| match &other.script {
        Some(script) => script.source.text.contains(READY_ANNOTATION),
        None => other.is_opaque() || other.templates.iter().flat_map(|it| &it.resources).any(|it| it.base().is_none()),
    };
    // The composite's own annotation overrides its resources' readiness.
    let sets_own =
        script.documents.iter().any(|it| it.purpose == Purpose::Status && it.annotation(READY_ANNOTATION).is_some());
    let is_handled = sets_own
        || pipeline.composition.is_none()
        || pipeline.stages.iter().any(|other| other.function == Function::AutoReady)
        || later.iter().any(may_mark)
        || cx.view.is_partial(cx.file, pipeline.object);
    let may_be_hidden = script.source.text.contains(READY_ANNOTATION);
    let mut unready = script.documents.iter().filter(|document| {
        let may_be_marked = document.annotation(READY_ANNOTATION).is_some()
            || (may_be_hidden && (document.may_hide_annotations() || script.unread > 0));
        document.purpose == Purpose::Resource && document.name.is_some() && !may_be_marked
    });
    let Some((first, name)) = unready.next().zip(stage.step.and_then(|step| step.function_ref())) else { return };
    if !is_handled && cx.is_first_mention() {
        let kind = first.body.get("kind").map(|kind| first.file.span(kind.range));
        cx.error(name.range, "nothing marks this step's resources ready, so the composite never becomes ready")
            .help("end the pipeline with function-auto-ready")
            .related(kind, "this one, for example");
    }
}
