//! Reading the files that a user names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rostf_template::{Compiled, MAX_TEMPLATE_BYTES};

use crate::commands::Context;
use crate::error::Error;

/// A file's content, and its name for messages.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file.
pub(crate) fn display_name(path: &Path) -> String {
    if is_stdin(path) {
        "<stdin>".into()
    } else {
        path.display().to_string()
    }
}

/// Reads a file, or standard input for `-`.
///
/// It stops one byte past `limit`: enough for the caller to refuse, however large the input is.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Input, Error> {
    let most = limit as u64 + 1;
    let mut bytes = Vec::new();
    let name = display_name(path);
    let outcome = if is_stdin(path) {
        io::stdin().take(most).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(most) as usize);
            file.take(most).read_to_end(&mut bytes)
        })
    };
    match outcome {
        Ok(_) => Ok(Input { name, bytes }),
        Err(cause) => Err(Error::unreadable(Path::new(&name), &cause)),
    }
}

/// Checks and compiles a template argument, and shows its warnings.
///
/// Only the operator's policy applies here. Ignores are for `check` alone.
pub(crate) fn compile_template(path: &Path, context: &Context) -> Result<Compiled, Error> {
    let Input { name, bytes } = read(path, MAX_TEMPLATE_BYTES)?;
    let compiled = rostf_template::check(&name, &bytes, context.settings.policy()).compile()?;
    context.output.diagnostics(compiled.warnings());
    Ok(compiled)
}
