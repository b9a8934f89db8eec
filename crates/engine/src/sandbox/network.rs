//! Blocks all network access of one program, with a seccomp filter.
//!
//! Landlock is not enough for that: it blocks TCP only from Linux 6.7, and it leaves the UDP of a
//! DNS query open. The filter works on every Linux kernel that has seccomp, and needs no privilege.
//! The program can still accept connections on a Unix socket, which is how a provider is called.
//!
//! A program that creates an IP socket gets the signal SIGSYS, which ends it. An error code would
//! not do, because a cloud's SDK retries a failed connection for minutes.

use std::process::{Child, Command};
use std::sync::LazyLock;
use std::{io, thread};

/// Whether [`spawn_without_network`] works on this system.
pub(crate) fn can_block_network() -> bool {
    static IS_AVAILABLE: LazyLock<bool> = LazyLock::new(|| with_filter(|| Ok(())).is_ok());
    *IS_AVAILABLE
}

/// Starts `command` so that neither it nor its children can reach the network.
pub fn spawn_without_network(command: &mut Command) -> io::Result<Child> {
    with_filter(|| command.spawn())
}

/// Runs `work` on a new thread that has the filter. A filter cannot be removed. It applies only to
/// the thread that installs it, and to the processes that this thread starts.
pub(crate) fn with_filter<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let filtered = || install_filter().and_then(|()| work());
        let thread = thread::Builder::new().spawn_scoped(scope, filtered)?;
        (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(target_os = "linux")]
fn install_filter() -> io::Result<()> {
    use seccompiler::SeccompCmpOp::{Eq, Ne};
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    };

    let install = || -> Result<(), seccompiler::Error> {
        let family = |test, family: i32| {
            let family = family.unsigned_abs().into();
            SeccompRule::new(vec![SeccompCondition::new(
                0,
                SeccompCmpArgLen::Dword,
                test,
                family,
            )?])
        };
        let ip_sockets = vec![family(Eq, libc::AF_INET)?, family(Eq, libc::AF_INET6)?];
        // `connect` could reach a local service that uses the network, such as a DNS cache.
        // io_uring can create sockets without the system call `socket`.
        let other_ways = vec![
            (libc::SYS_socket, vec![family(Ne, libc::AF_UNIX)?]),
            (libc::SYS_connect, Vec::new()),
            (libc::SYS_io_uring_setup, Vec::new()),
        ];
        // If both filters match a call, the kernel sends the signal.
        for (calls, action) in [
            (vec![(libc::SYS_socket, ip_sockets)], SeccompAction::Trap),
            (
                other_ways,
                SeccompAction::Errno(libc::EACCES.unsigned_abs()),
            ),
        ] {
            let (calls, machine) = (calls.into_iter().collect(), std::env::consts::ARCH);
            let filter =
                SeccompFilter::new(calls, SeccompAction::Allow, action, machine.try_into()?)?;
            seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?;
        }
        Ok(())
    };
    install().map_err(io::Error::other)
}

#[cfg(not(target_os = "linux"))]
fn install_filter() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
