//! The `revisions` table.

use crate::database::{Columns, Connection};
use crate::model::{Result, Revision, RevisionId, RevisionSummary, StackId, Timestamp};
use crate::secret::{SealLabel, Sealer};

pub(crate) async fn insert(
    db: &mut Connection,
    sealer: &Sealer,
    stack: StackId,
    Revision {
        id,
        summary,
        definition,
    }: &Revision,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO revisions (id, stack_id, summary, definition, created_at)
         VALUES ($1, $2, $3, $4, $5)",
    )
    .bind(id.to_string())
    .bind(stack.to_string())
    .bind(sealer.seal_json(&summary_label(*id), summary))
    .bind(sealer.seal_json(&definition_label(*id), definition))
    .bind(Timestamp::now().millis())
    .execute(db)
    .await?;
    Ok(())
}

pub(crate) async fn save_summary(
    db: &mut Connection,
    sealer: &Sealer,
    Revision { id, summary, .. }: &Revision,
) -> Result<()> {
    sqlx::query("UPDATE revisions SET summary = $2 WHERE id = $1")
        .bind(id.to_string())
        .bind(sealer.seal_json(&summary_label(*id), summary))
        .execute(db)
        .await?;
    Ok(())
}

pub(crate) async fn summary(
    db: &mut Connection,
    sealer: &Sealer,
    id: RevisionId,
) -> Result<RevisionSummary> {
    let query = sqlx::query("SELECT summary FROM revisions WHERE id = $1").bind(id.to_string());
    let sealed = query.fetch_one(db).await?.sealed("summary")?;
    sealer.open_json(&summary_label(id), &sealed)
}

pub(crate) async fn load(db: &mut Connection, sealer: &Sealer, id: RevisionId) -> Result<Revision> {
    let query = sqlx::query("SELECT definition FROM revisions WHERE id = $1").bind(id.to_string());
    let sealed = query.fetch_one(&mut *db).await?.sealed("definition")?;
    let definition = sealer.open_json(&definition_label(id), &sealed)?;
    Ok(Revision {
        id,
        summary: summary(db, sealer, id).await?,
        definition,
    })
}

fn summary_label(id: RevisionId) -> SealLabel {
    SealLabel::new("revisions.summary", id)
}

fn definition_label(id: RevisionId) -> SealLabel {
    SealLabel::new("revisions.definition", id)
}
