//! The environment variables that locate and override Terraform's CLI configuration.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

/// The environment in which Terraform's and OpenTofu's CLI configuration is looked for: `HOME`,
/// `TF_CLI_CONFIG_FILE`, `TF_TOKEN_*` and the like. The default is empty, so no file is read.
#[derive(Clone, Default)]
pub struct CliEnvironment {
    variables: BTreeMap<String, OsString>,
}

impl CliEnvironment {
    /// Takes variables such as those of [`std::env::vars_os`]. An empty variable is treated as
    /// unset.
    pub fn new(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        let set = variables.into_iter().filter(|(_, value)| !value.is_empty());
        let named = set.filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
        Self {
            variables: named.collect(),
        }
    }

    pub(super) fn path(&self, name: &str) -> Option<PathBuf> {
        self.variables.get(name).map(PathBuf::from)
    }

    pub(super) fn in_home(&self, relative: &str) -> Option<PathBuf> {
        Some(self.path("HOME")?.join(relative))
    }

    /// Returns the host and value of each `TF_TOKEN_*` variable. In the variable's name, `__` means
    /// a hyphen and `_` means a dot.
    pub(super) fn tokens(&self) -> impl Iterator<Item = (String, &str)> {
        self.variables.iter().filter_map(|(name, value)| {
            let host = name.strip_prefix("TF_TOKEN_")?;
            Some((host.replace("__", "-").replace('_', "."), value.to_str()?))
        })
    }

    /// Replaces each `$NAME` and `${NAME}` in `text` with that variable's value, or with nothing.
    pub(super) fn expand(&self, text: &str) -> PathBuf {
        let mut parts = text.split('$');
        let mut expanded = OsString::from(parts.next().unwrap_or_default());
        for part in parts {
            let braced = part.strip_prefix('{').and_then(|it| it.split_once('}'));
            let (name, rest) = braced.unwrap_or_else(|| {
                let end = part.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                part.split_at(end.unwrap_or(part.len()))
            });
            match name {
                "" => expanded.push("$"),
                name => expanded.extend(self.variables.get(name).cloned()),
            }
            expanded.push(rest);
        }
        expanded.into()
    }
}

/// Leaves out the variables, which may hold secrets.
impl fmt::Debug for CliEnvironment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CliEnvironment").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_are_expanded_in_both_forms() {
        let environment = CliEnvironment::new([("HOME".into(), "/home/me".into())]);
        let expanded = environment.expand("$HOME/a${HOME}b/$UNSET/$");
        assert_eq!(expanded.as_os_str(), "/home/me/a/home/meb//$");
    }
}
