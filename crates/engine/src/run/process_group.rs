//! The process group of one engine process: the engine, its providers and a watchdog.
//!
//! After one SIGTERM, an engine finishes its current provider calls and saves its state. After a
//! second SIGTERM, it exits immediately. So the signal must be sent only once. `PR_SET_PDEATHSIG`
//! cannot be used, because Linux sends that signal once for each thread of an exiting parent.
//!
//! Only the watchdog, `watchdog.sh`, sends SIGTERM. It reads commands from a pipe, and the pipe
//! closes when rostf crashes. The watchdog is a separate process, so its timer also runs while
//! rostf is suspended.
//!
//! File locks show which processes are still running. Process ids cannot show that, because the
//! system reuses them. Every process in the group inherits a lock on the `group` file. Only the
//! engine holds the lock on its standard output file.

use std::fs::{self, File, TryLockError};
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use crate::error::RunError;
use crate::files::create_file;
use crate::layout::Layout;
use crate::sandbox::Sandbox;

const SHELL: &str = "/bin/sh";
const WATCHDOG_SCRIPT: &str = include_str!("watchdog.sh");
const TIMER_PRECISION: Duration = Duration::from_millis(100);

/// How long to wait for killed processes to exit. Only a process that is blocked in the kernel
/// takes longer.
const KILL_TIMEOUT: Duration = Duration::from_secs(10);

/// A running engine with its watchdog. Dropping this value kills the whole group and waits until
/// all its processes have exited.
///
/// The engine and the watchdog are not reaped before the kill, so the system cannot reuse their
/// process ids in the meantime.
pub(super) struct ProcessGroup {
    group_file: PathBuf,
    watchdog: Child,
    /// The pipe to the watchdog. The read end is kept open too, so that a write cannot raise
    /// SIGPIPE.
    control_pipe: (PipeReader, PipeWriter),
    engine: Option<Child>,
    exited: Receiver<()>,
    expiry: Option<Instant>,
}

impl ProcessGroup {
    pub(super) fn spawn(
        mut engine: Command,
        sandbox: Option<Sandbox>,
        layout: &Layout,
    ) -> Result<Self, RunError> {
        let path = layout.group();
        let mut group_file = create_file(&path)?;
        let group_lock = File::open(&path)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(RunError::io("lock", &path))?;
        let (watchdog, control_pipe) =
            spawn_watchdog(layout, &group_lock).map_err(RunError::io("run", SHELL.as_ref()))?;
        let (notify, exited) = mpsc::channel();
        let mut group = Self {
            group_file: path,
            watchdog,
            control_pipe,
            engine: None,
            exited,
            expiry: None,
        };

        let control_pipe = group_file
            .write_all(format!("{} {}", group.watchdog.id(), pid_namespace()).as_bytes())
            .and_then(|()| group.control_pipe.1.try_clone())
            .map_err(RunError::io("write", &group.group_file))?;
        engine.process_group(group.id().as_raw_nonzero().get());
        before_exec(&mut engine, control_pipe, group_lock, sandbox);
        let child = engine.spawn();
        let program = PathBuf::from(engine.get_program());
        // Dropping the `Command` closes this process's copies of the locked files.
        drop(engine);
        let pid = Pid::from_child(
            group
                .engine
                .insert(child.map_err(RunError::io("run", &program))?),
        );

        // A thread that blocks in `waitid` detects the exit sooner than polling would.
        let watch = move || {
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            let _ = retry_on_intr(|| waitid(WaitId::Pid(pid), options));
            notify.send(())
        };
        let watcher = thread::Builder::new().name("engine".to_owned());
        watcher
            .spawn(watch)
            .map_err(RunError::io("watch", &program))?;
        Ok(group)
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.watchdog)
    }

    /// Waits up to `timeout` for the engine to exit. Returns true if it has exited.
    pub(super) fn exits_within(&self, timeout: Duration) -> bool {
        self.exited.recv_timeout(timeout) != Err(RecvTimeoutError::Timeout)
    }

    /// Kills the remaining processes of the group, and returns the engine's exit status.
    pub(super) fn end(mut self) -> io::Result<ExitStatus> {
        self.kill();
        self.engine.as_mut().ok_or(io::ErrorKind::NotFound)?.wait()
    }

    pub(super) fn stop(&mut self) {
        self.send("stop\n");
    }

    pub(super) fn expire_at(&mut self, deadline: Instant, grace: Duration) {
        let left = deadline.saturating_duration_since(Instant::now());
        // The watchdog starts a new `sleep` process for each message. To send fewer messages, keep
        // the current timer if it expires at most 10% early.
        let slack = left / 10;
        let is_set = |set: Instant| set <= deadline + TIMER_PRECISION && deadline <= set + slack;
        if !self.expiry.is_some_and(is_set) {
            self.expiry = Some(deadline);
            self.send(&format!(
                "{:.3} {:.3}\n",
                left.as_secs_f64(),
                grace.as_secs_f64()
            ));
        }
    }

    fn send(&mut self, line: &str) {
        // This cannot fail, because this process keeps the read end open.
        let _ = self.control_pipe.1.write_all(line.as_bytes());
    }

    pub(super) fn kill(&self) {
        // This fails only if the group has no processes left.
        let _ = kill_process_group(self.id(), Signal::KILL);
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
        for child in self.engine.iter_mut().chain([&mut self.watchdog]) {
            let _ = child.wait();
        }
        wait_unlocked(&self.group_file, KILL_TIMEOUT);
    }
}

fn spawn_watchdog(
    layout: &Layout,
    group_lock: &File,
) -> io::Result<(Child, (PipeReader, PipeWriter))> {
    let control_pipe = io::pipe()?;
    let watchdog = Command::new(SHELL)
        .args(["-c", WATCHDOG_SCRIPT, "rostf-watchdog"])
        .env_clear()
        .envs(env::var_os("PATH").map(|mut path| {
            path.push(":/usr/bin:/bin");
            ("PATH", path)
        }))
        .current_dir(layout.root())
        .stdin(control_pipe.0.try_clone()?)
        .stdout(group_lock.try_clone()?)
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    Ok((watchdog, control_pipe))
}

/// Sets up the engine's process between fork and exec: it inherits the group lock, sends its
/// process id to the watchdog and enters the sandbox.
///
/// The child sends the id itself. If rostf sent it after the spawn, a crash between those two steps
/// would leave an engine that the watchdog cannot stop.
#[expect(
    unsafe_code,
    reason = "the child must enter the sandbox itself, between fork and exec"
)]
fn before_exec(
    engine: &mut Command,
    mut control_pipe: PipeWriter,
    group_lock: File,
    mut sandbox: Option<Sandbox>,
) {
    let prepare = move || {
        fcntl_setfd(&group_lock, FdFlags::empty())?;
        writeln!(control_pipe, "{}", std::process::id())?;
        sandbox.take().map_or(Ok(()), Sandbox::enter)
    };
    // SAFETY: `prepare` takes no lock and does not allocate. It formats a number on the stack and
    // makes system calls on descriptors that it owns.
    unsafe { engine.pre_exec(prepare) };
}

/// Identifies the current PID namespace. A recorded process id is not valid in another container
/// that shares the working folder.
fn pid_namespace() -> String {
    fs::read_link("/proc/self/ns/pid")
        .unwrap_or_default()
        .display()
        .to_string()
}

pub(crate) fn is_locked(path: &Path) -> bool {
    File::open(path)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Waits up to `timeout` for the lock on `path` to be released. Returns true if it was released.
pub(crate) fn wait_unlocked(path: &Path, timeout: Duration) -> bool {
    let start = Instant::now();
    while is_locked(path) {
        let waited = start.elapsed();
        if waited >= timeout {
            return false;
        }
        thread::sleep((waited / 4).clamp(Duration::from_millis(1), Duration::from_millis(50)));
    }
    true
}

/// Kills the processes that a crashed rostf process left running in a working folder.
pub(crate) fn kill_orphaned_group(layout: &Layout) -> Result<(), RunError> {
    let path = layout.group();
    // If the file is locked, a process of the group is still running, so the system cannot have
    // reused the group's id.
    if !is_locked(&path) {
        return Ok(());
    }
    let group_file = fs::read_to_string(&path).map_err(RunError::io("read", &path))?;
    let id = group_file
        .split_once(' ')
        .filter(|(_, namespace)| *namespace == pid_namespace())
        .and_then(|(id, _)| id.parse().ok().filter(|id| *id > 1).and_then(Pid::from_raw));
    if let Some(id) = id {
        let _ = kill_process_group(id, Signal::KILL);
    }
    if wait_unlocked(&path, KILL_TIMEOUT) {
        Ok(())
    } else {
        Err(RunError::Busy)
    }
}
