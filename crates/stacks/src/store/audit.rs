//! The `audit_log` table. The transaction that makes a change also writes its entry.
//!
//! The table is not sealed, so an entry holds only names and ids, and never a value.

use crate::database::{Columns, Connection, Filter, Row, map_unique_violation, replace_nul};
use crate::model::{
    AccountName, AuditEntry, AuditFilter, Caller, ChangeSetId, Error, Page, Result, Timestamp,
    random_bytes,
};

const COLUMNS: &str = "account, actor, request_id, action, subject, detail, created_at";

/// Adds an entry for the change that `db` is about to commit, and returns its id.
pub(crate) async fn insert(
    db: &mut Connection,
    owner: &AccountName,
    caller: &Caller,
    action: &str,
    subject: &str,
    detail: &str,
) -> Result<String> {
    // The id starts with the time in nanoseconds, so it orders entries more exactly than
    // `created_at` does. It is short, because two indexes repeat it and entries are kept for years.
    let now = jiff::Timestamp::now();
    let suffix = hex::encode(random_bytes::<4>());
    let id = format!("{:020}-{suffix}", now.as_nanosecond());
    // A restore also writes an entry, and does not upgrade the database. So this statement names only
    // the columns that every schema version has.
    sqlx::query(
        "INSERT INTO audit_log (id, account, actor, request_id, action, subject, detail,
                                    created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
    )
    .bind(&id)
    .bind(owner.as_str())
    .bind(&caller.actor)
    .bind(caller.request.clone())
    .bind(action)
    .bind(subject)
    .bind(replace_nul(detail))
    .bind(now.as_millisecond())
    .execute(&mut *db)
    .await?;
    Ok(id)
}

/// Makes `entry` the change that the form with this digest made. Fails with [`Error::TokenReused`]
/// if the form has made that change before.
pub(crate) async fn set_submission(
    db: &mut Connection,
    entry: &str,
    submission: &str,
) -> Result<()> {
    sqlx::query("UPDATE audit_log SET submission = $2 WHERE id = $1")
        .bind(entry)
        .bind(submission)
        .execute(db)
        .await
        .map_err(|error| map_unique_violation(error, || Error::TokenReused))?;
    Ok(())
}

/// The audit entries of all accounts that match `wanted`, newest first.
pub(crate) async fn list(
    db: &mut Connection,
    wanted: &AuditFilter,
    page: Page,
) -> Result<Vec<AuditEntry>> {
    select(db, &matching(wanted), page).await
}

pub(crate) async fn count(db: &mut Connection, wanted: &AuditFilter) -> Result<u64> {
    matching(wanted).total(db).await
}

fn matching(wanted: &AuditFilter) -> Filter {
    let mut filter = Filter::on("audit_log");
    filter
        .any("account = ?", &wanted.account)
        .any("actor = ?", &wanted.actor)
        .any("subject = ?", &wanted.subject)
        .bound("created_at >= ?", wanted.since.map(Timestamp::millis));
    filter
}

/// The entry of the change that the form with this digest made.
pub(crate) async fn of_submission(
    db: &mut Connection,
    owner: &AccountName,
    submission: &str,
) -> Result<Option<AuditEntry>> {
    let mut filter = Filter::on("audit_log");
    filter.require(
        "submission = ? AND account = ?",
        &[submission, owner.as_str()],
    );
    Ok(select(db, &filter, Page::FIRST_ITEM).await?.pop())
}

/// The detail of an entry about a change set. The entry's subject is the stack, so only this text
/// tells [`of_change_set`] which change set it is.
pub(crate) fn change_set_detail(stack_name: &str, id: ChangeSetId) -> String {
    format!("{stack_name} change set {id}")
}

/// The newest entry about a change set.
pub(crate) async fn of_change_set(
    db: &mut Connection,
    owner: &AccountName,
    id: ChangeSetId,
) -> Result<Option<AuditEntry>> {
    let mut filter = Filter::on("audit_log");
    filter.require(
        "action IN ('change-set.create', 'change-set.execute', 'change-set.delete')
             AND account = ? AND detail LIKE ?",
        &[owner.as_str(), &change_set_detail("%", id)],
    );
    Ok(select(db, &filter, Page::FIRST_ITEM).await?.pop())
}

pub(super) async fn select(
    db: &mut Connection,
    filter: &Filter,
    page: Page,
) -> Result<Vec<AuditEntry>> {
    let rows = filter.rows(db, COLUMNS, "id DESC", page).await?;
    Ok(rows.iter().map(from_row).collect())
}

pub(crate) async fn count_before(db: &mut Connection, time: Timestamp) -> Result<usize> {
    let query = sqlx::query_scalar("SELECT COUNT(*) FROM audit_log WHERE id < $1");
    let count: i64 = query.bind(first_id_at(time)).fetch_one(db).await?;
    Ok(count.try_into().unwrap_or(usize::MAX))
}

/// Deletes the entries from before `time`, and returns their number.
pub(crate) async fn delete_before(db: &mut Connection, time: Timestamp) -> Result<usize> {
    let delete = sqlx::query("DELETE FROM audit_log WHERE id < $1").bind(first_id_at(time));
    let count = delete.execute(db).await?.rows_affected();
    Ok(count.try_into().unwrap_or(usize::MAX))
}

/// Text that sorts after the ids of all entries from before `time`. The ids have an index, and
/// `created_at` has none.
fn first_id_at(time: Timestamp) -> String {
    format!("{:014}000000", time.millis())
}

fn from_row(row: &Row) -> AuditEntry {
    let mut row = row.lenient();
    AuditEntry {
        account: row.id("account"),
        actor: row.text("actor"),
        request_id: row.get("request_id", Row::optional_text).flatten(),
        action: row.text("action"),
        subject: row.text("subject"),
        created_at: row.time("created_at"),
        detail: row.annotated("detail"),
    }
}
