//! A template's `readinessChecks`.

use xpvet_model::functions::patch_and_transform::Template;
use xpvet_syntax::yaml::Node;

use super::text;
use crate::failure::{Result, fatal};
use crate::path;
use crate::value::{Data, Value};

pub(super) fn is_ready(template: &Template, live: &Value) -> Result<bool> {
    for (index, check) in template.readiness_checks.iter().enumerate() {
        let within =
            |failure: crate::Failure| failure.within(format_args!("cannot run readiness check at index {index}"));
        if !passes(&check.node, live).map_err(within)? {
            return Ok(false);
        }
    }
    Ok(!template.readiness_checks.is_empty() || live.condition_status("Ready") == "True")
}

fn passes(check: &Node, live: &Value) -> Result<bool> {
    let (ty, written) = (text(check, "type"), text(check, "fieldPath"));
    if ty == "MatchCondition" {
        let wanted = |key, default| check.str_at(&["matchCondition", key]).unwrap_or(default);
        return Ok(live.condition_status(wanted("type", "Ready")) == wanted("status", "True"));
    }
    if ty == "None" {
        return Ok(true);
    }
    let Some(found) = path::find(live, &path::parse(written)?)? else { return Ok(false) };
    match (ty, &found.data) {
        ("NonEmpty", _) => Ok(true),
        ("MatchString", Data::Str(found)) => Ok(found == text(check, "matchString")),
        ("MatchString", _) => Err(fatal(format!("{written}: not a string"))),
        ("MatchInteger", Data::Int(found)) => Ok(check.get("matchInteger").and_then(Node::as_i64) == Some(*found)),
        ("MatchInteger", _) => Err(fatal(format!("{written}: not a (int64) number"))),
        (_, Data::Bool(found)) => Ok(*found == (ty == "MatchTrue")),
        _ => Err(fatal(format!("{written}: not a bool"))),
    }
}
