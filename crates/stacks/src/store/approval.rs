//! The `approvals` table. Lock the stack before every write.

use crate::database::{Columns, Connection, Filter, Row, replace_nul};
use crate::document::ApprovalContent;
use crate::model::{
    AccountName, Actor, Approval, ApprovalFilter, ApprovalId, ApprovalKind, ApprovalStatus,
    ChangeSetId, Decision, EntityKind, Error, Page, Paged, Result, StackId, Timestamp,
    unless_damaged,
};
use crate::secret::{SealLabel, Sealer};

/// Each request with the names that it refers to. An approval expires as soon as the approver's key
/// is revoked. That is decided here, when it is read, so that no revocation can miss one.
const JOINED: &str = "(
    SELECT a.id, a.account, a.stack_id, stacks.name AS stack_name, stacks.region, a.kind,
        a.change_set_id, a.summary, a.digest, a.requested_by, asker.name AS requester_name,
        a.planned_by, planner.name AS planner_name, a.verdict, a.decided_by,
        decider.name AS decider_name, a.comment, a.created_at, a.decided_at,
        CASE WHEN a.status = 'APPROVED' AND decider.revoked_at IS NOT NULL THEN 'EXPIRED'
            ELSE a.status END AS status
    FROM approvals a JOIN stacks ON stacks.id = a.stack_id
        LEFT JOIN access_keys asker ON asker.id = a.requested_by
        LEFT JOIN access_keys planner ON planner.id = a.planned_by
        LEFT JOIN access_keys decider ON decider.id = a.decided_by
) AS joined";

const IS_OPEN: &str = "status IN ('WAITING', 'APPROVED', 'REJECTED')";

const NEWEST_FIRST: &str = "created_at DESC, id";

pub(crate) async fn insert(
    db: &mut Connection,
    sealer: &Sealer,
    owner: &AccountName,
    new: &Approval,
    content: &ApprovalContent,
    fingerprint: &str,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO approvals (id, account, stack_id, kind, change_set_id, summary, content,
             digest, fingerprint, status, requested_by, planned_by, comment, created_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, '', $13)",
    )
    .bind(new.id.to_string())
    .bind(owner.as_str())
    .bind(new.stack.to_string())
    .bind(new.kind.to_string())
    .bind(new.change_set.map(|id| id.to_string()))
    .bind(&new.summary)
    .bind(sealer.seal_json(&content_label(new.id), content))
    .bind(&new.digest)
    .bind(sealer.seal_json(&fingerprint_label(new.id), &fingerprint))
    .bind(new.status.to_string())
    .bind(&new.requested_by.id)
    .bind(new.planned_by.as_ref().map(|actor| actor.id.clone()))
    .bind(new.created_at.millis())
    .execute(db)
    .await?;
    Ok(())
}

pub(crate) async fn load(
    db: &mut Connection,
    owner: &AccountName,
    id: ApprovalId,
) -> Result<Approval> {
    let mut filter = Filter::on(JOINED);
    filter.require("id = ? AND account = ?", &[&id.to_string(), owner.as_str()]);
    let row = filter.row(db, "*").await?;
    (row.as_ref().map(from_row)).ok_or_else(|| EntityKind::Approval.named(id))
}

/// The requests that match `wanted`, newest first.
pub(crate) async fn list(
    db: &mut Connection,
    owner: &AccountName,
    wanted: &ApprovalFilter,
    page: Page,
) -> Result<Paged<Approval>> {
    let mut filter = Filter::on(JOINED);
    filter
        .require("account = ?", &[owner.as_str()])
        .any("stack_id = ?", wanted.stack);
    if !wanted.include_ended {
        filter.require(IS_OPEN, &[]);
    }
    let rows = filter.rows(db, "*", NEWEST_FIRST, page).await?;
    Ok(Paged {
        items: rows.iter().map(from_row).collect(),
        total: filter.total(db).await?,
    })
}

/// The open requests of one stack, newest first.
pub(crate) async fn open(
    db: &mut Connection,
    owner: &AccountName,
    stack: StackId,
) -> Result<Vec<Approval>> {
    let mut filter = Filter::on(JOINED);
    filter
        .require(
            "account = ? AND stack_id = ?",
            &[owner.as_str(), &stack.to_string()],
        )
        .require(IS_OPEN, &[]);
    let rows = filter.rows(db, "*", NEWEST_FIRST, Page::ALL).await?;
    // A damaged request is read as expired.
    Ok(rows
        .iter()
        .map(from_row)
        .filter(|it| it.status.is_open())
        .collect())
}

pub(crate) async fn content(
    db: &mut Connection,
    sealer: &Sealer,
    id: ApprovalId,
) -> Result<ApprovalContent> {
    let sealed = sealed(db, id, "content").await;
    let cure = "withdraw the request, and ask again";
    (sealed.and_then(|sealed| sealer.open_json(&content_label(id), &sealed)))
        .map_err(Error::in_record("the request for approval", cure))
}

/// `None` if it is damaged.
pub(crate) async fn fingerprint(
    db: &mut Connection,
    sealer: &Sealer,
    id: ApprovalId,
) -> Result<Option<String>> {
    let sealed = sealed(db, id, "fingerprint").await;
    unless_damaged(sealed.and_then(|sealed| sealer.open_json(&fingerprint_label(id), &sealed)))
}

async fn sealed(db: &mut Connection, id: ApprovalId, column: &'static str) -> Result<Vec<u8>> {
    let mut filter = Filter::on("approvals");
    let row = filter
        .require("id = ?", &[&id.to_string()])
        .row(db, column)
        .await?;
    row.ok_or_else(|| EntityKind::Approval.named(id))?
        .sealed(column)
}

pub(crate) async fn decide(db: &mut Connection, id: ApprovalId, decision: &Decision) -> Result<()> {
    sqlx::query(
        "UPDATE approvals SET status = $2, verdict = $2, decided_by = $3, comment = $4,
             decided_at = $5
         WHERE id = $1",
    )
    .bind(id.to_string())
    .bind(decision.verdict.to_string())
    .bind(&decision.by.id)
    .bind(replace_nul(&decision.comment))
    .bind(decision.at.millis())
    .execute(db)
    .await?;
    Ok(())
}

pub(crate) async fn end(db: &mut Connection, id: ApprovalId, status: ApprovalStatus) -> Result<()> {
    sqlx::query("UPDATE approvals SET status = $2, ended_at = $3 WHERE id = $1")
        .bind(id.to_string())
        .bind(status.to_string())
        .bind(Timestamp::now().millis())
        .execute(db)
        .await?;
    Ok(())
}

pub(super) async fn expire_for_stack(db: &mut Connection, stack: StackId) -> Result<()> {
    let update = "UPDATE approvals SET status = 'EXPIRED', ended_at = $2
                  WHERE stack_id = $1 AND ended_at IS NULL";
    expire(db, update, stack.to_string()).await
}

pub(super) async fn expire_for_change_set(db: &mut Connection, set: ChangeSetId) -> Result<()> {
    let update = "UPDATE approvals SET status = 'EXPIRED', ended_at = $2
                  WHERE stack_id = (SELECT stack_id FROM change_sets WHERE id = $1)
                      AND change_set_id = $1 AND ended_at IS NULL";
    expire(db, update, set.to_string()).await
}

async fn expire(db: &mut Connection, update: &'static str, id: String) -> Result<()> {
    let query = sqlx::query(update).bind(id).bind(Timestamp::now().millis());
    query.execute(db).await?;
    Ok(())
}

/// Deletes the requests that ended before `time`.
pub(crate) async fn delete_ended_before(db: &mut Connection, time: Timestamp) -> Result<()> {
    let mut filter = Filter::on("approvals");
    filter
        .bound("ended_at < ?", Some(time.millis()))
        .delete(db)
        .await
}

/// A request with a damaged column is reported as expired, so it allows nothing.
fn from_row(row: &Row) -> Approval {
    // These are the stack's own columns, and it must be possible to delete a damaged stack.
    let (stack_name, region) = (row.lenient().id("stack_name"), row.lenient().id("region"));
    let mut row = row.lenient();
    let mut actor = |id: &'static str, name: &'static str| {
        Some(Actor {
            id: row.get(id, Row::optional_text)??,
            name: row.get(name, Row::optional).flatten(),
        })
    };
    let requested_by = actor("requested_by", "requester_name");
    let planned_by = actor("planned_by", "planner_name");
    let decided_by = actor("decided_by", "decider_name");
    let verdict = row.get("verdict", Row::optional).flatten();
    let status = row.parsed("status");
    Approval {
        id: row.id("id"),
        stack: row.id("stack_id"),
        stack_name,
        region,
        kind: row.parsed("kind").unwrap_or(ApprovalKind::ChangeSet),
        change_set: row.get("change_set_id", Row::optional).flatten(),
        digest: row.text("digest"),
        requested_by: requested_by.unwrap_or_else(|| Actor {
            id: row.text("requested_by"),
            name: None,
        }),
        planned_by,
        decision: verdict.zip(decided_by).map(|(verdict, by)| Decision {
            verdict,
            by,
            comment: row.text("comment"),
            at: row.time("decided_at"),
        }),
        created_at: row.time("created_at"),
        summary: row.annotated("summary"),
        status: (status.filter(|_| row.damaged.is_empty())).unwrap_or(ApprovalStatus::Expired),
    }
}

fn content_label(id: ApprovalId) -> SealLabel {
    SealLabel::new("approvals.content", id)
}

fn fingerprint_label(id: ApprovalId) -> SealLabel {
    SealLabel::new("approvals.fingerprint", id)
}
