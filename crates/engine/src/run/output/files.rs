//! The files that receive an engine's standard output and standard error.
//!
//! Files are used instead of pipes. If rostf crashed, a pipe would close, and SIGPIPE would kill
//! the engine before it saved its state.
//!
//! [`RecoveredRun`](crate::RecoveredRun) reads these files after a crash, so each name includes the
//! command and the format: `0001.apply.json` and `0001.apply.stderr`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::OutputFormat;
use crate::error::RunError;
use crate::files::create_file;
use crate::layout::Layout;

/// A longer line is dropped.
const MAX_LINE_BYTES: usize = 16 << 20;

const COMMANDS: [&str; 8] = [
    "apply",
    "destroy",
    "import",
    "init",
    "plan",
    "providers",
    "show",
    "validate",
];

impl OutputFormat {
    const ALL: [Self; 4] = [Self::Json, Self::Text, Self::Validation, Self::Document];

    fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Text => "text",
            Self::Validation => "validation",
            Self::Document => "document",
        }
    }
}

/// The standard output and standard error files of one engine process.
pub(crate) struct OutputFiles {
    pub(super) command: &'static str,
    pub(super) format: OutputFormat,
    pub(crate) stdout: PathBuf,
    pub(super) stderr: PathBuf,
}

impl OutputFiles {
    fn new(stdout: PathBuf, command: &'static str, format: OutputFormat) -> Self {
        Self {
            command,
            format,
            stderr: stdout.with_extension("stderr"),
            stdout,
        }
    }

    /// Chooses the file names for the next engine process in a working folder.
    pub(crate) fn next(
        layout: &Layout,
        command: &'static str,
        format: OutputFormat,
    ) -> Result<Self, RunError> {
        let number = Self::all(layout)?.len() + 1;
        let name = format!("{number:04}.{command}.{}", format.extension());
        Ok(Self::new(layout.streams().join(name), command, format))
    }

    /// The files of every process that was started in a folder, in order.
    pub(crate) fn all(layout: &Layout) -> Result<Vec<Self>, RunError> {
        let folder = layout.streams();
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(RunError::io("read", &folder))?,
        };
        let mut all: Vec<_> = entries
            .flatten()
            .filter_map(|at| Self::named(at.path()))
            .collect();
        all.sort_by_key(|(number, _)| *number);
        Ok(all.into_iter().map(|(_, files)| files).collect())
    }

    fn named(stdout: PathBuf) -> Option<(u32, Self)> {
        let mut name = stdout.file_name()?.to_str()?.split('.');
        let (number, command, extension) = (name.next()?, name.next()?, name.next()?);
        let command = COMMANDS.into_iter().find(|known| *known == command)?;
        let format = OutputFormat::ALL
            .into_iter()
            .find(|known| known.extension() == extension)?;
        Some((number.parse().ok()?, Self::new(stdout, command, format)))
    }

    /// Creates both files. The standard output file stays locked until every process has closed it,
    /// so the lock shows whether the engine is running.
    pub(crate) fn create(&self) -> Result<(File, File), RunError> {
        let stderr = create_file(&self.stderr)?;
        let stdout = create_file(&self.stdout)?;
        stdout.lock().map_err(RunError::io("lock", &self.stdout))?;
        Ok((stdout, stderr))
    }
}

/// Reads the lines of a file that is still being written.
pub(super) struct LineReader {
    file: BufReader<File>,
    partial: Vec<u8>,
    too_long: bool,
}

impl LineReader {
    pub(super) fn open(path: &Path) -> Result<Self, RunError> {
        let file = File::open(path).map_err(RunError::io("read", path))?;
        Ok(Self {
            file: BufReader::new(file),
            partial: Vec::new(),
            too_long: false,
        })
    }

    /// Returns the next complete line. An incomplete last line, as a killed engine may leave, is
    /// never returned. It could end in part of an id, or in part of a secret that masking would not
    /// recognise.
    pub(super) fn next_line(&mut self) -> Option<String> {
        loop {
            let mut limited = self.file.by_ref().take(MAX_LINE_BYTES as u64);
            if limited.read_until(b'\n', &mut self.partial).ok()? == 0 {
                return None;
            }
            if self.partial.pop_if(|last| *last == b'\n').is_some() {
                let line = std::mem::take(&mut self.partial);
                if !std::mem::take(&mut self.too_long) {
                    return Some(String::from_utf8_lossy(&line).into_owned());
                }
            } else if self.partial.len() >= MAX_LINE_BYTES {
                self.partial.clear();
                self.too_long = true;
            }
        }
    }
}
