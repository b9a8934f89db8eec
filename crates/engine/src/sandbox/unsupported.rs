//! Systems without a sandbox.

use std::io;

use super::{Confinement, SandboxRules};
use crate::error::RunError;

pub(super) fn available() -> Confinement {
    Confinement::Unconfined
}

/// There is no such thing on this system.
pub(crate) enum Sandbox {}

impl Sandbox {
    pub(crate) fn new(_: &SandboxRules) -> Result<Self, RunError> {
        Err(RunError::SandboxUnavailable)
    }

    pub(crate) fn enter(self) -> io::Result<()> {
        match self {}
    }
}
