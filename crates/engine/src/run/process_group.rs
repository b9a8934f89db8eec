//! The process group of one engine process: the engine, its providers and a keeper.
//!
//! An engine that gets one SIGTERM finishes the calls in flight and saves its state. On a second it
//! exits at once. That rules out `PR_SET_PDEATHSIG`, which fires again for each thread of a dying
//! parent. So the only sender is the keeper, a shell that listens on a pipe from us and so
//! also learns of our death. Being a process of its own, it keeps time even while we are paused.
//!
//! Who still lives is told by file locks, which a reused process id cannot fake. Every member of
//! the group inherits a lock on the `group` file, and only the engine has the one on
//! its standard output.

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

/// How long killed processes may take to go. Only one that hangs in the kernel takes longer.
const KILL_TIMEOUT: Duration = Duration::from_secs(10);

/// A running engine. Dropping it kills the whole group and waits until it is gone.
///
/// Neither child is reaped before that, so neither's id can pass to another process.
pub(super) struct ProcessGroup {
    group_file: PathBuf,
    watchdog: Child,
    /// With both ends, writing cannot raise SIGPIPE.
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
        // It holds our copies of the locks.
        drop(engine);
        let pid = Pid::from_child(
            group
                .engine
                .insert(child.map_err(RunError::io("run", &program))?),
        );

        // A thread that blocks notices the exit sooner than any polling.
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

    /// Whether the engine exits within `timeout`.
    pub(super) fn exits_within(&self, timeout: Duration) -> bool {
        self.exited.recv_timeout(timeout) != Err(RecvTimeoutError::Timeout)
    }

    /// Kills whatever is left, and tells how the engine ended.
    pub(super) fn end(mut self) -> io::Result<ExitStatus> {
        self.kill();
        self.engine.as_mut().ok_or(io::ErrorKind::NotFound)?.wait()
    }

    pub(super) fn stop(&mut self) {
        self.send("stop\n");
    }

    pub(super) fn expire_at(&mut self, deadline: Instant, grace: Duration) {
        let left = deadline.saturating_duration_since(Instant::now());
        // Each message costs a process, so let the timer run up to a tenth early.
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
        // We hold the other end open ourselves, so this cannot fail.
        let _ = self.control_pipe.1.write_all(line.as_bytes());
    }

    pub(super) fn kill(&self) {
        // This only fails when nobody is left to kill.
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

/// The engine tells the keeper its id itself, so that there is no moment at which our death would
/// leave it running.
#[expect(
    unsafe_code,
    reason = "only the child can confine itself, between fork and exec"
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

/// A process id means something else in another container that shares the folder.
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

/// Tells whether the lock on `path` was given up within `timeout`.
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

/// Kills what is left of the group that a dead owner started in a folder.
pub(crate) fn kill_orphaned_group(layout: &Layout) -> Result<(), RunError> {
    let path = layout.group();
    // While a member lives, the group's id cannot have been given to another.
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
