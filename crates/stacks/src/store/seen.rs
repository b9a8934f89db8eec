//! The audit entries that make a page of their subject out of date.

use super::audit;
use crate::database::{Columns, Connection, Filter};
use crate::model::{AccountName, AuditEntry, Caller, Page, Result, Seen, SeenScope};

/// The actions that leave the content of their subject as it is. So do all those of approvals.
const OTHER_ACTIONS: &[&str] = &[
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
    scope: SeenScope,
) -> Result<Seen> {
    let columns = "COUNT(*) AS total, COALESCE(MAX(id), '') AS newest";
    let filter = entries(owner, caller, subject, scope);
    let row = filter.row(db, columns).await?;
    let (count, newest) = match row {
        Some(row) => (row.count("total")?, row.text("newest").unwrap_or_default()),
        None => (0, String::new()),
    };
    Ok(Seen {
        scope,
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
    let current = load(db, owner, caller, &seen.subject, seen.scope).await?;
    let mut filter = entries(owner, caller, &seen.subject, seen.scope);
    if current.newest > seen.newest {
        audit::select(db, filter.require("id > ?", &[&seen.newest]), REPORTED).await
    } else if current.count > seen.count {
        audit::select(db, &filter, Page::FIRST_ITEM).await
    } else {
        Ok(Vec::new())
    }
}

/// The entries of the caller's own request are left out, because one request can write several.
fn entries(owner: &AccountName, caller: &Caller, subject: &str, scope: SeenScope) -> Filter {
    let mut filter = Filter::on("audit_log");
    filter
        .require("subject = ? AND account = ?", &[subject, owner.as_str()])
        .any("COALESCE(request_id, '') <> ?", &caller.request);
    let added = added_actions(scope);
    if scope.includes_content() {
        filter.require("action NOT LIKE 'approval.%'", &[]);
        for &action in OTHER_ACTIONS.iter().filter(|it| !added.contains(it)) {
            filter.require("action <> ?", &[action]);
        }
    } else {
        filter.any("action = ?", added);
    }
    filter
}

/// The actions in `scope` that do not change the content.
fn added_actions(scope: SeenScope) -> &'static [&'static str] {
    match scope {
        SeenScope::Content => &[],
        SeenScope::ContentAndProtection => &["stack.protect"],
        SeenScope::ContentAndShares => &["template.share", "template.unshare"],
        SeenScope::DriftSchedule => &["drift-schedule.set", "drift-schedule.delete"],
        SeenScope::Approvals => &[
            "approval.request",
            "approval.approve",
            "approval.reject",
            "approval.withdraw",
        ],
    }
}
