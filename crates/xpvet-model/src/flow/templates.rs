//! The wiring of a Go template. A missing value prints as `<no value>`, so a field that the template writes depends on
//! nothing but the conditions around it.

use rustc_hash::{FxHashMap, FxHashSet};
use xpvet_syntax::template::{self, NodeKind};
use xpvet_syntax::yaml::Node;
use xpvet_syntax::{FieldPath, Step};

use super::{ConnectionKey, Gate, Place, Read, Transfer, Wait, Wiring};
use crate::functions::go_templating::{self, Access, COMPOSITE, Document, Script, Test};
use crate::{FilePath, Span};

/// A place in the request that is read by a condition around a document.
struct Condition<'a> {
    steps: &'a [Step],
    span: &'a Span,
    /// Whether the document is left out whenever the place is absent.
    is_certain: bool,
}

impl Wiring<'_> {
    pub(super) fn add_script(&mut self, script: &Script<'_>) {
        self.add_reads(script);
        let tests = script.tests();
        for (document, status) in script.status_writes() {
            self.may_write_more |= document.is_partial || document.body.is_open;
            self.add_outputs((script, document), &tests, status, &mut vec![Step::Field("status".into())]);
        }
        for (document, data) in script.connection_writes() {
            self.may_have_more_keys |= document.is_partial || data.is_open || data.is_unknown();
            let span = |node: &Node| document.file.span(node.head);
            let keys = data.entries().iter().map(|it| ConnectionKey {
                name: it.key.clone(),
                span: span(&it.node),
                node: None,
            });
            self.keys.extend(keys);
        }
        for document in &script.documents {
            // What is printed in place of a whole `status` or `data`, or of a kind, may be either.
            let may_be_any = document.body.is_open || document.body.str_at(&["kind"]).is_none();
            if may_be_any && document.resource.is_none() {
                self.may_write_more = true;
                self.may_have_more_keys = true;
            }
        }
        script.documents.iter().for_each(|document| self.add_guards(script, document, &tests));
    }

    fn add_outputs(
        &mut self,
        (script, document): (&Script<'_>, &Document<'_>),
        tests: &[Test],
        node: &Node,
        path: &mut Vec<Step>,
    ) {
        if node.is_open || node.entries().is_empty() {
            let to: FieldPath = path.iter().cloned().collect();
            self.may_write_more |= self.is_undeclared(&to);
            let span = document.file.span(node.head);
            // A key that is written twice may be in two branches, and the document has only one of them.
            let key = format!("{}:", node.head.slice(&document.file.text));
            let is_single = document.body.range.slice(&document.file.text).matches(&key).count() == 1;
            let offset = script.source.offset_of(&span.file, span.range.start()).filter(|_| is_single);
            let around = tests.iter().filter(|test| offset.is_some_and(|offset| test.body.touches(offset)));
            let from =
                around.filter_map(|test| Some(Read { place: self.awaited(&test.steps)?, span: test.span.clone() }));
            self.outputs.push(Transfer { from: from.collect(), to, span, patch: None, is_required: false });
            return;
        }
        for entry in node.entries() {
            path.push(Step::Field(entry.key.clone()));
            self.add_outputs((script, document), tests, &entry.node, path);
            path.pop();
        }
    }

    fn add_guards(&mut self, script: &Script<'_>, document: &Document<'_>, tests: &[Test]) {
        let Some(part) = document.resource else { return };
        let is_nested =
            |node: &template::Node| !matches!(node.kind, NodeKind::Text) && node.range.contains(document.branch);
        let is_conditional = !document.guards.is_empty() || script.tree.body.iter().any(is_nested);
        let certain = tests.iter().filter(|test| test.body.contains(document.branch));
        let certain = certain.map(|test| Condition { steps: &test.steps[..], span: &test.span, is_certain: true });
        let own_span = self.parts[part].span.clone();
        let possible = document.guards.iter().map(|place| Condition {
            steps: &place.steps[..],
            span: &own_span,
            is_certain: false,
        });
        let conditions: Vec<Condition<'_>> = certain.chain(possible).collect();
        for (position, &Condition { steps, span, is_certain }) in conditions.iter().enumerate() {
            // Of the tests on the way to a field, the innermost says the most.
            let is_outdone = conditions.iter().enumerate().any(|(at, other)| {
                other.steps.starts_with(steps)
                    && (other.is_certain || !is_certain)
                    && (other.steps.len() > steps.len() || at < position)
            });
            let place = self.awaited(steps).filter(|_| !is_outdone);
            // A template keeps a resource that exists by testing for that resource itself.
            if let Some(place) = place.filter(|it| is_certain || !matches!(it, Place::Observed(on, _) if *on == part)) {
                let on = Read { place, span: span.clone() };
                self.parts[part].waits.push(Wait { on, gate: Gate::Condition, is_certain });
            }
        }
        self.parts[part].is_conditional |= is_conditional;
    }

    /// What a place in the request stands for, if it is not there at first.
    fn awaited(&self, steps: &[Step]) -> Option<Place> {
        let path = |from: usize| steps.iter().skip(from).cloned().collect();
        match steps.iter().map(Step::field).collect::<Vec<_>>()[..] {
            [Some("observed"), Some("composite"), Some("resource"), Some("status"), _, ..] => {
                Some(Place::Composite(path(3)))
            }
            [Some("observed"), Some("resources"), Some(name), ref rest @ ..] => {
                let part = self.parts.iter().position(|part| part.name.as_deref() == Some(name))?;
                Some(match rest {
                    [Some("resource"), Some("status"), Some("conditions"), ..] => Place::Ready(part),
                    [Some("resource"), ..] => Place::Observed(part, path(4)),
                    _ => Place::Observed(part, FieldPath::default()),
                })
            }
            _ => None,
        }
    }

    /// A field is read whole unless the template only ever goes on into it, at once or through a variable.
    fn add_reads(&mut self, script: &Script<'_>) {
        let facts = &script.facts;
        let starts: FxHashSet<(&FilePath, usize)> =
            facts.accesses.iter().map(|it| (&it.span.file, it.span.range.start())).collect();
        let goes_on = |span: &Span| starts.contains(&(&span.file, span.range.end() + ".".len()));
        let mut ends: FxHashMap<Vec<Step>, isize> = FxHashMap::default();
        for access in facts.accesses.iter().filter(|access| !goes_on(&access.span)) {
            if let Some(steps) = steps_of(access) {
                *ends.entry(steps).or_default() += 1;
            }
        }
        let mut whole: Vec<Vec<Step>> = Vec::new();
        for variable in &facts.variables {
            let Some(go_templating::Place { steps, .. }) = variable.typed.place() else { continue };
            *ends.entry(steps.to_vec()).or_default() -= 1;
            if !variable.references.iter().all(goes_on) {
                whole.push(steps.to_vec());
            }
        }
        // A parameter that is only put in a variable is given the benefit of the doubt.
        let holders: FxHashSet<&[Step]> =
            facts.accesses.iter().filter_map(|it| Some(&*it.holder.place()?.steps)).collect();
        let is_leaf = |steps: &[Step]| !holders.contains(steps);
        whole.extend(ends.into_iter().filter(|(steps, count)| *count > 0 || is_leaf(steps)).map(|(steps, _)| steps));
        let is_of_composite = |steps: &&Vec<Step>| {
            steps.len() > 1 && steps.iter().zip(COMPOSITE).all(|(step, name)| step.field() == Some(name))
        };
        for steps in whole.iter().filter(is_of_composite) {
            let known =
                steps.iter().skip(COMPOSITE.len()).take_while(|step| !step.field().is_some_and(|it| it.contains('*')));
            self.note_read(Some(&known.cloned().collect()));
        }
        // Where the checker has lost track of a value, any field of that name may be the one read.
        let untracked = facts.accesses.iter().filter(|access| access.holder.place().is_none());
        self.names_read.extend(untracked.map(|access| access.name.clone()));
    }
}

fn steps_of(access: &Access) -> Option<Vec<Step>> {
    let last = (!access.name.is_empty()).then(|| Step::Field(access.name.clone()));
    Some(access.holder.place()?.steps.iter().cloned().chain(last).collect())
}
