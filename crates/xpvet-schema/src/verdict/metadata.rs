//! What the API server demands of every object's `metadata`, and of embedded objects.

use xpvet_syntax::Range;
use xpvet_syntax::yaml::Node;

use super::{Complaint, Stage, child, keyed, values};
use crate::Schema;
use crate::names::{self, Form};

const MAX_ANNOTATION_BYTES: u64 = 256 << 10;

pub(super) fn check(object: &Node, schema: &Schema, complaints: &mut Vec<Complaint>) {
    let mut checker = Checker { prefix: String::new(), complaints };
    checker.name(object, schema);
    checker.common(object);
    for (path, embedded) in schema.embedded_in(object) {
        checker.prefix = keyed(schema, &path);
        checker.embedded(embedded);
        checker.common(embedded);
    }
}

struct Checker<'c> {
    prefix: String,
    complaints: &'c mut Vec<Complaint>,
}

impl Checker<'_> {
    fn complain(&mut self, field: &str, range: Range, text: &str, objections: Vec<String>) {
        let field = child(&self.prefix, field);
        let complaint = |detail| Complaint::invalid(Stage::Metadata, &field, range, text, detail);
        self.complaints.extend(objections.into_iter().map(complaint));
    }

    /// Judges the string at a path, unless it is empty.
    fn judge(&mut self, object: &Node, keys: &[&str], objections: impl Fn(&str) -> Vec<String>) {
        if let Some((node, text)) = object.at(keys).and_then(|node| Some((node, node.as_str()?)))
            && !text.is_empty()
        {
            self.complain(&keys.join("."), node.focus(), text, objections(text));
        }
    }

    fn name(&mut self, object: &Node, schema: &Schema) {
        self.judge(object, &["metadata", "name"], |name| Form::Subdomain.objections(name));
        self.judge(object, &["metadata", "generateName"], |prefix| Form::Subdomain.objections_to_prefix(prefix));
        let is_set = |key: &str| object.at(&["metadata", key]).is_some_and(|node| node.as_str() != Some(""));
        if !is_set("name") && !is_set("generateName") {
            let missing =
                Complaint::required(Stage::Metadata, "metadata.name", object.entry("metadata").unwrap_or(object).head);
            self.complaints.push(Complaint { detail: "name or generateName is required".to_owned(), ..missing });
        }
        let own = schema.properties.get("metadata").and_then(|metadata| metadata.property("name"));
        if let Some((name, own)) = object.at(&["metadata", "name"]).zip(own) {
            self.complaints.extend(values::broken_constraints("metadata.name", name, own));
        }
    }

    fn embedded(&mut self, object: &Node) {
        for key in ["apiVersion", "kind"] {
            if let Some(empty) = object.get(key).filter(|node| node.as_str() == Some("")) {
                self.complain(key, empty.focus(), "", vec!["must not be empty".to_owned()]);
            }
        }
        self.judge(object, &["apiVersion"], |text| {
            Vec::from_iter((text.matches('/').count() > 1).then(|| format!("unexpected GroupVersion string: {text}")))
        });
        self.judge(object, &["kind"], |kind| {
            let objections = Form::Kind.objections(kind).join(",");
            let explained = format!("may have mixed case, but should otherwise match: {objections}");
            Vec::from_iter((!objections.is_empty()).then_some(explained))
        });
        self.judge(object, &["metadata", "name"], names::objections_to_path_segment);
    }

    fn common(&mut self, object: &Node) {
        self.judge(object, &["metadata", "namespace"], |namespace| Form::Label.objections(namespace));
        let Some(metadata) = object.get("metadata") else { return };
        for label in metadata.entries_at(&["labels"]) {
            let value = label.node.as_str().unwrap_or_default();
            self.complain("metadata.labels", label.node.head, &label.key, names::objections_to_key(&label.key));
            self.complain("metadata.labels", label.node.focus(), value, names::objections_to_label_value(value));
        }
        let mut bytes = 0;
        for annotation in metadata.entries_at(&["annotations"]) {
            let objections = names::objections_to_key(&annotation.key.to_ascii_lowercase());
            self.complain("metadata.annotations", annotation.node.head, &annotation.key, objections);
            bytes += annotation.key.len() + annotation.node.as_str().map_or(0, str::len);
        }
        if bytes as u64 > MAX_ANNOTATION_BYTES {
            let field = child(&self.prefix, "metadata.annotations");
            self.complaints.push(Complaint::too_long(Stage::Metadata, &field, metadata.head, MAX_ANNOTATION_BYTES));
        }
        for finalizer in metadata.items_at(&["finalizers"]) {
            if let Some(text) = finalizer.as_str() {
                self.complain("metadata.finalizers", finalizer.focus(), text, names::objections_to_key(text));
            }
        }
        for owner in metadata.items_at(&["ownerReferences"]) {
            let is_empty = |key: &&str| owner.get(key).is_none_or(|node| node.as_str() == Some(""));
            for key in ["apiVersion", "kind", "name", "uid"].into_iter().filter(is_empty) {
                let objection = format!("{} must not be empty", if key == "apiVersion" { "version" } else { key });
                self.complain(&format!("metadata.ownerReferences.{key}"), owner.head, "", vec![objection]);
            }
        }
    }
}
