//! The format of a backup: a tar file with `manifest.json`, then `key` if the backup has the key,
//! then `rostf.db`.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::database::to_json;
use crate::model::{Error, Result, Timestamp};
use crate::private_files::open_private_file;
use crate::secret::SealingKey;

const FORMAT: u64 = 1;

const MANIFEST: &str = "manifest.json";
const KEY: &str = "key";
const DATABASE: &str = "rostf.db";

/// The most that is read of the manifest or the key.
const MAX_TEXT_BYTES: u64 = 64 * 1024;

/// A tar file ends with two empty blocks of this size.
const TAR_BLOCK: usize = 512;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Manifest {
    rostf_backup_format: u64,
    rostf_version: String,
    /// In milliseconds since 1970.
    created_at: i64,
    key_id: String,
    has_key: bool,
    database_sha256: String,
}

/// What a backup holds besides its database.
pub(super) struct Contents {
    pub(super) created_at: Timestamp,
    pub(super) key_id: String,
    pub(super) key: Option<SealingKey>,
}

/// Writes a backup of the SQLite file `database` to `output`.
pub(super) fn write(output: &File, contents: &Contents, database: &Path) -> io::Result<()> {
    let mut database = File::open(database)?;
    let manifest = to_json(&Manifest {
        rostf_backup_format: FORMAT,
        rostf_version: env!("CARGO_PKG_VERSION").into(),
        created_at: contents.created_at.millis(),
        key_id: contents.key_id.clone(),
        has_key: contents.key.is_some(),
        database_sha256: sha256(&mut database)?,
    });
    database.rewind()?;

    let mut tar = tar::Builder::new(BufWriter::new(output));
    let mut append = |name: &str, size: u64, data: &mut dyn Read| {
        let mut header = tar::Header::new_gnu();
        header.set_size(size);
        header.set_mode(0o600);
        header.set_mtime((contents.created_at.millis() / 1000).cast_unsigned());
        tar.append_data(&mut header, name, data)
    };
    append(MANIFEST, manifest.len() as u64, &mut manifest.as_bytes())?;
    if let Some(text) = contents.key.as_ref().map(SealingKey::text) {
        let mut bytes = text.expose_secret().as_bytes();
        append(KEY, bytes.len() as u64, &mut bytes)?;
    }
    append(DATABASE, database.metadata()?.len(), &mut database)?;
    tar.into_inner()?.flush()?;
    output.sync_all()
}

/// Checks the backup at `path`, and writes its database to the new file `database`.
pub(super) fn read(path: &Path, database: &Path) -> Result<Contents> {
    let damaged = |why: &dyn Display| {
        Error::Invalid(format!(
            "the backup {} is damaged or incomplete ({why}); use another copy",
            path.display()
        ))
    };
    let file = File::open(path)
        .map_err(|cause| Error::Invalid(format!("cannot read {}: {cause}", path.display())))?;
    let mut tar = tar::Archive::new(BufReader::new(file));
    let mut entries = tar.entries().map_err(Error::io("read", path))?.raw(true);
    let mut next = |name: &str| match entries.next() {
        Some(Ok(entry)) if *entry.path_bytes() == *name.as_bytes() => Some(entry),
        _ => None,
    };
    let missing = |name: &str| damaged(&format_args!("it has no {name}"));
    let text = |entry: &mut dyn Read| {
        io::read_to_string(entry.take(MAX_TEXT_BYTES)).map_err(|cause| damaged(&cause))
    };

    let mut entry = next(MANIFEST).ok_or_else(|| foreign(path))?;
    let manifest = parse_manifest(path, &text(&mut entry)?)?;
    let mut key = None;
    if manifest.has_key {
        let text = text(&mut next(KEY).ok_or_else(|| missing(KEY))?)?;
        let parsed = SealingKey::parse(&text.into(), KEY).ok();
        let right = parsed.filter(|key| key.id() == manifest.key_id);
        key = Some(right.ok_or_else(|| damaged(&"its key does not match its manifest"))?);
    }
    let mut entry = next(DATABASE).ok_or_else(|| missing(DATABASE))?;
    let mut copy = open_private_file(database)?;
    let unpack = io::copy(&mut entry, &mut copy)
        .and_then(|_| copy.sync_all())
        .and_then(|()| sha256(&mut File::open(database)?));
    if unpack.map_err(Error::io("unpack", path))? != manifest.database_sha256 {
        return Err(damaged(&"its database does not match its checksum"));
    }
    // The iterator reads the first of the two final blocks.
    if entries.next().is_some() || tar.into_inner().read_exact(&mut [0; TAR_BLOCK]).is_err() {
        return Err(damaged(&"it does not end as a tar file does"));
    }
    Ok(Contents {
        created_at: Timestamp::from_millis(manifest.created_at),
        key_id: manifest.key_id,
        key,
    })
}

fn parse_manifest(path: &Path, text: &str) -> Result<Manifest> {
    let json: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    match json["rostf-backup-format"].as_u64() {
        Some(format) if format > FORMAT => Err(Error::Invalid(format!(
            "the backup {} has format {format}, from a newer rostf; upgrade this one",
            path.display()
        ))),
        _ => serde_json::from_value(json).map_err(|_| foreign(path)),
    }
}

fn foreign(path: &Path) -> Error {
    Error::Invalid(format!(
        "{} is not a file that `rostf backup` wrote, or its beginning is damaged; if it is \
         compressed, decompress it first",
        path.display()
    ))
}

fn sha256(file: &mut File) -> io::Result<String> {
    let (mut hash, mut buffer) = (Sha256::new(), vec![0; 64 * 1024]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hash.finalize())),
            count => hash.update(&buffer[..count]),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const CONTENT: &[u8] = &[7; 1024];

    fn backup(key: SealingKey) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let [database, file] = ["database", "backup"].map(|name| folder.path().join(name));
        fs::write(&database, CONTENT).unwrap();
        let contents = Contents {
            created_at: Timestamp::now(),
            key_id: key.id(),
            key: Some(key),
        };
        write(&File::create(&file).unwrap(), &contents, &database).unwrap();
        fs::read(file).unwrap()
    }

    /// The id of the key and the database.
    fn unpack(bytes: &[u8]) -> Result<(Option<String>, Vec<u8>)> {
        let folder = tempfile::tempdir().unwrap();
        let [database, file] = ["database", "backup"].map(|name| folder.path().join(name));
        fs::write(&file, bytes).unwrap();
        let key = read(&file, &database)?.key;
        Ok((key.map(|key| key.id()), fs::read(database).unwrap()))
    }

    #[test]
    fn a_changed_or_cut_backup_never_gives_another_key_or_database() {
        let key = SealingKey::random();
        let whole = (Some(key.id()), CONTENT.to_vec());
        let bytes = backup(key);
        assert_eq!(unpack(&bytes).unwrap(), whole);

        let block_edges = (0..bytes.len()).step_by(TAR_BLOCK);
        for index in (0..bytes.len()).step_by(29).chain(block_edges) {
            assert!(unpack(&bytes[..index]).is_err(), "cut at {index}");
            let mut changed = bytes.clone();
            changed[index] ^= 1;
            // A change to the padding or to the time does no harm.
            if let Ok(found) = unpack(&changed) {
                assert_eq!(found, whole, "byte {index} changed");
            }
        }
    }

    #[test]
    fn a_newer_format_is_named_as_the_cause() {
        let newer = parse_manifest(Path::new("file"), r#"{"rostf-backup-format": 2}"#);
        assert!(newer.is_err_and(|error| error.to_string().contains("newer rostf")));
    }
}
