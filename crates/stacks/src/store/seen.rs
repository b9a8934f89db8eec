//! The audit entries that make a page of their subject out of date.

use super::audit;
use crate::database::{Columns, Connection, Filter};
use crate::model::{AccountName, AuditEntry, Caller, Page, Result, Seen};

/// The actions that do not outdate a page. Either they leave their subject as it is, or they change
/// a setting that a form sends only if its user has edited it. Approvals are ignored too.
const IGNORED_ACTIONS: &[&str] = &[
    "change-set.create",
    "change-set.delete",
    "drift-schedule.delete",
    "drift-schedule.set",
    "group.drift",
    "group.move",
    "group.stop",
    "group.tag",
    "stack.cancel",
    "stack.drift",
    "stack.move",
    "stack.protect",
    "stack.tag",
    "stack.unprotect",
    "stack.untag",
    "template.draft",
    "template.move",
    "template.share",
    "template.tag",
    "template.unshare",
    "template.untag",
];

const REPORTED: Page = Page {
    offset: 0,
    limit: 20,
};

/// The current version of `subject`.
pub(crate) async fn load(
    db: &mut Connection,
    owner: &AccountName,
    caller: &Caller,
    subject: &str,
) -> Result<Seen> {
    let columns = "COUNT(*) AS total, COALESCE(MAX(id), '') AS newest";
    let row = entries(owner, caller, subject).row(db, columns).await?;
    let (count, newest) = match row {
        Some(row) => (row.count("total")?, row.text("newest").unwrap_or_default()),
        None => (0, String::new()),
    };
    Ok(Seen {
        subject: subject.into(),
        newest,
        count,
    })
}

/// The latest changes that were made after `seen`, newest first.
pub(crate) async fn changes_since(
    db: &mut Connection,
    owner: &AccountName,
    caller: &Caller,
    seen: &Seen,
) -> Result<Vec<AuditEntry>> {
    let current = load(db, owner, caller, &seen.subject).await?;
    let mut filter = entries(owner, caller, &seen.subject);
    if current.newest > seen.newest {
        audit::select(db, filter.require("id > ?", &[&seen.newest]), REPORTED).await
    } else if current.count > seen.count {
        audit::select(db, &filter, Page::FIRST_ITEM).await
    } else {
        Ok(Vec::new())
    }
}

/// The entries of the caller's own request are left out, because one request can write several.
fn entries(owner: &AccountName, caller: &Caller, subject: &str) -> Filter {
    let mut filter = Filter::on("audit_log");
    filter
        .require("subject = ? AND account = ?", &[subject, owner.as_str()])
        .any("COALESCE(request_id, '') <> ?", &caller.request);
    filter.require("action NOT LIKE 'approval.%'", &[]);
    for &action in IGNORED_ACTIONS {
        filter.require("action <> ?", &[action]);
    }
    filter
}
