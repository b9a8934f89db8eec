//! Indexed schemas on disk, each named after the file that it was made from.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::time::Duration;

use rostf_template::schema::Schemas;
use sha2::{Digest, Sha256};

/// A file that is written twice within one tick of its file system's clock keeps its times.
const MTIME_RESOLUTION: Duration = Duration::from_millis(50);

#[derive(Clone, Debug)]
pub(super) struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// What `make` gives for the file `origin`, from an earlier call if that has not changed.
    ///
    /// The file's identity and times stand for its content, which would take longer to hash than
    /// a template takes to check.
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
        // A failure only costs making it again.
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
