//! Drift: how the real resources differ from the state. Looking changes neither.

use rostf_engine::{Address, Difference, Plan};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{Display, EnumString};

use crate::database::{Columns, Connection};
use crate::operation::{Task, Transcript};
use crate::secret::{Place, Sealer};
use crate::{Account, Error, Missing, Operation, OperationId, OperationKind, Result, StackId};
use crate::{Started, Timestamp, state};

/// Whether any resource of a stack had drifted when it was last looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum StackDriftStatus {
    NotChecked,
    InSync,
    Drifted,
}

/// How a resource compared with the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ResourceDriftStatus {
    NotChecked,
    InSync,
    Modified,
    Deleted,
}

/// One resource as the state has it and as it really is, with secrets masked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResourceDrift {
    pub address: Address,
    pub physical_id: String,
    pub status: ResourceDriftStatus,
    pub expected: Value,
    pub actual: Value,
    /// `before` is what was expected, and `after` what was found.
    pub differences: Vec<Difference>,
}

impl ResourceDrift {
    /// Whether the resource was modified or deleted.
    pub fn has_drifted(&self) -> bool {
        matches!(
            self.status,
            ResourceDriftStatus::Modified | ResourceDriftStatus::Deleted
        )
    }
}

/// One look at a stack's resources.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DriftDetection {
    pub operation: Operation,
    /// Whether the stack is simulated.
    pub simulated: bool,
    pub status: StackDriftStatus,
    /// Empty unless the operation completed.
    pub resources: Vec<ResourceDrift>,
}

impl Account {
    /// Starts to compare the resources named in `only`, or else all, with the state.
    pub async fn detect_drift(&self, stack: StackId, only: &[String]) -> Result<Started> {
        let mut admission = self.admit(stack).await?;
        let (db, stack) = admission.parts();
        if !stack.status.can_drift() {
            return Err(stack.refusal("checked for drift"));
        }
        let only = state::addresses(
            state::current(db, self.sealer(), stack).await?.as_ref(),
            only,
        )?;
        let revision = stack.revision;
        admission
            .start(OperationKind::Drift, revision, Task::Drift { only })
            .await
    }

    /// A drift detection, by the id of its operation.
    pub async fn drift_detection(&self, id: OperationId) -> Result<DriftDetection> {
        let operation = match self.operation(id).await {
            Ok(operation) if operation.kind == OperationKind::Drift => operation,
            Ok(_) | Err(Error::NotFound(..)) => return Err(Missing::DriftDetection.named(id)),
            Err(error) => return Err(error),
        };
        let simulated = self.stack(operation.stack).await?.simulated;
        let query = sqlx::query("SELECT resources FROM drift_detections WHERE id = $1");
        let db = &mut *self.database().read().await?;
        let Some(row) = query.bind(id.to_string()).fetch_optional(db).await? else {
            let status = StackDriftStatus::NotChecked;
            return Ok(DriftDetection {
                operation,
                simulated,
                status,
                resources: Vec::new(),
            });
        };
        let resources: Vec<_> = self
            .sealer()
            .open_json(&place(id), &row.sealed("resources")?)?;
        Ok(DriftDetection {
            operation,
            simulated,
            status: overall(&resources),
            resources,
        })
    }

    /// The stack's latest drift detection that completed.
    pub async fn latest_drift(&self, stack: StackId) -> Result<Option<DriftDetection>> {
        self.stack(stack).await?;
        let query = sqlx::query(
            "SELECT id FROM operations WHERE stack_id = $1 AND kind = 'drift' AND phase = 'complete'
             ORDER BY sequence DESC LIMIT 1",
        );
        let row = query
            .bind(stack.to_string())
            .fetch_optional(&mut *self.database().read().await?)
            .await?;
        match row {
            Some(row) => self.drift_detection(row.parsed("id")?).await.map(Some),
            None => Ok(None),
        }
    }
}

/// Each resource of the transcript's state, or of those in `only`, beside what `plan` found.
pub(crate) fn compare(
    transcript: &Transcript,
    plan: &Plan,
    only: &[Address],
) -> Vec<ResourceDrift> {
    let mask = &transcript.mask;
    let instances = transcript.state.iter().flat_map(|state| state.instances());
    let wanted = instances.filter(|instance| only.is_empty() || only.contains(&instance.address));
    wanted
        .map(|instance| {
            let found = plan
                .drift()
                .iter()
                .find(|drift| drift.address == instance.address);
            let unchanged = instance.masked_attributes();
            let mut differences = found
                .map(|drift| drift.differences.clone())
                .unwrap_or_default();
            mask.differences(&mut differences);
            ResourceDrift {
                address: instance.address.clone(),
                physical_id: mask.text(instance.id.as_deref().unwrap_or_default()),
                status: match found {
                    None => ResourceDriftStatus::InSync,
                    Some(drift) if drift.deleted => ResourceDriftStatus::Deleted,
                    Some(_) => ResourceDriftStatus::Modified,
                },
                expected: mask.value(found.map_or(&unchanged, |drift| &drift.expected)),
                actual: mask.value(found.map_or(&unchanged, |drift| &drift.actual)),
                differences,
            }
        })
        .collect()
}

/// Stores what a detection found, and marks the locked stack and its resources.
pub(crate) async fn save(
    db: &mut Connection,
    sealer: &Sealer,
    operation: &Operation,
    found: &[ResourceDrift],
) -> Result<()> {
    let (stack, now) = (operation.stack.to_string(), Timestamp::now().millis());
    let sealed = sealer.seal_json(&place(operation.id), &found);
    let insert = sqlx::query("INSERT INTO drift_detections (id, resources) VALUES ($1, $2)");
    insert
        .bind(operation.id.to_string())
        .bind(sealed)
        .execute(&mut *db)
        .await?;
    for resource in found {
        sqlx::query(
            "UPDATE resources SET drift_status = $3, drift_checked_at = $4
             WHERE stack_id = $1 AND address = $2",
        )
        .bind(&stack)
        .bind(resource.address.to_string())
        .bind(resource.status.to_string())
        .bind(now)
        .execute(&mut *db)
        .await?;
    }
    let update =
        sqlx::query("UPDATE stacks SET drift_status = $2, drift_checked_at = $3 WHERE id = $1");
    update
        .bind(&stack)
        .bind(overall(found).to_string())
        .bind(now)
        .execute(db)
        .await?;
    Ok(())
}

/// Clears the marks after an apply, which has put right whatever had drifted.
pub(crate) async fn forget(db: &mut Connection, stack: StackId) -> Result<()> {
    for update in [
        "UPDATE stacks SET drift_status = 'NOT_CHECKED', drift_checked_at = NULL WHERE id = $1",
        "UPDATE resources SET drift_status = 'NOT_CHECKED', drift_checked_at = NULL
         WHERE stack_id = $1 AND drift_checked_at IS NOT NULL",
    ] {
        sqlx::query(update)
            .bind(stack.to_string())
            .execute(&mut *db)
            .await?;
    }
    Ok(())
}

fn overall(found: &[ResourceDrift]) -> StackDriftStatus {
    match found.iter().any(ResourceDrift::has_drifted) {
        true => StackDriftStatus::Drifted,
        false => StackDriftStatus::InSync,
    }
}

fn place(id: OperationId) -> Place {
    Place::new("drift_detections.resources", id)
}
