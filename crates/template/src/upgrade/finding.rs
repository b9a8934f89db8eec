//! One effect that a new version of a template has on the stacks of the old version.

use std::fmt;

use rostf_syntax::diagnostic::Record;
use rostf_syntax::source::{Location, Span};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::moved::{MovedBlock, has_moved_blocks};
use crate::check::Compiled;

/// What kind of effect a [`Finding`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FindingKind {
    /// ROS does not allow the change of the Transform.
    TransformChange,
    /// A parameter no longer exists.
    ParameterRemoved,
    /// A parameter without a default is added, or a parameter loses its default.
    ParameterRequired,
    /// A parameter's type no longer takes the old values, or reads them differently.
    ParameterRetyped,
    /// A constraint refuses a value that was valid.
    ParameterNarrowed,
    /// An output no longer exists.
    OutputRemoved,
    /// The update destroys an object, because no resource has its address any more.
    ResourceDestroyed,
    /// The update destroys an object and creates it again.
    ResourceReplaced,
    /// The update is refused, or cannot be planned.
    UpdateFails,
    /// A parameter has another default.
    DefaultChanged,
    /// A variable has another type, which still takes every old value.
    TypeWidened,
    /// A `validation` block or a rule is new or has changed. No value that it refuses is known.
    ValidationChanged,
    /// A parameter or an output is no longer secret.
    SecretRevealed,
    /// An object changes, and only the real provider knows whether that replaces it.
    ReplacementUnknown,
    /// An object leaves the stack and continues to exist.
    ResourceForgotten,
}

impl FindingKind {
    /// The name in reports, which never changes between releases.
    pub fn name(self) -> &'static str {
        match self {
            Self::TransformChange => "transform-change",
            Self::ParameterRemoved => "parameter-removed",
            Self::ParameterRequired => "parameter-required",
            Self::ParameterRetyped => "parameter-retyped",
            Self::ParameterNarrowed => "parameter-narrowed",
            Self::OutputRemoved => "output-removed",
            Self::ResourceDestroyed => "resource-destroyed",
            Self::ResourceReplaced => "resource-replaced",
            Self::UpdateFails => "update-fails",
            Self::DefaultChanged => "default-changed",
            Self::TypeWidened => "type-widened",
            Self::ValidationChanged => "validation-changed",
            Self::SecretRevealed => "secret-revealed",
            Self::ReplacementUnknown => "replacement-unknown",
            Self::ResourceForgotten => "resource-forgotten",
        }
    }

    /// Whether a stack can fail to update, lose an object or lose an output. Any other finding is a
    /// warning.
    pub fn is_breaking(self) -> bool {
        match self {
            Self::TransformChange
            | Self::ParameterRemoved
            | Self::ParameterRequired
            | Self::ParameterRetyped
            | Self::ParameterNarrowed
            | Self::OutputRemoved
            | Self::ResourceDestroyed
            | Self::ResourceReplaced
            | Self::UpdateFails => true,
            Self::DefaultChanged
            | Self::TypeWidened
            | Self::ValidationChanged
            | Self::SecretRevealed
            | Self::ReplacementUnknown
            | Self::ResourceForgotten => false,
        }
    }
}

impl Serialize for FindingKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One effect of the new version. It holds no secret.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of effect this is.
    pub kind: FindingKind,
    /// The name of the parameter, rule or output, or the address of the resource block.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub subject: String,
    /// What happens, in one line.
    pub message: String,
    /// What the author can do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// In the new version, or in the old one for something that the new version lacks.
    #[serde(flatten)]
    pub position: Option<Position>,
    /// The addresses of the affected objects.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub instances: Vec<String>,
    /// The arguments that cause the effect.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<ArgumentChange>,
    /// The blocks to add to the root module, so that the objects keep their state.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moved: Vec<MovedBlock>,
    /// Whether a plan with the `moved` blocks has shown that they keep the objects.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moved_verified: bool,
}

/// A place in a file that the user wrote. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Position {
    /// The name of the file.
    pub file: String,
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
    /// The file of the Workspace that contains the place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace_file: Option<String>,
}

/// The old and the new value of an argument, with secrets masked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ArgumentChange {
    /// The dotted path, such as `tags.Name`.
    pub name: String,
    /// Null if the argument was not set.
    pub before: Value,
    /// Null if the argument is no longer set.
    pub after: Value,
    /// Whether the plan names this argument as a cause of a replacement.
    pub forces_replacement: bool,
}

impl Finding {
    /// A finding without a position.
    pub fn new(kind: FindingKind, subject: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            kind,
            subject: subject.into(),
            message: message.into(),
            help: None,
            position: None,
            instances: Vec::new(),
            arguments: Vec::new(),
            moved: Vec::new(),
            moved_verified: false,
        }
    }

    /// Adds what the author can do.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds what keeps a destroyed object if `to` is its new address. `blocks` are the `moved`
    /// blocks for that, and are left out if the engine of `new` would refuse them.
    #[must_use]
    pub fn with_move(mut self, new: &Compiled, to: &str, blocks: Vec<MovedBlock>) -> Self {
        let advice = match has_moved_blocks(new) {
            true => {
                self.moved = blocks;
                "add the `moved` block"
            }
            false => "keep the old address, because `moved` blocks need Terraform 1.1",
        };
        self.with_help(format!("if it is now `{to}`, {advice}"))
    }

    pub(super) fn at(mut self, template: &Compiled, span: impl Into<Option<Span>>) -> Self {
        self.position = span.into().map(|it| template.sources().locate(it).into());
        self
    }
}

impl Position {
    /// Where a diagnostic points, if it points into a file.
    pub fn of(record: &Record<'_>) -> Option<Self> {
        Some(Self {
            file: record.file?.to_owned(),
            line: record.line?,
            column: record.column?,
            workspace_file: record.workspace_file.map(str::to_owned),
        })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl From<Location<'_>> for Position {
    fn from(location: Location<'_>) -> Self {
        Self {
            file: location.file.to_owned(),
            line: location.line,
            column: location.column,
            workspace_file: location.workspace_file.map(str::to_owned),
        }
    }
}
