//! Reads the files that a user names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::Error;

/// A file's content, and the name of the file in messages.
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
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
