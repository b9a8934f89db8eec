//! Encryption ("sealing") of the secret values that are stored in the database.

mod key;
mod seal;

pub(crate) use self::key::{SealingKey, check_key};
pub(crate) use self::seal::{SealLabel, Sealer};
