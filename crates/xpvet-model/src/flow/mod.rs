//! How values move between a composite and its resources, and what waits for them, through nested composites.
//!
//! A [`Wiring`] says what one Composition does, however it is written. A [`Tracer`] follows wirings downwards.

mod cycles;
mod patches;
mod templates;
mod tracer;
mod wiring;

use xpvet_syntax::{FieldPath, Step};

pub use tracer::{Link, Tracer};
pub use wiring::{ConnectionKey, Gate, Part, Place, Read, Transfer, Wait, Wiring};

/// Whether one path leads to the other's field, or into it.
pub fn overlaps(one: &FieldPath, other: &FieldPath) -> bool {
    let is_same = |(one, other): (&Step, &Step)| one == other || one.is_star() || other.is_star();
    one.steps().zip(other.steps()).all(is_same)
}
