//! The key that seals a database. It comes from the settings, or from a file that only its owner
//! can read.

use std::fs;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use secrecy::{ExposeSecret, SecretBox, SecretString};
use sha2::{Digest, Sha256};

use crate::model::{Error, Result};

const KEY_FILE: &str = "key";

pub(crate) type KeyId = [u8; 8];

pub(crate) struct SealingKey(SecretBox<[u8; 32]>);

impl SealingKey {
    /// Returns the key and a description of where it came from. If there is no key and the
    /// database is not sealed yet, this creates the key file.
    pub(crate) fn find_or_create(
        home: &Path,
        given: Option<&SecretString>,
        is_sealed: bool,
    ) -> Result<(Self, String)> {
        if let Some(found) = Self::find(home, given, is_sealed)? {
            return Ok(found);
        }
        let path = home.join(KEY_FILE);
        Ok((Self::create(&path)?, path.display().to_string()))
    }

    /// Returns the `given` key or the key in the key file, and a description of where it came from.
    /// It is an error if a sealed database has no key.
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
                 restore that file or set ROSTF_KEY to the key that it contained",
                path.display()
            ))),
        }
    }

    /// Fails unless this key has the id that the database has `recorded`.
    pub(crate) fn require_id(&self, recorded: &str, origin: &str) -> Result<()> {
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

    /// Creates the key file. If several processes do so at the same time, they all use the file
    /// that was created first.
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

    /// An id that distinguishes keys without revealing them.
    pub(crate) fn id(&self) -> KeyId {
        let digest = Sha256::new()
            .chain_update("rostf key id")
            .chain_update(self.bytes())
            .finalize();
        std::array::from_fn(|index| digest[index])
    }
}

/// Returns the error that loading the key would return, for a database whose key id is `recorded`.
/// No key is created.
pub(crate) fn check_key(
    home: &Path,
    given: Option<&SecretString>,
    recorded: Option<&str>,
) -> Result<()> {
    match SealingKey::find(home, given, recorded.is_some())?.zip(recorded) {
        Some(((key, origin), recorded)) => key.require_id(recorded, &origin),
        None => Ok(()),
    }
}
