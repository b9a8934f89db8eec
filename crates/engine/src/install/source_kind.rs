//! The kinds of location that packages come from.

use std::fmt;

/// A kind of location that packages come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SourceKind {
    /// An engine path or a folder of packages in the `[install]` table.
    Configured,
    /// rostf's cache of installed packages.
    Cache,
    /// An engine on `PATH`.
    Path,
    /// conda-forge.
    Conda,
    /// The official release site or registry.
    Upstream,
    /// A server that speaks the provider network mirror protocol.
    NetworkMirror,
    /// A folder of providers that Terraform's CLI configuration names or implies.
    FilesystemMirror,
    /// Terraform's plugin cache.
    PluginCache,
}

impl fmt::Display for SourceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Configured => "the configured paths",
            Self::Cache => "the cache",
            Self::Path => "PATH",
            Self::Conda => "conda-forge",
            Self::Upstream => "the official releases",
            Self::NetworkMirror => "the network mirror",
            Self::FilesystemMirror => "the filesystem mirror",
            Self::PluginCache => "the plugin cache",
        })
    }
}
