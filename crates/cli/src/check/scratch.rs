//! A temporary folder that an interruption does not leave behind.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io, process, thread};

use tempfile::TempDir;
use tokio::signal::unix::{SignalKind, signal};

use crate::error::Error;

/// An engine that still runs may make a file while its folder is being removed.
const REMOVAL_ATTEMPTS: usize = 10;

pub(super) struct Scratch {
    folder: TempDir,
    paths: AtomicUsize,
}

impl Scratch {
    /// From now on, SIGINT and SIGTERM remove the folder and end the process.
    pub(super) fn new() -> Result<Self, Error> {
        let failed = |cause| Error::failed(format!("cannot make a temporary folder: {cause}"));
        Ok(Self {
            folder: folder_removed_on_signal().map_err(failed)?,
            paths: AtomicUsize::new(0),
        })
    }

    /// A path in the folder that nothing has yet.
    pub(super) fn new_path(&self) -> PathBuf {
        let number = self.paths.fetch_add(1, Ordering::Relaxed);
        self.folder.path().join(number.to_string())
    }
}

fn folder_removed_on_signal() -> io::Result<TempDir> {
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
        // The engines stop by themselves when this process has gone.
        process::exit(128 + kind.as_raw_value());
    })?;
    Ok(folder)
}
