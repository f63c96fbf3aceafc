//! Prose as Markdown or as plain text.

use tower_lsp::lsp_types::{MarkupContent, MarkupKind};

use crate::ide::{Piece, Prose};

pub(super) fn render(prose: &Prose, as_markdown: bool) -> MarkupContent {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) if as_markdown => escaped(text),
        Piece::Code(code) if as_markdown => code_span(code),
        Piece::Text(text) | Piece::Code(text) => text.clone(),
    };
    let paragraphs: Vec<String> = prose.paragraphs.iter().map(|pieces| pieces.iter().map(piece).collect()).collect();
    let kind = if as_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    MarkupContent { kind, value: paragraphs.join("\n\n") }
}

/// Some editors show a backslash as it is, so only what could be markup gets one.
fn escaped(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len());
    let mut may_start_block = true;
    for character in text.chars() {
        let starts_block = may_start_block && "#-+=.)".contains(character);
        if starts_block || "\\`*_[]<>&~|$".contains(character) {
            markdown.push('\\');
        }
        markdown.push(if character.is_control() { ' ' } else { character });
        may_start_block &= character.is_ascii_digit();
    }
    markdown
}

fn code_span(code: &str) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || code.is_empty() { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", code.replace(char::is_control, " "))
}
