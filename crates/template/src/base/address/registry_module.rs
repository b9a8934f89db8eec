use std::fmt;
use std::str::FromStr;

use super::{is_host, is_name};
use crate::base::file_name::is_plain_name;
use crate::base::parse_error::{ParseError, serde_as_text};

/// A module in a registry: `[HOST/]NAMESPACE/NAME/SYSTEM[//DIRECTORY]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegistryModule {
    host: Option<String>,
    namespace: String,
    name: String,
    system: String,
    subdirectory: Option<String>,
}

impl RegistryModule {
    /// The registry's host, if it was written.
    pub fn host(&self) -> Option<&str> {
        self.host.as_deref()
    }

    /// The publisher, such as `alibaba`.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// The module's name, such as `vpc`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cloud that the module is for, such as `alicloud`.
    pub fn system(&self) -> &str {
        &self.system
    }

    /// The folder inside the module's package. It cannot point outside the package.
    pub fn subdirectory(&self) -> Option<&str> {
        self.subdirectory.as_deref()
    }
}

impl FromStr for RegistryModule {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let malformed = |reason| ParseError::new(text, "a registry module", reason);
        let (package, subdirectory) = match text.split_once("//") {
            Some((package, directory)) => (package, Some(directory)),
            None => (text, None),
        };
        let parts: Vec<_> = package.split('/').collect();
        let (host, names) = match &parts[..] {
            [host, names @ ..] if is_host(host) => (Some(host.to_ascii_lowercase()), names),
            names => (None, names),
        };
        let (namespace, name, system) = match names {
            [namespace, name, system] if names.iter().all(|name| is_name(name)) => {
                (namespace, name, system)
            }
            _ => return Err(malformed("expected `NAMESPACE/NAME/SYSTEM`")),
        };
        if subdirectory.is_some_and(|directory| !directory.split('/').all(is_plain_name)) {
            return Err(malformed("only plain folder names may follow `//`"));
        }
        Ok(Self {
            host,
            namespace: (*namespace).to_owned(),
            name: (*name).to_owned(),
            system: (*system).to_owned(),
            subdirectory: subdirectory.map(str::to_owned),
        })
    }
}

impl fmt::Display for RegistryModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.host.iter().try_for_each(|host| write!(f, "{host}/"))?;
        write!(f, "{}/{}/{}", self.namespace, self.name, self.system)?;
        self.subdirectory
            .iter()
            .try_for_each(|directory| write!(f, "//{directory}"))
    }
}

serde_as_text!(RegistryModule);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_keeps_its_spelling() {
        for text in [
            "alibaba/vpc/alicloud",
            "registry.terraform.io/a/b_c/alicloud//modules/x",
        ] {
            assert_eq!(text.parse::<RegistryModule>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn other_kinds_of_source_are_refused() {
        for text in [
            "github.com/alibaba/alicloud",
            "git::alibaba/vpc/alicloud",
            "alibaba/vpc/alicloud?ref=x",
            "alibaba/vpc/alicloud//../x",
            "alibaba/vpc/alicloud///x",
            "alibaba/../alicloud",
            "./a/b/c",
        ] {
            assert!(text.parse::<RegistryModule>().is_err(), "{text}");
        }
    }
}
