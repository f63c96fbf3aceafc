//! The outline, and the search for symbols.

#![expect(deprecated, reason = "lsp-types has no other way to build a symbol than to name its field `deprecated`")]

use tower_lsp::lsp_types::*;

use super::lines::Lines;
use super::server::Server;
use crate::ide::mend::mend;
use crate::ide::outline::{self, Category, Item};

impl Server {
    pub(super) fn document_symbols(&mut self, uri: &Url) -> Option<DocumentSymbolResponse> {
        self.in_file(uri, |server, root, file| {
            let (items, lines) =
                (outline::outline(&root.project, mend(file, None).as_ref().unwrap_or(file)), server.lines(root, file));
            if server.abilities.nested_symbols {
                return Some(nested(items, lines).into());
            }
            let mut symbols = Vec::new();
            flatten(&items, None, &|item| Location::new(uri.clone(), lines.range(item.range)), &mut symbols);
            Some(symbols.into())
        })
    }

    pub(super) fn workspace_symbols(&self, query: &str) -> Vec<SymbolInformation> {
        let mut symbols = Vec::new();
        for root in self.session.roots().filter_map(|(_, root)| root.ok()) {
            for found in outline::search(&root.project, query, |name| self.session.shows(root, name)) {
                let location = self.location(root, &found.span);
                symbols.extend(location.map(|at| flat(found.category, found.name, Some(found.container), at)));
            }
        }
        symbols
    }
}

fn nested(items: Vec<Item>, lines: Lines<'_>) -> Vec<DocumentSymbol> {
    let symbol = |item: Item| DocumentSymbol {
        kind: symbol_kind(item.category),
        detail: Some(item.detail).filter(|detail| !detail.is_empty() && *detail != item.name),
        name: item.name,
        range: lines.range(item.range),
        selection_range: lines.range(item.focus),
        children: Some(nested(item.children, lines)),
        tags: None,
        deprecated: None,
    };
    items.into_iter().map(symbol).collect()
}

fn flatten(
    items: &[Item],
    container: Option<&str>,
    locate: &impl Fn(&Item) -> Location,
    into: &mut Vec<SymbolInformation>,
) {
    for item in items {
        into.push(flat(item.category, item.name.clone(), container.map(str::to_owned), locate(item)));
        flatten(&item.children, Some(&item.name), locate, into);
    }
}

fn flat(category: Category, name: String, container_name: Option<String>, location: Location) -> SymbolInformation {
    SymbolInformation { name, kind: symbol_kind(category), tags: None, deprecated: None, location, container_name }
}

pub(super) fn symbol_kind(category: Category) -> SymbolKind {
    match category {
        Category::Object => SymbolKind::MODULE,
        Category::Kind => SymbolKind::CLASS,
        Category::Version => SymbolKind::NAMESPACE,
        Category::Field => SymbolKind::FIELD,
        Category::Step => SymbolKind::FUNCTION,
        Category::PatchSet => SymbolKind::INTERFACE,
        Category::Resource => SymbolKind::OBJECT,
    }
}
