//! CEL, as `x-kubernetes-validations` has it: [`enforce`] runs a schema's rules on an object, and [`audit`] judges
//! the rules themselves.
//!
//! The parser and the evaluator are our own, because the `cel` and `kube-cel` crates do not suit a linter:
//! - They evaluate only whole values. Here most objects have holes that a patch or a template fills, and a rule must
//!   come out true, false or undecided.
//! - They have no type checker and no cost estimate, which is most of what there is to say about an XRD's rules.
//! - They disagree with Kubernetes on valid rules (`self.?a`, a `_` in a field's name, `size('é')`), and a wrong `false`
//!   is a false alarm.
//! - They need 0.3 ms to compile one of upjet's rules, which is more than checking the rest of an object takes, and
//!   some 70 crates to build.
//!
//! Both halves err on one side only: what they cannot answer exactly is undecided, or is let pass.

mod advice;
mod audit;
mod check;
mod cost;
mod data;
mod enforce;
mod eval;
mod expr;
mod fault;
mod lexer;
mod library;
mod operators;
mod parameter;
mod parser;
mod rule;
mod signatures;
mod types;
mod value;

pub use audit::audit;
pub use enforce::{Ruling, Unmet, enforce};
pub use fault::{Fault, FaultKind, Flaw};
pub use rule::CelRule;
