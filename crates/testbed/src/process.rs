//! Child processes, and waiting for them to be ready.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::ops::{Deref, DerefMut};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::skip::Unavailable;

/// Long enough for a busy machine. Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(120);
const STOP_TIMEOUT: Duration = Duration::from_secs(5);

/// A child process that is stopped when the guard is dropped, including after a failed assertion.
#[derive(Debug)]
pub struct ChildGuard {
    child: Child,
    stop: Signal,
}

impl ChildGuard {
    /// Starts the command. On drop the child gets SIGTERM, and SIGKILL five seconds later.
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        match command.spawn() {
            Ok(child) => Self {
                child,
                stop: Signal::TERM,
            },
            Err(error) => panic!("cannot start {:?}: {error}", command.get_program()),
        }
    }

    /// Replaces SIGTERM as the signal sent on drop.
    #[must_use]
    pub fn stopped_by(mut self, signal: Signal) -> Self {
        self.stop = signal;
        self
    }

    /// Whether the child has not yet exited.
    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Sends a signal to the child. Does nothing if the child has exited, because its process id
    /// may have been reused.
    pub fn signal(&mut self, signal: Signal) {
        if self.is_running() {
            // This fails only if the child has just exited.
            let _ = kill_process(Pid::from_child(&self.child), signal);
        }
    }

    /// Waits until a loopback port accepts connections. Panics if the child exits first.
    #[track_caller]
    pub fn wait_for_port(&mut self, port: u16) {
        wait_until(&format!("port {port} is open"), || {
            assert!(self.is_running(), "the server for port {port} has exited");
            TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok()
        });
    }
}

impl Deref for ChildGuard {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.child
    }
}

impl DerefMut for ChildGuard {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.child
    }
}

impl Drop for ChildGuard {
    fn drop(&mut self) {
        self.signal(self.stop);
        // A test may have suspended the child.
        self.signal(Signal::CONT);
        if !poll(STOP_TIMEOUT, || !self.is_running()) {
            self.signal(Signal::KILL);
        }
        let _ = self.child.wait();
    }
}

/// Polls until `condition` holds. Panics, naming `what`, after two minutes.
#[track_caller]
pub fn wait_until(what: &str, condition: impl FnMut() -> bool) {
    assert!(poll(TIMEOUT, condition), "timed out waiting until {what}");
}

/// Sleeps for one second. Call this after a resource has started and before stopping the engine.
///
/// Terraform reports the start before it calls the provider, and it does not interrupt a call that
/// begins after the stop request. No event shows when the call has begun, so a fixed wait is the
/// only option.
pub fn let_the_provider_begin() {
    thread::sleep(Duration::from_secs(1));
}

fn poll(timeout: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + timeout;
    let mut pause = Duration::from_millis(2);
    while !condition() {
        if Instant::now() > deadline {
            return false;
        }
        thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(100));
    }
    true
}

/// A loopback port that is free now and that this process has not handed out before.
///
/// Another process may still take it, so prefer port 0 where a server can report its choice.
pub fn free_port() -> u16 {
    static HANDED_OUT: Mutex<Vec<u16>> = Mutex::new(Vec::new());
    let mut handed_out = HANDED_OUT.lock().expect("no panic while locked");
    loop {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .and_then(|listener| listener.local_addr())
            .expect("the loopback interface is up")
            .port();
        if !handed_out.contains(&port) {
            handed_out.push(port);
            return port;
        }
    }
}

/// Runs a package manager. If the package manager fails, the dependency is unavailable.
pub(crate) fn run_installer(command: &mut Command) -> Result<(), Unavailable> {
    let cause = match command.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => {
            let printed = [output.stdout, output.stderr].concat();
            format!("{}\n{}", output.status, String::from_utf8_lossy(&printed))
        }
        Err(error) => error.to_string(),
    };
    Err(Unavailable::new(format!("{command:?} failed: {cause}")))
}
