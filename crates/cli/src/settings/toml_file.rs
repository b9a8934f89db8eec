//! Reading a settings file.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::input;

const SIZE_LIMIT: usize = 1 << 20;

/// Reads a TOML file. A fault is told by line, without quoting the line: it may hold a credential.
pub(crate) fn read_toml<T: DeserializeOwned>(file: &Path) -> Result<T, Error> {
    let input::Input { name, bytes } = input::read(file, SIZE_LIMIT)?;
    if bytes.len() > SIZE_LIMIT {
        return Err(Error::usage(format!("{name} is larger than 1 MiB")));
    }
    let text = String::from_utf8(bytes).map_err(|_| {
        Error::usage(format!("{name} is not UTF-8 text")).with_help("save it as UTF-8".to_owned())
    })?;
    let text = text.trim_start_matches('\u{feff}');
    toml::from_str(text).map_err(|fault| {
        let start = fault.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(start).filter(|&b| b == b'\n').count();
        Error::usage(format!("{name}:{line}: {}", fault.message()))
    })
}
