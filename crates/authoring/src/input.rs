//! Reads the files that a user names.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::Error;

/// A file's content, and the name of the file in messages.
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Texts that are read in place of the files on disk, so that a change can be checked before it is
/// written.
#[derive(Clone, Default)]
pub(crate) struct Unsaved(BTreeMap<PathBuf, String>);

impl Unsaved {
    /// Like [`read`], but returns the unsaved text of `path` if it has one.
    pub(crate) fn read(&self, path: &Path, limit: usize) -> Result<Input, Error> {
        match self.0.get(path) {
            Some(text) => Ok(Input {
                name: display_name(path),
                bytes: text.clone().into_bytes(),
            }),
            None => read(path, limit),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.0.iter().map(|(path, text)| (&**path, &**text))
    }
}

impl FromIterator<(PathBuf, String)> for Unsaved {
    fn from_iter<I: IntoIterator<Item = (PathBuf, String)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of the file in messages.
pub fn display_name(path: &Path) -> String {
    if is_stdin(path) {
        "<stdin>".into()
    } else {
        path.display().to_string()
    }
}

/// Reads a file, or standard input for `-`.
///
/// Reading stops one byte after `limit`. The caller can then detect an input that is too large,
/// without holding all of it in memory.
pub fn read(path: &Path, limit: usize) -> Result<Input, Error> {
    let max_bytes = limit as u64 + 1;
    let mut bytes = Vec::new();
    let name = display_name(path);
    let result = if is_stdin(path) {
        io::stdin().take(max_bytes).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(max_bytes) as usize);
            file.take(max_bytes).read_to_end(&mut bytes)
        })
    };
    match result {
        Ok(_) => Ok(Input { name, bytes }),
        Err(source) => Err(Error::read(Path::new(&name), source)),
    }
}
