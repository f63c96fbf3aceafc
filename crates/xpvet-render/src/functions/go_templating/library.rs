//! Finds what a name in a template calls. The linter's table says which names exist, and with how many arguments.

use xpvet_model::functions::go_templating::Signature;

use super::call::{Function, Operand};
use super::{builtins, helpers, sprig};
use crate::failure::{Result, fatal, unsupported};
use crate::go::Any;

pub(super) fn find(name: &str) -> Result<Function> {
    let found = builtins::find(name).or_else(|| helpers::find(name)).or_else(|| sprig::find(name));
    found.ok_or_else(|| unsupported(format_args!("the template function `{name}`")))
}

pub(super) fn check_count(name: &str, arguments: usize) -> Result<()> {
    match Signature::named(name) {
        Some(signature) if !signature.accepts(arguments) => {
            Err(fatal(format!("it got {arguments} arguments, and is `{signature}`")))
        }
        _ => Ok(()),
    }
}

/// A field or a method of a struct.
pub(super) fn method(receiver: &Any, name: &str, arguments: &[Operand]) -> Result<Any> {
    let found = match receiver {
        Any::Time(time) => sprig::time_method(*time, name, arguments),
        Any::Record(record) => {
            let field = |name: &str| record.fields.iter().find(|(field, _)| *field == name).map(|(_, value)| value);
            let embedded = || method(field("Time")?, name, arguments).ok();
            field(name).filter(|_| arguments.is_empty()).cloned().or_else(embedded)
        }
        _ => None,
    };
    found.ok_or_else(|| match receiver.type_name() {
        ty if name.starts_with(char::is_uppercase) => unsupported(format_args!("`.{name}` of a {ty}")),
        ty => fatal(format!("a {ty} has no field `{name}`; its fields start with a capital")),
    })
}
