//! The JSON schema of `xpvet.toml`, for editors.

use serde_json::{Value, json};

use crate::all_rules;

pub fn config_schema() -> Value {
    let strings = |description: &str| json!({"description": description, "type": "array", "items": {"type": "string"}});
    let table = |properties: Value| json!({"type": "object", "additionalProperties": false, "properties": properties});
    let severity = |summary: &str| json!({"description": summary, "allOf": [{"$ref": "#/definitions/severity"}]});
    let rules = json!({"$ref": "#/definitions/rules"});
    let mut one_override = table(json!({"paths": strings("Patterns as in .gitignore"), "rules": rules}));
    one_override["required"] = json!(["paths", "rules"]);
    let mut schema = table(json!({
        "cluster": table(json!({
            "groups": strings("API groups that the cluster serves. A leading `*.` stands for any group below"),
            "packages": strings("Packages that the cluster has, though the project does not declare them"),
        })),
        "crossplane-version": {"description": "The release to judge by, such as \"2\" or \"1.20\"", "type": "string"},
        "exclude": strings("Files that are no part of the project. Patterns as in .gitignore"),
        "overrides": {"description": "Other severities for some paths. The last that matches wins", "type": "array", "items": one_override},
        "providers": {
            "description": "API groups of private providers, each with the package that serves it",
            "type": "object",
            "additionalProperties": {"type": "string"},
        },
        "rules": rules,
        "schemas": strings("Files and folders of CRDs or packages, relative to this file"),
    }));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "xpvet.toml".into();
    schema["definitions"] = json!({
        "rules": table(all_rules().iter().map(|rule| (rule.name, severity(rule.summary))).collect()),
        "severity": {"enum": ["error", "warning", "info", "off"]},
    });
    schema
}
