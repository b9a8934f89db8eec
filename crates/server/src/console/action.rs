//! Runs the change that a form asks for, and explains why the stack service has refused it.

use axum::response::Response;
use rostf_stacks::{AuditEntry, Error};

use super::components::conflict::Conflict;
use super::components::form_result::FormResult;
use super::error::PageError;
use super::paths;
use super::response::PageResult;
use super::session::Submission;

/// Why a submitted form has changed nothing.
pub(crate) enum Refusal {
    Outdated(Conflict),
    Other(Error),
}

impl Submission {
    /// Awaits `change`, which calls the submission's account, and redirects to the path that it
    /// returns. If the same submission has already made its change, as after a double click, this
    /// redirects to the result of that change. If the change needs approval, this redirects to its
    /// request.
    pub(crate) async fn act(
        &self,
        change: impl Future<Output = rostf_stacks::Result<String>>,
    ) -> Result<Response, Refusal> {
        let error = match change.await {
            Ok(path) => return Ok(self.redirect(&path)),
            Err(Error::AwaitsApproval(id, _) | Error::ApprovalRejected(id, _)) => {
                return Ok(self.redirect(&paths::approval(id)));
            }
            Err(error) => error,
        };
        // The guard is checked last, so a repeated or outdated form can also fail with another
        // error, such as that the stack is busy.
        let account = self.account();
        if let Some(entry) = account.earlier_submission().await? {
            return Ok(self.redirect(&result_path(&entry)));
        }
        if let Some(outdated) = account.outdated().await? {
            return Err(Refusal::Outdated(Conflict::load(account, outdated).await?));
        }
        Err(Refusal::Other(error))
    }

    /// Like [`Self::act`], for a form that htmx submits. A refusal appears beside the form, whose
    /// fields stay as they are.
    pub(crate) async fn act_in_place(
        &self,
        change: impl Future<Output = rostf_stacks::Result<String>>,
    ) -> PageResult {
        let messages = self.session.layout.messages;
        match self.act(change).await {
            Ok(response) => Ok(response),
            Err(Refusal::Outdated(conflict)) => {
                FormResult::from_conflict(&conflict, messages).respond()
            }
            Err(Refusal::Other(error)) => FormResult::from_error(error, messages)?.respond(),
        }
    }

    /// Like [`Self::act`], for a form that is only a button. A refusal gives the error page.
    pub(crate) async fn act_or_fail(
        &self,
        change: impl Future<Output = rostf_stacks::Result<String>>,
    ) -> PageResult {
        self.act(change).await.map_err(|refusal| match refusal {
            Refusal::Outdated(conflict) => {
                PageError::Outdated(conflict.render(self.session.layout.messages))
            }
            Refusal::Other(error) => error.into(),
        })
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// The page that shows the result of the change in `entry`.
fn result_path(entry: &AuditEntry) -> String {
    let subject = &entry.subject;
    let named_id = entry.detail.rsplit(' ').next().unwrap_or_default();
    match entry.action.split_once('.').unwrap_or_default() {
        ("change-set", "create") => paths::change_set(named_id),
        ("change-set", "delete") => paths::stack_tab(subject, "change-sets"),
        ("stack", "drift") | ("drift-schedule", _) => paths::stack_tab(subject, "drift"),
        ("template", "delete") => paths::LIBRARY.to_owned(),
        ("group", "delete") => paths::GROUPS.to_owned(),
        _ => paths::of_entry(entry).unwrap_or_else(|| paths::HOME.to_owned()),
    }
}
