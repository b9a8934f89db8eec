//! Encryption ("sealing") of the secret values that are stored in the database.

mod key;
mod key_sources;
mod seal;

pub(crate) use self::key::SealingKey;
pub(crate) use self::key_sources::KeySources;
pub(crate) use self::seal::{SealLabel, Sealer};
