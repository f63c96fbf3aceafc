//! Files that are neither manifests nor templates by their names, and still tell something: a helper in a folder of
//! templates, or a README or a script that installs providers.

use crate::paths;

/// Whether such a file is worth reading.
pub fn may_be_telling(path: &str) -> bool {
    let name = paths::file_name(path);
    may_be_template(path) || name.starts_with("README") || name == "Makefile" || name.ends_with(".sh")
}

/// function-go-templating reads every file of its folder, whatever its name.
fn may_be_template(path: &str) -> bool {
    paths::file_name(path).starts_with("_helpers") || paths::folder(path).split('/').any(|name| name == "templates")
}

/// What matters of such a file: all of it if it is a template, else only the commands that install providers.
pub fn telling_part(path: &str, text: String) -> Option<String> {
    if may_be_template(path) && ["{{", "apiVersion:"].iter().any(|sign| text.contains(sign)) && !path.ends_with(".md") {
        return Some(text);
    }
    Some(install_commands(&text).collect::<Vec<_>>().join("\n")).filter(|commands| !commands.is_empty())
}

/// The lines that install a provider through Crossplane's CLI.
pub(crate) fn install_commands(text: &str) -> impl Iterator<Item = &str> {
    const COMMAND: &str = "install provider ";
    // Most files have none, and one search of the whole is quicker than one of each line.
    let searched = if text.contains(COMMAND) { text } else { "" };
    searched.lines().filter(|line| line.contains(COMMAND))
}
