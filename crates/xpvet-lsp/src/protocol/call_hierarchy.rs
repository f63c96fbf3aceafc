use tower_lsp::lsp_types::*;

use super::server::Server;
use super::symbols::symbol_kind;
use crate::ide::Cursor;
use crate::ide::hierarchy::{self, Node};

impl Server {
    pub(super) fn prepare_call_hierarchy(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Option<Vec<CallHierarchyItem>> {
        self.items(place, |cursor| hierarchy::node_at(cursor).into_iter().collect()).filter(|items| !items.is_empty())
    }

    pub(super) fn incoming_calls(&mut self, item: &CallHierarchyItem) -> Option<Vec<CallHierarchyIncomingCall>> {
        let parents = self.items(&place_of(item), hierarchy::parents)?.into_iter();
        Some(parents.map(|from| CallHierarchyIncomingCall { from_ranges: vec![from.range], from }).collect())
    }

    pub(super) fn outgoing_calls(&mut self, item: &CallHierarchyItem) -> Option<Vec<CallHierarchyOutgoingCall>> {
        let call = |to: CallHierarchyItem| {
            // The ranges must be in the caller's file.
            CallHierarchyOutgoingCall { from_ranges: vec![if to.uri == item.uri { to.range } else { item.range }], to }
        };
        Some(self.items(&place_of(item), hierarchy::children)?.into_iter().map(call).collect())
    }

    fn items(
        &mut self,
        place: &TextDocumentPositionParams,
        find: fn(Cursor<'_>) -> Vec<Node>,
    ) -> Option<Vec<CallHierarchyItem>> {
        self.at(place, |server, root, cursor| {
            let item = |Node { category, name, detail, span }| {
                let Location { uri, range } = server.location(root, &span)?;
                let (kind, detail) = (symbol_kind(category), Some(detail));
                Some(CallHierarchyItem {
                    name,
                    kind,
                    tags: None,
                    detail,
                    uri,
                    range,
                    selection_range: range,
                    data: None,
                })
            };
            Some(find(cursor).into_iter().filter_map(item).collect())
        })
    }
}

fn place_of(item: &CallHierarchyItem) -> TextDocumentPositionParams {
    TextDocumentPositionParams::new(TextDocumentIdentifier::new(item.uri.clone()), item.selection_range.start)
}
