//! A temporary folder that is also removed when the process is interrupted.

use std::{fs, io, process, thread};

use tempfile::TempDir;
use tokio::signal::unix::{SignalKind, signal};

use crate::error::Error;

/// Removal is repeated, because a running engine may create a file while its folder is being
/// removed.
const REMOVAL_ATTEMPTS: usize = 10;

/// Creates the folder. From now on, SIGINT and SIGTERM remove the folder and end the process.
pub(crate) fn removed_on_signal() -> Result<TempDir, Error> {
    create().map_err(|cause| Error::failed(format!("cannot make a temporary folder: {cause}")))
}

fn create() -> io::Result<TempDir> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()?;
    let (interrupt, terminate) = (SignalKind::interrupt(), SignalKind::terminate());
    let (mut interrupts, mut terminations) = {
        let _inside = runtime.enter();
        (signal(interrupt)?, signal(terminate)?)
    };
    let folder = TempDir::with_prefix("rostf-")?;
    let path = folder.path().to_owned();
    thread::Builder::new().spawn(move || {
        let kind = runtime.block_on(async {
            tokio::select! {
                _ = interrupts.recv() => interrupt,
                _ = terminations.recv() => terminate,
            }
        });
        let _ = (0..REMOVAL_ATTEMPTS).any(|_| fs::remove_dir_all(&path).is_ok());
        // Each engine's watchdog stops the engine once this process has exited.
        process::exit(128 + kind.as_raw_value());
    })?;
    Ok(folder)
}
