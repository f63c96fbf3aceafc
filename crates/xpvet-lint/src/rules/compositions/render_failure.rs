use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    name: "render-failure",
    severity: Severity::Error,
    summary: "An example for which the pipeline fails (with `--render`)",
    explanation: "\
`xpvet check --render` runs each example claim and composite through its Composition, as Crossplane would when it is
first applied. A patch or a template that fails for the example's values stops the whole reconcile (`returned a fatal
result`), and nothing is created.

A pipeline that calls a function which is not built in, or asks for an object that the project lacks, is listed as
unchecked instead.",
    example: Example {
        place: Place::Document,
        bad: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: orders
spec:
  compositionRef:
    name: regional
  parameters:
    region: us-gov-west-1
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: regional
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: XDatabase
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        environment:
          patches:
            - fromFieldPath: spec.parameters.region
              toFieldPath: area
              transforms:
                - type: string
                  string:
                    type: Regexp
                    regexp:
                      match: '^[a-z]+-[a-z]+-[0-9]$'",
        good: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: orders
spec:
  compositionRef:
    name: regional
  parameters:
    region: us-gov-west-1
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: regional
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: XDatabase
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        environment:
          patches:
            - fromFieldPath: spec.parameters.region
              toFieldPath: area
              transforms:
                - type: string
                  string:
                    type: Regexp
                    regexp:
                      match: '^[a-z-]+-[0-9]$'",
    },
    // Only a render can show it, so `driver::check_examples` reports it.
    checks: &[],
};
