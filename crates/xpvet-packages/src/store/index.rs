//! Turns a YAML stream into a pack. The same text always gives the same bytes.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use xpvet_schema::{Definition, Scope};
use xpvet_syntax::Range;
use xpvet_syntax::yaml::{self, Node, SyntaxError};

use super::origin::Meta;
use super::pack::{Span, Writer, encode};
use super::packed::Packed;
use crate::catalog;

/// The root of a stream's pack.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(super) metas: Vec<Meta>,
    /// Each group, with the span of its [`Table`].
    pub(super) groups: Vec<(SmolStr, Span)>,
    /// The line and the error of each document that does not parse.
    pub(super) broken: Vec<(usize, String)>,
}

impl Summary {
    /// The package's own object. A stream with several is no one package.
    pub(super) fn meta(&self) -> Option<&Meta> {
        if let [only] = &self.metas[..] { Some(only) } else { None }
    }
}

/// What one stream defines in one group.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Table {
    pub(super) kinds: Vec<Kind<Span>>,
    /// Each is JSON text.
    pub(super) xrds: Vec<Span>,
}

/// A [`Definition`], whose schemas are encoded bytes at first, and then their spans.
#[derive(Serialize, Deserialize)]
pub(super) struct Kind<S> {
    pub(super) name: SmolStr,
    pub(super) plural: SmolStr,
    pub(super) scope: Scope,
    pub(super) versions: Vec<KindVersion<S>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct KindVersion<S> {
    pub(super) name: SmolStr,
    pub(super) served: bool,
    pub(super) schema: Option<S>,
}

enum Object {
    Meta(Meta),
    Crd { group: SmolStr, kind: Kind<Vec<u8>> },
    Xrd { group: SmolStr, json: String },
    Broken(SyntaxError),
}

pub(super) fn in_parallel(text: &str) -> (Summary, Vec<u8>) {
    assemble(text, yaml::split(text).into_par_iter().flat_map_iter(|range| objects(text, range)).collect())
}

/// For a caller that holds a lock: while rayon waits, it runs other tasks, which may want the same lock.
pub(super) fn on_this_thread(text: &str) -> (Summary, Vec<u8>) {
    assemble(text, yaml::split(text).into_iter().flat_map(|range| objects(text, range)).collect())
}

fn objects(text: &str, document: Range) -> Vec<Object> {
    match yaml::parse_document(text, document).root {
        Err(error) => vec![Object::Broken(error)],
        Ok(root) if root.str_at(&["kind"]).is_some_and(|kind| kind.ends_with("List")) => {
            root.items_at(&["items"]).iter().filter_map(object).collect()
        }
        Ok(root) => object(&root).into_iter().collect(),
    }
}

fn object(node: &Node) -> Option<Object> {
    let (api_group, _) = node.str_at(&["apiVersion"])?.split_once('/')?;
    let group = || node.str_at(&["spec", "group"]).filter(|group| !catalog::is_crossplane_group(group));
    match (api_group, node.str_at(&["kind"])?) {
        ("meta.pkg.crossplane.io", _) => Some(Object::Meta(Meta::read(node))),
        ("apiextensions.k8s.io", "CustomResourceDefinition")
        | ("apiextensions.crossplane.io", "ManagedResourceDefinition") => {
            Some(Object::Crd { group: group()?.into(), kind: encode_kind(Definition::read_crd(node)?) })
        }
        ("apiextensions.crossplane.io", "CompositeResourceDefinition") => {
            Some(Object::Xrd { group: group()?.into(), json: node.to_json().to_string() })
        }
        _ => None,
    }
}

fn encode_kind(Definition { kind, plural, scope, versions, .. }: Definition) -> Kind<Vec<u8>> {
    let versions = versions.into_iter().map(|version| KindVersion {
        name: version.name,
        served: version.served,
        schema: version.schema.get().map(|schema| encode(&Packed::new(schema))),
    });
    Kind { name: kind, plural, scope, versions: versions.collect() }
}

fn assemble(text: &str, objects: Vec<Object>) -> (Summary, Vec<u8>) {
    let (mut writer, mut summary) = (Writer::default(), Summary::default());
    let mut tables: BTreeMap<SmolStr, Table> = BTreeMap::new();
    let (mut counted, mut line) = (0, 1);
    for object in objects {
        match object {
            Object::Meta(meta) => summary.metas.push(meta),
            Object::Crd { group, kind } => tables.entry(group).or_default().kinds.push(store_kind(kind, &mut writer)),
            Object::Xrd { group, json } => tables.entry(group).or_default().xrds.push(writer.add(&encode(&json))),
            Object::Broken(SyntaxError { range, message }) => {
                line += text.get(counted..range.start()).unwrap_or_default().matches('\n').count();
                counted = range.start();
                summary.broken.push((line, message));
            }
        }
    }
    summary.groups = tables.into_iter().map(|(group, table)| (group, writer.add(&encode(&table)))).collect();
    let pack = writer.finish(&summary);
    (summary, pack)
}

fn store_kind(Kind { name, plural, scope, versions }: Kind<Vec<u8>>, writer: &mut Writer) -> Kind<Span> {
    let versions = versions.into_iter().map(|KindVersion { name, served, schema }| KindVersion {
        name,
        served,
        schema: schema.map(|bytes| writer.add(&bytes)),
    });
    Kind { name, plural, scope, versions: versions.collect() }
}
