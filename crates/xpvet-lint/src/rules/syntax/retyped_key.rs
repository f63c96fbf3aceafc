use xpvet_model::Object;
use xpvet_syntax::edit::{self, Edit};
use xpvet_syntax::yaml::Hazard;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "retyped-key",
    severity: Severity::Warning,
    summary: "An unquoted key that Kubernetes turns into another",
    explanation: "\
Kubernetes reads YAML 1.1, and gives a key a type before it turns it back into text. `on`, `yes` and `y` become
`\"true\"`, `no` and `n` become `\"false\"`, `010` becomes `\"8\"` and `1.10` becomes `\"1.1\"`. Quotes keep the key as
it is written.",
    example: Example { place: Place::Property, bad: "on:\n  type: string", good: "\"on\":\n  type: string" },
    checks: &[Check::Object(check)],
};

fn check(cx: &mut Context<'_>, object: &Object) {
    for hazard in &object.hazards {
        if let Hazard::RetypedKey { key, range } = hazard {
            let written = range.slice(&cx.file.text);
            cx.warning(*range, format!("Kubernetes reads the key `{written}` as `{key}`"))
                .fix("Quote the key", Edit::replace(*range, edit::double_quoted(written)));
        }
    }
}
