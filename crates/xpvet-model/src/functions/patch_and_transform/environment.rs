//! What the environment holds when a patch reads it.

use xpvet_syntax::FieldPath;
use xpvet_syntax::yaml::{Node, Value};

use super::{Side, Site, overlay};
use crate::functions::{Function, environment_configs};
use crate::{Key, View};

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
        for stage in self.neighbours().0.iter().chain([self.stage]) {
            if stage.is_opaque() || stage.function == Function::ExtraResources {
                return None;
            }
            if let Some(selection) = environment_configs::spec(stage) {
                environment.load(view, selection)?;
            }
            let patches = stage.templates.iter().flat_map(|templates| templates.written_patches());
            for patch in patches.filter(|patch| patch.sides().is_some_and(|(_, to)| to == Side::Environment)) {
                written = overlay::write(&written, patch);
            }
        }
        environment.layers.push(written);
        Some(environment)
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
