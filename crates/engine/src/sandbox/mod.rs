//! Restricts the files, processes and network that an engine and its providers can access.

mod network;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod platform;

use std::fmt;
use std::path::PathBuf;

pub use self::network::spawn_without_network;
pub(crate) use self::network::{can_block_network, with_filter};
pub(crate) use self::platform::Sandbox;
use crate::error::RunError;

/// Whether the engine must run in a sandbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SandboxMode {
    /// Refuse to run on a system that has no sandbox.
    #[default]
    Required,
    /// Use as much of the sandbox as the system supports.
    BestEffort,
    /// Do not use the sandbox.
    Off,
}

/// The level of sandboxing, ordered from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Confinement {
    /// The engine has all the permissions of the user.
    Unconfined,
    /// The engine can open only the allowed files. Needs Linux 5.13.
    Files,
    /// As [`Self::Files`], and the engine also cannot signal processes outside the sandbox or
    /// connect to their abstract Unix sockets. Needs Linux 6.12.
    Full,
}

/// What a sandboxed engine may access, in addition to the system's libraries and network
/// configuration.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(crate) struct SandboxRules {
    pub(crate) readable: Vec<PathBuf>,
    pub(crate) executable: Vec<PathBuf>,
    /// Folders that the engine may write to. It cannot execute files or create symbolic links in
    /// them.
    pub(crate) writable: Vec<PathBuf>,
    pub(crate) tcp: bool,
}

impl Confinement {
    /// Returns the strongest level that this system supports.
    pub fn available() -> Self {
        platform::available()
    }
}

impl SandboxMode {
    pub(crate) fn confinement(self, available: Confinement) -> Result<Confinement, RunError> {
        match (self, available) {
            (Self::Off, _) => Ok(Confinement::Unconfined),
            (Self::Required, Confinement::Unconfined) => Err(RunError::SandboxUnavailable),
            _ => Ok(available),
        }
    }
}

impl fmt::Display for Confinement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unconfined => "not confined",
            Self::Files => "confined by Landlock (files)",
            Self::Full => "confined by Landlock (files, signals and sockets)",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_required_sandbox_refuses_a_system_without_one() {
        let none = Confinement::Unconfined;
        assert!(matches!(
            SandboxMode::Required.confinement(none),
            Err(RunError::SandboxUnavailable)
        ));
        assert_eq!(SandboxMode::BestEffort.confinement(none).unwrap(), none);
        assert_eq!(
            SandboxMode::Off.confinement(Confinement::Full).unwrap(),
            none
        );
    }
}
