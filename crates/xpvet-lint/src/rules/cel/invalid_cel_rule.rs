use xpvet_schema::cel::FaultKind;

use super::faults;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-cel-rule",
    severity: Severity::Error,
    summary: "An entry of `x-kubernetes-validations` that does not compile",
    explanation: "\
The API server compiles each `rule` and `messageExpression` against the schema, and refuses the generated CRD if one fails
(`compilation failed`). Crossplane 1 then refuses the XRD; on Crossplane 2 it never becomes Established.

- A backslash is read twice: by YAML inside double quotes, and by CEL. A raw string, `r'\\.'`, spares the second.
- CEL converts nothing. A `number` is a double, so `self == 1` needs `1.0`; the items of a list have one type.
- A rule gives a boolean, and a `messageExpression` a string. A `message` has one line, and a rule of several lines needs one.
- `fieldPath` names a declared field, and `oldSelf` cannot be read inside a list without keys.",
    example: Example {
        place: Place::Property,
        bad: "\
domain:
  type: string
  maxLength: 253
  x-kubernetes-validations:
    - rule: self.matches('\\.org$')",
        good: "\
domain:
  type: string
  maxLength: 253
  x-kubernetes-validations:
    - rule: self.matches(r'\\.org$')",
    },
    checks: &[Check::Fault(|cx, fault| faults::report(cx, fault, FaultKind::Invalid))],
};
