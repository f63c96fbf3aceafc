use std::process::ExitCode;

use xpvet_lint::{all_rules, page, rule_named};
use xpvet_syntax::spelling;

use super::Status;
use crate::terminal::Stream;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The rule's name, such as `unknown-patch-source`
    rule: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Status {
    let text = match &arguments.rule {
        Some(name) => page::of_rule(rule_named(name).ok_or_else(|| unknown_rule(name))?),
        None => page::list(),
    };
    Stream::Output.print(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}

fn unknown_rule(name: &str) -> String {
    match spelling::closest(name, all_rules().iter().map(|rule| rule.name)) {
        Some(suggestion) => format!("no rule is named `{name}`; did you mean `{}`?", suggestion.name),
        None => format!("no rule is named `{name}`; `xpvet explain` lists them"),
    }
}
