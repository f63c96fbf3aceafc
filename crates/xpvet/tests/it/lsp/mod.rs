//! The real binary, driven over standard input and output.

mod actions;
mod client;
mod completion;
mod diagnostics;
mod fetch;
mod hierarchy;
mod hover;
mod lifecycle;
mod navigation;
mod preview;
mod rename;
mod symbols;
mod templates;
mod typing;
