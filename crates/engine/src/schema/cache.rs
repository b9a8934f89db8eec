//! A disk cache of indexed schemas. The key of an entry is derived from the metadata of the schema
//! file or provider binary that the entry came from.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::time::Duration;

use rostf_template::schema::Schemas;
use sha2::{Digest, Sha256};

/// If a file is written twice within this time, its timestamps may not change. A file that is newer
/// than this is therefore not cached.
const MTIME_RESOLUTION: Duration = Duration::from_millis(50);

#[derive(Clone, Debug)]
pub(super) struct SchemaCache {
    folder: PathBuf,
}

impl SchemaCache {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Returns the cached schemas for the file whose metadata is `origin`. If there are none, calls
    /// `load` and caches the result.
    ///
    /// A change to the file is detected by its inode, size and timestamps. Hashing its content
    /// would take longer than checking a template.
    pub(super) fn get_or_load<E>(
        &self,
        origin: &Metadata,
        variant: &str,
        load: impl FnOnce() -> Result<Schemas, E>,
    ) -> Result<Schemas, E> {
        let just_written = (origin.modified().ok())
            .and_then(|time| time.elapsed().ok())
            .is_some_and(|age| age < MTIME_RESOLUTION);
        if !origin.is_file() || just_written {
            return load();
        }
        let identity = (origin.dev(), origin.ino(), origin.size());
        let times = (origin.mtime(), origin.ctime(), origin.ctime_nsec());
        let digest = Sha256::digest(format!("{identity:?} {times:?} {variant}"));
        let name = hex::encode(&digest[..16]);
        if let Some(schemas) = self.open(&name) {
            return Ok(schemas);
        }
        let schemas = load()?;
        // If saving fails, the schema is only loaded again next time.
        if let Err(error) = self.save(&name, &schemas) {
            tracing::debug!(%error, "cannot cache a schema");
        }
        Ok(schemas)
    }

    fn open(&self, name: &str) -> Option<Schemas> {
        let file = File::open(self.folder.join(name)).ok()?;
        let size = file.metadata().ok()?.len();
        let schemas = Schemas::open(size, move |buffer, at| file.read_exact_at(buffer, at));
        schemas.ok().filter(|schemas| !schemas.is_empty())
    }

    fn save(&self, name: &str, schemas: &Schemas) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o644))
            .tempfile_in(&self.folder)?;
        file.write_all(&schemas.pack().map_err(io::Error::other)?)?;
        file.as_file().sync_data()?;
        file.persist(self.folder.join(name))?;
        Ok(())
    }
}
