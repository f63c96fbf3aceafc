//! Checks that patches, transforms, readiness checks and connection details have in common.

use crate::rules::prelude::*;

/// The value of a key, after reporting that it is missing. `what` is the thing that needs it: "a `map` transform".
pub(super) fn require<'n>(cx: &mut Context<'_>, holder: &'n Node, key: &str, what: &str) -> Option<&'n Node> {
    if surely_lacks(holder, key) {
        cx.error(holder.head, format!("{what} needs `{key}`, so Crossplane refuses or fails this Composition"));
    }
    holder.get(key)
}

/// The value of a key, if it is one of `allowed`. Any other is reported.
pub(super) fn choose<'n>(cx: &mut Context<'_>, holder: &'n Node, key: &str, allowed: &[&str]) -> Option<&'n str> {
    let node = holder.get(key)?;
    let written = node.as_str()?;
    if allowed.contains(&written) {
        return Some(written);
    }
    let editor = cx.editor();
    let finding = cx.error(
        node.range,
        format!("`{key}` cannot be `{written}` here, so Crossplane refuses or fails this Composition"),
    );
    match spelling::closest(written, allowed.iter().copied()) {
        Some(closest) => finding.suggest(closest.name, editor.set_string(node, closest.name)),
        None => finding.help(format!("use {}", wording::list(allowed, "or"))),
    };
    None
}
