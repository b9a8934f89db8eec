//! Reads a settings file in TOML.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::input;

const MAX_BYTES: usize = 1 << 20;

/// Reads a TOML file. An error gives the line number but does not quote the line, because the line
/// may contain a credential.
pub fn read<T: DeserializeOwned>(file: &Path) -> Result<T, Error> {
    let input::Input { name, bytes } = input::read(file, MAX_BYTES)?;
    if bytes.len() > MAX_BYTES {
        return Err(Error::TomlTooLarge { name });
    }
    let text = String::from_utf8(bytes).map_err(|source| Error::TomlEncoding {
        name: name.clone(),
        source,
    })?;
    let text = text.trim_start_matches('\u{feff}');
    toml::from_str(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(start).filter(|&b| b == b'\n').count();
        let message = error.message().to_owned();
        Error::TomlInvalid {
            name,
            line,
            message,
        }
    })
}
