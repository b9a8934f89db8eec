//! The stack that a template is bound to.

use std::collections::BTreeMap;

/// The facts about a stack that pseudo parameters and `Fn::GetAZs` return.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackIdentity {
    /// `ALIYUN__StackId`.
    pub id: String,
    /// `ALIYUN__StackName`.
    pub name: String,
    /// `ALIYUN__Region`.
    pub region: String,
    /// `ALIYUN__AccountId`: the account that runs the operation.
    pub account_id: String,
    /// `ALIYUN__TenantId`: the account that owns the stack.
    pub tenant_id: String,
    /// `ALIYUN__ResourceGroupId`.
    pub resource_group_id: String,
    /// `ALIYUN__Tags`.
    pub tags: BTreeMap<String, String>,
    /// The configured zones of each region, for `Fn::GetAZs`.
    pub zones: BTreeMap<String, Vec<String>>,
}

impl StackIdentity {
    /// An identity whose other fields are empty.
    pub fn new(id: impl Into<String>, name: impl Into<String>, region: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            name: name.into(),
            region: region.into(),
            ..Self::default()
        }
    }
}
