//! The schema at a path. Rules, completion, hover and navigation all ask here.

use xpvet_syntax::yaml::{Node, Type};
use xpvet_syntax::{FieldPath, Step};

use crate::{Additional, Schema};

/// Where one step from a schema leads.
#[derive(Clone, Copy, Debug)]
pub enum Child<'s> {
    Known(&'s Schema),
    /// Anything may be there.
    Free,
    /// The object is closed, and has no such field.
    Undeclared,
    /// A field of something that is no object, or an index into something that is no array.
    Impossible,
}

/// Where a whole path leads.
#[derive(Clone, Copy, Debug)]
pub enum Resolution<'s> {
    Known(&'s Schema),
    Free,
    /// `parent` has no field named by the path's segment at `depth`.
    Undeclared {
        depth: usize,
        parent: &'s Schema,
    },
    /// The segment at `depth` does not suit the type of `parent`.
    Impossible {
        depth: usize,
        parent: &'s Schema,
    },
}

impl<'s> Resolution<'s> {
    pub fn known(self) -> Option<&'s Schema> {
        if let Self::Known(schema) = self { Some(schema) } else { None }
    }

    pub fn is_wrong(self) -> bool {
        matches!(self, Self::Undeclared { .. } | Self::Impossible { .. })
    }
}

impl Schema {
    pub fn field(&self, name: &str) -> Child<'_> {
        if !self.accepts(Type::Object) {
            return Child::Impossible;
        }
        match (self.property(name), &self.additional) {
            (Some(property), _) => Child::Known(property),
            (None, Additional::Each(value)) => Child::Known(value),
            (None, Additional::None) if !self.preserves_unknown => Child::Undeclared,
            (None, _) => Child::Free,
        }
    }

    pub fn item(&self) -> Child<'_> {
        match &self.items {
            _ if !self.accepts(Type::Array) => Child::Impossible,
            // Pruning stays off inside the items of an array that preserves unknown fields.
            Some(items) if !self.preserves_unknown => Child::Known(items),
            _ => Child::Free,
        }
    }

    pub fn child(&self, step: &Step) -> Child<'_> {
        match step {
            Step::Field(name) => self.field(name),
            Step::Index(_) => self.item(),
        }
    }

    /// With `wildcards`, a `*` stands for every item or every key.
    pub fn resolve(&self, path: &FieldPath, wildcards: bool) -> Resolution<'_> {
        let mut parent = self;
        for (depth, step) in path.steps().enumerate() {
            let is_wildcard = wildcards && step.is_star();
            let child = if is_wildcard && parent.ty == Some(Type::Array) { parent.item() } else { parent.child(step) };
            match child {
                Child::Known(child) => parent = child,
                Child::Free => return Resolution::Free,
                Child::Undeclared if is_wildcard => return Resolution::Free,
                Child::Undeclared => return Resolution::Undeclared { depth, parent },
                Child::Impossible => return Resolution::Impossible { depth, parent },
            }
        }
        Resolution::Known(parent)
    }

    /// Calls `visit` on a value and on everything in it that has a schema, each with its path.
    pub(crate) fn walk<'a>(
        &'a self,
        node: &'a Node,
        path: &mut Vec<Step>,
        visit: &mut impl FnMut(&[Step], &'a Node, &'a Self),
    ) {
        visit(path, node, self);
        let fields = node.entries().iter().map(|entry| (Step::Field(entry.key.clone()), &entry.node));
        for (step, child) in fields.chain((0..).map(Step::Index).zip(node.items())) {
            if let Child::Known(schema) = self.child(&step) {
                path.push(step);
                schema.walk(child, path, visit);
                path.pop();
            }
        }
    }

    /// The whole objects inside an object, such as the manifest of provider-kubernetes' `Object`.
    pub fn embedded_in<'a>(&'a self, object: &'a Node) -> Vec<(FieldPath, &'a Node)> {
        let mut found = Vec::new();
        self.walk(object, &mut Vec::new(), &mut |path, node, schema| {
            if schema.is_resource && node.is_map() && !path.is_empty() {
                found.push((path.iter().cloned().collect(), node));
            }
        });
        found
    }

    /// The declared property under a chain of names.
    pub fn at(&self, names: &[&str]) -> Option<&Schema> {
        names.iter().try_fold(self, |schema, name| schema.property(name))
    }

    /// The shallowest paths, down to `max_depth` fields, that end in a field called `name`.
    pub fn find_field(&self, name: &str, max_depth: usize) -> Vec<FieldPath> {
        let mut level: Vec<(Vec<&str>, &Schema)> = vec![(Vec::new(), self)];
        for _ in 0..max_depth {
            let path = |names: &[&str]| names.iter().chain([&name]).map(|name| Step::Field((*name).into())).collect();
            let holders = level.iter().filter(|(_, schema)| schema.property(name).is_some());
            let found: Vec<FieldPath> = holders.map(|(names, _)| path(names)).collect();
            if !found.is_empty() {
                return found;
            }
            level = level
                .iter()
                .flat_map(|(names, schema)| {
                    let nested = schema.fields().filter(|(_, child)| !child.properties.is_empty());
                    nested.map(move |(field, child)| ([names.as_slice(), &[field]].concat(), child))
                })
                .collect();
        }
        Vec::new()
    }
}
