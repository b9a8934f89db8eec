//! Where the sealing key comes from: the settings, or a file that only its owner can read.
//!
//! The key file is `key` in the home folder. Any other key in that folder is in a file `key.ID`. A
//! rotation or a restore writes the next key under such a name before the database needs it, and
//! keeps the replaced key under such a name. So a process that is killed at any point leaves a
//! database whose key can be found, and no key is ever overwritten.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use secrecy::{ExposeSecret, SecretString};

use super::key::SealingKey;
use crate::model::{Error, Result, Timestamp};
use crate::private_files::sync_folder;

const KEY_FILE: &str = "key";
const KEY_VARIABLE: &str = "ROSTF_KEY";
const NEW_KEY_VARIABLE: &str = "ROSTF_NEW_KEY";

#[derive(Clone, Copy)]
pub(crate) struct KeySources<'a> {
    pub(crate) home: &'a Path,
    /// The key that is used in place of the key file.
    pub(crate) given: Option<&'a SecretString>,
    /// The key that a rotation changes to. It also opens a database that has been changed to it.
    pub(crate) given_new: Option<&'a SecretString>,
}

impl KeySources<'_> {
    /// The key with the `id` that a database has recorded.
    pub(crate) fn find(&self, id: &str) -> Result<SealingKey> {
        if let Some(key) = self.new_key()?.filter(|key| key.id() == id) {
            return Ok(key);
        }
        if let Some(text) = self.given {
            return require_id(SealingKey::parse(text, KEY_VARIABLE)?, id, KEY_VARIABLE);
        }
        // `key.ID` is read first, because a rotation in another process may rename it to `key`.
        let named = read(&self.named_file(id));
        let path = self.file();
        let main = read(&path).and_then(|key| match key {
            Some(key) => require_id(key, id, &path.display().to_string()),
            None => Err(Error::Settings(format!(
                "the database is sealed with key {id}, and {} is missing; \
                 restore that file or set {KEY_VARIABLE} to the key that it contained",
                path.display()
            ))),
        });
        main.or_else(|error| named?.filter(|key| key.id() == id).ok_or(error))
    }

    /// The key for a database that has none yet. If no key exists, this creates the key file.
    /// Processes that do so at the same time all get the key that was written first.
    pub(crate) fn find_or_create(&self) -> Result<SealingKey> {
        loop {
            if let Some(key) = self.configured()? {
                return Ok(key);
            }
            let path = self.file();
            if path.is_symlink() {
                return Err(Error::io("follow the link", &path)(
                    ErrorKind::NotFound.into(),
                ));
            }
            create(&path, &SealingKey::random())?;
        }
    }

    /// Returns the error that opening a database with the key id `recorded` would return. No key is
    /// created.
    pub(crate) fn check(&self, recorded: Option<&str>) -> Result<()> {
        match recorded {
            Some(id) => self.find(id).map(drop),
            None => self.configured().map(drop),
        }
    }

    pub(crate) fn new_key(&self) -> Result<Option<SealingKey>> {
        let parse = |text| SealingKey::parse(text, NEW_KEY_VARIABLE);
        self.given_new.map(parse).transpose()
    }

    /// The key file, if rostf may replace it. It may not if the key is given in the settings, or if
    /// the file is a link, as it is when a secret manager provides it.
    pub(crate) fn replaceable_file(&self) -> Option<PathBuf> {
        Some(self.file()).filter(|path| self.given.is_none() && !path.is_symlink())
    }

    /// Writes `key` to the file `key.ID`, and returns that path. From now on [`Self::find`] finds
    /// the key, unless the settings give one.
    pub(crate) fn add(&self, key: &SealingKey) -> Result<PathBuf> {
        let path = self.named_file(&key.id());
        create(&path, key)?;
        match read(&path)? {
            Some(found) if found.id() == key.id() => Ok(path),
            _ => Err(Error::Settings(format!(
                "{} holds another key than its name says; move it away",
                path.display()
            ))),
        }
    }

    /// Makes `key` the content of the key file, and keeps the file's old content as `key.ID`. Only
    /// one process may call this at a time.
    pub(crate) fn replace_file(&self, key: &SealingKey) -> Result<()> {
        let path = self.file();
        let old_id = match fs::read(&path) {
            Ok(bytes) => {
                let text = String::from_utf8_lossy(&bytes).into_owned().into();
                let unreadable = |_| format!("unreadable-{}", Timestamp::now().millis());
                Some(SealingKey::parse(&text, KEY_FILE).map_or_else(unreadable, |old| old.id()))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(Error::io("read", &path)(error)),
        };
        if old_id == Some(key.id()) {
            return Ok(());
        }
        let next = self.add(key)?;
        if let Some(id) = old_id {
            fs::rename(&path, self.named_file(&id)).map_err(Error::io("rename", &path))?;
        }
        fs::rename(&next, &path).map_err(Error::io("rename", &next))?;
        sync_folder(self.home)
    }

    /// The path `key.ID`.
    pub(crate) fn named_file(&self, id: &str) -> PathBuf {
        // An id can come from a damaged database or backup, and must not name another folder.
        self.home
            .join(format!("{KEY_FILE}.{}", id.replace('/', "_")))
    }

    fn file(&self) -> PathBuf {
        self.home.join(KEY_FILE)
    }

    fn configured(&self) -> Result<Option<SealingKey>> {
        match self.given {
            Some(text) => SealingKey::parse(text, KEY_VARIABLE).map(Some),
            None => read(&self.file()),
        }
    }
}

fn require_id(key: SealingKey, recorded: &str, origin: &str) -> Result<SealingKey> {
    let id = key.id();
    if id != recorded {
        return Err(Error::Settings(format!(
            "the database is sealed with key {recorded}, but {origin} holds key {id}; \
             every process that shares a database needs the same key, which after \
             `rostf rotate-key` is the new one"
        )));
    }
    Ok(key)
}

/// Reads a key file. Returns `None` if it does not exist.
fn read(path: &Path) -> Result<Option<SealingKey>> {
    let file = match fs::File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened.map_err(Error::io("read", path))?,
    };
    let metadata = file.metadata().map_err(Error::io("read", path))?;
    let origin = path.display().to_string();
    if metadata.permissions().mode() & 0o077 != 0 {
        return Err(Error::Settings(format!(
            "other users can open the key file; run `chmod 600 {origin}`"
        )));
    }
    let text = io::read_to_string(file).map_err(Error::io("read", path))?;
    SealingKey::parse(&text.into(), &origin).map(Some)
}

/// Writes a key file atomically. Does nothing if the file exists.
fn create(path: &Path, key: &SealingKey) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let write = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(key.text().expose_secret().as_bytes())?;
        file.as_file().sync_all()?;
        file.persist_noclobber(path)?;
        Ok(())
    };
    match write() {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => {
            Err(Error::io("create", path)(error))
        }
        _ => sync_folder(folder),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_keys_are_found_at_each_step_of_replacing_the_key_file() {
        for steps_done in 0..3 {
            let home = tempfile::tempdir().unwrap();
            let keys = KeySources {
                home: home.path(),
                given: None,
                given_new: None,
            };
            let (old, new) = (keys.find_or_create().unwrap(), SealingKey::random());
            let added = keys.add(&new).unwrap();
            let renames = [
                (keys.file(), keys.named_file(&old.id())),
                (added, keys.file()),
            ];
            for (from, to) in &renames[..steps_done] {
                fs::rename(from, to).unwrap();
            }
            let both_are_found = || [&old, &new].iter().all(|key| keys.find(&key.id()).is_ok());
            assert!(both_are_found());

            keys.replace_file(&new).unwrap();

            assert!(both_are_found());
            assert_eq!(keys.find_or_create().unwrap().id(), new.id());
            assert_eq!(fs::read_dir(home.path()).unwrap().count(), 2);
        }
    }
}
