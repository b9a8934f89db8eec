use std::fmt;
use std::str::FromStr;

use smol_str::{SmolStr, StrExt};

use super::{PUBLIC_REGISTRY, is_host, is_name};
use crate::base::parse_error::{ParseError, serde_as_text};
use crate::base::transform::Product;

const DEFAULT_NAMESPACE: &str = "hashicorp";
const BUILTIN: &str = "terraform.io/builtin/terraform";

/// A provider's source address, `[HOST/][NAMESPACE/]NAME`, in lower case.
///
/// No default is stored for an omitted host, because OpenTofu and Terraform have different
/// defaults.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderSource {
    host: Option<SmolStr>,
    namespace: SmolStr,
    name: SmolStr,
}

impl ProviderSource {
    /// The source of the provider `local_name` when `required_providers` does not give one.
    #[doc(hidden)]
    pub fn implied(local_name: &str) -> Result<Self, ParseError> {
        match local_name {
            "terraform" => BUILTIN.parse(),
            name if is_name(name) => Ok(Self {
                host: None,
                namespace: SmolStr::new_static(DEFAULT_NAMESPACE),
                name: name.to_ascii_lowercase_smolstr(),
            }),
            name => Err(ParseError::new(
                name,
                "a provider's name",
                "use letters, digits and `-`",
            )),
        }
    }

    /// The registry's host, if it was written.
    pub fn host(&self) -> Option<&str> {
        self.host.as_deref()
    }

    /// The publisher, such as `hashicorp`.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// The provider's type, such as `random`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether this is the `terraform` provider, which is part of the engine.
    pub fn is_builtin(&self) -> bool {
        (self.host(), self.namespace(), self.name())
            == (Some("terraform.io"), "builtin", "terraform")
    }

    /// The fully qualified address, as `product` writes it in lock files and state.
    pub fn address(&self, product: Product) -> String {
        let host = self.host().unwrap_or(product.registry_host());
        format!("{host}/{}/{}", self.namespace, self.name)
    }
}

impl FromStr for ProviderSource {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let malformed = || ParseError::new(text, "a provider source", "expected `NAMESPACE/NAME`");
        let lower = text.to_ascii_lowercase();
        let (host, namespace, name) = match lower.split('/').collect::<Vec<_>>()[..] {
            [name] => (None, DEFAULT_NAMESPACE, name),
            // ROS accepts a host followed by a name, without a namespace.
            [PUBLIC_REGISTRY, name] => (Some(PUBLIC_REGISTRY), DEFAULT_NAMESPACE, name),
            [namespace, name] => (None, namespace, name),
            [host, namespace, name] if is_host(host) => (Some(host), namespace, name),
            _ => return Err(malformed()),
        };
        if !is_name(namespace) || !is_name(name) {
            return Err(malformed());
        }
        Ok(Self {
            host: host.map(Into::into),
            namespace: namespace.into(),
            name: name.into(),
        })
    }
}

impl fmt::Display for ProviderSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.host.iter().try_for_each(|host| write!(f, "{host}/"))?;
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

serde_as_text!(ProviderSource);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_product_fills_in_its_own_registry() {
        let address =
            |text: &str, product| text.parse::<ProviderSource>().unwrap().address(product);
        assert_eq!(
            address("Random", Product::OpenTofu),
            "registry.opentofu.org/hashicorp/random"
        );
        let explicit = "registry.terraform.io/aliyun/alicloud";
        assert_eq!(address("aliyun/alicloud", Product::Terraform), explicit);
        assert_eq!(address(explicit, Product::OpenTofu), explicit);
    }

    #[test]
    fn only_the_local_name_terraform_implies_the_builtin() {
        assert!(ProviderSource::implied("terraform").unwrap().is_builtin());
        assert!(!"terraform".parse::<ProviderSource>().unwrap().is_builtin());
        assert!(ProviderSource::implied("aliyun/alicloud").is_err());
    }

    #[test]
    fn malformed_sources_are_refused() {
        for text in [
            "",
            "a/",
            "../aws",
            "../a/b",
            "a/b/c",
            "a.b/c/d/e",
            "hashicorp/aws ",
        ] {
            assert!(text.parse::<ProviderSource>().is_err(), "{text}");
        }
    }
}
