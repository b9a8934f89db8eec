//! Listing, reading and comparing the revisions of a stack.

use std::time::Duration;

use rostf_template::{Compiled, Given, MASK};
use serde_json::{Map, Value};
use similar::TextDiff;

use super::handles::Account;
use crate::blocking::blocking;
use crate::context::AccountContext;
use crate::model::{
    ChangeSet, ChangeSetStage, Error, HistoryEntry, OperationPhase, Page, Paged, Result, Revision,
    RevisionDetails, RevisionId, RevisionNumber, RevisionRun, RevisionSelector, Stack, StackId,
    unless_damaged,
};
use crate::store;
use crate::worker::{differ_for_rollback, revision_changes};

/// After this time, a diff is completed with larger changes than are necessary.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

impl Account {
    /// A stack's revisions, newest first, each compared with the one before it.
    pub async fn history(&self, stack: StackId, page: Page) -> Result<Paged<HistoryEntry>> {
        let history = History::open(self.context(), stack).await?;
        let with_next = Page {
            limit: page.limit.saturating_add(1),
            ..page
        };
        let (mut items, mut older) = (Vec::new(), None);
        for run in history.runs(None, with_next).await?.into_iter().rev() {
            let revision = unless_damaged(history.read(run.operation.revision).await)?;
            let number = run.number;
            items.push(history.entry(run, revision.as_ref(), older.as_ref()));
            older = revision.map(|revision| (number, revision));
        }
        items.reverse();
        items.truncate(page.limit as usize);
        let total = store::revision_run::count(&mut *self.database().read().await?, stack).await?;
        Ok(Paged { items, total })
    }

    /// One revision, compared with `other`, or by default with the revision before it.
    pub async fn revision(
        &self,
        stack: StackId,
        which: RevisionSelector,
        other: Option<RevisionSelector>,
    ) -> Result<RevisionDetails> {
        let history = History::open(self.context(), stack).await?;
        let run = history.select(which).await?;
        let revision = history.read(run.operation.revision).await?;
        let other = match other {
            Some(other) => {
                let run = history.select(other).await?;
                Some((run.number, history.read(run.operation.revision).await?))
            }
            None => history.readable_before(run.number).await?,
        };
        let current = history.current.as_ref();
        let template = revision.definition.shown_text(current).await;
        let template_diff = match &other {
            Some((number, other)) => {
                let old = (
                    format!("revision {number}"),
                    other.definition.shown_text(current).await,
                );
                let new = (format!("revision {}", run.number), template.clone());
                blocking(move || unified_diff(old, new)).await
            }
            None => String::new(),
        };
        Ok(RevisionDetails {
            entry: history.entry(run, Some(&revision), other.as_ref()),
            values: shown_values(&revision),
            parameters: revision.summary.parameters,
            template,
            template_diff,
        })
    }

    /// A unified diff from the stack's template to that of `set`, with secrets masked. It is empty
    /// unless `set` can be executed, because the stack may then have another template than `set`
    /// was planned for.
    pub async fn change_set_template_diff(&self, set: &ChangeSet) -> Result<String> {
        let stack = self.stack(set.stack).await?;
        if set.stage != ChangeSetStage::Available {
            return Ok(String::new());
        }
        let mut db = self.database().read().await?;
        let old = store::revision::load(&mut db, self.sealer(), stack.revision).await?;
        let new = store::revision::load(&mut db, self.sealer(), set.revision).await?;
        drop(db);
        let later = new.definition.compile().await?;
        let old = old.definition.shown_text(Some(&later)).await;
        let new = new.definition.shown_text(Some(&later)).await;
        let (old, new) = (("stack".to_owned(), old), ("change set".to_owned(), new));
        Ok(blocking(move || unified_diff(old, new)).await)
    }
}

/// Reads the revisions of one stack.
struct History<'a> {
    account: &'a AccountContext,
    stack: Stack,
    /// The stack's current template, unless it is damaged.
    current: Option<Compiled>,
}

impl<'a> History<'a> {
    async fn open(account: &'a AccountContext, stack: StackId) -> Result<Self> {
        let mut history = Self {
            account,
            stack: account.stack(stack).await?,
            current: None,
        };
        if let Some(current) = unless_damaged(history.read(history.stack.revision).await)? {
            history.current = current.definition.compile().await.ok();
        }
        Ok(history)
    }

    async fn runs(&self, before: Option<RevisionNumber>, page: Page) -> Result<Vec<RevisionRun>> {
        let db = &mut *self.account.database().read().await?;
        store::revision_run::list(db, self.stack.id, before, page).await
    }

    /// A parameter that is secret now is masked in every revision, because it may have had the same
    /// value before it was declared secret.
    async fn read(&self, id: RevisionId) -> Result<Revision> {
        let mut revision = {
            let db = &mut *self.account.database().read().await?;
            store::revision::load(db, self.account.sealer(), id).await?
        };
        if !revision.summary.masks_form_secrets {
            let template = revision.definition.compile().await?;
            revision.summary.mask_form_secrets(&template);
        }
        if let Some(current) = &self.current {
            for parameter in &mut revision.summary.parameters {
                parameter.mask_again(current);
            }
        }
        Ok(revision)
    }

    /// The revision before `number`, if there is one and it is not damaged.
    async fn readable_before(
        &self,
        number: RevisionNumber,
    ) -> Result<Option<(RevisionNumber, Revision)>> {
        let Some(run) = self.runs(Some(number), Page::FIRST_ITEM).await?.pop() else {
            return Ok(None);
        };
        let revision = unless_damaged(self.read(run.operation.revision).await)?;
        Ok(revision.map(|revision| (run.number, revision)))
    }

    async fn select(&self, which: RevisionSelector) -> Result<RevisionRun> {
        match which {
            RevisionSelector::Previous => self.previous().await,
            RevisionSelector::Number(number) => {
                let db = &mut *self.account.database().read().await?;
                store::revision_run::load(db, &self.stack, number).await
            }
        }
    }

    /// See [`RevisionSelector::Previous`].
    async fn previous(&self) -> Result<RevisionRun> {
        let is_complete = |run: &RevisionRun| run.operation.phase == OperationPhase::Complete;
        let mut runs = self.runs(None, Page::ALL).await?.into_iter();
        let undone = match runs.next().filter(is_complete) {
            Some(last) => unless_damaged(self.read(last.operation.revision).await)?,
            None => None,
        };
        for run in runs.filter(is_complete) {
            let Some(undone) = &undone else {
                return Ok(run);
            };
            if differ_for_rollback(&self.read(run.operation.revision).await?, undone) {
                return Ok(run);
            }
        }
        Err(Error::NotApplicable(format!(
            "stack {} has no earlier revision that completed with another template or other values",
            self.stack.name
        )))
    }

    fn entry(
        &self,
        run: RevisionRun,
        revision: Option<&Revision>,
        other: Option<&(RevisionNumber, Revision)>,
    ) -> HistoryEntry {
        let both = other.zip(revision);
        HistoryEntry {
            is_current: run.operation.revision == self.stack.revision,
            is_damaged: revision.is_none(),
            restores: revision.and_then(|revision| revision.summary.restores),
            compared_with: both.map(|((number, _), _)| *number),
            changes: both.map_or_else(Vec::new, |((_, old), new)| revision_changes(old, new)),
            run,
        }
    }
}

/// The values that the revision's request gave. One that has a secret is taken from the summary,
/// where it is masked.
fn shown_values(revision: &Revision) -> Map<String, Value> {
    let given = revision.summary.parameters.iter().filter_map(|shown| {
        let value = match revision.definition.values.get(&shown.name)? {
            Given::Json(value) if !shown.value.contains(MASK) => value.clone(),
            _ => shown.value.clone().into(),
        };
        Some((shown.name.clone(), value))
    });
    given.collect()
}

/// A template in JSON has each Workspace file on one line. So that the diff shows which line of a
/// file has changed, such a template is also broken after each `\n` escape.
fn unified_diff(old: (String, String), new: (String, String)) -> String {
    let [(old_name, old), (new_name, new)] = [old, new].map(|(name, text)| {
        let text = match text.trim_start().starts_with('{') {
            true => text.replace("\\n", "\\n\n"),
            false => text,
        };
        (name, text)
    });
    let diff = TextDiff::configure()
        .timeout(DIFF_TIMEOUT)
        .diff_lines(&old, &new);
    (diff.unified_diff().header(&old_name, &new_name)).to_string()
}
