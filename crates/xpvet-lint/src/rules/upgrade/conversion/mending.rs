//! Text that is valid in both modes, but means something else to a function.

use xpvet_model::Pipeline;
use xpvet_model::functions::patch_and_transform::{Flow, Patch, Site, StringOperation};
use xpvet_syntax::edit::Edit;
use xpvet_syntax::go_format::Format;
use xpvet_syntax::yaml::Style;

use super::Blocker;
use crate::rules::prelude::*;

pub(super) fn keep_behaviour(cx: &Context<'_>, native: &Pipeline<'_>, spec: &Node) -> (Vec<Edit>, Vec<Blocker>) {
    let mut mending = Mending { cx, edits: Vec::new(), blockers: Vec::new() };
    for (site, patch) in native.patch_uses() {
        mending.numbers(site, patch);
    }
    for stage in &native.stages {
        for (template, resource) in native.entries(stage) {
            let is_patched = resource.and_then(|it| it.body.at(&["metadata", "name"])).is_some_and(is_supplied);
            template.base().filter(|_| !is_patched).into_iter().for_each(|base| mending.discarded_name(base));
        }
    }
    spec.get("environment").into_iter().for_each(|environment| mending.environment(environment));
    (mending.edits, mending.blockers)
}

/// A placeholder is unknown too, but is written.
fn is_supplied(node: &Node) -> bool {
    node.is_unknown() && node.as_text().is_none()
}

struct Mending<'c, 'p> {
    cx: &'c Context<'p>,
    edits: Vec<Edit>,
    blockers: Vec<Blocker>,
}

impl Mending<'_, '_> {
    /// A function reads every number as a float, which `%d` cannot print, and `%v` prints with an exponent.
    fn numbers(&mut self, site: Site<'_>, patch: &Patch) {
        let Some((from, _)) = patch.sides() else { return };
        let lookup = site.lookup(self.cx.view, from);
        let flow = Flow::trace(site, patch, lookup.best(), None);
        let type_of = |position: usize| flow.sources.get(position).copied().flatten().and_then(|end| end.schema.ty);
        if patch.is_combine() {
            let format = patch.node.at(&["combine", "string", "fmt"]);
            return format.into_iter().for_each(|format| self.verbs(format, ".0f", type_of));
        }
        let mut verb = ".0f";
        for transform in &patch.transforms {
            match (transform.configured(), transform.string_operation()) {
                (_, Some((StringOperation::Format, format))) => return self.verbs(format, verb, type_of),
                // A clamp that takes effect gives an integer again.
                (Some(("math", block)), _) if block.str_at(&["type"]).is_some_and(|ty| ty != "Multiply") => verb = "v",
                (Some(("math", _)), _) => {}
                _ => return,
            }
        }
    }

    fn verbs(&mut self, format: &Node, right: &str, type_of: impl Fn(usize) -> Option<Type>) {
        let Some(text) = format.as_text() else { return };
        let verbs = Format::parse(text).verbs.into_iter().filter(|verb| match (verb.letter, type_of(verb.argument)) {
            _ if verb.has_precision || right.ends_with(verb.letter) => false,
            ('d', ty) => ty.is_none_or(Type::is_numeric),
            ('v', ty) => ty == Some(Type::Integer),
            _ => false,
        });
        for verb in verbs {
            // Go wants the precision before an index, as in `%.0[2]f`.
            let modifiers = verb.range.slice(text).trim_end_matches(verb.letter);
            let (flags, index) = modifiers.split_at(modifiers.find('[').unwrap_or(modifiers.len()));
            let (precision, letter) = right.split_at(right.len() - 1);
            let place = self.cx.file.locate(format, verb.range);
            self.edits.push(Edit::replace(place, format!("{flags}{precision}{index}{letter}")));
        }
    }

    /// A function would give this one name to the resource of every composite.
    fn discarded_name(&mut self, base: &Node) {
        let Some(name) = base.at(&["metadata", "name"]) else { return };
        if !self.comment_out(base, "metadata", "name", "native mode discarded this name") {
            let reason = format!(
                "native mode discards the name {}, but a pipeline would give it to the resource of every composite",
                wording::value(name)
            );
            self.blockers.push(Blocker::new(name.range, reason, "remove it, or set `metadata.name` with a patch"));
        }
    }

    fn environment(&mut self, environment: &Node) {
        if let Some(resolve) = environment.at(&["policy", "resolve"])
            && !(resolve.as_str() == Some("Always")
                && self.comment_out(environment, "policy", "resolve", "the function always resolves"))
        {
            let reason = "function-environment-configs has no `resolve`: it selects the configs anew each time";
            self.blockers.push(Blocker::new(resolve.head, reason, "remove it, if that is acceptable"));
        }
        if let Some(data) = environment.get("defaultData")
            && environment.items_at(&["environmentConfigs"]).is_empty()
        {
            let reason = "function-environment-configs ignores `defaultData` when it has no `environmentConfigs`";
            self.blockers.push(Blocker::new(
                data.head,
                reason,
                "put the data in an EnvironmentConfig, and refer to that",
            ));
        }
    }

    /// Keeps a one-line entry as a comment, and its holder too if that has no other. Tells whether it could.
    fn comment_out(&mut self, outer: &Node, holder: &str, key: &str, why: &str) -> bool {
        let Some((holder, node)) = outer.get(holder).and_then(|holder| Some((holder, holder.get(key)?))) else {
            return false;
        };
        let text = &self.cx.file.text;
        let starts_line = |node: &Node| text[..node.head.start()].trim_end_matches(' ').ends_with('\n');
        let is_only = holder.entries().len() == 1;
        let is_possible = holder.style == Style::Block
            && holder.range.contains(node.range)
            && !node.head.cover(node.range).slice(text).contains(['\n', '&'])
            && starts_line(node)
            && (!is_only || (starts_line(holder) && outer.entries().len() > 1));
        if is_possible {
            let line_start = |node: &Node| text[..node.head.start()].trim_end_matches(' ').len();
            let outermost = if is_only { holder } else { node };
            let column = outermost.head.start() - line_start(outermost);
            let lines = is_only.then_some(holder).into_iter().chain([node]);
            self.edits.extend(lines.map(|line| Edit::insert(line_start(line) + column, "# ")));
            self.edits.push(Edit::insert(node.range.end(), format!(" # {why}")));
        }
        is_possible
    }
}
