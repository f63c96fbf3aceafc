//! Regular expressions and version constraints.

use std::rc::Rc;

use regex::Regex;
use xpvet_packages::{Constraint, Dialect, Version};

use super::super::call::{Call, Function};
use crate::failure::{Cause, Result, fatal};
use crate::go::{self, Any, Element, Integer, Record};

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "regexMatch" => |call| match (call.str(0)?, call.str(1)?, regex(call)) {
            (_, _, Err(failure)) if failure.cause == Cause::Fatal => Ok(false.into()),
            (_, text, regex) => Ok(regex?.is_match(text).into()),
        },
        "mustRegexMatch" => |call| Ok(regex(call)?.is_match(call.str(1)?).into()),
        "regexFind" | "mustRegexFind" => |call| Ok(regex(call)?.find(call.str(1)?).map_or("", |it| it.as_str()).into()),
        "regexFindAll" | "mustRegexFindAll" => |call| {
            let found: Vec<&str> =
                regex(call)?.find_iter(call.str(1)?).take(most(call)?).map(|it| it.as_str()).collect();
            Ok(if found.is_empty() { Any::List(None, Element::Str) } else { Any::list(Element::Str, found) })
        },
        "regexReplaceAll" | "mustRegexReplaceAll" => |call| replace(call, true),
        "regexReplaceAllLiteral" | "mustRegexReplaceAllLiteral" => |call| replace(call, false),
        "regexSplit" | "mustRegexSplit" => split,
        "regexQuoteMeta" => |call| {
            let escaped = |it: char| r"\.+*?()|[]{}^$".contains(it).then_some('\\').into_iter().chain([it]);
            Ok(call.str(0)?.chars().flat_map(escaped).collect::<String>().into())
        },
        "semver" => |call| semver(call.str(0)?),
        "semverCompare" => |call| {
            let constraint = Constraint::parse(call.str(0)?, Dialect::From2_3).map_err(|why| fatal(why.to_string()))?;
            Ok(constraint.admits(&version(call.str(1)?)?).into())
        },
        _ => return None,
    })
}

fn regex(call: &Call<'_>) -> Result<Rc<Regex>> {
    call.budget.regex(call.str(0)?)
}

/// A negative count means all.
fn most(call: &Call<'_>) -> Result<usize> {
    Ok(usize::try_from(call.int(2)?).unwrap_or(usize::MAX))
}

fn replace(call: &Call<'_>, expands: bool) -> Result<Any> {
    let (regex, text, replacement) = (regex(call)?, call.str(1)?, call.str(2)?);
    let references = replacement.matches('$').count();
    let (mut out, mut copied) = (String::new(), 0);
    for groups in regex.captures_iter(text) {
        let whole = groups.get_match();
        go::check_length(out.len().saturating_add(references.saturating_mul(whole.len())))?;
        out.push_str(&text[copied..whole.start()]);
        if expands {
            groups.expand(replacement, &mut out)
        } else {
            out.push_str(replacement)
        }
        copied = whole.end();
    }
    Ok((out + &text[copied..]).into())
}

/// An empty match at either end of the text splits nothing off.
fn split(call: &mut Call<'_>) -> Result<Any> {
    let (regex, text, most) = (regex(call)?, call.str(1)?, most(call)?);
    if most == 0 {
        return Ok(Any::List(None, Element::Str));
    }
    if text.is_empty() && !call.str(0)?.is_empty() {
        return Ok(Any::list(Element::Str, [""]));
    }
    let (mut parts, mut start, mut last_match) = (Vec::new(), 0, 0);
    for found in regex.find_iter(text).filter(|found| found.end() > 0).take(most - 1) {
        parts.push(&text[start..found.start()]);
        (last_match, start) = (found.start(), found.end());
    }
    parts.extend((last_match != text.len()).then(|| &text[start..]));
    Ok(Any::list(Element::Str, parts))
}

fn version(text: &str) -> Result<Version> {
    Version::parse(text).ok_or_else(|| fatal(format!("`{text}` is not a semantic version")))
}

fn semver(text: &str) -> Result<Any> {
    let (version, metadata) = (version(text)?, text.split_once('+').map_or("", |(_, metadata)| metadata));
    let shown = format!("{}{}{metadata}", &version.to_string()[1..], if metadata.is_empty() { "" } else { "+" });
    let number = |value: u64| Any::Int(value as i64, Integer::Uint64);
    let fields = vec![
        ("Major", number(version.major)),
        ("Minor", number(version.minor)),
        ("Patch", number(version.patch)),
        ("Prerelease", version.prerelease.as_str().into()),
        ("Metadata", metadata.into()),
        ("Original", text.into()),
        ("String", shown.as_str().into()),
    ];
    Ok(Any::Record(Rc::new(Record {
        type_name: "*semver.Version",
        fields,
        json: shown.as_str().into(),
        text: Some(shown),
    })))
}
