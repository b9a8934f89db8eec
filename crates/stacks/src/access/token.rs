//! Client tokens, which let a caller repeat a request without repeating its effect.
//!
//! A token is stored by the transaction that admits its operation, so neither exists without
//! the other. Of two requests that race, the token's primary key lets one commit.

use std::time::Duration;

use sha2::{Digest, Sha256};

use crate::audit::Caller;
use crate::database::{Columns, Connection, or_conflict, to_json};
use crate::secret::Place;
use crate::{Account, ChangeSetId, Error, Result, Started, Timestamp};

const MEMORY: Duration = Duration::from_hours(7 * 24);

/// A caller's name for one request, with a hash of what that request asks.
#[derive(Clone)]
pub struct ClientToken {
    action: &'static str,
    token: String,
    fingerprint: Vec<u8>,
}

/// What a request started.
#[derive(Clone, Copy, Debug)]
pub struct Accepted {
    pub started: Started,
    /// The change set that the operation plans or executes.
    pub change_set: Option<ChangeSetId>,
}

impl From<Started> for Accepted {
    fn from(started: Started) -> Self {
        Self {
            started,
            change_set: None,
        }
    }
}

impl ClientToken {
    /// The token of a request for `action`, whose `parameters` come in a fixed order.
    pub fn new<'a>(
        action: &'static str,
        token: &str,
        parameters: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if !(1..=64).contains(&token.len()) || !token.chars().all(allowed) {
            return Err(Error::Invalid(
                "a client token has 1 to 64 ASCII letters, digits, `-` and `_`".into(),
            ));
        }
        let fingerprint = Sha256::digest(to_json(&parameters.collect::<Vec<_>>())).to_vec();
        Ok(Self {
            action,
            token: token.into(),
            fingerprint,
        })
    }
}

impl Account {
    /// This account, for starting the one operation that `token` stands for.
    pub fn with_token(&self, token: ClientToken) -> Self {
        self.clone().called_by(Caller {
            token: Some(token),
            ..self.caller().clone()
        })
    }

    /// What an earlier request with this token started, if there was one.
    pub async fn accepted(&self, token: &ClientToken) -> Result<Option<Accepted>> {
        let row = sqlx::query(
            "SELECT fingerprint, stack_id, operation_id, change_set_id FROM client_tokens
             WHERE account = $1 AND action = $2 AND token = $3",
        )
        .bind(self.name().as_str())
        .bind(token.action)
        .bind(&token.token)
        .fetch_optional(&mut *self.database().read().await?)
        .await?;
        let Some(row) = row else { return Ok(None) };
        if self
            .sealer()
            .open(&self.token_place(token), &row.sealed("fingerprint")?)?
            != token.fingerprint
        {
            return Err(Error::TokenReused);
        }
        Ok(Some(Accepted {
            started: Started {
                stack: row.parsed("stack_id")?,
                operation: row.parsed("operation_id")?,
            },
            change_set: row.optional("change_set_id")?,
        }))
    }

    /// Ties the caller's token, if it has one, to the operation that `db` admits.
    pub(crate) async fn spend_token(&self, db: &mut Connection, accepted: Accepted) -> Result<()> {
        let Some(token) = &self.caller().token else {
            return Ok(());
        };
        sqlx::query(
            "INSERT INTO client_tokens (account, action, token, fingerprint, stack_id,
                                        operation_id, change_set_id, expires_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        )
        .bind(self.name().as_str())
        .bind(token.action)
        .bind(&token.token)
        .bind(
            self.sealer()
                .seal(&self.token_place(token), &token.fingerprint),
        )
        .bind(accepted.started.stack.to_string())
        .bind(accepted.started.operation.to_string())
        .bind(accepted.change_set.map(|id| id.to_string()))
        .bind(Timestamp::after(MEMORY).millis())
        .execute(db)
        .await
        .map_err(|error| or_conflict(error, || Error::TokenReused))?;
        Ok(())
    }

    fn token_place(&self, ClientToken { action, token, .. }: &ClientToken) -> Place {
        Place::new(
            "client_tokens.fingerprint",
            format!("{}/{action}/{token}", self.name()),
        )
    }
}
