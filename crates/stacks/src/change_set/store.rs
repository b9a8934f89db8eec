//! The `change_sets` table. Every write needs the stack's lock.

use super::{ChangeSet, ChangeSetStage, Changes, Planned, SavedPlan};
use crate::database::{Columns, Connection, Filter, Row, or_conflict, storable, to_json};
use crate::secret::{Place, Sealer};
use crate::stack::revision;
use crate::{Account, ChangeSetId, Error, Missing, Page, Result, StackId, Summary, Template};

const COLUMNS: &str = "id, stack_id, name, description, kind, stage, status_reason, revision_id, \
                       operation_id, amendment, created_at";

impl Account {
    /// The change set with this id.
    pub async fn change_set(&self, id: ChangeSetId) -> Result<ChangeSet> {
        let db = &mut *self.database().read().await?;
        let set = load(db, id).await?;
        match self.read_stack(db, set.stack).await {
            Err(Error::NotFound(..)) => Err(Missing::ChangeSet.named(id)),
            stack => stack.map(|_| set),
        }
    }

    /// A stack's change sets, newest first.
    pub async fn change_sets(&self, stack: StackId) -> Result<Vec<ChangeSet>> {
        let db = &mut *self.database().read().await?;
        self.read_stack(db, stack).await?;
        list(db, stack).await
    }

    /// What a change set would do or did; nothing until it is planned.
    pub async fn changes(&self, set: &ChangeSet) -> Result<Changes> {
        let query = sqlx::query("SELECT changes FROM change_sets WHERE id = $1");
        let db = &mut *self.database().read().await?;
        let row = query.bind(set.id.to_string()).fetch_optional(db).await?;
        match row
            .ok_or_else(|| Missing::ChangeSet.named(set.id))?
            .bytes("changes")?
        {
            Some(sealed) => self.sealer().open_json(&changes_place(set.id), &sealed),
            None => Ok(Changes::default()),
        }
    }

    /// The masked values and the template that a change set proposes.
    pub async fn proposed(&self, set: &ChangeSet) -> Result<(Summary, Template)> {
        let db = &mut *self.database().read().await?;
        let revision = revision::load(db, self.sealer(), set.revision).await?;
        Ok((revision.summary, revision.definition.template))
    }
}

pub(crate) async fn load(db: &mut Connection, id: ChangeSetId) -> Result<ChangeSet> {
    let found = select(db, "id = ?", id.to_string()).await?.pop();
    found.ok_or_else(|| Missing::ChangeSet.named(id))
}

pub(super) async fn list(db: &mut Connection, stack: StackId) -> Result<Vec<ChangeSet>> {
    select(db, "stack_id = ?", stack.to_string()).await
}

async fn select(db: &mut Connection, which: &'static str, id: String) -> Result<Vec<ChangeSet>> {
    let mut filter = Filter::on("change_sets");
    filter.require(which, &[&id]);
    filter
        .rows(db, COLUMNS, "created_at DESC", Page::ALL)
        .await?
        .iter()
        .map(from_row)
        .collect()
}

fn from_row(row: &Row) -> Result<ChangeSet> {
    Ok(ChangeSet {
        id: row.parsed("id")?,
        stack: row.parsed("stack_id")?,
        name: row.parsed("name")?,
        description: row.text("description")?,
        kind: row.parsed("kind")?,
        stage: row.parsed("stage")?,
        status_reason: row.text("status_reason")?,
        planning: row.parsed("operation_id")?,
        created_at: row.time("created_at")?,
        revision: row.parsed("revision_id")?,
        amendment: row.json("amendment")?,
    })
}

pub(super) async fn insert(db: &mut Connection, set: &ChangeSet) -> Result<()> {
    sqlx::query(
        "INSERT INTO change_sets (id, stack_id, name, description, kind, stage, status_reason,
             revision_id, operation_id, amendment, created_at)
         VALUES ($1, $2, $3, $4, $5, $6, '', $7, $8, $9, $10)",
    )
    .bind(set.id.to_string())
    .bind(set.stack.to_string())
    .bind(set.name.as_str())
    .bind(storable(&set.description))
    .bind(set.kind.to_string())
    .bind(set.stage.to_string())
    .bind(set.revision.to_string())
    .bind(set.planning.to_string())
    .bind(to_json(&set.amendment))
    .bind(set.created_at.millis())
    .execute(db)
    .await
    .map_err(|error| or_conflict(error, || Error::ChangeSetExists(set.name.clone())))?;
    Ok(())
}

pub(crate) async fn save_plan(db: &mut Connection, sealer: &Sealer, new: &Planned) -> Result<()> {
    sqlx::query(
        "UPDATE change_sets SET stage = 'available', changes = $2, plan = $3 WHERE id = $1",
    )
    .bind(new.change_set.to_string())
    .bind(sealer.seal_json(&changes_place(new.change_set), &new.changes))
    .bind(sealer.seal_json(&plan_place(new.change_set), &new.plan))
    .execute(db)
    .await?;
    Ok(())
}

pub(crate) async fn plan(
    db: &mut Connection,
    sealer: &Sealer,
    id: ChangeSetId,
) -> Result<SavedPlan> {
    let query = sqlx::query("SELECT plan FROM change_sets WHERE id = $1").bind(id.to_string());
    sealer.open_json(&plan_place(id), &query.fetch_one(db).await?.sealed("plan")?)
}

pub(super) async fn begin_execution(db: &mut Connection, id: ChangeSetId) -> Result<()> {
    let update = sqlx::query("UPDATE change_sets SET stage = 'executing' WHERE id = $1");
    update.bind(id.to_string()).execute(db).await?;
    Ok(())
}

/// Gives a change set its last stage, and drops the plan that can no longer be applied.
pub(crate) async fn close(
    db: &mut Connection,
    id: ChangeSetId,
    stage: ChangeSetStage,
    reason: &str,
) -> Result<()> {
    sqlx::query("UPDATE change_sets SET stage = $2, status_reason = $3, plan = NULL WHERE id = $1")
        .bind(id.to_string())
        .bind(stage.to_string())
        .bind(reason)
        .execute(db)
        .await?;
    Ok(())
}

/// Makes the open change sets of a stack stale. Whatever changes its state must call this.
pub(crate) async fn outdate(db: &mut Connection, stack: StackId) -> Result<()> {
    let update = sqlx::query(
        "UPDATE change_sets SET stage = 'obsolete', plan = NULL
         WHERE stack_id = $1 AND stage = 'available'",
    );
    update.bind(stack.to_string()).execute(db).await?;
    Ok(())
}

pub(super) async fn remove(db: &mut Connection, id: ChangeSetId) -> Result<()> {
    Filter::on("change_sets")
        .require("id = ?", &[&id.to_string()])
        .delete(db)
        .await
}

pub(crate) async fn remove_all(
    db: &mut Connection,
    stack: StackId,
    except: Option<ChangeSetId>,
) -> Result<()> {
    let mut filter = Filter::on("change_sets");
    filter
        .require("stack_id = ?", &[&stack.to_string()])
        .any("id <> ?", except)
        .delete(db)
        .await
}

fn changes_place(id: ChangeSetId) -> Place {
    Place::new("change_sets.changes", id)
}

fn plan_place(id: ChangeSetId) -> Place {
    Place::new("change_sets.plan", id)
}
