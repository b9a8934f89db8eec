//! The sandbox interface for systems other than Linux, which have no sandbox.

use std::io;

use super::{Confinement, SandboxRules};
use crate::error::RunError;

pub(super) fn available() -> Confinement {
    Confinement::Unconfined
}

/// An empty type: a sandbox cannot be created on this system.
pub(crate) enum Sandbox {}

impl Sandbox {
    pub(crate) fn new(_: &SandboxRules) -> Result<Self, RunError> {
        Err(RunError::SandboxUnavailable)
    }

    pub(crate) fn enter(self) -> io::Result<()> {
        match self {}
    }
}
