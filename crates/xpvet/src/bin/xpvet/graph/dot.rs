use std::io::{self, Write};

use super::diagram::{Arrow, Diagram, Shape, WAIT_COLOUR};
use crate::terminal::printable;

pub(crate) fn write(out: &mut dyn Write, diagram: &Diagram) -> io::Result<()> {
    writeln!(out, "digraph platform {{\n  rankdir=LR")?;
    writeln!(out, r#"  node [shape=box, style="rounded,filled", fontname="sans-serif", fontsize=11]"#)?;
    writeln!(out, r#"  edge [fontname="sans-serif", fontsize=10]"#)?;
    for Shape { id, role, lines } in &diagram.shapes {
        let label = lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("\\n");
        writeln!(out, r#"  {id} [label="{label}", fillcolor="{}"]"#, role.style().1)?;
    }
    for Arrow { from, to, wait } in &diagram.arrows {
        match wait.as_deref().map(escaped) {
            // What is waited for is laid out first, so that time runs from left to right.
            Some(label) => writeln!(
                out,
                r#"  {to} -> {from} [label="{label}", dir=back, style=dashed, color="{WAIT_COLOUR}", fontcolor="{WAIT_COLOUR}"]"#
            )?,
            None => writeln!(out, "  {from} -> {to}")?,
        }
    }
    writeln!(out, "}}")
}

/// Graphviz expands both backslash escapes and HTML entities in a label.
fn escaped(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
