//! The Alibaba Cloud identity of one operation. Its OOS lookups and its provider use the same
//! credential.

use std::time::Duration;

use rostf_cloud::{Credential, Resolver, RoleName};
use rostf_template::Compiled;
use tokio::sync::OnceCell;

use super::account::AccountSettings;
use super::variables::{Credentials, chooses_own_identity, sets_identity};
use crate::blocking::blocking;
use crate::model::Result;

/// Resolves the credential when it is first needed, so that an operation without OOS references
/// and without the alicloud provider reads no profile and calls no cloud.
pub(crate) struct CloudAccess {
    pub(super) credentials: Credentials,
    account_id: Option<String>,
    role: Option<RoleName>,
    /// The template, if its provider blocks choose their own identity and the stack has no role
    /// that overrides them.
    pub(super) self_authenticating: Option<Compiled>,
    /// Whether the provider may act as another identity than the resolved credential's.
    pub(super) template_sets_identity: bool,
    /// How long the operation may run.
    pub(super) timeout: Duration,
    resolved: OnceCell<Option<ResolvedCredential>>,
}

#[derive(Clone)]
pub(crate) struct ResolvedCredential {
    pub(crate) resolver: Resolver,
    pub(crate) credential: Credential,
}

impl CloudAccess {
    pub(crate) fn new(
        account: AccountSettings,
        role: Option<RoleName>,
        template: &Compiled,
        timeout: Duration,
    ) -> Self {
        Self {
            credentials: account.credentials,
            account_id: account.id,
            self_authenticating: (role.is_none() && chooses_own_identity(template))
                .then(|| template.clone()),
            template_sets_identity: sets_identity(template),
            role,
            timeout,
            resolved: OnceCell::new(),
        }
    }

    /// The credential. Returns `None` if none is configured and the stack names no role.
    pub(super) async fn optional(&self) -> Result<Option<&ResolvedCredential>> {
        let resolved = self.resolved.get_or_try_init(|| self.resolve()).await?;
        Ok(resolved.as_ref())
    }

    /// The credential, or an error that says how to configure one.
    pub(crate) async fn required(&self) -> Result<ResolvedCredential> {
        match self.optional().await? {
            Some(resolved) => Ok(resolved.clone()),
            None => Err(self.credentials.not_configured().into()),
        }
    }

    async fn resolve(&self) -> Result<Option<ResolvedCredential>> {
        let (credentials, template) = (self.credentials.clone(), self.self_authenticating.clone());
        let (role, account_id, timeout) =
            (self.role.clone(), self.account_id.clone(), self.timeout);
        blocking(move || {
            let base = base_resolver(&credentials, template.as_ref(), role.as_ref())?;
            let resolver = match (base, role) {
                (None, _) => return Ok(None),
                (Some(resolver), None) => resolver,
                (Some(resolver), Some(role)) => resolver.assuming(role, account_id),
            };
            Ok(Some(ResolvedCredential {
                credential: resolver.resolve(timeout)?,
                resolver,
            }))
        })
        .await
    }
}

/// The resolver for the configured source, before `role` is assumed. Having no source is an error
/// only if there is a role, because assuming a role needs a credential.
pub(super) fn base_resolver(
    credentials: &Credentials,
    self_authenticating: Option<&Compiled>,
    role: Option<&RoleName>,
) -> Result<Option<Resolver>> {
    match credentials.resolver(self_authenticating)? {
        None if role.is_some() => Err(credentials.not_configured().into()),
        resolver => Ok(resolver),
    }
}
