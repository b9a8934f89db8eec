//! The stored form of a simulation.
//!
//! Each revision of a simulated stack records the provider schemas that it ran with, so that any
//! worker can run the revision again without the schema files.

use rostf_engine::simulation::{Depth, SimulatedBehaviour, SimulatorConfig};
use rostf_template::schema::{ProviderSchema, Schemas};
use serde::{Deserialize, Serialize};

use super::digest::sha256;
use super::error::{Error, Result};

/// The simulation that a revision runs in.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RecordedSimulation {
    /// Keys of the `schemas` table.
    pub(crate) schemas: Vec<String>,
    pub(crate) behaviour: SimulatedBehaviour,
    /// The depth that the user asked for, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) requested_depth: Option<Depth>,
    /// Whether the real providers validate and plan.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    forwards: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) invented_parameters: Vec<String>,
}

impl RecordedSimulation {
    pub(crate) fn depth(&self) -> Depth {
        match self.forwards {
            true => Depth::Provider,
            false => Depth::Schema,
        }
    }

    /// The record of `simulator`, if there is one, and the schema rows that the record refers to.
    pub(crate) fn of(
        simulator: Option<&SimulatorConfig>,
    ) -> Result<(Option<Self>, Vec<StoredSchema>)> {
        let Some(simulator) = simulator else {
            return Ok((None, Vec::new()));
        };
        let rows = simulator.providers.iter().map(|it| row_of(&it.schema));
        let mut rows = rows.collect::<Result<Vec<_>>>()?;
        rows.sort_by(|a, b| a.digest.cmp(&b.digest));
        rows.dedup_by(|a, b| a.digest == b.digest);
        let recorded = Self {
            schemas: rows.iter().map(|row| row.digest.clone()).collect(),
            behaviour: simulator.behaviour.clone(),
            requested_depth: simulator.requested_depth,
            forwards: simulator.depth == Depth::Provider,
            invented_parameters: simulator.invented_parameters.clone(),
        };
        Ok((Some(recorded), rows))
    }
}

/// A row of the `schemas` table. Stacks share the rows, because a schema can have several
/// megabytes.
pub(crate) struct StoredSchema {
    pub(crate) digest: String,
    pub(crate) packed: Vec<u8>,
}

fn row_of(schema: &ProviderSchema) -> Result<StoredSchema> {
    let packed = Schemas::from_iter([schema.clone()]).pack();
    let packed = packed.map_err(Error::StoredSchema)?;
    let digest = sha256(&packed);
    Ok(StoredSchema { digest, packed })
}
