//! Rotation of the sealing key, in two parts.
//!
//! [`begin_rotation`] changes the database's key in one transaction. Before it commits, the old key
//! opens everything. Afterwards the new key does, because the database holds the old key sealed
//! with the new one.
//!
//! [`finish_rotation`] seals each value again, and then deletes the old key from the database. It
//! can be interrupted and repeated, and other processes can use the database meanwhile.

use std::path::PathBuf;

use crate::context::{AccountContext, ServiceContext};
use crate::database::maintenance::compact;
use crate::database::{Database, Dialect};
use crate::model::{AccountName, Error, Result};
use crate::secret::{Sealer, SealingKey};
use crate::settings::Settings;
use crate::store;
use crate::store::sealed::SealedValues;

/// The result of a rotation that has finished.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeyRotation {
    /// The id of the key that the database now has.
    pub key_id: String,
    /// `None` if the database already had the requested key.
    pub previous_key_id: Option<String>,
    /// The file that holds the new key. `None` if the operator provides the key.
    pub key_file: Option<PathBuf>,
    /// The file that holds the previous key.
    pub previous_key_file: Option<PathBuf>,
    /// How many values this run sealed with the new key.
    pub resealed: usize,
    /// The labels of the values that neither key opens. They are not changed.
    pub damaged: Vec<String>,
}

/// Makes a new key the database's key, unless an earlier run has already done so. In that case
/// `other_users` does not matter, because they have the new key or cannot write.
///
/// Afterwards `service` still has the old key, so it cannot write.
pub(crate) async fn begin_rotation(
    service: &ServiceContext,
    other_users: Option<String>,
) -> Result<()> {
    let (database, keys) = (service.database(), service.settings().keys());
    let recorded = store::sealing_key::load(&mut *database.read().await?).await?;
    let new = match (keys.new_key()?, &recorded.previous) {
        (Some(new), _) if new.id() == recorded.id => return Ok(()),
        (None, Some(_)) => return Ok(()),
        (Some(_), Some(_)) => {
            return Err(Error::NotApplicable(format!(
                "the rotation to key {} is unfinished, and ROSTF_NEW_KEY holds another key; run \
                 `rostf rotate-key` without ROSTF_NEW_KEY first",
                recorded.id
            )));
        }
        (Some(new), None) => new,
        (None, None) if keys.replaceable_file().is_some() => SealingKey::random(),
        (None, None) => {
            return Err(Error::Settings(
                "the key comes from ROSTF_KEY or through a link, so rostf cannot store a new one; \
                 make one with `openssl rand -base64 32`, save it, and set ROSTF_NEW_KEY to it"
                    .into(),
            ));
        }
    };
    if let Some(users) = other_users {
        return Err(Error::NotApplicable(format!(
            "{users}; stop every rostf server, worker and command first, because they cannot work \
             with the old key"
        )));
    }

    let mut db = database.write().await?;
    store::sealing_key::begin_rotation(&mut db, &keys.find(&recorded.id)?, &new).await?;
    if store::operation::workload(&mut db, 0).await?.running > 0 {
        return Err(Error::NotApplicable(
            "an operation is running, and could not store its state after a change of the key; \
             wait for it to end, or for its lease to expire if its worker has died"
                .into(),
        ));
    }
    let operator = AccountContext::new(service, AccountName::default());
    let detail = format!("from {} to {}", recorded.id, new.id());
    operator
        .audit(&mut db, "store.rotate-key", "store", detail)
        .await?;
    if keys.replaceable_file().is_some() {
        keys.add(&new)?;
    }
    Ok(db.commit().await?)
}

/// Replaces the key file, seals every value with the database's key, and deletes the previous key
/// from the database.
pub(crate) async fn finish_rotation(settings: &Settings) -> Result<KeyRotation> {
    let database = Database::open(&settings.home, settings.database_url.as_ref()).await?;
    let result = finish(&database, settings).await;
    database.close().await;
    result
}

async fn finish(database: &Database, settings: &Settings) -> Result<KeyRotation> {
    let keys = settings.keys();
    let recorded = store::sealing_key::load(&mut *database.read().await?).await?;
    let sealer = recorded.sealer(keys)?;
    database.key_fence().set(recorded.id.clone());
    let key_file = keys.replaceable_file();
    if key_file.is_some() {
        keys.replace_file(&keys.find(&recorded.id)?)?;
    }
    let previous_key_id = recorded.previous.map(|previous| previous.id);
    let previous_key_file = previous_key_id.as_deref().map(|id| keys.named_file(id));
    let mut rotation = KeyRotation {
        key_id: recorded.id,
        previous_key_id,
        key_file,
        previous_key_file: previous_key_file.filter(|path| path.exists()),
        resealed: 0,
        damaged: Vec::new(),
    };
    if rotation.previous_key_id.is_some() {
        reseal_all(database, &sealer, &mut rotation).await?;
        compact(&mut *database.read().await?).await?;
        let mut db = database.write().await?;
        store::sealing_key::end_rotation(&mut db).await?;
        db.commit().await?;
    }
    Ok(rotation)
}

async fn reseal_all(database: &Database, sealer: &Sealer, result: &mut KeyRotation) -> Result<()> {
    // On PostgreSQL, a transaction that changed several rows without locking their stack first
    // could deadlock with a worker.
    let values_per_transaction = match database.dialect() {
        Dialect::Sqlite => usize::MAX,
        Dialect::Postgres => 1,
    };
    let mut values = SealedValues::default();
    loop {
        let Some(batch) = values.next(&mut *database.read().await?).await? else {
            return Ok(());
        };
        let mut replacements = Vec::new();
        for value in batch {
            let label = value.label();
            match sealer.reseal(&label, &value.sealed) {
                Ok(Some(sealed)) => replacements.push((value, sealed)),
                Ok(None) => {}
                Err(_) => result.damaged.push(label.as_str().into()),
            }
        }
        for replacements in replacements.chunks(values_per_transaction) {
            let mut db = database.write().await?;
            for (old, sealed) in replacements {
                store::sealed::replace(&mut db, old, sealed).await?;
            }
            db.commit().await?;
        }
        result.resealed += replacements.len();
    }
}
