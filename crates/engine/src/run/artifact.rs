//! Reads the plan or the schemas that a command produced.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::files::read_untrusted;
use crate::json;
use crate::layout::{Layout, relative};
use crate::plan::{Plan, PlanDocument, PlanError};
use crate::state::State;

/// The result of a command that succeeded.
#[derive(Debug)]
pub enum Artifact {
    /// The plan that [`Command::Plan`](crate::Command::Plan) produced.
    Plan(Plan),
    /// The output of `providers schema -json`, from [`Command::Schemas`](crate::Command::Schemas).
    Schemas(Vec<u8>),
}

/// Why the artifact of a successful command cannot be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum ArtifactError {
    #[error("{path}: {1}", path = .0.display())]
    Unreadable(PathBuf, #[source] io::Error),
    #[error("it is not JSON: {0}")]
    NotJson(#[from] serde_json::Error),
    #[error(transparent)]
    Plan(#[from] PlanError),
}

/// The kind of artifact that a run produces if it succeeds.
pub(super) enum ExpectedArtifact {
    Nothing,
    Plan { from: Option<State> },
    Schemas,
}

impl ExpectedArtifact {
    /// Reads the artifact. `stdout_paths` holds the standard output file of each engine process, in
    /// order.
    pub(super) fn collect(
        &self,
        layout: &Layout,
        stdout_paths: &[PathBuf],
    ) -> Result<Option<Artifact>, ArtifactError> {
        let document = match (self, stdout_paths) {
            (Self::Schemas, [.., schemas]) => return Ok(Some(Artifact::Schemas(read(schemas)?))),
            (Self::Plan { .. }, [_plan, shown]) => PlanDocument::new(json(shown)?),
            (Self::Plan { from }, [_init, _plan, shown, schemas]) => {
                PlanDocument::legacy(json(shown)?, json(schemas)?, from.as_ref())
            }
            _ => return Ok(None),
        };
        let bytes = read(&layout.resolve(relative::NEW_PLAN))?;
        Ok(Some(Artifact::Plan(document.into_plan(bytes)?)))
    }
}

fn read(path: &Path) -> Result<Vec<u8>, ArtifactError> {
    read_untrusted(path).map_err(|error| ArtifactError::Unreadable(path.to_owned(), error))
}

fn json(path: &Path) -> Result<Value, ArtifactError> {
    Ok(json::from_slice(&read(path)?)?)
}
