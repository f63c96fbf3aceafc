//! Sprig 3.3. Go's panics are failures here, and a `must` function differs only where the plain one hides an error.

mod cases;
mod dates;
mod dicts;
mod encoding;
mod lists;
pub(super) mod numbers;
mod paths;
mod patterns;
mod random;
mod strings;
mod values;

pub(super) use dates::method as time_method;

use super::call::Function;

pub(super) fn find(name: &str) -> Option<Function> {
    let groups = [
        strings::find,
        values::find,
        dicts::find,
        lists::find,
        numbers::find,
        encoding::find,
        patterns::find,
        cases::find,
        paths::find,
        dates::find,
        random::find,
    ];
    groups.iter().find_map(|find| find(name))
}
