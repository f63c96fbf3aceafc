//! Paths inside a project. They are relative to its root, use `/`, and the root itself is the empty string.

/// Where standard input is put. In a folder of its own, it clashes with none of the files that it was made from.
pub const STREAM: &str = "<stdin>/stream.yaml";

pub fn folder(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

pub fn file_name(path: &str) -> &str {
    &path[last_slash(path).map_or(0, |at| at + 1)..]
}

/// The words of a file's name, its extension among them.
pub(crate) fn name_parts(path: &str) -> impl Iterator<Item = &str> {
    file_name(path).split(['-', '_', '.'])
}

fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The folders that hold `path`, from its own up to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |current| (!current.is_empty()).then(|| folder(current)))
}

pub fn is_inside(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// Follows `relative` from a folder. `None` if it leaves the project.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub fn is_manifest(path: &str) -> bool {
    [".yaml", ".yml", ".json"].iter().any(|ending| path.ends_with(ending)) || file_name(path) == "Kustomization"
}

pub fn is_template(path: &str) -> bool {
    [".gotmpl", ".gotpl", ".tmpl", ".tpl"].iter().any(|ending| path.ends_with(ending))
}

/// Whether the folder is one of tests, or lies in one.
pub fn is_for_tests(folder: &str) -> bool {
    folder.split('/').any(|name| matches!(name, "test" | "tests" | "testdata" | "e2e" | "fixtures"))
}

/// Whether the folder is one of tests or examples, or lies in one.
pub fn is_for_samples(folder: &str) -> bool {
    is_for_tests(folder) || folder.split('/').any(|name| matches!(name, "example" | "examples" | "sample" | "samples"))
}
