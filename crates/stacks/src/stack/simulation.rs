//! Simulated stacks. A stack is simulated from its creation or never.
//!
//! Each revision records the schemas that it ran on, so any worker can replay it with no files.

use rostf_engine::State;
use rostf_engine::install::Toolchain;
use rostf_engine::simulation::{Behaviour, Provenance, Simulation};
use rostf_template::schema::{ProviderSchema, SchemaError, Schemas};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::database::{Columns, Connection};
use crate::secret::{Place, Sealer};
use crate::{Account, Error, Result, Stack};

/// The simulation that a revision runs in.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recorded {
    /// Keys of the `schemas` table.
    schemas: Vec<String>,
    behaviour: Behaviour,
}

/// A row of the `schemas` table. Stacks share it, as it may have megabytes.
pub(crate) struct StoredSchema {
    digest: String,
    packed: Vec<u8>,
}

impl Recorded {
    /// The record of `toolchain`, if it is simulated, and the rows that the record needs.
    pub(super) fn of(toolchain: &Toolchain) -> Result<(Option<Self>, Vec<StoredSchema>)> {
        let Some(stand_in) = &toolchain.stand_in else {
            return Ok((None, Vec::new()));
        };
        let rows = stand_in.providers.iter().map(|it| row_of(&it.schema));
        let mut rows = rows.collect::<Result<Vec<_>>>()?;
        rows.sort_by(|a, b| a.digest.cmp(&b.digest));
        rows.dedup_by(|a, b| a.digest == b.digest);
        let recorded = Self {
            schemas: rows.iter().map(|row| row.digest.clone()).collect(),
            behaviour: stand_in.behaviour.clone(),
        };
        Ok((Some(recorded), rows))
    }
}

impl StoredSchema {
    pub(crate) async fn insert(&self, db: &mut Connection, sealer: &Sealer) -> Result<()> {
        sqlx::query("INSERT INTO schemas (digest, content) VALUES ($1, $2) ON CONFLICT DO NOTHING")
            .bind(&self.digest)
            .bind(sealer.seal(&place(&self.digest), &self.packed))
            .execute(db)
            .await?;
        Ok(())
    }
}

impl Account {
    /// The simulation that a proposal has `asked` for, if that suits the stack.
    /// The schemas that the stack has run on stand behind those that are given now.
    pub(super) async fn simulation_for(
        &self,
        stack: &Stack,
        asked: Option<Simulation>,
        earlier: Option<&Recorded>,
    ) -> Result<Option<Simulation>> {
        let Some(mut simulation) = asked else {
            return match stack.simulated {
                true => Err(Error::Simulated(stack.name.clone())),
                false => Ok(None),
            };
        };
        if !stack.simulated {
            return Err(Error::Real(stack.name.clone()));
        }
        let earlier = self.recall_simulation(earlier).await?;
        (simulation.schemas).extend(earlier.into_iter().flat_map(|it| it.schemas));
        Ok(Some(simulation))
    }

    pub(crate) async fn recall_simulation(
        &self,
        recorded: Option<&Recorded>,
    ) -> Result<Option<Simulation>> {
        let Some(recorded) = recorded else {
            return Ok(None);
        };
        let mut simulation = Simulation::default();
        simulation.behaviour = recorded.behaviour.clone();
        for digest in &recorded.schemas {
            let db = &mut *self.database().read().await?;
            let query = sqlx::query("SELECT content FROM schemas WHERE digest = $1").bind(digest);
            let sealed = query.fetch_one(db).await?.sealed("content")?;
            let packed = self.sealer().open(&place(digest), &sealed)?;
            (simulation.schemas).extend(Schemas::unpack(packed).map_err(damaged)?);
        }
        Ok(Some(simulation))
    }

    /// A service that simulates is trusted to change nothing real.
    pub(crate) fn require_in_reach(&self, stack: &Stack) -> Result<()> {
        if self.service().settings().simulation.is_some() && !stack.simulated {
            return Err(Error::Real(stack.name.clone()));
        }
        Ok(())
    }
}

impl Stack {
    /// A simulation would report real objects as deleted, and a cloud has no simulated ones.
    pub(crate) fn require_own_kind(&self, state: &State) -> Result<()> {
        let Provenance { simulated, real } = Provenance::of(state);
        let (foreign, theirs, ours) = match self.simulated {
            true => (real, "real", "simulated"),
            false => (simulated, "simulated", "real"),
        };
        if foreign > 0 {
            let name = &self.name;
            return Err(Error::NotApplicable(format!(
                "the state has {theirs} resources, and stack {name} is {ours}"
            )));
        }
        Ok(())
    }
}

fn row_of(schema: &ProviderSchema) -> Result<StoredSchema> {
    let packed = Schemas::from_iter([schema.clone()]).pack();
    let packed = packed.map_err(damaged)?;
    let digest = hex::encode(Sha256::digest(&packed));
    Ok(StoredSchema { digest, packed })
}

fn place(digest: &str) -> Place {
    Place::new("schemas.content", digest)
}

fn damaged(error: SchemaError) -> Error {
    Error::Damaged(error.to_string())
}
