use rustc_hash::{FxHashMap, FxHashSet};
use xpvet_model::{Fit, Kind, Lookup, SourceFile, Span, View};
use xpvet_schema::Schema;
use xpvet_syntax::Range;
use xpvet_syntax::edit::Editor;

use crate::rule::Check;
use crate::{Finding, Gap, Rule, Severity, all_rules};

/// What a check can see, and where it reports.
pub(crate) struct Context<'a> {
    pub(crate) view: &'a View<'a>,
    /// The file that the nodes being checked are in.
    pub(crate) file: &'a SourceFile,
    pub(crate) findings: Vec<Finding>,
    pub(crate) gaps: Vec<Gap>,
    /// What each rule has spoken of in the current Composition. See [`Self::is_new`].
    pub(crate) mentioned: FxHashSet<(&'static str, String)>,
    rule: &'static Rule,
}

impl<'a> Context<'a> {
    pub(crate) fn new(view: &'a View<'a>) -> Self {
        let (findings, gaps, mentioned) = Default::default();
        Self { view, file: view.file, findings, gaps, mentioned, rule: all_rules()[0] }
    }

    /// Offers every check of every rule to `run`, which calls the ones that it has a subject for.
    pub(crate) fn each_check(&mut self, mut run: impl FnMut(&mut Self, Check)) {
        for &rule in all_rules() {
            self.rule = rule;
            rule.checks.iter().for_each(|&check| run(self, check));
        }
    }

    pub(crate) fn report(&mut self, severity: Severity, range: Range, message: impl Into<String>) -> &mut Finding {
        self.report_at(severity, self.file.span(range), message)
    }

    pub(crate) fn report_at(&mut self, severity: Severity, span: Span, message: impl Into<String>) -> &mut Finding {
        self.findings.push_mut(Finding::new(self.rule, severity, span, message.into()))
    }

    pub(crate) fn error(&mut self, range: Range, message: impl Into<String>) -> &mut Finding {
        self.report(Severity::Error, range, message)
    }

    pub(crate) fn warning(&mut self, range: Range, message: impl Into<String>) -> &mut Finding {
        self.report(Severity::Warning, range, message)
    }

    pub(crate) fn info(&mut self, range: Range, message: impl Into<String>) -> &mut Finding {
        self.report(Severity::Info, range, message)
    }

    pub(crate) fn unchecked(&mut self, reason: &'static str, subject: impl Into<String>, remedy: &'static str) {
        self.gaps.push(Gap { reason, subject: subject.into(), remedy });
    }

    /// Whether the running rule meets this subject for the first time in a Composition.
    pub(crate) fn is_new(&mut self, subject: impl Into<String>) -> bool {
        self.mentioned.insert((self.rule.name, subject.into()))
    }

    /// [`Self::is_new`], for a rule that has just one thing to say of a Composition.
    pub(crate) fn is_first_mention(&mut self) -> bool {
        self.is_new("")
    }

    pub(crate) fn editor(&self) -> Editor<'a> {
        Editor::new(&self.file.text)
    }

    /// Runs `check` on each of several things that may be the one meant, and keeps what it finds under all of them.
    pub(crate) fn agree<T>(&mut self, candidates: impl IntoIterator<Item = T>, mut check: impl FnMut(&mut Self, T)) {
        let start = self.findings.len();
        for (round, candidate) in candidates.into_iter().enumerate() {
            let agreed = self.findings.len();
            if round > 0 && agreed == start {
                return;
            }
            check(self, candidate);
            if round > 0 {
                let key = |finding: &Finding| (finding.rule.name, finding.span.clone());
                let mut again: FxHashMap<(&str, Span), Finding> =
                    self.findings.drain(agreed..).map(|found| (key(&found), found)).collect();
                let earlier = self.findings.split_off(start);
                self.findings.extend(earlier.into_iter().filter_map(|first| {
                    let second = again.remove(&key(&first))?;
                    let is_better = (second.is_typo && !first.is_typo) || second.severity < first.severity;
                    Some(if is_better { second } else { first })
                }));
            }
        }
    }

    /// Runs `check` under each candidate of a lookup. If none fits the project's pin, only typos are kept.
    pub(crate) fn under<'l>(&mut self, lookup: &'l Lookup, mut check: impl FnMut(&mut Self, &'l Kind, &'l Schema)) {
        let start = self.findings.len();
        self.agree(lookup.usable(), |cx, (kind, schema)| check(cx, kind, schema));
        if lookup.fit == Fit::Approximate {
            let found = self.findings.split_off(start).into_iter().filter(|finding| finding.is_typo);
            self.findings
                .extend(found.map(|finding| Finding { severity: finding.severity.min(Severity::Warning), ..finding }));
        }
    }
}
