//! The branches of a template that run only if some part of the request is there.

use xpvet_syntax::template::{self, NodeKind};
use xpvet_syntax::{Range, Step};

use super::Script;
use crate::Span;

/// Such a branch, as under `if $xr.status.id`.
pub struct Test {
    /// With its opening tag, as a range of [`super::Source::text`].
    pub body: Range,
    pub steps: Vec<Step>,
    /// The part of the condition that needs them.
    pub span: Span,
}

impl Script<'_> {
    pub fn tests(&self) -> Vec<Test> {
        let mut tests = Vec::new();
        find_tests(self, &self.tree.body, &mut tests);
        tests
    }
}

fn find_tests(script: &Script<'_>, nodes: &[template::Node], tests: &mut Vec<Test>) {
    for node in nodes {
        let (NodeKind::If(control) | NodeKind::With(control) | NodeKind::Range(control)) = &node.kind else { continue };
        for branch in &control.branches {
            let operands = if let [only] = &branch.pipeline.commands[..] { &only.operands[..] } else { &[] };
            let needed = match operands {
                [first, rest @ ..] if first.range.slice(&script.source.text) == "and" => rest,
                _ => &[],
            };
            let body = Range::new(branch.tag.range.start(), branch.body.last().map_or(0, |last| last.range.end()));
            for range in needed.iter().map(|operand| operand.range).chain([branch.pipeline.range]) {
                if let Some(steps) = script.facts.presences.get(&range) {
                    tests.push(Test { body, steps: steps.to_vec(), span: script.source.span(range) });
                }
            }
            find_tests(script, &branch.body, tests);
        }
        control.otherwise.iter().for_each(|otherwise| find_tests(script, &otherwise.body, tests));
    }
}
