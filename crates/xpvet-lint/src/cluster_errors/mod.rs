//! What the messages of a cluster mean, and which lines of a project cause them. `table.toml` holds the messages.

mod culprits;
mod matching;

use std::sync::LazyLock;

use serde::Deserialize;

pub use culprits::{Culprit, culprits};
pub use matching::{Recognised, recognise};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    pub title: String,
    pub error: Vec<ClusterError>,
}

/// The head of `table.toml` tells what each field means.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ClusterError {
    pub says: Vec<String>,
    pub cause: String,
    pub cure: String,
    #[serde(default)]
    pub rules: Vec<String>,
    #[serde(default)]
    named_at: Vec<String>,
    #[serde(default)]
    is_general: bool,
    #[serde(default)]
    is_of_v2: bool,
}

impl ClusterError {
    pub fn may_show_in_files(&self) -> bool {
        !self.rules.is_empty() || !self.named_at.is_empty()
    }
}

pub fn topics() -> &'static [Topic] {
    #[derive(Deserialize)]
    struct Table {
        topic: Vec<Topic>,
    }
    static TABLE: LazyLock<Table> =
        LazyLock::new(|| toml::from_str(include_str!("table.toml")).expect("a test reads the embedded table"));
    &TABLE.topic
}

/// A pattern as people read it.
pub fn shown(pattern: &str) -> String {
    pattern.replace("{}", "…")
}

/// Every message, in Markdown.
pub fn page() -> String {
    let mut text = "\
# Errors from a cluster

`xpvet explain` takes a message, or with `-` a whole `kubectl describe` or log, however its lines are wrapped:

```sh
xpvet explain 'no matches for kind \"Bucket\" in version \"s3.aws.upbound.io/v1beta1\"'
kubectl describe xdatabase orders | xpvet explain -
```

It prints the cause and the cure of each message below that it finds. It then checks the project around the working
directory, and lists the findings that would give that message or, if there is none, the lines that name what the message
names. `--root`, `--schemas`, `--crossplane-version` and `--since` work as for [`check`](cli.md). The exit status is 1 if
nothing was recognised.
"
    .to_owned();
    for topic in topics() {
        text += &format!("\n## {}\n", topic.title);
        for ClusterError { says, cause, cure, rules, .. } in &topic.error {
            let quoted: Vec<String> = says.iter().map(|pattern| format!("`{}`", shown(pattern))).collect();
            let Some((title, others)) = quoted.split_first() else { continue };
            text += &format!("\n### {title}\n\n");
            if !others.is_empty() {
                text += &format!("Also {}.\n\n", others.join(", "));
            }
            text += &format!("**Cause.** {}\n\n**Cure.** {}\n", cause.trim(), cure.trim());
            let links: Vec<String> = rules.iter().map(|rule| format!("[`{rule}`](rules/{rule}.md)")).collect();
            if !links.is_empty() {
                text += &format!("\nFound by {}.\n", links.join(", "));
            }
        }
    }
    text
}
