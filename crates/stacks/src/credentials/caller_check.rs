//! Checks the credential with Security Token Service (STS), before the provider refreshes a state.
//!
//! The alicloud provider takes "not found" to mean that a resource is gone. The cloud gives that
//! answer to a key of another account, and also, with status 404, to a key that does not exist.
//! With either key, a refresh would drop every resource from the state, and a destroy would succeed
//! without deleting anything.
//!
//! If STS fails in any other way, the operation continues. A network may allow the APIs of the
//! stack's products and block STS, and the provider reports other refusals correctly.

use rostf_engine::State;

use super::access::{CloudAccess, ResolvedCredential};
use crate::blocking::blocking;
use crate::model::{Error, Result, Stack};

impl CloudAccess {
    /// Fails if `state` has alicloud resources, and the key does not exist or belongs to another
    /// account than the one that is recorded for `stack`.
    pub(super) async fn check_caller(&self, stack: &Stack, state: Option<&State>) -> Result<()> {
        let Some(resolved) = self.credential_for(stack, state).await? else {
            return Ok(());
        };
        let expected = stack.options.cloud_account_id.as_ref();
        // A key with a known expiry was issued by its source a moment ago, so it exists.
        if expected.is_none() && resolved.credential.expires_at().is_some() {
            return Ok(());
        }
        match (account_id(resolved).await?, expected) {
            (Some(actual), Some(expected)) if actual != *expected => {
                Err(Error::WrongCloudAccount {
                    expected: expected.clone(),
                    actual,
                    origin: resolved.resolver.selection().to_string(),
                })
            }
            _ => Ok(()),
        }
    }

    /// The account that owns the alicloud resources in `state`. Call this after an apply with this
    /// credential has succeeded. Returns `None` if `state` has no such resources, or if STS does
    /// not return the account.
    pub(crate) async fn owner_of(&self, stack: &Stack, state: Option<&State>) -> Option<String> {
        let resolved = self.credential_for(stack, state).await.ok()??;
        account_id(resolved).await.ok()?
    }

    /// The credential with which the provider reads the alicloud resources in `state`. Returns
    /// `None` if there are none, or if rostf does not know which credential the provider uses.
    async fn credential_for(
        &self,
        stack: &Stack,
        state: Option<&State>,
    ) -> Result<Option<&ResolvedCredential>> {
        if stack.simulated || self.template_sets_identity || !has_alicloud_resources(state) {
            return Ok(None);
        }
        self.optional().await
    }
}

pub(crate) fn has_alicloud_resources(state: Option<&State>) -> bool {
    let mut instances = state.iter().flat_map(|state| state.instances());
    instances.any(|it| it.address.resource_type().starts_with("alicloud_"))
}

async fn account_id(resolved: &ResolvedCredential) -> Result<Option<String>> {
    let ResolvedCredential {
        resolver,
        credential,
    } = resolved.clone();
    match blocking(move || resolver.caller_identity(&credential)).await {
        Ok(caller) => Ok(Some(caller.account_id)),
        Err(error) if error.is_unknown_key() => Err(error.into()),
        Err(error) => {
            tracing::warn!(%error, "the credential's account was not checked");
            Ok(None)
        }
    }
}
