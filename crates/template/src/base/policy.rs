//! Which providers and registry modules a template may use.

use serde::{Deserialize, Serialize};

use crate::base::address::{PUBLIC_REGISTRY, ProviderSource, RegistryModule};
use crate::base::transform::Product;

pub(crate) const ROS_PROVIDERS: [&str; 10] = [
    "alicloud",
    "aws",
    "azurerm",
    "fortimanager",
    "fortios",
    "helm",
    "kubernetes",
    "random",
    "template",
    "time",
];

pub(crate) const ROS_PROVIDER_NAMESPACES: [&str; 3] = ["hashicorp", "aliyun", "fortinetdev"];

pub(crate) const ROS_MODULE_NAMESPACES: [&str; 4] = [
    "terraform-alicloud-modules",
    "alibaba",
    "aliyun",
    "alibabacloud-automation",
];

/// The providers and module namespaces that an operator allows in addition to those that ROS
/// allows. The default adds none.
///
/// ```toml
/// providers = ["hashicorp/null"]
/// module-namespaces = ["terraform-aws-modules"]
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Policy {
    providers: Vec<ProviderSource>,
    #[serde(alias = "module_namespaces")]
    module_namespaces: Vec<String>,
}

impl Policy {
    /// Also allows this provider.
    #[must_use]
    pub fn with_provider(mut self, source: ProviderSource) -> Self {
        self.providers.push(source);
        self
    }

    /// Also allows every module of this namespace in the public registry, for any cloud.
    #[must_use]
    pub fn with_module_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.module_namespaces.push(namespace.into());
        self
    }

    /// Whether a template may use this provider.
    pub fn allows_provider(&self, source: &ProviderSource) -> bool {
        let in_ros = is_public(source.host())
            && ROS_PROVIDER_NAMESPACES.contains(&source.namespace())
            && ROS_PROVIDERS.contains(&source.name());
        let is_same = |added: &ProviderSource| {
            added.address(Product::Terraform) == source.address(Product::Terraform)
        };
        in_ros || source.is_builtin() || self.providers.iter().any(is_same)
    }

    /// Whether a template may call this module.
    #[doc(hidden)]
    pub fn allows_module(&self, module: &RegistryModule) -> bool {
        let is_same = |namespace: &str| namespace.eq_ignore_ascii_case(module.namespace());
        let in_ros =
            module.system() == "alicloud" && ROS_MODULE_NAMESPACES.into_iter().any(is_same);
        is_public(module.host())
            && (in_ros || self.module_namespaces.iter().any(|added| is_same(added)))
    }
}

fn is_public(host: Option<&str>) -> bool {
    host.is_none_or(|host| host == PUBLIC_REGISTRY)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(policy: &Policy) -> [bool; 7] {
        let provider = |text: &str| policy.allows_provider(&text.parse().unwrap());
        let module = |text: &str| policy.allows_module(&text.parse().unwrap());
        [
            provider("registry.terraform.io/aliyun/alicloud"),
            module("alibaba/vpc/alicloud//modules/x"),
            provider("registry.terraform.io/hashicorp/null"),
            module("acme/vpc/aws"),
            provider("example.com/hashicorp/null"),
            module("example.com/alibaba/vpc/alicloud"),
            module("alibaba/vpc/aws"),
        ]
    }

    #[test]
    fn a_policy_adds_only_what_it_names() {
        assert_eq!(
            allowed(&Policy::default()),
            [true, true, false, false, false, false, false]
        );
        let text = r#"{"providers":["hashicorp/null"],"module-namespaces":["acme"]}"#;
        let policy: Policy = serde_json::from_str(text).unwrap();
        assert_eq!(
            allowed(&policy),
            [true, true, true, true, false, false, false]
        );
        assert_eq!(serde_json::to_string(&policy).unwrap(), text);
    }

    #[test]
    fn a_misspelled_key_is_refused() {
        assert!(serde_json::from_str::<Policy>(r#"{"provider": []}"#).is_err());
    }
}
