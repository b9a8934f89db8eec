//! Checks that the cloud knows the access key, before the provider refreshes a state with it.
//!
//! The cloud answers an unknown key with status 404, and the alicloud provider takes every 404 to
//! mean that the resource is gone. With a deleted or mistyped key, a refresh would drop every
//! resource from the state, and a destroy would succeed without deleting anything.

use rostf_engine::State;

use super::access::{CloudAccess, ResolvedCredential};
use crate::blocking::blocking;
use crate::model::{Result, Stack};

impl CloudAccess {
    /// Fails if `state` has alicloud resources and STS says that the key does not exist.
    ///
    /// Any other failure of the call is only logged: a network may allow the APIs of the stack's
    /// products and block STS, and the provider reports other refusals correctly.
    pub(crate) async fn check_key(&self, stack: &Stack, state: Option<&State>) -> Result<()> {
        let mut instances = state.iter().flat_map(|state| state.instances());
        if stack.simulated
            || !instances.any(|it| it.address.resource_type().starts_with("alicloud_"))
        {
            return Ok(());
        }
        let Some(ResolvedCredential {
            resolver,
            credential,
        }) = self.optional().await?.cloned()
        else {
            return Ok(());
        };
        // A key with a known expiry was issued by its source, and was not typed in.
        if credential.expires_at().is_some() {
            return Ok(());
        }
        match blocking(move || resolver.caller_identity(&credential)).await {
            Err(error) if error.is_unknown_key() => return Err(error.into()),
            Err(error) => tracing::warn!(%error, "the access key was not checked"),
            Ok(_) => {}
        }
        Ok(())
    }
}
