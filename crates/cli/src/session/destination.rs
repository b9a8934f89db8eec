//! Tells the user which account, region and credentials a command is about to use.

use std::fmt;

use rostf_api::{DeployTarget, StackRef};
use rostf_stacks::{Account, CloudIdentity, DeployRequest, Region, RoleName};
use rostf_template::Compiled;

use super::Session;
use crate::args::StackArgs;
use crate::error::{Error, ExitStatus};
use crate::output::escape_control_chars;

/// The account, region and credentials of a command. It is printed as one or more lines.
pub(crate) struct Destination {
    account: String,
    region: Region,
    identity: Option<CloudIdentity>,
}

impl Session<'_> {
    /// The destination of a deployment. An unusable source of credentials is reported here, before
    /// an operation starts and leaves the stack in a failed status.
    pub(crate) async fn destination(
        &self,
        target: &DeployTarget,
        request: &DeployRequest,
        template: &Compiled,
    ) -> Result<Destination, Error> {
        let mut destination = self.in_region(target.region());
        if let Some(account) = &self.account
            && request.simulation.is_none()
        {
            let role = request.options.ram_role_name.clone();
            destination.identity = identity(account, template, target.stack(), role).await?;
        }
        Ok(destination)
    }

    /// The destination of a real stack that runs its stored template. `role` replaces the stack's
    /// role.
    pub(crate) async fn destination_of(
        &self,
        stack: &StackRef,
        role: Option<RoleName>,
    ) -> Result<Destination, Error> {
        let mut destination = self.in_region(&stack.region);
        if let Some(account) = &self.account
            // An unreadable template is reported by the operation, if the operation needs it.
            && let Ok(template) = account.compiled_template(stack.id).await
        {
            destination.identity = identity(account, &template, Some(stack), role).await?;
        }
        Ok(destination)
    }

    /// The stack that the arguments name, for a command that changes it. Prints its destination.
    pub(crate) async fn find_to_change(&self, args: &StackArgs) -> Result<StackRef, Error> {
        let stack = self.find(args).await?;
        self.warn_if_other_region(&stack, args.region.as_ref(), None);
        self.output.note(self.in_region(&stack.region));
        Ok(stack)
    }

    /// A stack is found by its name in any region. So this warns if the user has named a region
    /// that is not the stack's: with `--region`, in the settings, or in the aliyun CLI profile that
    /// `template` would be deployed with.
    pub(crate) fn warn_if_other_region(
        &self,
        stack: &StackRef,
        given: Option<&Region>,
        template: Option<&Compiled>,
    ) {
        // An invalid setting is not an error here, because the command does not use that region.
        let configured = || self.settings.configured_region().ok().flatten();
        let profile = || self.profile_region(template?).ok().flatten();
        let named = (given.map(|it| (it.clone(), "--region")))
            .or_else(|| Some((configured()?, "the environment or the config file")))
            .or_else(|| Some((profile()?, "the aliyun CLI profile")));
        if let Some((other, source)) = named.filter(|(region, _)| *region != stack.region) {
            let StackRef { name, region, .. } = stack;
            self.output.warn(format!(
                "stack {name} is in region {region}, but {source} names {other}; this command \
                 uses the stack in {region} (pass --region {region} to confirm that)"
            ));
        }
    }

    /// A destination with no credentials.
    pub(crate) fn in_region(&self, region: &Region) -> Destination {
        Destination {
            account: self.api.account_description(),
            region: region.clone(),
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
    stack: Option<&StackRef>,
    role: Option<RoleName>,
) -> Result<Option<CloudIdentity>, Error> {
    let role = match (role, stack) {
        (None, Some(stack)) => account.stack(stack.id).await?.options.ram_role_name,
        (role, _) => role,
    };
    identity_with_role(account, template, role)
}

fn identity_with_role(
    account: &Account,
    template: &Compiled,
    role: Option<RoleName>,
) -> Result<Option<CloudIdentity>, Error> {
    // This makes no network request, so any error is a mistake in the user's settings.
    CloudIdentity::new(&account.settings(), template, role).map_err(|error| Error {
        status: ExitStatus::Usage,
        ..error.into()
    })
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (account, region) = (escape_control_chars(&self.account), &self.region);
        write!(f, "Account {account}, region {region}")?;
        let Some(identity) = &self.identity else {
            return Ok(());
        };
        write!(
            f,
            "\nCredentials: {}",
            escape_control_chars(&identity.to_string())
        )?;
        match identity.selection().map(|selection| selection.ignored()) {
            None | Some([]) => Ok(()),
            Some(ignored) => write!(f, "\nNot used: {}", ignored.join(", ")),
        }
    }
}
