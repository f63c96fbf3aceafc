//! Text and the languages written in it: YAML as Kubernetes reads it, field paths, Go templates, and edits that
//! keep layout.
//!
//! Internal to xpvet. Knows nothing of Crossplane's objects and does no I/O.

pub mod edit;
mod field_path;
pub mod go_format;
mod line_index;
mod range;
pub mod spelling;
pub mod template;
pub mod yaml;

pub use field_path::{FieldPath, PathError, Segment, Step};
pub use line_index::{Encoding, LineIndex, Position};
pub use range::Range;
