//! Pseudo parameters, whose values come from the stack and not from the user.

use rostf_syntax::hcl::Type;
use serde_json::Value;

use crate::language::identity::StackIdentity;

#[derive(Debug)]
pub(crate) struct PseudoParameter {
    /// The name of the root variable that receives the value.
    pub(crate) variable: &'static str,
    /// The name that `Ref` and `${…}` use.
    pub(crate) reference: Option<&'static str>,
    pub(crate) value: fn(&StackIdentity) -> Value,
}

const TAGS: &str = "ALIYUN__Tags";

impl PseudoParameter {
    /// The prefix of pseudo parameters. No other parameter may start with it.
    pub(crate) const PREFIX: &str = "ALIYUN__";

    pub(crate) const ALL: &[Self] = &[
        Self {
            variable: "ALIYUN__StackId",
            reference: Some("ALIYUN::StackId"),
            value: |stack| stack.id.as_str().into(),
        },
        Self {
            variable: "ALIYUN__StackName",
            reference: Some("ALIYUN::StackName"),
            value: |stack| stack.name.as_str().into(),
        },
        Self {
            variable: "ALIYUN__Region",
            reference: Some("ALIYUN::Region"),
            value: |stack| stack.region.as_str().into(),
        },
        Self {
            variable: "ALIYUN__TenantId",
            reference: Some("ALIYUN::TenantId"),
            value: |stack| stack.tenant_id.as_str().into(),
        },
        Self {
            variable: "ALIYUN__AccountId",
            reference: Some("ALIYUN::AccountId"),
            value: |stack| stack.account_id.as_str().into(),
        },
        Self {
            variable: "ALIYUN__ResourceGroupId",
            reference: Some("ALIYUN::ResourceGroupId"),
            value: |stack| stack.resource_group_id.as_str().into(),
        },
        Self {
            variable: "ALIYUN__NoValue",
            reference: Some("ALIYUN::NoValue"),
            value: |_| Value::Null,
        },
        Self {
            variable: TAGS,
            reference: None,
            value: |stack| stack.tags.clone().into_iter().collect(),
        },
    ];

    pub(crate) fn for_variable(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|pseudo| pseudo.variable == name)
    }

    pub(crate) fn for_reference(name: &str) -> Option<&'static Self> {
        Self::ALL
            .iter()
            .find(|pseudo| pseudo.reference == Some(name))
    }

    pub(crate) fn variable_type(&self) -> Type {
        match self.variable {
            TAGS => Type::Map(Box::new(Type::String)),
            _ => Type::String,
        }
    }
}
