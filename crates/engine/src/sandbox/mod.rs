//! Limits what an engine and its providers can reach.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod platform;

use std::fmt;
use std::path::PathBuf;

pub(crate) use self::platform::Sandbox;
use crate::error::RunError;

/// What to do about confinement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SandboxMode {
    /// Refuse to run on a system that cannot confine the engine.
    #[default]
    Required,
    /// Confine the engine as far as the system can.
    BestEffort,
    /// Do not confine it.
    Off,
}

/// How far an engine is confined, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Confinement {
    /// It can do whatever the user can.
    Unconfined,
    /// It can open only the files granted to it (Linux 5.13).
    Files,
    /// Nor can it signal other processes or reach their abstract sockets (Linux 6.12).
    Full,
}

/// All that a confined engine may use, besides the system's libraries and network settings.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(crate) struct SandboxRules {
    pub(crate) readable: Vec<PathBuf>,
    pub(crate) executable: Vec<PathBuf>,
    /// Nothing in these can be executed, and no link can be made in them.
    pub(crate) writable: Vec<PathBuf>,
    pub(crate) tcp: bool,
}

impl Confinement {
    /// The best that this system offers.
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
