use xpvet_lint::cluster_errors::{self, ClusterError, Culprit, recognise, topics};
use xpvet_lint::{Config, rule_named};

use crate::fixture::read_cases;

fn errors() -> impl Iterator<Item = &'static ClusterError> {
    topics().iter().flat_map(|topic| &topic.error)
}

/// Each error by its first pattern, with the names in the text.
fn found(text: &str) -> Vec<String> {
    recognise(text)
        .iter()
        .map(|it| format!("{} {}", it.error.says[0], it.subjects.join(",")).trim().to_owned())
        .collect()
}

#[test]
fn every_pattern_leads_to_its_own_error_however_it_is_wrapped() {
    for (error, pattern) in errors().flat_map(|error| error.says.iter().map(move |pattern| (error, pattern))) {
        let message = pattern.replace("{}", "a-name").replace(" … ", " some text ");
        let broken: String = message.chars().flat_map(|character| [character, '\r', '\n', ' ']).collect();
        for text in
            [message.replace(' ', "\n      "), message.replace('"', "\\\""), broken.replace(" \r\n ", ""), message]
        {
            let recognised = recognise(&text);
            assert!(
                matches!(&recognised[..], [only] if std::ptr::eq(only.error, error)),
                "{text:?}: {:?}",
                found(&text)
            );
        }
    }
}

#[test]
fn every_rule_in_the_table_exists() {
    let unknown: Vec<_> = errors().flat_map(|error| &error.rules).filter(|rule| rule_named(rule).is_none()).collect();
    assert!(unknown.is_empty(), "{unknown:?}");
}

#[test]
fn messages_are_found_with_their_subjects() {
    let described = "\
Status:
  Conditions:
    Message:  cannot compose resources: cannot run Composition pipeline step \"ready\": cannot run Function \"function-au
              to-ready\": cannot get gRPC client connection for Function \"function-auto-ready\": cannot find an active
              FunctionRevision (a FunctionRevision with spec.desiredState: Active)
    Message:  Unready resources: bucket
Events:
  Warning  ComposeResources  2s  failed to create typed patch object (/a; example.org/v1, Kind=A): .spec.rules[0].prot:
  field not declared in schema";
    assert_eq!(
        found(described),
        [
            "Function \"{}\": cannot find an active FunctionRevision function-auto-ready",
            "{}: field not declared in schema .spec.rules[0].prot"
        ]
    );
    let lock = "cannot initialize dependency graph: node xpkg.example.org/acme/provider-db already exists";
    assert_eq!(found(lock), ["node {} already exists xpkg.example.org/acme/provider-db"]);
}

#[test]
fn lookalikes_are_not_recognised() {
    for text in ["", "the node pool blue already exists", "Synced: True", "connection refused", "é\0{}…"] {
        assert_eq!(found(text), [""; 0], "{text}");
    }
}

#[test]
fn only_the_findings_about_what_the_message_names_are_responsible() {
    let project = "\
%% case two unknown fields, and two kinds of a provider that is missing
%% patch
- {fromFieldPath: spec.parameters.region, toFieldPath: spec.forProvider.zone}
- {fromFieldPath: spec.parameters.region, toFieldPath: spec.forProvider.zoneName}
%% resource
- {name: a, base: {apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket}}
- {name: b, base: {apiVersion: s3.aws.upbound.io/v1beta1, kind: BucketACL}}
- {name: c, base: {apiVersion: sqs.aws.upbound.io/v1beta1, kind: Queue}}";
    let mut loaded = read_cases(project)[0].load();
    let mut responsible = |text: &str| -> Vec<String> {
        let culprits = cluster_errors::culprits(&mut loaded.project, &Config::default(), &recognise(text));
        let text = &loaded.project.file("composition.yaml").unwrap().text;
        let describe = |culprit: &Culprit| match culprit {
            Culprit::Finding(found) => format!("{} {}", found.rule.name, found.span.range.slice(text)),
            Culprit::Mention(span) => span.range.slice(text).to_owned(),
        };
        culprits.iter().flatten().map(describe).collect()
    };
    assert_eq!(responsible(".spec.forProvider.zone: field not declared in schema"), ["unknown-patch-target zone"]);
    assert_eq!(responsible(".spec.other: field not declared in schema"), [""; 0]);
    assert_eq!(responsible("no matches for kind \"BucketACL\" in version"), ["undeclared-provider Bucket"]);
    assert_eq!(responsible("no matches for kind \"Instance\" in version"), ["Instance"]);
}
