//! Starts the real provider, and finds out why it has ended.
//!
//! The provider stays in the engine's process group and sandbox. It outlives the simulator process
//! that starts it, and rostf kills it with that group when the engine exits.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rostf_engine::simulation::{Forwarding, spawn_without_network};
use rustix::process::{Pid, Signal, kill_process};
use serde::{Deserialize, Serialize};

use super::failure::Failure;

const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// The limit on the text that is quoted from a crashed provider.
const MAX_REASON_CHARS: usize = 300;

/// Where a running provider accepts calls.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Endpoint {
    pub(super) socket: PathBuf,
    pub(super) protocol: u8,
}

/// Starts the provider and waits for its handshake. `files` is the path of its output files,
/// without the extension.
pub(super) async fn start(settings: &Forwarding, files: &Path) -> Result<Endpoint, Failure> {
    let stdout = files.with_extension("stdout");
    let mut command = Command::new(&settings.program);
    command
        .envs(&settings.variables)
        .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
        .stdin(Stdio::null())
        .stdout(File::create(&stdout)?)
        .stderr(File::create(files.with_extension("stderr"))?);
    let mut child = match settings.blocks_network {
        true => spawn_without_network(&mut command)?,
        false => command.spawn()?,
    };
    let endpoint = wait_for_handshake(&mut child, &stdout, settings.timeout).await;
    if endpoint.is_err() {
        let _ = child.kill().and_then(|()| child.wait());
    }
    endpoint?.ok_or_else(|| match cause_of_exit(files) {
        Failure::NeedsNetwork => Failure::NeedsNetwork,
        crash => Failure::CannotStart(format!("it {crash}")),
    })
}

/// Returns `None` if the provider exits first.
async fn wait_for_handshake(
    child: &mut Child,
    stdout: &Path,
    timeout: Duration,
) -> Result<Option<Endpoint>, Failure> {
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if let Some((line, _)) = String::from_utf8_lossy(&fs::read(stdout)?).split_once('\n') {
            return parse_handshake(line).map(Some);
        }
        if start.elapsed() > timeout {
            return Err(Failure::TimedOut(timeout.as_secs()));
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    Ok(None)
}

pub(super) fn parse_handshake(line: &str) -> Result<Endpoint, Failure> {
    let fields: Vec<_> = line.trim_end().split('|').collect();
    match fields[..] {
        ["1", protocol @ ("5" | "6"), "unix", socket, "grpc", ..] => Ok(Endpoint {
            socket: socket.into(),
            protocol: if protocol == "5" { 5 } else { 6 },
        }),
        _ => Err(Failure::CannotStart(format!(
            "it printed `{}` in place of a handshake",
            shortened(line)
        ))),
    }
}

/// Reads the standard error of a provider that has ended. Providers are written in Go, whose
/// runtime prints the panic or the signal there.
pub(super) fn cause_of_exit(files: &Path) -> Failure {
    let stderr = fs::read(files.with_extension("stderr")).unwrap_or_default();
    let stderr = String::from_utf8_lossy(&stderr);
    if stderr.lines().any(|line| line.starts_with("SIGSYS")) {
        return Failure::NeedsNetwork;
    }
    let is_cause = |line: &&str| {
        ["panic:", "fatal error:", "SIG"]
            .iter()
            .any(|it| line.starts_with(it))
    };
    Failure::Crashed(
        stderr
            .lines()
            .find(is_cause)
            .map(shortened)
            .unwrap_or_default(),
    )
}

/// Waits for the lock that allows one call at a time. It is held until the result is dropped.
pub(super) async fn lock(files: &Path) -> io::Result<File> {
    let file = File::create(files.with_extension("lock"))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL_INTERVAL).await,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}

pub(super) fn kill(process_id: i32) {
    if let Some(id) = Pid::from_raw(process_id.max(0)) {
        // This fails only if the process has already ended.
        let _ = kill_process(id, Signal::KILL);
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(MAX_REASON_CHARS).collect()
}
