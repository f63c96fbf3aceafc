use rustc_hash::FxHashMap;
use xpvet_model::{Object, Xrd};
use xpvet_syntax::edit::Edit;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "invalid-xrd-version",
    severity: Severity::Error,
    summary: "An XRD's `versions` or `conversion`, from which no working CRD can be made",
    explanation: "\
Crossplane 1 refuses such an XRD. Crossplane 2 stores it, and it never becomes Established.

| Part | Rule |
|---|---|
| `referenceable` | true on exactly one version, which must be served, because the controller reads composites at it |
| `name` | unique |
| `schema.openAPIV3Schema` | present on every version, served or not |
| `deprecationWarning` | only with `deprecated: true`; 1 to 256 printable characters |
| `subresources.scale` | `specReplicasPath` under `.spec`, `statusReplicasPath` under `.status`, `labelSelectorPath` under either |
| `conversion` | `None`, or `Webhook` with a `webhook.clientConfig` that has one of `url` and `service` |",
    example: Example {
        place: Place::Alone("xrd.yaml"),
        bad: concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
            "\n    - name: v2\n      served: true\n      referenceable: true\n      schema: {openAPIV3Schema: {type: object}}"
        ),
        good: concat!(
            xrd!("xqueues.example.org", "names: {kind: XQueue, plural: xqueues}"),
            "\n    - name: v2\n      served: true\n      referenceable: false\n      schema: {openAPIV3Schema: {type: object}}"
        ),
    },
    checks: &[Check::Xrd(check)],
};

const MAX_WARNING_BYTES: usize = 256;

fn check(cx: &mut Context<'_>, object: &Object, xrd: &Xrd) {
    if cx.view.is_partial(cx.file, object) {
        return;
    }
    check_referenceable(cx, xrd);
    let mut seen = FxHashMap::default();
    for version in xrd.versions() {
        if let Some((node, name)) = version.get("name").and_then(|node| Some((node, node.as_str()?)))
            && let Some(first) = seen.insert(name, cx.file.span(node.range))
        {
            cx.error(node.range, format!("two versions are called `{name}`, so the CRD is refused"))
                .related(first, "the other");
        }
        check_schema(cx, version);
        check_deprecation(cx, version);
        check_scale(cx, version);
    }
    if let Some(conversion) = xrd.spec(&["conversion"]) {
        check_conversion(cx, conversion);
    }
}

fn check_referenceable(cx: &mut Context<'_>, xrd: &Xrd) {
    let Some(versions) = xrd.spec(&["versions"]).filter(|versions| versions.is_seq()) else { return };
    let flags =
        versions.items().iter().map(|version| version.get("referenceable").filter(|flag| flag.as_bool().is_some()));
    // A flag that is missing or no boolean is reported as such.
    let Some(flags) = flags.collect::<Option<Vec<&Node>>>() else { return };
    let set: Vec<&Node> = flags.iter().copied().filter(|flag| flag.as_bool() == Some(true)).collect();
    let help = "set `referenceable: true` on just the version that Compositions name";
    match (&set[..], &flags[..]) {
        ([], []) => _ = cx.error(versions.head, "this XRD has no version, so the CRD is refused"),
        ([], [only]) => {
            cx.error(only.range, "no version is referenceable, so the CRD is refused")
                .fix("Make it referenceable", Edit::replace(only.range, "true"));
        }
        ([], _) => _ = cx.error(versions.head, "no version is referenceable, so the CRD is refused").help(help),
        ([first, second, ..], _) => {
            let first = cx.file.span(first.range);
            cx.error(second.head.cover(second.range), "two versions are referenceable, so the CRD is refused")
                .help(help)
                .related(first, "the other");
        }
        _ => {}
    }
    if let Some(served) = xrd.referenceable().and_then(|version| version.get("served"))
        && served.as_bool() == Some(false)
    {
        cx.error(served.range, "the referenceable version is not served, so Crossplane cannot read any composite")
            .fix("Serve it", Edit::replace(served.range, "true"));
    }
}

fn check_schema(cx: &mut Context<'_>, version: &Node) {
    let (holder, key) = version.get("schema").map_or((version, "schema"), |schema| (schema, "openAPIV3Schema"));
    // A schema that is there but out of place is reported as an unknown field.
    let is_misplaced = ["openAPIV3Schema", "type", "properties"].iter().any(|key| holder.get(key).is_some());
    if surely_lacks(holder, key) && !is_misplaced {
        cx.error(holder.head, "this version has no `schema.openAPIV3Schema`, so Crossplane cannot generate the CRD")
            .help("every version needs one, even if it is not served; `type: object` is enough");
    }
}

fn check_deprecation(cx: &mut Context<'_>, version: &Node) {
    let Some((node, text)) = version.get("deprecationWarning").and_then(|node| Some((node, node.as_str()?))) else {
        return;
    };
    if surely_lacks(version, "deprecated") || version.get("deprecated").and_then(Node::as_bool) == Some(false) {
        cx.error(node.head, "`deprecationWarning` needs `deprecated: true`, so the CRD is refused");
    } else if text.is_empty() || text.len() > MAX_WARNING_BYTES || text.contains(char::is_control) {
        cx.error(node.focus(), "`deprecationWarning` is not 1 to 256 printable characters, so the CRD is refused")
            .help("a line break is not printable: start a block with `>-`");
    }
}

fn check_scale(cx: &mut Context<'_>, version: &Node) {
    let paths: [(&str, &[&str]); 3] = [
        ("specReplicasPath", &[".spec."]),
        ("statusReplicasPath", &[".status."]),
        ("labelSelectorPath", &[".spec.", ".status."]),
    ];
    for (key, prefixes) in paths {
        let Some(node) = version.at(&["subresources", "scale", key]) else { continue };
        if node.as_str().is_some_and(|path| !path.is_empty() && !prefixes.iter().any(|it| path.starts_with(it))) {
            let prefixes = wording::list(prefixes, "or");
            cx.error(node.range, format!("`{key}` does not start with {prefixes}, so the CRD is refused"));
        }
    }
}

fn check_conversion(cx: &mut Context<'_>, conversion: &Node) {
    let Some(strategy) = conversion.get("strategy") else { return };
    let client = conversion.at(&["webhook", "clientConfig"]);
    let complaint = match (strategy.as_str(), client) {
        (Some("Webhook"), None) => "`Webhook` needs `webhook.clientConfig`",
        (Some("Webhook"), Some(client))
            if client.is_map() && client.get("url").is_some() == client.get("service").is_some() =>
        {
            "`webhook.clientConfig` needs exactly one of `url` and `service`"
        }
        (Some("None"), Some(_)) => "`None` takes no `webhook`",
        (Some("Webhook" | "None") | None, _) => return,
        (Some(_), _) => "the strategy is neither `None` nor `Webhook`",
    };
    cx.error(strategy.range, format!("{complaint}, so the CRD is refused"));
}
