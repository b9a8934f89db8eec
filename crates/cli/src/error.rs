//! How a command ends: its exit status, and the one error type.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use rostf_engine::install::InstallError;
use rostf_engine::schema::LoadError;
use rostf_template::Diagnostics;
use serde_json::{Value, json};

/// The process's exit status. A later variant is a worse outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    /// Warnings included.
    Success = 0,
    /// A fault in the template or its values, or a failed operation.
    Failure = 1,
    /// Wrong usage or an unreadable file.
    Usage = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Why a command has no result to print. `main` reports it in the format that the user asked for.
#[derive(Debug)]
pub(crate) struct Error {
    pub(crate) status: Status,
    /// Absent when the diagnostics say it all.
    pub(crate) message: Option<String>,
    pub(crate) help: Option<String>,
    pub(crate) diagnostics: Option<Box<Diagnostics>>,
    /// A server's diagnostics, which come as JSON and without their source lines.
    pub(crate) remote: Vec<Value>,
}

impl Error {
    /// The command line, the environment or a settings file is wrong.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(Status::Usage, message)
    }

    pub(crate) fn unreadable(path: &Path, cause: &io::Error) -> Self {
        Self::usage(format!("cannot read {}: {cause}", path.display()))
    }

    /// The request was understood, but could not be carried out.
    pub(crate) fn failed(message: impl Display) -> Self {
        Self::new(Status::Failure, message)
    }

    fn new(status: Status, message: impl Display) -> Self {
        Self {
            status,
            message: Some(message.to_string()),
            help: None,
            diagnostics: None,
            remote: Vec::new(),
        }
    }

    /// Adds what the user can do about it.
    pub(crate) fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }

    pub(crate) fn with_records(mut self, records: &Value) -> Self {
        self.remote = records.as_array().cloned().unwrap_or_default();
        self
    }

    /// The diagnostics as JSON, if there are any.
    pub(crate) fn records(&self) -> Option<Value> {
        match &self.diagnostics {
            Some(diagnostics) => Some(json!(diagnostics.records().collect::<Vec<_>>())),
            None => (!self.remote.is_empty()).then(|| json!(self.remote)),
        }
    }

    pub(crate) fn with_diagnostics(mut self, diagnostics: Diagnostics) -> Self {
        self.diagnostics = Some(Box::new(diagnostics));
        self
    }
}

impl From<Diagnostics> for Error {
    fn from(diagnostics: Diagnostics) -> Self {
        let refusal = Self {
            status: Status::Failure,
            message: None,
            help: None,
            diagnostics: None,
            remote: Vec::new(),
        };
        refusal.with_diagnostics(diagnostics)
    }
}

impl From<InstallError> for Error {
    fn from(cause: InstallError) -> Self {
        let error = match cause {
            InstallError::Misconfigured { .. } => Self::usage(&cause),
            _ => Self::failed(&cause).with_help(cause.help()),
        };
        match cause.diagnostics() {
            Some(diagnostics) => error.with_diagnostics(diagnostics.clone()),
            None => error,
        }
    }
}

impl From<LoadError> for Error {
    fn from(cause: LoadError) -> Self {
        match cause {
            LoadError::Install(cause) => cause.into(),
            LoadError::Unreadable { .. } | LoadError::Malformed { .. } => Self::usage(cause),
            _ => Self::failed(cause),
        }
    }
}
