//! Text that is valid in both modes, but means something else to a function.

use xpvet_model::Pipeline;
use xpvet_model::functions::patch_and_transform::{Flow, Patch, Site, StringOperation};
use xpvet_packages::catalog;
use xpvet_schema::Scope;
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
            let lookup =
                resource.and_then(|it| it.type_ref.as_ref()).map(|type_ref| (type_ref, cx.view.lookup(type_ref)));
            let is_cluster_scoped = lookup.is_some_and(|(type_ref, lookup)| match lookup.kinds.first() {
                Some(kind) => kind.definition.scope == Scope::Cluster,
                None => catalog::is_cluster_scoped_group(&type_ref.group),
            });
            template.base().into_iter().for_each(|base| mending.discarded_identity(base, is_cluster_scoped));
        }
    }
    spec.get("environment").into_iter().for_each(|environment| mending.environment(environment));
    (mending.edits, mending.blockers)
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

    /// A function would give this one name to the resource of every composite, and on Crossplane 1 stop at a namespace.
    fn discarded_identity(&mut self, base: &Node, is_cluster_scoped: bool) {
        let keys: &[&str] = if is_cluster_scoped { &["name", "namespace"] } else { &["name"] };
        let written = keys.iter().find_map(|key| Some((*key, base.at(&["metadata", key])?)));
        let Some((key, node)) = written else { return };
        if !self.comment_out(base, "metadata", keys, |key| format!("native mode discarded this {key}")) {
            let (outcome, help) = match key {
                "name" => {
                    ("give it to the resource of every composite", "remove it, and set `metadata.name` with a patch")
                }
                _ => ("stop at it on Crossplane 1", "remove it"),
            };
            let reason =
                format!("native mode discards the {key} {}, but a pipeline would {outcome}", wording::value(node));
            self.blockers.push(Blocker::new(node.range, reason, help));
        }
    }

    fn environment(&mut self, environment: &Node) {
        if let Some(resolve) = environment.at(&["policy", "resolve"])
            && !(resolve.as_str() == Some("Always")
                && self.comment_out(environment, "policy", &["resolve"], |_| "the function always resolves".into()))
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

    /// Keeps one-line entries as comments, and their holder too if that has no other. Tells whether it could.
    fn comment_out(&mut self, outer: &Node, holder: &str, keys: &[&str], why: fn(&str) -> String) -> bool {
        let Some(holder) = outer.get(holder) else { return false };
        let entries: Vec<(&str, &Node)> = keys.iter().filter_map(|key| Some((*key, holder.get(key)?))).collect();
        let text = &self.cx.file.text;
        let starts_line = |node: &Node| text[..node.head.start()].trim_end_matches(' ').ends_with('\n');
        let is_one_line = |(_, node): &(&str, &Node)| {
            holder.range.contains(node.range)
                && !node.head.cover(node.range).slice(text).contains(['\n', '&'])
                && starts_line(node)
        };
        let are_all = holder.entries().len() == entries.len();
        let is_possible = holder.style == Style::Block
            && entries.iter().all(is_one_line)
            && (!are_all || (starts_line(holder) && outer.entries().len() > 1));
        if let Some((_, first)) = entries.first().filter(|_| is_possible) {
            let line_start = |node: &Node| text[..node.head.start()].trim_end_matches(' ').len();
            let outermost = if are_all { holder } else { first };
            let column = outermost.head.start() - line_start(outermost);
            let lines = are_all.then_some(holder).into_iter().chain(entries.iter().map(|(_, node)| *node));
            self.edits.extend(lines.map(|line| Edit::insert(line_start(line) + column, "# ")));
            self.edits.extend(entries.iter().map(|(key, it)| Edit::insert(it.range.end(), format!(" # {}", why(key)))));
        }
        is_possible
    }
}
