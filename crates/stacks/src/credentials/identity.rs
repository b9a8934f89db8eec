//! Describes the identity that an operation would use, before the operation starts and without
//! network access.

use std::fmt;

use rostf_cloud::{RoleName, Selection};
use rostf_template::{Compiled, ModuleTarget};

use super::access::base_resolver;
use super::account::AccountSettings;
use super::variables::{ALICLOUD, chooses_own_identity};
use crate::model::Result;

/// Where the alicloud provider's credential would come from. It displays as a phrase.
#[derive(Debug)]
pub struct CloudIdentity {
    selection: Option<Selection>,
    role: Option<RoleName>,
    is_self_authenticating: bool,
}

impl CloudIdentity {
    /// The identity for running `template` in `account`, with the stack's `role` if it has one.
    /// Returns `None` if the template does not use the alicloud provider.
    pub fn new(
        account: &AccountSettings,
        template: &Compiled,
        role: Option<RoleName>,
    ) -> Result<Option<Self>> {
        if !uses_alicloud(template) {
            return Ok(None);
        }
        let is_self_authenticating = role.is_none() && chooses_own_identity(template);
        let self_authenticating = is_self_authenticating.then_some(template);
        let resolver = base_resolver(&account.credentials, self_authenticating, role.as_ref())?;
        Ok(Some(Self {
            selection: resolver.map(|resolver| resolver.selection().clone()),
            role,
            is_self_authenticating,
        }))
    }

    /// The configured source of credentials, if there is one.
    pub fn selection(&self) -> Option<&Selection> {
        self.selection.as_ref()
    }
}

/// Whether `template` may use the alicloud provider. The providers of a registry module are not
/// known until it is downloaded, so any such module counts.
pub fn uses_alicloud(template: &Compiled) -> bool {
    let (mut providers, mut calls) = (template.providers().iter(), template.module_calls().iter());
    providers.any(|provider| provider.source.name() == ALICLOUD)
        || calls.any(|call| matches!(call.target, ModuleTarget::Registry { .. }))
}

impl fmt::Display for CloudIdentity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.selection, &self.role) {
            (Some(selection), Some(role)) => write!(f, "role {role}, assumed with {selection}"),
            (Some(selection), None) => write!(f, "{selection}"),
            (None, _) if self.is_self_authenticating => {
                f.write_str("the template's provider block")
            }
            (None, _) => f.write_str("none found, unless the template's provider block has a key"),
        }
    }
}
