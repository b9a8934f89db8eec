//! What a command makes besides a state.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::plan::PlanDocument;
use crate::workdir::{Layout, read_untrusted, relative};
use crate::{Plan, State};

/// The result of a command that succeeded.
#[derive(Debug)]
pub enum Artifact {
    /// Of [`Command::Plan`](crate::Command::Plan).
    Plan(Plan),
    /// Of [`Command::Schemas`](crate::Command::Schemas): what `providers schema -json` prints.
    Schemas(Vec<u8>),
}

/// The artifact that a run is to end with.
pub(super) enum Expected {
    Nothing,
    Plan { from: Option<State> },
    Schemas,
}

impl Expected {
    /// `printed` names the standard output of each step, in order.
    pub(super) fn collect(
        &self,
        layout: &Layout,
        printed: &[PathBuf],
    ) -> Result<Option<Artifact>, String> {
        let document = match (self, printed) {
            (Self::Schemas, [.., schemas]) => return Ok(Some(Artifact::Schemas(read(schemas)?))),
            (Self::Plan { .. }, [_plan, shown]) => PlanDocument::new(json(shown)?),
            (Self::Plan { from }, [_init, _plan, shown, schemas]) => {
                PlanDocument::legacy(json(shown)?, json(schemas)?, from.as_ref())
            }
            _ => return Ok(None),
        };
        let bytes = read(&layout.resolve(relative::NEW_PLAN))?;
        document
            .into_plan(bytes)
            .map(|plan| Some(Artifact::Plan(plan)))
    }
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    read_untrusted(path).map_err(|error| format!("{}: {error}", path.display()))
}

fn json(path: &Path) -> Result<Value, String> {
    serde_json::from_slice(&read(path)?).map_err(|error| format!("it is not JSON: {error}"))
}
