//! What the environment holds when a patch reads it.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use xpvet_syntax::FieldPath;
use xpvet_syntax::yaml::{Node, Value};

use super::{Patch, Side, Site, overlay};
use crate::functions::{Function, environment_configs};
use crate::{Composed, Key, View};

pub struct Environment {
    /// Objects that are merged into it.
    layers: Vec<Node>,
    /// Whether EnvironmentConfigs are loaded, of which a cluster may have other copies than the project.
    pub loads_configs: bool,
}

impl Site<'_> {
    /// `None` if a step that cannot be read, or a config that is not in the project, may have put anything there.
    pub fn environment(&self, view: &View<'_>) -> Option<Environment> {
        let mut environment = Environment { layers: Vec::new(), loads_configs: false };
        let mut written = Node::new(Value::Map([].into()), Default::default());
        let later = self.later_patches();
        for stage in self.neighbours().0.iter().chain([self.stage]) {
            if stage.is_opaque() || stage.function == Function::ExtraResources {
                return None;
            }
            if let Some(selection) = environment_configs::spec(stage) {
                environment.load(view, selection)?;
            }
            let patches = stage.templates.iter().flat_map(|templates| templates.written_patches());
            let patches = patches.filter(|patch| !later.contains(&std::ptr::from_ref::<Patch>(patch)));
            for patch in patches.filter(|patch| patch.sides().is_some_and(|(_, to)| to == Side::Environment)) {
                written = overlay::write(&written, patch);
            }
        }
        environment.layers.push(written);
        Some(environment)
    }

    /// The environment starts anew in each reconcile, so what the resources after this one write is never seen here.
    fn later_patches(&self) -> FxHashSet<*const Patch> {
        let is_own = |other: Option<&Composed<'_>>| other.zip(self.resource).is_some_and(|(a, b)| std::ptr::eq(a, b));
        let entries: Vec<_> = self.pipeline.entries(self.stage).collect();
        let later =
            entries.iter().rposition(|(_, resource)| is_own(*resource)).map_or(&[][..], |at| &entries[at + 1..]);
        later.iter().flat_map(|(template, _)| &template.written).map(Rc::as_ptr).collect()
    }
}

impl Environment {
    fn load(&mut self, view: &View<'_>, selection: &Node) -> Option<()> {
        self.layers.extend(selection.get("defaultData").cloned());
        let key = Key::Instance("apiextensions.crossplane.io".into(), "EnvironmentConfig".into());
        for entry in selection.items_at(&["environmentConfigs"]) {
            let name = entry.str_at(&["ref", "name"]).filter(|_| entry.get("toFieldPath").is_none())?;
            let configs = view.nearest_where(&key, |found| found.object.name() == Some(name));
            if configs.is_empty() {
                return None;
            }
            self.layers.extend(configs.iter().filter_map(|found| found.object.node.get("data")).cloned());
            self.loads_configs = true;
        }
        Some(())
    }

    /// The first segment of the path that is in no layer, with the keys that are there instead.
    pub fn first_missing(&self, path: &FieldPath) -> Option<(usize, Vec<&str>)> {
        // The environment is kept as an object of its own, with these two keys.
        if path.starts_with(&["apiVersion"]) || path.starts_with(&["kind"]) {
            return None;
        }
        let mut level: Vec<&Node> = self.layers.iter().collect();
        for (depth, step) in path.steps().enumerate() {
            if level.iter().any(|node| node.is_unknown() || node.is_open) {
                return None;
            }
            let next: Vec<&Node> = level.iter().filter_map(|node| node.child(step)).collect();
            if next.is_empty() {
                return Some((
                    depth,
                    level.iter().flat_map(|node| node.entries()).map(|entry| entry.key.as_str()).collect(),
                ));
            }
            level = next;
        }
        None
    }
}
