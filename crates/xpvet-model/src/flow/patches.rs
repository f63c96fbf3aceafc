//! The wiring of resource templates with patches.

use xpvet_syntax::yaml::Node;

use super::{ConnectionKey, Gate, Place, Read, Transfer, Wait, Wiring};
use crate::functions::patch_and_transform::{Patch, PathRef, Side, Template};
use crate::{Pipeline, Stage};

impl Wiring<'_> {
    pub(super) fn add_patches(&mut self, pipeline: &Pipeline<'_>, stage: &Stage<'_>) {
        let Some(templates) = &stage.templates else { return };
        for patch in &templates.environment {
            self.add_patch(patch, None, false);
        }
        templates.secret.iter().flat_map(|patch| &patch.sources).for_each(|source| self.note_read(source.path()));
        for (template, resource) in pipeline.entries(stage) {
            let part = resource.and_then(|resource| pipeline.resources.element_offset(resource));
            for applied in &template.patches {
                // A patch of an earlier step's resource cannot take that away again.
                self.add_patch(&applied.patch, part, template.base().is_some());
            }
            self.add_details(template, part);
            if let Some(part) = part {
                let paths = template.readiness_checks.iter().filter_map(|check| check.path.as_ref());
                let probes: Vec<Read> = paths.map(|path| self.read(Side::Composed, Some(part), path)).collect();
                self.parts[part].probes.extend(probes);
            }
        }
    }

    fn add_patch(&mut self, patch: &Patch, part: Option<usize>, may_block: bool) {
        let (Some((from, to)), Some((path, range))) = (patch.sides(), patch.parsed_target()) else {
            // There is no telling what a faulty patch was meant to do, and its fault is reported.
            (self.may_read_more, self.may_write_more) = (true, true);
            return;
        };
        if from == Side::Composite {
            self.may_read_more |= patch.sources.is_empty();
            patch.sources.iter().for_each(|source| self.note_read(source.path()));
        }
        let transfer = Transfer {
            from: patch.sources.iter().map(|source| self.read(from, part, source)).collect(),
            to: path.clone(),
            span: self.found.file.span(range),
            patch: Some(patch.node.clone()),
            is_required: patch.is_required(),
        };
        match (to, part) {
            (Side::Composite, _) => {
                self.may_write_more |= self.is_undeclared(path);
                self.outputs.push(transfer);
            }
            // It was meant for the composite, and is reported as pointing the wrong way.
            (Side::Composed, _) if path.starts_with(&["status"]) => {
                self.outputs.push(Transfer { from: Vec::new(), ..transfer });
            }
            (Side::Composed, Some(part)) => {
                let awaited = transfer.from.iter().filter(|_| may_block && transfer.is_required);
                let waits = awaited.map(|on| Wait { on: on.clone(), gate: Gate::Patch, is_certain: true });
                self.parts[part].waits.extend(waits);
                self.parts[part].inputs.push(transfer);
            }
            _ => {}
        }
    }

    fn read(&self, side: Side, part: Option<usize>, source: &PathRef) -> Read {
        let place = match (side, part, source.path()) {
            (Side::Composite, _, Some(path)) => Place::Composite(path.clone()),
            (Side::Composed, Some(part), Some(path)) => Place::Observed(part, path.clone()),
            _ => Place::Elsewhere,
        };
        Read { place, span: self.found.file.span(source.node.range) }
    }

    fn add_details(&mut self, template: &Template, part: Option<usize>) {
        let file = self.found.file;
        let key = |node: &Node| {
            Some(ConnectionKey { name: node.as_str()?.into(), span: file.span(node.range), node: Some(node.clone()) })
        };
        for detail in template.connection_details.iter().map(|detail| &detail.node) {
            let is_from_secret = match detail.str_at(&["type"]) {
                Some(ty) => ty == "FromConnectionSecretKey",
                None => detail.get("value").is_none(),
            };
            let source = detail.get("fromConnectionSecretKey").filter(|_| is_from_secret);
            match detail.get("name").or(source).and_then(key) {
                Some(key) => self.keys.push(key),
                None => self.may_have_more_keys = true,
            }
            if let Some(part) = part {
                self.parts[part].keys_read.extend(source.and_then(key));
            }
        }
    }
}
