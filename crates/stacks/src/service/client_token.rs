//! Client tokens, with which a caller can repeat a request without repeating its effect.

use std::str::FromStr;

use super::handles::Account;
use crate::model::{AcceptedRequest, Caller, ClientToken, Error, Result};
use crate::store;

impl Account {
    /// A copy of this account that stores `token` with the operation that it starts. Use the copy
    /// for one request only.
    pub fn with_token(&self, token: ClientToken) -> Self {
        self.clone().with_caller(Caller {
            token: Some(token),
            ..self.context().caller().clone()
        })
    }

    /// The operation that an earlier request with this token started, if there was such a request.
    pub async fn accepted(&self, token: &ClientToken) -> Result<Option<AcceptedRequest>> {
        let db = &mut *self.database().read().await?;
        store::client_token::find(db, self.sealer(), self.name(), token).await
    }

    /// The id of the group, or of the group's operation, that an earlier request with this token
    /// made.
    pub async fn accepted_id<T: FromStr<Err = Error>>(
        &self,
        token: &ClientToken,
    ) -> Result<Option<T>> {
        let accepted = self.accepted(token).await?;
        let id = accepted.map(|it| it.started.operation.to_string().parse());
        id.transpose()
    }
}
