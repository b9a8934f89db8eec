//! The actions, and what each is given to work with.

mod actions;
mod change_set;
mod drift;
mod extension;
mod paging;
mod service;
mod stack;
mod tag;
mod template;

use std::str::FromStr;

use rostf_stacks::{Accepted, Account, ClientToken, Error, Missing, Region, Stack, StackId};
use serde_json::{Value, json};

pub(crate) use self::actions::Action;
use crate::router::Shared;
use crate::rpc::{ApiError, Parameters};

/// What differs between two attempts at one request.
const PER_ATTEMPT: &[&str] = &[
    "AccessKeyId",
    "Action",
    "Format",
    "SecurityToken",
    "Signature",
    "SignatureMethod",
    "SignatureNonce",
    "SignatureType",
    "SignatureVersion",
    "Timestamp",
    "Version",
];

/// One authenticated request.
pub(crate) struct Call {
    pub(crate) shared: Shared,
    pub(crate) account: Account,
    pub(crate) action: &'static str,
    pub(crate) parameters: Parameters,
    /// The address by which the client reached the server.
    pub(crate) host: String,
}

impl Call {
    fn region(&self) -> Result<Region, ApiError> {
        self.parameters.parsed("RegionId")
    }

    /// The id in the parameter `name`. Text that is no id names nothing, as in ROS.
    fn id<T: FromStr>(&self, name: &str, kind: Missing) -> Result<T, ApiError> {
        parse_id(self.parameters.required(name)?, kind)
    }

    /// The stack that `StackId` names.
    async fn stack(&self) -> Result<Stack, ApiError> {
        let id = self.id("StackId", Missing::Stack)?;
        self.stack_of(id, Missing::Stack, id).await
    }

    /// The stack `id`, which owns the thing asked for. Neither exists in another region.
    async fn stack_of(
        &self,
        id: StackId,
        kind: Missing,
        thing: impl ToString,
    ) -> Result<Stack, ApiError> {
        let region: Option<Region> = self.parameters.optional("RegionId")?;
        let stack = self.account.stack(id).await?;
        match region {
            Some(region) if region != stack.region => {
                Err(Error::NotFound(kind, format!("{} in {region}", thing.to_string())).into())
            }
            _ => Ok(stack),
        }
    }

    /// Starts an operation with `start`, unless this request's `ClientToken` already has.
    async fn once<F>(&self, start: impl FnOnce(Account) -> F) -> Result<Accepted, ApiError>
    where
        F: Future<Output = Result<Accepted, ApiError>>,
    {
        let Some(token) = self.parameters.text("ClientToken") else {
            return start(self.account.clone()).await;
        };
        let lasting = self
            .parameters
            .iter()
            .filter(|(name, _)| !PER_ATTEMPT.contains(name));
        let token = ClientToken::new(self.action, token, lasting)?;
        if let Some(accepted) = self.account.accepted(&token).await? {
            return Ok(accepted);
        }
        match start(self.account.with_token(token.clone())).await {
            // A twin of this request may have won meanwhile, and taken the name or the stack.
            Err(error) => self.account.accepted(&token).await?.ok_or(error),
            accepted => accepted,
        }
    }
}

fn parse_id<T: FromStr>(text: &str, kind: Missing) -> Result<T, ApiError> {
    text.parse()
        .map_err(|_| Error::NotFound(kind, format!("{text:.100}")).into())
}

/// One object with the fields of two. The second's win.
fn merged(first: impl serde::Serialize, second: Value) -> Value {
    let mut all = json!(first);
    if let (Value::Object(all), Value::Object(more)) = (&mut all, second) {
        all.extend(more);
    }
    all
}
