//! OCI references as Crossplane reads them: `[registry/]repository[:tag][@sha256:hex]`.

use std::fmt;

use smol_str::SmolStr;

const MAX_OBJECT_NAME: usize = 63;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub registry: Option<SmolStr>,
    pub repository: SmolStr,
    pub tag: Option<SmolStr>,
    /// With its `sha256:`.
    pub digest: Option<SmolStr>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReferenceError {
    #[error("it is empty; write `registry/organisation/name:tag`")]
    Empty,
    #[error("a reference starts with the registry's host name, without `{0}://`")]
    Scheme(SmolStr),
    #[error("`{0}` is not a host name with an optional port")]
    Registry(SmolStr),
    #[error("a repository holds only lower-case letters, digits and `_-./`, not `{0}`")]
    RepositoryCharacter(char),
    #[error("a repository is 2 to 255 characters long")]
    RepositoryLength,
    #[error("a tag holds only letters, digits and `_-.`, not `{0}`")]
    TagCharacter(char),
    #[error("a tag is one exact version; a range such as `{0}` works only as the `version` of a dependency")]
    TagIsRange(SmolStr),
    #[error("the tag after `:` must be 1 to 128 characters long")]
    TagLength,
    #[error("`@` starts a digest, which is `sha256:` and 64 lower-case hex digits; a tag follows `:`")]
    Digest,
}

impl Reference {
    pub fn parse(text: &str) -> Result<Self, ReferenceError> {
        if text.is_empty() {
            return Err(ReferenceError::Empty);
        }
        if let Some((scheme, _)) = text.split_once("://") {
            return Err(ReferenceError::Scheme(scheme.into()));
        }
        let (rest, digest) = text.split_once('@').map_or((text, None), |(rest, digest)| (rest, Some(digest)));
        let (source, tag) = match rest.rsplit_once(':') {
            Some((source, tag)) if !tag.contains('/') => (source, Some(tag)),
            _ => (rest, None),
        };
        let (registry, repository) = match source.split_once('/') {
            Some((host, path)) if host.contains(['.', ':']) => (Some(host), path),
            _ => (None, source),
        };
        if digest.is_some_and(|digest| !is_digest(digest)) {
            return Err(ReferenceError::Digest);
        }
        Ok(Self {
            registry: registry.map(checked_registry).transpose()?,
            repository: checked_repository(repository)?,
            tag: tag.map(checked_tag).transpose()?,
            digest: digest.map(SmolStr::from),
        })
    }

    /// The text as written, less tag and digest. Crossplane's Lock tells packages apart by it.
    pub fn source(&self) -> String {
        match &self.registry {
            Some(registry) => format!("{registry}/{}", self.repository),
            None => self.repository.to_string(),
        }
    }

    /// The last segment of the repository.
    pub fn name(&self) -> &str {
        self.repository.rsplit('/').next().unwrap_or_default()
    }

    /// The `metadata.name` that Crossplane gives this package when it installs it as a dependency.
    pub fn object_name(&self) -> String {
        let is_library = self.is_on_docker_hub() && !self.repository.contains('/');
        let path = if is_library { "library/" } else { "" }.chars().chain(self.repository.chars());
        let name = path.take(MAX_OBJECT_NAME).filter_map(|character| match character {
            'a'..='z' | '0'..='9' => Some(character),
            '.' | '/' | '-' => Some('-'),
            _ => None,
        });
        name.collect::<String>().trim_matches('-').to_owned()
    }

    pub(crate) fn is_on_docker_hub(&self) -> bool {
        matches!(self.registry.as_deref(), Some("docker.io" | "index.docker.io"))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.source())?;
        self.tag.iter().try_for_each(|tag| write!(out, ":{tag}"))?;
        self.digest.iter().try_for_each(|digest| write!(out, "@{digest}"))
    }
}

/// Whether this is `sha256:` and 64 lower-case hex digits.
pub fn is_digest(text: &str) -> bool {
    let is_hex = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    text.strip_prefix("sha256:").is_some_and(|hex| hex.len() == 64 && hex.bytes().all(is_hex))
}

fn checked_registry(registry: &str) -> Result<SmolStr, ReferenceError> {
    let (host, port) = registry.rsplit_once(':').filter(|_| !registry.ends_with(']')).unwrap_or((registry, ""));
    let is_host = host.chars().all(|character| character.is_alphanumeric() || "-._[]:".contains(character));
    if is_host && port.bytes().all(|byte| byte.is_ascii_digit()) {
        Ok(registry.into())
    } else {
        Err(ReferenceError::Registry(registry.into()))
    }
}

fn checked_repository(repository: &str) -> Result<SmolStr, ReferenceError> {
    match repository.chars().find(|character| !matches!(character, 'a'..='z' | '0'..='9' | '_' | '-' | '.' | '/')) {
        Some(character) => Err(ReferenceError::RepositoryCharacter(character)),
        None if !(2..=255).contains(&repository.len()) => Err(ReferenceError::RepositoryLength),
        None => Ok(repository.into()),
    }
}

fn checked_tag(tag: &str) -> Result<SmolStr, ReferenceError> {
    match tag.chars().find(|&character| !character.is_ascii_alphanumeric() && !"_-.".contains(character)) {
        Some('<' | '>' | '=' | '^' | '~' | '*') => Err(ReferenceError::TagIsRange(tag.into())),
        Some(character) => Err(ReferenceError::TagCharacter(character)),
        None if !(1..=128).contains(&tag.len()) => Err(ReferenceError::TagLength),
        None => Ok(tag.into()),
    }
}
