//! The nodes of an XRD's schemas, and what becomes of each in the generated CRD.

use xpvet_model::Xrd;
use xpvet_syntax::Range;
use xpvet_syntax::yaml::{Node, Type};

pub(super) const JUNCTORS: [&str; 4] = ["allOf", "anyOf", "oneOf", "not"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Root,
    /// `spec` or `status`, of which only some keywords are copied.
    Section,
    /// A property, or the schema of items or of a map's values. It is copied as it is.
    Field,
    /// Inside a junctor that is copied.
    Branch,
    /// It is decoded, and then left out.
    Dropped,
}

#[derive(Clone, Copy)]
pub(super) struct SchemaNode<'n> {
    pub(super) node: &'n Node,
    pub(super) part: Part,
    /// The key that it stands under.
    pub(super) name: &'n str,
    /// Crossplane matches keywords in any case, except below `items` and `additionalProperties`.
    pub(super) ignores_case: bool,
    /// Whether it is, or lies within, the schema of a map's values.
    pub(super) is_in_map: bool,
}

impl<'n> SchemaNode<'n> {
    pub(super) fn ty(&self) -> Option<Type> {
        self.node.str_at(&["type"]).and_then(Type::from_name)
    }

    fn children(self) -> impl Iterator<Item = Self> {
        self.node.entries().iter().flat_map(move |entry| {
            let (key, value) = (entry.key.as_str(), &entry.node);
            let child = |node: &'n Node, name: &'n str| Self {
                node,
                name,
                part: self.part_under(key, name),
                ignores_case: self.ignores_case && !matches!(key, "items" | "additionalProperties"),
                is_in_map: self.is_in_map || key == "additionalProperties",
            };
            match key {
                "properties" => value.entries().iter().map(|entry| child(&entry.node, &entry.key)).collect(),
                "allOf" | "anyOf" | "oneOf" => value.items().iter().map(|item| child(item, key)).collect(),
                "items" | "additionalProperties" | "not" if value.is_map() => vec![child(value, key)],
                _ => Vec::new(),
            }
        })
    }

    fn part_under(&self, keyword: &str, name: &str) -> Part {
        match (self.part, keyword) {
            (Part::Root, "properties") if matches!(name, "spec" | "status") => Part::Section,
            (Part::Section, "properties") => Part::Field,
            (Part::Section, "oneOf") | (Part::Branch, _) => Part::Branch,
            (Part::Field, _) if JUNCTORS.contains(&keyword) => Part::Branch,
            (Part::Field, _) => Part::Field,
            _ => Part::Dropped,
        }
    }
}

pub(super) fn roots(xrd: &Xrd) -> impl Iterator<Item = &Node> {
    xrd.versions().iter().filter_map(|version| version.at(&["schema", "openAPIV3Schema"]))
}

/// Every node of every version. A property whose value is no mapping is among them.
pub(super) fn nodes(xrd: &Xrd) -> impl Iterator<Item = SchemaNode<'_>> {
    let root =
        |node| SchemaNode { node, part: Part::Root, name: "openAPIV3Schema", ignores_case: true, is_in_map: false };
    let mut pending: Vec<SchemaNode<'_>> = roots(xrd).map(root).collect();
    let replaced = replaced(xrd);
    std::iter::from_fn(move || {
        let mut next = pending.pop()?;
        if replaced.iter().any(|range| range.contains(next.node.head)) {
            next.part = Part::Dropped;
        }
        pending.extend(next.children());
        Some(next)
    })
}

/// The places of the fields that Crossplane replaces, which never reach the API server.
pub(super) fn replaced(xrd: &Xrd) -> Vec<Range> {
    let sections = roots(xrd).flat_map(|root| ["spec", "status"].map(|section| (root, section)));
    let fields = sections.flat_map(|(root, section)| {
        let fields = root.entries_at(&["properties", section, "properties"]).iter();
        fields.filter(move |field| is_injected(xrd, section, &field.key))
    });
    fields.filter(|field| !field.node.is_alias).map(|field| field.node.head.cover(field.node.range)).collect()
}

/// Whether Crossplane puts its own definition in the place of this field of `spec` or `status`.
pub(super) fn is_injected(xrd: &Xrd, section: &str, name: &str) -> bool {
    match section {
        "spec" => xrd.injected_spec_fields(false).any(|injected| injected == name),
        _ => xrd.injected_status_fields().any(|injected| injected == name),
    }
}
