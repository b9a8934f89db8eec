//! The `drift_detections` table, and the drift columns of stacks and resources.

use crate::database::{Columns, Connection, Filter, Row};
use crate::model::{
    Operation, OperationId, Page, ResourceDrift, ResourceDriftStatus, Result, Stack,
    StackDriftStatus, StackId, Task, Timestamp, stack_drift_status,
};
use crate::secret::{SealLabel, Sealer};

/// The result of a drift detection, or `None` if the detection has not completed.
pub(crate) async fn find(
    db: &mut Connection,
    sealer: &Sealer,
    id: OperationId,
) -> Result<Option<Vec<ResourceDrift>>> {
    let query = sqlx::query("SELECT resources FROM drift_detections WHERE id = $1");
    let row = query.bind(id.to_string()).fetch_optional(db).await?;
    row.map(|row| sealer.open_json(&label(id), &row.sealed("resources")?))
        .transpose()
}

/// The stack's drift detections that completed, newest first.
pub(crate) async fn completed(db: &mut Connection, stack: StackId) -> Result<Vec<OperationId>> {
    let query = sqlx::query(
        "SELECT id FROM operations WHERE stack_id = $1 AND kind = 'drift' AND phase = 'complete'
             ORDER BY sequence DESC",
    );
    let rows = query.bind(stack.to_string()).fetch_all(db).await?;
    rows.iter().map(|row| row.parsed("id")).collect()
}

/// The drift detections that completed after the stack's last completed change, newest first.
pub(crate) async fn since_last_change(
    db: &mut Connection,
    stack: StackId,
) -> Result<Vec<OperationId>> {
    let mut filter = Filter::on("operations");
    filter.require("stack_id = ? AND phase = 'complete'", &[&stack.to_string()]);
    filter.require("kind <> 'plan'", &[]);
    let rows = (filter.rows(db, "id, kind", "sequence DESC", Page::ALL)).await?;
    let is_detection = |row: &&Row| row.text("kind").is_ok_and(|kind| kind == "drift");
    let detections = rows.iter().take_while(is_detection);
    Ok(detections.filter_map(|row| row.parsed("id").ok()).collect())
}

/// Stores the result of a detection, and sets the drift status of the locked stack and of its
/// resources. A resource that the detection did not check keeps its status.
pub(crate) async fn save(
    db: &mut Connection,
    sealer: &Sealer,
    operation: &Operation,
    found: &[ResourceDrift],
) -> Result<()> {
    let (stack, now) = (operation.stack.to_string(), Timestamp::now().millis());
    let sealed = sealer.seal_json(&label(operation.id), &found);
    let insert = sqlx::query("INSERT INTO drift_detections (id, resources) VALUES ($1, $2)");
    insert
        .bind(operation.id.to_string())
        .bind(sealed)
        .execute(&mut *db)
        .await?;
    for resource in found {
        let [key, address] = super::resource::row_keys(&resource.address);
        sqlx::query(
            "UPDATE resources SET drift_status = $3, drift_checked_at = $4
             WHERE stack_id = $1 AND address IN ($2, $5)",
        )
        .bind(&stack)
        .bind(key)
        .bind(resource.status.to_string())
        .bind(now)
        .bind(address)
        .execute(&mut *db)
        .await?;
    }
    let status = match &operation.task {
        Task::Drift { only } if !only.is_empty() => {
            status_of_resources(db, operation.stack).await?
        }
        _ => stack_drift_status(found),
    };
    let update =
        sqlx::query("UPDATE stacks SET drift_status = $2, drift_checked_at = $3 WHERE id = $1");
    update
        .bind(&stack)
        .bind(status.to_string())
        .bind(now)
        .execute(db)
        .await?;
    Ok(())
}

/// The drift status of a stack, from the stored statuses of its resources. A stack is in sync only
/// if every resource is known to be in sync.
async fn status_of_resources(db: &mut Connection, stack: StackId) -> Result<StackDriftStatus> {
    let resources = super::resource::list(db, stack).await?;
    let has = |status| resources.iter().any(|it| it.drift_status == status);
    Ok(
        if has(ResourceDriftStatus::Modified) || has(ResourceDriftStatus::Deleted) {
            StackDriftStatus::Drifted
        } else if has(ResourceDriftStatus::NotChecked) {
            StackDriftStatus::NotChecked
        } else {
            StackDriftStatus::InSync
        },
    )
}

/// Resets the drift statuses of a locked stack and of its resources, after an apply or a new state.
pub(crate) async fn reset(db: &mut Connection, stack: &mut Stack) -> Result<()> {
    (stack.drift_status, stack.drift_checked_at) = (StackDriftStatus::NotChecked, None);
    for update in [
        "UPDATE stacks SET drift_status = 'NOT_CHECKED', drift_checked_at = NULL WHERE id = $1",
        "UPDATE resources SET drift_status = 'NOT_CHECKED', drift_checked_at = NULL
         WHERE stack_id = $1 AND drift_checked_at IS NOT NULL",
    ] {
        sqlx::query(update)
            .bind(stack.id.to_string())
            .execute(&mut *db)
            .await?;
    }
    Ok(())
}

fn label(id: OperationId) -> SealLabel {
    SealLabel::new("drift_detections.resources", id)
}
