//! Reads `data/catalog.txt`, whose header describes its format.

use std::sync::LazyLock;

use crate::Version;

#[derive(Default)]
pub(super) struct Entry {
    /// The registry and organisation to suggest.
    pub(super) publisher: &'static str,
    pub(super) name: &'static str,
    pub(super) groups: Vec<Groups>,
    pub(super) services: Vec<&'static str>,
    pub(super) namespaced_since: Option<Version>,
    /// Oldest first.
    pub(super) releases: Vec<&'static str>,
    pub(super) is_cluster_scoped: bool,
    pub(super) member_prefix: Option<&'static str>,
    pub(super) monolith: Option<&'static str>,
    pub(super) owner: Option<&'static str>,
    pub(super) alias: Option<&'static str>,
    pub(super) input_group: Option<&'static str>,
}

/// A root group, perhaps with a namespaced twin and with groups under both.
pub(super) struct Groups {
    pub(super) root: String,
    pub(super) twin: Option<String>,
    has_services: bool,
}

/// Where a group falls in an entry.
pub(super) struct Served<'a> {
    pub(super) entry: &'static Entry,
    pub(super) groups: &'static Groups,
    /// What stands before the root group.
    pub(super) service: Option<&'a str>,
    pub(super) is_twin: bool,
}

pub(super) fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| parse(include_str!("../../data/catalog.txt")));
    &ENTRIES
}

/// The entry whose groups have this one's shape, whether or not it has such a service.
pub(super) fn locate(group: &str) -> Option<Served<'_>> {
    entries().iter().find_map(|entry| entry.groups.iter().find_map(|groups| groups.locate(entry, group)))
}

impl Entry {
    pub(super) fn has_service(&self, service: &str) -> bool {
        self.services.is_empty() || self.services.contains(&service)
    }

    fn add(&mut self, word: &'static str) {
        match word.split_once('=') {
            Some(("since", version)) => self.namespaced_since = Version::parse(version),
            Some(("release", version)) => self.releases.push(version),
            Some(("members", prefix)) => self.member_prefix = Some(prefix),
            Some(("monolith", id)) => self.monolith = Some(id),
            Some(("owner", owner)) => self.owner = Some(owner),
            Some(("alias", name)) => self.alias = Some(name),
            Some(("input", group)) => self.input_group = Some(group),
            _ if word == "cluster" => self.is_cluster_scoped = true,
            _ => self.groups.push(Groups::parse(word)),
        }
    }
}

impl Groups {
    fn parse(word: &str) -> Self {
        let root = word.trim_start_matches("*.");
        let twin = root.contains("[.m]").then(|| root.replace("[.m]", ".m"));
        Self { root: root.replace("[.m]", ""), twin, has_services: word.starts_with("*.") }
    }

    fn locate<'a>(&'static self, entry: &'static Entry, group: &'a str) -> Option<Served<'a>> {
        let under = |root: &str, is_twin: bool| {
            let service = match group.strip_suffix(root)? {
                "" => None,
                prefix => Some(prefix.strip_suffix('.').filter(|_| self.has_services)?),
            };
            Some(Served { entry, groups: self, service, is_twin })
        };
        under(&self.root, false).or_else(|| under(self.twin.as_ref()?, true))
    }
}

impl Served<'_> {
    pub(super) fn exists(&self) -> bool {
        self.service.is_none_or(|service| self.entry.has_service(service))
    }
}

fn parse(text: &'static str) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_ascii_whitespace().peekable();
        if !line.starts_with(' ')
            && let Some((publisher, name)) = words.next().and_then(|source| source.rsplit_once('/'))
        {
            entries.push(Entry { publisher, name, ..Entry::default() });
        }
        match entries.last_mut() {
            Some(entry) if words.next_if_eq(&"services").is_some() => entry.services.extend(words),
            Some(entry) => words.for_each(|word| entry.add(word)),
            None => {}
        }
    }
    entries
}
