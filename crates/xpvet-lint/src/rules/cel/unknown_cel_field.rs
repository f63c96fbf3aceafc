use xpvet_schema::cel::FaultKind;

use super::faults;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-cel-field",
    severity: Severity::Error,
    summary: "A CEL rule that reads a field that its schema does not declare",
    explanation: "\
The API server refuses the generated CRD (`undefined field`), even if the field is only tested with `has()`.

- `self` is the node on which the rule stands, not the whole object.
- A rule sees only fields that have a `type`, and nothing that `x-kubernetes-preserve-unknown-fields` keeps.
- Of `metadata` it sees `name` and `generateName`, but no namespace and no labels.
- In a field's name, `-` is written `__dash__`, `.` is `__dot__` and `/` is `__slash__`.
- The rules of an XRD with `claimNames` must suit the claim too, which has no `claimRef` and no `resourceRefs`.",
    example: Example {
        place: Place::Property,
        bad: "\
replicas:
  type: object
  properties: {min: {type: integer}, max: {type: integer}}
  x-kubernetes-validations:
    - rule: self.min <= self.mxa",
        good: "\
replicas:
  type: object
  properties: {min: {type: integer}, max: {type: integer}}
  x-kubernetes-validations:
    - rule: self.min <= self.max",
    },
    checks: &[Check::Fault(|cx, fault| faults::report(cx, fault, FaultKind::UnknownField))],
};
