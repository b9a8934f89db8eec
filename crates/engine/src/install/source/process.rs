//! Finds and runs the external programs that an installer needs.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

const MAX_OUTPUT_BYTES: u64 = 32 << 20;

pub(super) struct ProcessOutput {
    pub(super) succeeded: bool,
    pub(super) stdout: String,
    pub(super) stderr: String,
}

/// Returns every executable named `name` in `search_path`, in order.
///
/// Relative entries are skipped, so that a program in the current folder is never run.
pub(super) fn executables(name: &str, search_path: Option<&OsStr>) -> Vec<PathBuf> {
    let is_executable = |path: &PathBuf| {
        (path.metadata()).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    env::split_paths(search_path.unwrap_or_default())
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .filter(is_executable)
        .collect()
}

/// Runs `command` until it exits, or kills it after `timeout`.
pub(super) fn run(command: &mut Command, timeout: Duration) -> io::Result<ProcessOutput> {
    // Use files instead of pipes, so that the child never blocks on a full pipe.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = command
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let deadline = Instant::now() + timeout;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if Instant::now() > deadline {
            child.kill()?;
            child.wait()?;
            let reason = format!("no result after {} seconds", timeout.as_secs());
            return Err(io::Error::new(io::ErrorKind::TimedOut, reason));
        }
        thread::sleep(Duration::from_millis(10));
    };
    Ok(ProcessOutput {
        succeeded: status.success(),
        stdout: text_of(stdout)?,
        stderr: text_of(stderr)?,
    })
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
