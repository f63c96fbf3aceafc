use xpvet_schema::{Problem, Schema, validate};
use xpvet_syntax::yaml;

/// The problems of a value, each after its path.
fn problems(schema: &str, value: &str) -> Vec<String> {
    let read = |text: &str| yaml::parse(&format!("x: {text}")).remove(0).root.unwrap().entry("x").unwrap().clone();
    let (schema, value) = (Schema::read(&read(schema)), read(value));
    let describe = |problem: &Problem<'_>| match problem {
        Problem::Constraint(complaint) => complaint.clone(),
        Problem::Duplicate { .. } => "Duplicate".to_owned(),
        other => format!("{other:?}"),
    };
    validate(&value, &schema)
        .iter()
        .map(|found| format!("{} {}", found.path, describe(&found.problem)).trim().to_owned())
        .collect()
}

#[test]
fn values_are_judged_as_by_the_api_server() {
    let either = "{type: object, properties: {a: {type: integer}, b: {type: integer, default: 1}}, oneOf: [{required: [a]}, {required: [b]}]}";
    let keyed = "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, properties: {k: {type: string, default: d}}}}";
    let free = "{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: object}}}";
    for (schema, valid, invalid, problem) in [
        ("{type: integer}", "1.0", "1.5", "WrongType(Number)"),
        ("{type: number}", "1", "'1'", "WrongType(String)"),
        (
            "{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}",
            "a",
            "true",
            "WrongType(Boolean)",
        ),
        ("{type: string, enum: [a]}", "'${x}'", "b", "NotInEnum"),
        ("{type: string, maxLength: 1}", "é", "ab", "must have at most 1 characters"),
        ("{type: string, pattern: '(?i)b'}", "ABC", "a", "must match `(?i)b`"),
        ("{type: number, multipleOf: 0.1}", "0.3", "0.35", "must be a multiple of 0.1"),
        ("{type: integer, minimum: 1, exclusiveMinimum: true}", "2", "1", "must be above 1"),
        ("{type: object}", "{}", "{a: 1}", "a UnknownField(\"a\")"),
        (free, "{b: {c: 1}}", "{a: {c: 1}}", "a.c UnknownField(\"c\")"),
        ("{type: object, additionalProperties: {type: string}}", "{a: b}", "{a: 1}", "a WrongType(Integer)"),
        (
            "{type: object, required: [a, b], properties: {a: {type: string}, b: {type: string, default: x}}}",
            "{a: ''}",
            "{a: null}",
            "MissingFields([\"a\"])",
        ),
        ("{type: array, items: {type: string}}", "[a, a]", "[a, null]", "[1] Null"),
        ("{type: array, x-kubernetes-list-type: set, items: {type: string}}", "[a, b]", "[a, a]", "[1] Duplicate"),
        (keyed, "[{k: a}, {}]", "[{k: d}, {}]", "[1] Duplicate"),
        (either, "{}", "{a: 1}", "may match only one of the schema's `oneOf` branches: `a`, `b`"),
        (
            "{type: object, x-kubernetes-embedded-resource: true}",
            "{kind: A, metadata: {labels: {a: b}}}",
            "{metadata: {nmae: a}}",
            "metadata.nmae UnknownField(\"nmae\")",
        ),
    ] {
        assert_eq!(problems(schema, valid), [""; 0], "{valid} under {schema}");
        assert_eq!(problems(schema, invalid), [problem], "{invalid} under {schema}");
    }
}
