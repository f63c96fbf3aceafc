//! The language server, in three layers: `ide` answers in offsets and plain structs, `session` keeps projects and
//! their findings current, and `protocol` alone knows LSP.
//!
//! Internal to xpvet.

mod ide;
mod protocol;
mod session;

pub use protocol::serve;
