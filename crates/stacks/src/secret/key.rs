//! The key that seals a database: from the settings, or from a file that only its owner can read.

use std::fs;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use secrecy::{ExposeSecret, SecretBox, SecretString};
use sha2::{Digest, Sha256};

use crate::database::Database;
use crate::{Error, Result};

const KEY_FILE: &str = "key";

pub(super) type KeyId = [u8; 8];

pub(super) struct Key(SecretBox<[u8; 32]>);

impl Key {
    /// Finds the key and proves that it is this database's. A new database gets a new key.
    pub(super) async fn load(
        database: &Database,
        home: &Path,
        given: Option<&SecretString>,
    ) -> Result<Self> {
        let recorded = recorded_id(database).await?;
        let (key, origin) = match Self::find(home, given, recorded.is_some())? {
            Some(found) => found,
            None => {
                let path = home.join(KEY_FILE);
                (Self::create(&path)?, path.display().to_string())
            }
        };
        let recorded = match recorded {
            Some(recorded) => recorded,
            None => record_id(database, &hex::encode(key.id())).await?,
        };
        key.require_id(&recorded, &origin)?;
        Ok(key)
    }

    /// The key that is given or saved, and where it is from. Only a database that has not been
    /// sealed may have none.
    fn find(
        home: &Path,
        given: Option<&SecretString>,
        is_sealed: bool,
    ) -> Result<Option<(Self, String)>> {
        let path = home.join(KEY_FILE);
        match given {
            Some(text) => Ok(Some((Self::parse(text, "ROSTF_KEY")?, "ROSTF_KEY".into()))),
            None if path.exists() => Ok(Some((Self::read(&path)?, path.display().to_string()))),
            None if !is_sealed => Ok(None),
            None => Err(Error::Settings(format!(
                "the database is sealed with a key, and {} is missing; \
                 restore that file or set ROSTF_KEY to what it held",
                path.display()
            ))),
        }
    }

    fn require_id(&self, recorded: &str, origin: &str) -> Result<()> {
        let id = hex::encode(self.id());
        if recorded != id {
            return Err(Error::Settings(format!(
                "the database is sealed with key {recorded}, but {origin} holds key {id}; \
                 every process that shares a database needs the same key"
            )));
        }
        Ok(())
    }

    pub(super) fn parse(text: &SecretString, origin: &str) -> Result<Self> {
        let bytes = STANDARD.decode(text.expose_secret().trim()).ok();
        match bytes.and_then(|bytes| Box::<[u8; 32]>::try_from(bytes).ok()) {
            Some(bytes) => Ok(Self(SecretBox::new(bytes))),
            None => Err(Error::Settings(format!(
                "{origin} must hold 32 bytes in base64, as `openssl rand -base64 32` prints them"
            ))),
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let origin = path.display();
        let mode = fs::metadata(path)
            .map_err(Error::io("read", path))?
            .permissions()
            .mode();
        if mode & 0o077 != 0 {
            return Err(Error::Settings(format!(
                "other users can open the key file; run `chmod 600 {origin}`"
            )));
        }
        let text = fs::read_to_string(path).map_err(Error::io("read", path))?;
        Self::parse(&text.into(), &origin.to_string())
    }

    /// When several processes race, the first file to appear is everyone's key.
    fn create(path: &Path) -> Result<Self> {
        let write = || {
            let folder = path.parent().unwrap_or(Path::new("."));
            let mut bytes = [0; 32];
            getrandom::fill(&mut bytes).map_err(std::io::Error::other)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            writeln!(file, "{}", STANDARD.encode(bytes))?;
            file.as_file().sync_all()?;
            file.persist_noclobber(path)?;
            fs::File::open(folder)?.sync_all()
        };
        match write() {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                Err(Error::io("create", path)(error))
            }
            _ => Self::read(path),
        }
    }

    pub(super) fn bytes(&self) -> &[u8; 32] {
        self.0.expose_secret()
    }

    /// Tells keys apart without revealing them.
    pub(super) fn id(&self) -> KeyId {
        let digest = Sha256::new()
            .chain_update("rostf key id")
            .chain_update(self.bytes())
            .finalize();
        std::array::from_fn(|index| digest[index])
    }
}

/// Fails as loading the key would fail for a database that has `recorded` as its key id.
/// It creates no key.
pub(crate) fn check_key(
    home: &Path,
    given: Option<&SecretString>,
    recorded: Option<&str>,
) -> Result<()> {
    match Key::find(home, given, recorded.is_some())?.zip(recorded) {
        Some(((key, origin), recorded)) => key.require_id(recorded, &origin),
        None => Ok(()),
    }
}

async fn recorded_id(database: &Database) -> Result<Option<String>> {
    let query = sqlx::query_scalar("SELECT key_id FROM sealing_key");
    Ok(query.fetch_optional(&mut *database.read().await?).await?)
}

/// Records `id` unless another process was first, and returns the one that stands.
async fn record_id(database: &Database, id: &str) -> Result<String> {
    let mut db = database.write().await?;
    let standing = sqlx::query_scalar(
        "INSERT INTO sealing_key (singleton, key_id) VALUES (1, $1)
         ON CONFLICT (singleton) DO UPDATE SET singleton = 1 RETURNING key_id",
    )
    .bind(id)
    .fetch_one(&mut *db)
    .await?;
    db.commit().await?;
    Ok(standing)
}
