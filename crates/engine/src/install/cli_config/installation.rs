//! The `provider_installation` block: the methods by which providers may be installed.

use std::path::PathBuf;

use super::hcl1::{Item, ParseError};
use crate::install::mirror_url::MirrorUrl;
use crate::install::package::{ProviderAddress, private_host};

/// One block inside `provider_installation`.
pub(in crate::install) struct Method {
    pub(in crate::install) kind: MethodKind,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
}

pub(in crate::install) enum MethodKind {
    Direct,
    FilesystemMirror(PathBuf),
    NetworkMirror(MirrorUrl),
    /// OpenTofu's `oci_mirror`, which is valid but which rostf cannot download from.
    OciMirror,
}

/// `[HOST/]NAMESPACE/TYPE`, in which `*` stands for a whole part.
struct Pattern {
    /// `None` stands for either public registry.
    host: Option<String>,
    namespace: String,
    name: String,
}

pub(super) fn parse(block: &Item) -> Result<Vec<Method>, ParseError> {
    let mut methods = Vec::new();
    // `dev_overrides` is ignored. It bypasses version selection, so a stack could not record which
    // version it used.
    let items = block.bodies()?.into_iter().flatten();
    for item in items.filter(|item| item.key != "dev_overrides") {
        for body in item.bodies()? {
            methods.push(Method::parse(item, body)?);
        }
    }
    Ok(methods)
}

impl Method {
    fn parse(block: &Item, body: &[Item]) -> Result<Self, ParseError> {
        let find = |key: &str| body.iter().rfind(|item| item.key == key);
        let require = |key: &str| find(key).ok_or_else(|| block.error(&format!("needs a `{key}`")));
        let patterns = |key| find(key).map_or(Ok(Vec::new()), Pattern::parse_list);
        let kind = match block.key.as_str() {
            "direct" => MethodKind::Direct,
            "filesystem_mirror" => MethodKind::FilesystemMirror(require("path")?.string()?.into()),
            "network_mirror" => {
                let url = require("url")?;
                let parsed = MirrorUrl::from_url(url.string()?);
                MethodKind::NetworkMirror(parsed.map_err(|error| url.error(&error.to_string()))?)
            }
            "oci_mirror" => MethodKind::OciMirror,
            _ => {
                return Err(block.error("is not `direct`, `filesystem_mirror` or `network_mirror`"));
            }
        };
        Ok(Self {
            kind,
            include: patterns("include")?,
            exclude: patterns("exclude")?,
        })
    }

    /// Returns true if this method applies to the provider that has these addresses. The first
    /// address that matches any pattern decides. For that address, `exclude` takes precedence over
    /// `include`.
    pub(super) fn serves(&self, addresses: &[ProviderAddress]) -> bool {
        let verdict = |address| {
            let any = |patterns: &[Pattern]| patterns.iter().any(|it| it.matches(address));
            match any(&self.exclude) {
                true => Some(false),
                false => any(&self.include).then_some(true),
            }
        };
        (addresses.iter().find_map(verdict)).unwrap_or(self.include.is_empty())
    }
}

impl Pattern {
    fn parse_list(item: &Item) -> Result<Vec<Self>, ParseError> {
        let invalid = |text| {
            item.error(&format!(
                "has the pattern {text:?}, which is not `[HOST/]NAMESPACE/TYPE` with `*` for whole parts"
            ))
        };
        let texts = item.strings()?.into_iter();
        (texts.map(|text| Self::parse(text).ok_or_else(|| invalid(text)))).collect()
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let parts: Vec<_> = text.split('/').collect();
        let is_name = |part: &str| !part.is_empty() && !part.contains(['*', ' ']);
        if !parts.iter().all(|part| *part == "*" || is_name(part)) {
            return None;
        }
        let (host, namespace, name) = match parts[..] {
            [namespace, name] => (None, namespace, name),
            [host, namespace, name] => (Some(host.to_owned()), namespace, name),
            _ => return None,
        };
        Some(Self {
            host,
            namespace: namespace.to_owned(),
            name: name.to_owned(),
        })
    }

    fn matches(&self, address: &ProviderAddress) -> bool {
        let fits = |pattern: &str, part: &str| pattern == "*" || pattern == part;
        let is_host = match &self.host {
            Some(host) => fits(host, address.host),
            None => private_host(Some(address.host)).is_none(),
        };
        is_host && fits(&self.namespace, address.namespace) && fits(&self.name, address.name)
    }
}
