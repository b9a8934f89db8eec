//! Unpacks a downloaded archive, with limits on its size and without writing outside the target
//! folder.
//!
//! No links are created. A link to a file in the same archive becomes a copy, and other links are
//! skipped. The `unpack` functions of the archive crates are not used, because they create links
//! and have no size limits.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use bzip2::read::MultiBzDecoder;
use flate2::read::GzDecoder;

use super::error::{FetchError, io_error};
use super::zstd::ZstdReader;

const MAX_ENTRIES: usize = 20_000;
const MAX_LINK_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ArchiveFormat {
    Zip,
    TarGz,
}

/// The two formats of a conda package.
#[derive(Clone, Copy)]
pub(super) enum CondaFormat {
    /// A zip file that holds the package's files as `pkg-NAME.tar.zst`.
    Conda,
    TarBz2,
}

/// The maximum size of a package in MiB, before and after unpacking.
#[derive(Clone, Copy)]
pub(super) struct SizeLimits {
    pub(super) packed: u64,
    pub(super) unpacked: u64,
}

impl SizeLimits {
    /// The aws provider unpacks to more than 1 GiB.
    pub(super) const PROGRAM: Self = Self {
        packed: 1024,
        unpacked: 4096,
    };
    pub(super) const MODULE: Self = Self {
        packed: 64,
        unpacked: 256,
    };
}

/// Writes the files of `archive`, read-only, into the empty folder `root`.
pub(super) fn unpack(
    archive: File,
    format: ArchiveFormat,
    limits: SizeLimits,
    root: &Path,
) -> Result<(), FetchError> {
    let mut extractor = Extractor::new(root, limits);
    match format {
        ArchiveFormat::Zip => extractor.read_zip(archive)?,
        ArchiveFormat::TarGz => extractor.read_tar(archive)?,
    }
    extractor.copy_links()
}

/// Extracts the first file of a conda package whose name satisfies `is_program`, and writes it to
/// `root` as `name`.
pub(super) fn extract_program(
    package: File,
    format: CondaFormat,
    is_program: &dyn Fn(&str) -> bool,
    root: &Path,
    name: &str,
) -> Result<(), FetchError> {
    let mut zip;
    let stream: Box<dyn Read> = match format {
        CondaFormat::TarBz2 => Box::new(MultiBzDecoder::new(package)),
        CondaFormat::Conda => {
            zip = zip::ZipArchive::new(io::BufReader::new(package)).map_err(archive_error)?;
            let is_payload = |name: &str| name.starts_with("pkg-") && name.ends_with(".tar.zst");
            let index = (zip.file_names()).position(|name| name.is_ok_and(|it| is_payload(&it)));
            let index = index.ok_or_else(|| archive_error("it has no file pkg-*.tar.zst"))?;
            Box::new(ZstdReader::new(zip.by_index(index).map_err(archive_error)?))
        }
    };
    let mut tar = tar::Archive::new(stream.take(SizeLimits::PROGRAM.unpacked << 20));
    for entry in tar.entries().map_err(archive_error)? {
        let mut entry = entry.map_err(archive_error)?;
        let path = entry.path().map_err(archive_error)?;
        let has_name = (path.file_name().and_then(|it| it.to_str())).is_some_and(is_program);
        // Licence texts and shell completions may be named after the program.
        let is_data = ["info", "share", "etc"]
            .iter()
            .any(|it| path.starts_with(it));
        if has_name && !is_data && entry.header().entry_type().is_file() {
            return Extractor::new(root, SizeLimits::PROGRAM).write(
                Path::new(name),
                0o755,
                &mut entry,
            );
        }
    }
    Err(FetchError::NotFound(
        "that package lacks the program".into(),
    ))
}

struct Extractor<'a> {
    root: &'a Path,
    limits: SizeLimits,
    written: u64,
    entries: usize,
    /// The path and the target of each link in the archive.
    links: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Extractor<'a> {
    fn new(root: &'a Path, limits: SizeLimits) -> Self {
        Self {
            root,
            limits,
            written: 0,
            entries: 0,
            links: Vec::new(),
        }
    }

    fn read_zip(&mut self, archive: File) -> Result<(), FetchError> {
        let mut zip = zip::ZipArchive::new(io::BufReader::new(archive)).map_err(archive_error)?;
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index).map_err(archive_error)?;
            let name = self.check_entry(Path::new(&*entry.name().map_err(archive_error)?))?;
            if entry.is_symlink() {
                let link = io::read_to_string((&mut entry).take(MAX_LINK_BYTES));
                self.links.push((name, link.map_err(archive_error)?.into()));
            } else if !entry.is_dir() {
                self.write(&name, entry.unix_mode().unwrap_or(0), &mut entry)?;
            }
        }
        Ok(())
    }

    fn read_tar(&mut self, archive: File) -> Result<(), FetchError> {
        // Limit the decompressed stream too, because headers and skipped entries do not count
        // towards `written`.
        let stream = GzDecoder::new(archive).take((2 * self.limits.unpacked) << 20);
        let mut tar = tar::Archive::new(stream);
        for entry in tar.entries().map_err(archive_error)? {
            let mut entry = entry.map_err(archive_error)?;
            let name = self.check_entry(&entry.path().map_err(archive_error)?)?;
            let kind = entry.header().entry_type();
            if kind.is_file() {
                self.write(&name, entry.header().mode().unwrap_or(0), &mut entry)?;
            } else if let Some(link) = entry.link_name().map_err(archive_error)? {
                // The target of a hard link is relative to the root of the archive, so add one `..`
                // for each parent folder of the link.
                let ascent = name.iter().skip(1).filter(|_| kind.is_hard_link());
                let link = ascent.map(|_| "..").collect::<PathBuf>().join(link);
                self.links.push((name, link));
            }
        }
        // Read the stream to its end, because gzip verifies its checksum only there.
        io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(archive_error)?;
        Ok(())
    }

    fn check_entry(&mut self, name: &Path) -> Result<PathBuf, FetchError> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            let reason = format!("its archive has more than {MAX_ENTRIES} entries");
            return Err(FetchError::Corrupt(reason));
        }
        normalize_relative(name).ok_or_else(|| {
            FetchError::Corrupt(format!("its archive would write outside itself: {name:?}"))
        })
    }

    fn write(&mut self, name: &Path, mode: u32, content: &mut dyn Read) -> Result<(), FetchError> {
        let path = self.root.join(name);
        let created = fs::create_dir_all(path.parent().unwrap_or(self.root)).and_then(|()| {
            File::options()
                .write(true)
                .create_new(true)
                .mode(if mode & 0o100 == 0 { 0o444 } else { 0o555 })
                .open(&path)
        });
        let mut file = created.map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
                FetchError::Corrupt(format!("its archive uses the name {name:?} twice"))
            }
            _ => io_error(&path)(error).into(),
        })?;

        let mut buffer = vec![0; 1 << 16];
        loop {
            let count = content.read(&mut buffer).map_err(archive_error)?;
            if count == 0 {
                return Ok(file.sync_all().map_err(io_error(&path))?);
            }
            self.written += count as u64;
            if self.written > self.limits.unpacked << 20 {
                let reason = format!("it unpacks to more than {} MiB", self.limits.unpacked);
                return Err(FetchError::Corrupt(reason));
            }
            file.write_all(&buffer[..count]).map_err(io_error(&path))?;
        }
    }

    fn copy_links(mut self) -> Result<(), FetchError> {
        for (name, link) in std::mem::take(&mut self.links) {
            let original = name
                .parent()
                .and_then(|from| normalize_relative(&from.join(link)));
            let original = original.map(|original| self.root.join(original));
            if let Some(original) = original.filter(|original| original.is_file()) {
                self.write(
                    &name,
                    0,
                    &mut File::open(&original).map_err(io_error(&original))?,
                )?;
            }
        }
        Ok(())
    }
}

/// Resolves `.` and `..` in `path`. Returns `None` if the path is absolute or leads outside the
/// folder in which it starts.
pub(super) fn normalize_relative(path: &Path) -> Option<PathBuf> {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => normalized.push(name),
            Component::CurDir => {}
            Component::ParentDir => normalized.pop().then_some(())?,
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(normalized)
}

fn archive_error(error: impl Display) -> FetchError {
    FetchError::Corrupt(format!("its archive is damaged: {error}"))
}

#[cfg(test)]
mod tests {
    use std::io::Seek;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    const ONE_MIB: SizeLimits = SizeLimits {
        packed: 1,
        unpacked: 1,
    };

    /// Unpacks into `root` under a new folder. A content of `-> X` makes a link to X.
    fn unpacked(entries: &[(&str, &str)]) -> (tempfile::TempDir, Result<(), String>) {
        let mut zip = ZipWriter::new(tempfile::tempfile().unwrap());
        let options = SimpleFileOptions::default();
        for (name, content) in entries {
            if let Some(link) = content.strip_prefix("-> ") {
                zip.add_symlink(name, link, options).unwrap();
            } else {
                zip.start_file(name, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
        let mut archive = zip.finish().unwrap();
        archive.rewind().unwrap();
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("neighbour"), "private").unwrap();
        let result = unpack(
            archive,
            ArchiveFormat::Zip,
            ONE_MIB,
            &folder.path().join("root"),
        );
        (folder, result.map_err(|error| format!("{error:?}")))
    }

    #[test]
    fn a_name_that_leaves_the_folder_is_refused() {
        for name in ["../out", "a/../../out"] {
            let (folder, result) = unpacked(&[(name, "x")]);
            assert!(result.unwrap_err().contains("outside itself"), "{name}");
            assert!(!folder.path().join("out").exists());
        }
        assert_eq!(normalize_relative(Path::new("/out")), None);
    }

    #[test]
    fn links_become_copies_or_nothing() {
        let (folder, result) = unpacked(&[
            ("sub/versions.tf", "-> ../versions.tf"),
            ("versions.tf", "shared"),
            ("leak", "-> ../neighbour"),
            ("up", "-> .."),
            ("up/out", "x"),
        ]);
        result.unwrap();
        let root = folder.path().join("root");
        let copy = root.join("sub/versions.tf");
        assert_eq!(fs::read_to_string(&copy).unwrap(), "shared");
        assert!(!copy.is_symlink());
        assert!(root.join("leak").symlink_metadata().is_err());
        assert!(!folder.path().join("out").exists());
    }

    #[test]
    fn the_size_limit_counts_all_files_and_copies() {
        let half = "0".repeat(1 << 19);
        unpacked(&[("a", &half), ("b", &half)]).1.unwrap();
        let (_, result) = unpacked(&[("a", &half), ("b", &half), ("c", "-> a")]);
        assert!(result.unwrap_err().contains("more than 1 MiB"));
    }
}
