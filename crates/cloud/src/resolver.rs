//! Gets a credential from the selected source, and uses it to assume the stack's role, if any.

use std::time::Duration;

use crate::credential::Credential;
use crate::error::{Cause, CredentialError};
use crate::role::{Role, RoleName};
use crate::rpc::Client;
use crate::selection::Selection;
use crate::sts::{CallerIdentity, Proof, Sts};

/// Gives credentials of one identity, as often as it is asked.
#[derive(Clone, Debug)]
pub struct Resolver {
    client: Client,
    selection: Selection,
    role: Option<AccountRole>,
}

/// A role that is known by its name, as ROS's `RamRoleName` gives it.
#[derive(Clone, Debug)]
struct AccountRole {
    name: RoleName,
    /// `None` stands for the account of the selected credential.
    account_id: Option<String>,
}

impl Resolver {
    /// A resolver that makes its calls with `client`.
    pub fn new(client: Client, selection: Selection) -> Self {
        Self {
            client,
            selection,
            role: None,
        }
    }

    /// Returns a resolver that uses the selected credential to assume the role `name`, and gives
    /// that role's credentials. Without `account_id`, STS is asked for the selected credential's
    /// account.
    pub fn assuming(self, name: RoleName, account_id: Option<String>) -> Self {
        let role = Some(AccountRole { name, account_id });
        Self { role, ..self }
    }

    /// The source of the credentials.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The client that this resolver makes its calls with.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Whether a later call of [`resolve`](Self::resolve) can give a credential that expires later.
    pub fn is_renewable(&self) -> bool {
        self.selection.source.is_renewable()
    }

    /// Gets a credential that has not expired. It lasts for `lifetime` if the source allows that.
    pub fn resolve(&self, lifetime: Duration) -> Result<Credential, CredentialError> {
        let result = match &self.role {
            Some(role) => self.assume(role, lifetime),
            None => self.selection.source.fetch(&self.client, lifetime),
        };
        result.map_err(|cause| cause.in_origin(&self.selection.origin))
    }

    /// Asks STS who owns the credential `of`. Success also shows that the cloud accepts it.
    pub fn caller_identity(&self, of: &Credential) -> Result<CallerIdentity, CredentialError> {
        let result = self.sts().caller_identity(of);
        result.map_err(|error| Cause::from(error).in_origin(&self.selection.origin))
    }

    fn assume(&self, role: &AccountRole, lifetime: Duration) -> Result<Credential, Cause> {
        let base = self.selection.source.fetch(&self.client, Duration::ZERO)?;
        let assume = || {
            let account_id = match &role.account_id {
                Some(id) => id.clone(),
                None => self.sts().caller_identity(&base)?.account_id,
            };
            let role = Role::in_account(&account_id, &role.name);
            (self.sts()).assume_role(&role, Proof::Credential(&base), lifetime)
        };
        assume().map_err(|source| Cause::AssumeRole {
            role: role.name.to_string(),
            source,
        })
    }

    fn sts(&self) -> Sts<'_> {
        Sts {
            client: &self.client,
            endpoint: &self.selection.sts_endpoint,
        }
    }
}
