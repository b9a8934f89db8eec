//! Lets a form act only once, and only on the version of a record that its user was shown.

use super::handles::Account;
use crate::model::{AuditEntry, Caller, Guard, Outdated, Result, Seen, SeenScope};
use crate::store;

impl Account {
    /// A copy of this account whose changes commit only under `guard`. Use the copy for one request
    /// only.
    pub fn with_guard(&self, guard: Guard) -> Self {
        self.clone().with_caller(Caller {
            guard,
            ..self.context().caller().clone()
        })
    }

    /// The current version of the record that the audit log calls `subject`. Call this before
    /// reading what a page shows of the record, so that the page is never older than its version.
    pub async fn see(&self, subject: impl ToString) -> Result<Seen> {
        self.see_scope(subject, SeenScope::Content).await
    }

    /// Like [`Self::see`], for a form that other changes than those of the content make out of date.
    pub async fn see_scope(&self, subject: impl ToString, scope: SeenScope) -> Result<Seen> {
        let (subject, caller) = (subject.to_string(), self.context().caller());
        let db = &mut *self.database().read().await?;
        let mut seen = store::seen::load(db, self.name(), caller, &subject, scope).await?;
        // An operation has its entry from the start, but its result cannot have been seen yet.
        if scope.includes_content()
            && let Ok(stack) = subject.parse()
            && let Some(running) = store::operation::find_live(db, stack).await?
            && running.kind.changes_stack()
        {
            seen.count = seen.count.saturating_sub(1);
        }
        Ok(seen)
    }

    /// The change that an earlier request made with the same submission as this account's guard.
    pub async fn earlier_submission(&self) -> Result<Option<AuditEntry>> {
        let Some(submission) = &self.context().caller().guard.submission else {
            return Ok(None);
        };
        let db = &mut *self.database().read().await?;
        store::audit::of_submission(db, self.name(), submission).await
    }

    /// How the record that this account's guard names has changed, if it has.
    pub async fn outdated(&self) -> Result<Option<Outdated>> {
        let caller = self.context().caller();
        let Some(seen) = &caller.guard.seen else {
            return Ok(None);
        };
        let current = self.see_scope(&seen.subject, seen.scope).await?;
        let db = &mut *self.database().read().await?;
        let entries = store::seen::changes_since(db, self.name(), caller, seen).await?;
        Ok((!entries.is_empty()).then_some(Outdated { entries, current }))
    }
}
