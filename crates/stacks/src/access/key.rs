//! Access keys. Each belongs to one account, and is revoked but never deleted.

use std::fmt::Display;

use secrecy::{ExposeSecret, SecretString};
use strum::{Display, EnumString};
use subtle::ConstantTimeEq;

use crate::audit::Caller;
use crate::database::{Columns, Filter, Row, storable};
use crate::error::at_most;
use crate::secret::Place;
use crate::{Account, AccountName, Missing, Page, Result, Service, Timestamp};

const COLUMNS: &str = "id, account, access, description, secret, created_at, revoked_at";
/// Tells these keys from Alibaba Cloud's own, for people and for secret scanners.
const ID_PREFIX: &str = "ROSTF";

/// What a key may do in its account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Access {
    ReadOnly,
    ReadWrite,
}

/// A key that signs API requests.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AccessKey {
    pub id: String,
    pub secret: SecretString,
    pub account: AccountName,
    pub access: Access,
    pub description: String,
    pub created_at: Timestamp,
    pub revoked_at: Option<Timestamp>,
}

impl AccessKey {
    /// Whether a text has the form of a key's id.
    pub fn is_id(text: &str) -> bool {
        text.starts_with(ID_PREFIX) && text.chars().all(|it| it.is_ascii_alphanumeric())
    }

    /// Whether `given` is this key's secret. The time taken does not tell how close it was.
    pub fn has_secret(&self, given: &str) -> bool {
        self.secret
            .expose_secret()
            .as_bytes()
            .ct_eq(given.as_bytes())
            .into()
    }

    /// The account and the access are part of it, so that editing the row gains neither.
    fn place(id: &str, account: &AccountName, access: Access) -> Place {
        Place::new("access_keys.secret", format!("{id}/{account}/{access}"))
    }
}

impl Account {
    /// Makes a new key for this account.
    pub async fn create_key(&self, access: Access, description: &str) -> Result<AccessKey> {
        at_most(
            256,
            description.chars().count(),
            "characters in a description",
        )?;
        let key = AccessKey {
            id: format!("{ID_PREFIX}{}", hex::encode_upper(random::<10>())),
            secret: hex::encode(random::<24>()).into(),
            account: self.name().clone(),
            access,
            description: storable(description),
            created_at: Timestamp::now(),
            revoked_at: None,
        };
        let place = AccessKey::place(&key.id, &key.account, access);
        let mut db = self.database().write().await?;
        sqlx::query(
            "INSERT INTO access_keys (id, account, access, description, secret, created_at)
             VALUES ($1, $2, $3, $4, $5, $6)",
        )
        .bind(&key.id)
        .bind(key.account.as_str())
        .bind(access.to_string())
        .bind(&key.description)
        .bind(
            self.sealer()
                .seal(&place, key.secret.expose_secret().as_bytes()),
        )
        .bind(key.created_at.millis())
        .execute(&mut *db)
        .await?;
        self.audit(&mut db, "key.create", &key.id, access).await?;
        db.commit().await?;
        Ok(key)
    }
}

impl Service {
    /// The key with this id, revoked or not.
    pub async fn access_key(&self, id: &str) -> Result<Option<AccessKey>> {
        Ok(self
            .select_keys(Filter::on("access_keys").require("id = ?", &[id]))
            .await?
            .pop())
    }

    /// The keys of one account or of all, oldest first.
    pub async fn access_keys(&self, account: Option<&AccountName>) -> Result<Vec<AccessKey>> {
        self.select_keys(Filter::on("access_keys").any("account = ?", account))
            .await
    }

    /// Refuses the key from now on, in every process. Revoking it again changes nothing.
    pub async fn revoke_key(&self, id: &str) -> Result<AccessKey> {
        let mut key = self
            .access_key(id)
            .await?
            .ok_or_else(|| Missing::AccessKey.named(id))?;
        if key.revoked_at.is_none() {
            let now = *key.revoked_at.insert(Timestamp::now());
            let mut db = self.database().write().await?;
            let update = sqlx::query("UPDATE access_keys SET revoked_at = $2 WHERE id = $1");
            update.bind(id).bind(now.millis()).execute(&mut *db).await?;
            self.account(key.account.clone())
                .audit(&mut db, "key.revoke", id, "")
                .await?;
            db.commit().await?;
        }
        Ok(key)
    }

    /// The key's account, whose changes are audited under the key's id and `request`.
    ///
    /// The caller has proved who holds the key, and sees to its [`Access`] and its revocation.
    pub fn account_of(&self, key: &AccessKey, request: impl Display) -> Account {
        let caller = Caller {
            actor: key.id.clone(),
            request: Some(request.to_string()),
            token: None,
        };
        self.account(key.account.clone()).called_by(caller)
    }

    async fn select_keys(&self, filter: &Filter) -> Result<Vec<AccessKey>> {
        let db = &mut *self.database().read().await?;
        let rows = filter
            .rows(db, COLUMNS, "created_at, id", Page::ALL)
            .await?;
        rows.iter().map(|row| self.read_key(row)).collect()
    }

    fn read_key(&self, row: &Row) -> Result<AccessKey> {
        let (id, account, access) = (
            row.text("id")?,
            row.parsed("account")?,
            row.parsed("access")?,
        );
        let secret = self.sealer().open(
            &AccessKey::place(&id, &account, access),
            &row.sealed("secret")?,
        )?;
        Ok(AccessKey {
            id,
            secret: String::from_utf8_lossy(&secret).into_owned().into(),
            account,
            access,
            description: row.text("description")?,
            created_at: row.time("created_at")?,
            revoked_at: row.optional_time("revoked_at")?,
        })
    }
}

pub(super) fn random<const COUNT: usize>() -> [u8; COUNT] {
    let mut bytes = [0; COUNT];
    getrandom::fill(&mut bytes).expect("the operating system has a random source");
    bytes
}
