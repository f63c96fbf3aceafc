use std::io::{self, Write};

use super::diagram::{Arrow, Diagram, Role, Shape, WAIT_COLOUR};
use crate::terminal::printable;

pub(crate) fn write(out: &mut dyn Write, diagram: &Diagram) -> io::Result<()> {
    writeln!(out, "flowchart LR")?;
    for Shape { id, role, lines } in &diagram.shapes {
        let label = lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("<br>");
        writeln!(out, r#"  {id}("{label}"):::{}"#, role.style().0)?;
    }
    let mut waits = Vec::new();
    for (position, Arrow { from, to, wait }) in diagram.arrows.iter().enumerate() {
        match wait {
            Some(label) => {
                waits.push(position.to_string());
                writeln!(out, r#"  {from} -.->|"{}"| {to}"#, escaped(label))?;
            }
            None => writeln!(out, "  {from} --> {to}")?,
        }
    }
    if !waits.is_empty() {
        writeln!(out, "  linkStyle {} stroke:{WAIT_COLOUR},color:{WAIT_COLOUR}", waits.join(","))?;
    }
    for (name, fill) in Role::ALL.map(Role::style) {
        writeln!(out, "  classDef {name} fill:{fill},stroke:#374151,color:#111827")?;
    }
    Ok(())
}

/// A label may hold HTML, Markdown, formulas and icons, so all other punctuation is written by its number.
fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        _ if character.is_alphanumeric() || " .-/".contains(character) => character.to_string(),
        _ => format!("#{};", u32::from(character)),
    };
    printable(text).chars().map(escape).collect()
}
