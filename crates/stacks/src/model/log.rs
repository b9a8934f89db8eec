//! The lines of an operation's log.

use serde::{Deserialize, Serialize};

/// One line of an engine's output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogLine {
    /// The engine's subcommand, such as `apply`.
    pub command: String,
    pub stream: LogStream,
    pub text: String,
}

/// The output stream to which an engine printed a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LogStream {
    Stdout,
    Stderr,
}
