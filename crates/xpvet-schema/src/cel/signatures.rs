//! The functions and operators that a CRD's rule may call in Kubernetes 1.34, and those that 1.35 adds.

use super::types::{STRING, Ty};

/// Names, parameters and result. A name with a leading dot is a method, whose receiver is the first parameter.
///
/// `T` is the same type wherever it stands, `_` is any type, `[T]` a list, `{T}` a map with such keys, `?T` an optional
/// value, and `a|b` either. The result `=` is the first parameter's type.
static TABLE: &[(&str, &str, &str)] = &[
    ("== !=", "T T", "bool"),
    ("< <= > >=", "int|uint|double int|uint|double", "bool"),
    ("< <= > >=", "T:bool|string|bytes|duration|timestamp T", "bool"),
    ("in", "T [T]|{T}", "bool"),
    ("+ - * /", "T:int|uint|double T", "T"),
    ("%", "T:int|uint T", "T"),
    ("+", "T:string|bytes|[_] T", "T"),
    ("-", "int|double", "="),
    ("+ -", "duration|timestamp duration", "="),
    ("+", "duration timestamp", "timestamp"),
    ("-", "timestamp timestamp", "duration"),
    ("size .size", "string|bytes|[_]|{_}", "int"),
    ("bool", "bool|string", "bool"),
    ("bytes", "bytes|string", "bytes"),
    ("double", "int|uint|double|string", "double"),
    ("uint", "int|uint|double|string", "uint"),
    ("int", "int|uint|double|string|duration|timestamp", "int"),
    ("string", "bool|int|uint|double|string|bytes|duration|timestamp|IP|CIDR", "string"),
    ("duration", "duration|string|int", "duration"),
    ("timestamp", "timestamp|string|int", "timestamp"),
    ("dyn", "_", "_"),
    ("type", "_", "type"),
    (CLOCK, "duration|timestamp", "int"),
    (CLOCK, "timestamp string", "int"),
    (CALENDAR, "timestamp", "int"),
    (CALENDAR, "timestamp string", "int"),
    (".contains .startsWith .endsWith .matches matches", "string string", "bool"),
    (".lowerAscii .upperAscii .trim strings.quote", "string", "string"),
    (".charAt .substring", "string int", "string"),
    (".substring", "string int int", "string"),
    (".indexOf .lastIndexOf", "string string", "int"),
    (".indexOf .lastIndexOf", "string string int", "int"),
    (".replace", "string string string", "string"),
    (".replace", "string string string int", "string"),
    (".find", "string string", "string"),
    (".split .findAll", "string string", "[string]"),
    (".split .findAll", "string string int", "[string]"),
    (".format", "string [_]", "string"),
    (".join", "[string]", "string"),
    (".join", "[string] string", "string"),
    (".isSorted", "[bool|int|uint|double|string|bytes|duration|timestamp]", "bool"),
    (".min .max", "[T:bool|int|uint|double|string|bytes|duration|timestamp]", "T"),
    (".sum", "[T:int|uint|double|duration]", "T"),
    (".indexOf .lastIndexOf", "[T] T", "int"),
    (".first .last", "[T]", "?T"),
    (".distinct .reverse .sort", "[_]", "="),
    (".slice", "[_] int int", "="),
    (".flatten", "[_]", "[_]"),
    (".flatten", "[_] int", "[_]"),
    ("lists.range", "int", "[int]"),
    ("sets.contains sets.equivalent sets.intersects", "[T] [T]", "bool"),
    ("optional.none", "", "?_"),
    ("optional.of optional.ofNonZeroValue", "T", "?T"),
    ("optional.unwrap .unwrapOpt", "[?T]", "[T]"),
    (".hasValue", "?_", "bool"),
    (".value", "?T", "T"),
    (".or", "?T ?T", "?T"),
    (".orValue", "?T T", "T"),
    ("isURL isIP isCIDR isQuantity isSemver ip.isCanonical", "string", "bool"),
    ("url", "string", "URL"),
    (".getScheme .getHost .getHostname .getPort .getEscapedPath", "URL", "string"),
    (".getQuery", "URL", "{[string]}"),
    ("ip", "string", "IP"),
    (".family", "IP", "int"),
    (".isUnspecified .isLoopback .isLinkLocalMulticast .isLinkLocalUnicast .isGlobalUnicast", "IP", "bool"),
    ("cidr", "string", "CIDR"),
    (".ip", "CIDR", "IP"),
    (".masked", "CIDR", "CIDR"),
    (".prefixLength", "CIDR", "int"),
    (".containsIP", "CIDR IP|string", "bool"),
    (".containsCIDR", "CIDR CIDR|string", "bool"),
    ("quantity", "string", "quantity"),
    ("sign .sign .asInteger", "quantity", "int"),
    (".isInteger", "quantity", "bool"),
    (".asApproximateFloat", "quantity", "double"),
    (".add .sub", "quantity quantity|int", "quantity"),
    (".isLessThan .isGreaterThan", "T:quantity|semver T", "bool"),
    (".compareTo", "T:quantity|semver T", "int"),
    ("isSemver", "string bool", "bool"),
    ("semver", "string", "semver"),
    ("semver", "string bool", "semver"),
    (".major .minor .patch", "semver", "int"),
    ("format.dns1123Label format.dns1123Subdomain format.dns1035Label", "", "format"),
    ("format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix", "", "format"),
    (
        "format.qualifiedName format.labelValue format.uri format.uuid format.byte format.date format.datetime",
        "",
        "format",
    ),
    ("format.named", "string", "?format"),
    (".validate", "format string", "?[string]"),
];

const CLOCK: &str = ".getHours .getMinutes .getSeconds .getMilliseconds";
const CALENDAR: &str = ".getFullYear .getMonth .getDate .getDayOfMonth .getDayOfWeek .getDayOfYear";

/// Every name, a method's with its dot.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.iter().flat_map(|(names, ..)| names.split(' '))
}

pub(super) fn is_function(name: &str) -> bool {
    names().any(|known| known == name)
}

/// `None` if no overload takes these arguments.
pub(super) fn result<'s>(name: &str, arguments: &[Ty<'s>]) -> Option<Ty<'s>> {
    let overloads = TABLE.iter().filter(|(names, ..)| names.split(' ').any(|known| known == name));
    let results = overloads.filter_map(|&(_, parameters, result)| {
        let mut bound = None;
        let is_suited = parameters.split_whitespace().count() == arguments.len()
            && parameters.split(' ').zip(arguments).all(|(parameter, argument)| suits(parameter, argument, &mut bound));
        is_suited.then(|| if result == "=" { arguments[0].clone() } else { build(result, bound) })
    });
    results.reduce(|first, second| first.join(&second).unwrap_or(Ty::Dyn))
}

fn suits<'s>(pattern: &str, ty: &Ty<'s>, bound: &mut Option<Ty<'s>>) -> bool {
    let inside =
        |open: char, close: &[char]| pattern.strip_prefix(open).map(|rest| rest.strip_suffix(close).unwrap_or(rest));
    if let Some(choices) = pattern.strip_prefix("T:") {
        return suits(choices, ty, bound) && suits("T", ty, bound);
    }
    let is_one_list = pattern.starts_with('[') && pattern.ends_with(']');
    match ty {
        _ if pattern == "T" => {
            *bound = bound.as_ref().map_or(Some(ty.clone()), |earlier| earlier.join(ty));
            bound.is_some()
        }
        Ty::Dyn => true,
        _ if pattern == "_" => true,
        _ if pattern.contains('|') && !is_one_list => pattern.split('|').any(|choice| suits(choice, ty, bound)),
        Ty::List(item) => inside('[', &[']']).is_some_and(|inner| suits(inner, item, bound)),
        Ty::Map(parts) => inside('{', &['}']).is_some_and(|inner| suits(inner, &parts[0], bound)),
        Ty::Optional(value) => inside('?', &[]).is_some_and(|inner| suits(inner, value, bound)),
        _ => ty.is(pattern),
    }
}

/// In a result, `{T}` is a map from strings to such values.
fn build<'s>(pattern: &'static str, bound: Option<Ty<'s>>) -> Ty<'s> {
    match pattern.split_at(1) {
        ("T", "") => bound.unwrap_or(Ty::Dyn),
        ("_", _) => Ty::Dyn,
        ("?", value) => Ty::Optional(build(value, bound).into()),
        ("[", item) => Ty::List(build(&item[..item.len() - 1], bound).into()),
        ("{", value) => Ty::Map([STRING, build(&value[..value.len() - 1], bound)].into()),
        _ => Ty::Plain(pattern),
    }
}
