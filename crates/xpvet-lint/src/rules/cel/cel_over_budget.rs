use xpvet_schema::cel::FaultKind;

use super::faults;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "cel-over-budget",
    severity: Severity::Error,
    summary: "A CEL rule whose estimated cost is more than the API server allows",
    explanation: "\
The API server estimates the worst case of each rule, and refuses the generated CRD above 10 million steps for one
expression or 100 million for a schema (`estimated rule cost exceeds budget`).

A list, a map or a string without a limit counts as filling a request of 3 MiB, and a rule inside a list counts once for
each item. So set `maxItems`, `maxProperties` and `maxLength` on what a rule loops over or searches.

The result of `string()` counts as endless, which rules out `'size ' + string(self)` in a `messageExpression`. Write
`'size %d'.format([self])` instead.",
    example: Example {
        place: Place::Property,
        bad: "\
hosts:
  type: array
  items: {type: string}
  x-kubernetes-validations:
    - rule: self.all(host, host.contains('.'))",
        good: "\
hosts:
  type: array
  maxItems: 50
  items: {type: string, maxLength: 253}
  x-kubernetes-validations:
    - rule: self.all(host, host.contains('.'))",
    },
    checks: &[Check::Fault(|cx, fault| faults::report(cx, fault, FaultKind::OverBudget))],
};
