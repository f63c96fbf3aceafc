//! YAML as kubectl and Crossplane read it, with the place of every key and value.

mod build;
mod node;
mod scalar;
mod scalar_map;
mod stream;

pub use node::{Entry, Node, Style, Type, Value};
pub use scalar::resolve_plain;
pub use scalar_map::ScalarMap;
pub use stream::{Document, Hazard, SyntaxError, parse, parse_document, split};
