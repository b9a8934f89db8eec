//! Telling the user in which account and region a command is about to act, and as whom.

use std::fmt;

use rostf_stacks::document::StackDocument;
use rostf_stacks::{Account, CloudIdentity, Proposal, Region, RoleName};
use rostf_template::Compiled;

use super::{Stacks, Subject};
use crate::error::{Error, Status};
use crate::report::harmless;

/// Where a command acts. It displays as one or more lines for standard error.
pub(crate) struct Destination {
    account: String,
    region: String,
    identity: Option<CloudIdentity>,
}

impl Stacks<'_> {
    /// Where `proposal` would be deployed. A source of credentials that cannot work is an error
    /// here, so that no stack is left in a failed status because of it.
    pub(crate) async fn destination(
        &self,
        subject: &Subject,
        proposal: &Proposal,
        template: &Compiled,
    ) -> Result<Destination, Error> {
        let (region, stack) = match subject {
            Subject::New { region, .. } => (region.to_string(), None),
            Subject::Existing(stack) => (stack.region_id.clone(), Some(&**stack)),
        };
        let mut destination = self.in_region(region);
        if let Some(account) = &self.account
            && proposal.simulation.is_none()
        {
            let role = proposal.options.ram_role_name.clone();
            destination.identity = identity(account, template, stack, role).await?;
        }
        Ok(destination)
    }

    /// Where `stack` is, and as whom its stored template runs. `role` replaces the stack's own.
    pub(crate) async fn destination_of(
        &self,
        stack: &StackDocument,
        role: Option<RoleName>,
    ) -> Result<Destination, Error> {
        let mut destination = self.in_region(stack.region_id.clone());
        if let Some(account) = &self.account
            && !stack.simulated
            // The operation itself reports a template that cannot be read, if it needs it.
            && let Ok(template) = account.compiled_template(stack.stack_id.parse()?).await
        {
            destination.identity = identity(account, &template, Some(stack), role).await?;
        }
        Ok(destination)
    }

    /// A destination that says nothing about credentials.
    pub(crate) fn in_region(&self, region: String) -> Destination {
        Destination {
            account: self.backend.account_description(),
            region,
            identity: None,
        }
    }

    /// The `region_id` of the aliyun CLI profile that `template` would be deployed with.
    pub(super) fn profile_region(&self, template: &Compiled) -> Result<Option<Region>, Error> {
        let Some(account) = &self.account else {
            return Ok(None);
        };
        let identity = identity_with_role(account, template, None)?;
        let selection = identity.as_ref().and_then(CloudIdentity::selection);
        selection.map_or(Ok(None), crate::settings::profile_region)
    }
}

async fn identity(
    account: &Account,
    template: &Compiled,
    stack: Option<&StackDocument>,
    role: Option<RoleName>,
) -> Result<Option<CloudIdentity>, Error> {
    let role = match (role, stack) {
        (None, Some(stack)) => {
            (account.stack(stack.stack_id.parse()?).await?.options).ram_role_name
        }
        (role, _) => role,
    };
    identity_with_role(account, template, role)
}

fn identity_with_role(
    account: &Account,
    template: &Compiled,
    role: Option<RoleName>,
) -> Result<Option<CloudIdentity>, Error> {
    // No cloud is called for this, so every error is one in the user's settings.
    CloudIdentity::new(&account.settings(), template, role).map_err(|error| Error {
        status: Status::Usage,
        ..error.into()
    })
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (account, region) = (harmless(&self.account), harmless(&self.region));
        write!(f, "Account {account}, region {region}")?;
        let Some(identity) = &self.identity else {
            return Ok(());
        };
        write!(f, "\nCredentials: {}", harmless(&identity.to_string()))?;
        match identity.selection().map(|selection| selection.ignored()) {
            None | Some([]) => Ok(()),
            Some(ignored) => write!(f, "\nNot used: {}", ignored.join(", ")),
        }
    }
}
