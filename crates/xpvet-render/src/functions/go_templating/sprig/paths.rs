//! Paths, with `/` whatever the platform, since functions run on Linux, and URLs.

use super::super::call::{Call, Function};
use crate::failure::{Result, unsupported};
use crate::go::{Any, Element};

const URL_PARTS: [&str; 8] = ["scheme", "userinfo", "host", "hostname", "path", "query", "fragment", "opaque"];

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "clean" | "osClean" => |call| Ok(clean(call.str(0)?).into()),
        "dir" | "osDir" => |call| Ok(clean(call.str(0)?.trim_end_matches(|last| last != '/')).into()),
        "isAbs" | "osIsAbs" => |call| Ok(call.str(0)?.starts_with('/').into()),
        "base" | "osBase" => |call| {
            let path = call.str(0)?;
            Ok(path.rsplit('/').find(|part| !part.is_empty()).unwrap_or(if path.is_empty() { "." } else { "/" }).into())
        },
        "ext" | "osExt" => |call| {
            let name = call.str(0)?.rsplit('/').next().unwrap_or_default();
            Ok(name.rfind('.').map_or("", |dot| &name[dot..]).into())
        },
        "urlParse" => |call| parse_url(call.str(0)?),
        "urlJoin" => join_url,
        _ => return None,
    })
}

fn clean(path: &str) -> String {
    let root = if path.starts_with('/') { "/" } else { "" };
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if !root.is_empty() || parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    if root.is_empty() && parts.is_empty() { ".".to_owned() } else { format!("{root}{}", parts.join("/")) }
}

/// Go escapes and refuses by different rules in each part of a URL, so only parts that need neither are handled.
fn plain<'t>(text: &'t str, also: &str) -> Result<&'t str> {
    let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || "-._~".contains(it) || also.contains(it));
    is_plain.then_some(text).ok_or_else(|| unsupported(format_args!("a URL with the unusual part `{text}`")))
}

fn parse_url(url: &str) -> Result<Any> {
    let (rest, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let has_scheme = |(scheme, _): &(&str, &str)| {
        scheme.starts_with(char::is_alphabetic) && plain(scheme, "+").is_ok() && !scheme.contains(['_', '~'])
    };
    let (scheme, rest) = rest.split_once(':').filter(has_scheme).unwrap_or(("", rest));
    let (authority, path, opaque) =
        match rest.strip_prefix("//").filter(|after| !scheme.is_empty() || !after.starts_with('/')) {
            Some(after) => after.find('/').map_or((after, "", ""), |slash| (&after[..slash], &after[slash..], "")),
            None if !scheme.is_empty() && !rest.starts_with('/') => ("", "", rest),
            None => ("", rest, ""),
        };
    let (user, host) = authority.split_once('@').unwrap_or(("", authority));
    let hostname =
        host.split_once(':').filter(|(_, port)| port.bytes().all(|it| it.is_ascii_digit())).map_or(host, |it| it.0);
    plain(&user.replacen(':', "", 1), "")?;
    plain(path.split('/').next().unwrap_or_default(), "")?;
    let scheme = scheme.to_lowercase();
    let parts = [
        &scheme,
        user,
        host,
        plain(hostname, "")?,
        plain(path, "/:@=+,")?,
        plain(query, "/:@=+,&%")?,
        plain(fragment, "/")?,
        plain(opaque, "/:@")?,
    ];
    Ok(Any::map(Element::Any, URL_PARTS.into_iter().zip(parts).map(|(key, part)| (key.into(), part.into())).collect()))
}

fn join_url(call: &mut Call<'_>) -> Result<Any> {
    let map = call.map(0)?;
    let parts = URL_PARTS.map(|key| map.get(key).filter(|_| key != "hostname").unwrap_or_else(|| "".into()));
    let texts: Option<Vec<&str>> = parts.iter().map(Any::as_str).collect();
    let Some(&[scheme, user, host, _, path, query, fragment, opaque]) = texts.as_deref() else {
        return Err(crate::failure::fatal("every part of a URL must be a string"));
    };
    let marked = |before: &str, part: &str, after: &str| {
        if part.is_empty() { String::new() } else { [before, part, after].concat() }
    };
    plain(&user.replacen(':', "", 1), "")?;
    let has_authority = !host.is_empty() || !user.is_empty() || (!scheme.is_empty() && !path.is_empty());
    let slash = if host.is_empty() || path.starts_with('/') { "" } else { "/" };
    let located = [
        if has_authority { "//" } else { "" },
        &marked("", user, "@"),
        plain(host, ":")?,
        &marked(slash, plain(path, "/@=+,")?, ""),
    ]
    .concat();
    let body = if opaque.is_empty() { &located } else { opaque };
    Ok([&marked("", scheme, ":"), body, &marked("?", query, ""), &marked("#", plain(fragment, "/")?, "")]
        .concat()
        .into())
}
