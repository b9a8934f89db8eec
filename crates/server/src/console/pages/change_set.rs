//! The page of a change set, and its buttons.

use askama::Template;
use axum::http::HeaderMap;
use rostf_stacks::{
    Account, ChangeSet, ChangeSetId, ChangeSetStage as Stage, DeployRequest, Error,
};
use rostf_stacks::{Approval, ApprovalRequirement, NewChangeSet, Seen, SeenScope};
use rostf_stacks::{Stack, StackId, StackTarget, Timestamp};

use super::approval;
use crate::console::components::changes;
use crate::console::components::diagnostics::render_failure;
use crate::console::components::line_diff::render_unified;
use crate::console::error::PageError;
use crate::console::extract::Id;
use crate::console::html::Html;
use crate::console::layout::Layout;
use crate::console::live::unless_unchanged;
use crate::console::paths;
use crate::console::response::{PageResult, render};
use crate::console::session::{Session, Submission};

#[derive(Template)]
#[template(path = "stack/change_set.html")]
struct ChangeSetPage {
    layout: Layout,
    /// A change of the stack itself makes the change set obsolete, so this is only about approvals.
    seen: Seen,
    stack: Stack,
    set: ChangeSet,
    /// `None` until planning has succeeded.
    changes: Option<Html>,
    template_diff: Option<Html>,
    /// Why planning failed.
    errors: Option<Html>,
    /// The open request for this change set, if there is one.
    approvals: Vec<Approval>,
    requirement: ApprovalRequirement,
}

/// The page of a change set that was deleted, by a user or because the stack has moved on.
#[derive(Template)]
#[template(path = "stack/removed_change_set.html")]
struct RemovedPage {
    layout: Layout,
    stack: Stack,
    status: &'static str,
    explanation: String,
}

pub(crate) async fn show(
    session: Session,
    Id(id): Id<ChangeSetId>,
    headers: HeaderMap,
) -> PageResult {
    let stack = match session.account.change_set(id).await {
        Err(Error::NotFound(..)) => return removed_page(&session, id).await,
        set => set?.stack,
    };
    unless_unchanged(&session, &headers, stack, page(&session, stack, id)).await
}

async fn page(
    Session { account, layout }: &Session,
    stack: StackId,
    id: ChangeSetId,
) -> PageResult {
    let seen = account.see_scope(stack, SeenScope::Approvals).await?;
    let (set, messages) = (account.change_set(id).await?, layout.messages);
    let (changes, errors) = match set.stage {
        Stage::Planning => (None, None),
        Stage::Failed => match account.operation(set.planning).await {
            Ok(planning) => (None, render_failure(account, &planning, messages).await),
            Err(_) => (None, None),
        },
        _ => {
            let changes = account.changes(&set).await?;
            (Some(changes::render_plan(&changes, messages)), None)
        }
    };
    let mut approvals = approval::open(account, set.stack).await?;
    approvals.retain(|request| request.change_set == Some(id));
    render(&ChangeSetPage {
        seen,
        approvals,
        requirement: account.approval_requirement().await?,
        stack: account.stack(set.stack).await?,
        template_diff: render_unified(&account.change_set_template_diff(&set).await?),
        layout: layout.clone(),
        set,
        changes,
        errors,
    })
}

async fn removed_page(Session { account, layout }: &Session, id: ChangeSetId) -> PageResult {
    let entry = account.last_change_set_entry(id).await?;
    let (entry, messages) = (entry.ok_or(PageError::NotFound)?, layout.messages);
    let (status, explanation) = match entry.action.as_str() {
        "change-set.delete" => {
            let user = account.actor(&entry.actor).await?;
            (messages.deleted, messages.change_set_deleted(user))
        }
        "change-set.execute" => (messages.executed, messages.change_set_executed.to_owned()),
        _ => (messages.obsolete, messages.obsolete_help.to_owned()),
    };
    render(&RemovedPage {
        stack: account.stack(entry.subject.parse()?).await?,
        layout: layout.clone(),
        status,
        explanation,
    })
}

/// Creates a change set, and returns the path of its page.
pub(super) async fn create(
    account: &Account,
    target: StackTarget,
    proposal: DeployRequest,
) -> rostf_stacks::Result<String> {
    let time = Timestamp::now().to_string().replace(['-', ':'], "");
    let name = format!("console-{}", time.replace('T', "-")).parse()?;
    let planning = account.create_change_set(target, proposal, NewChangeSet::named(name));
    Ok(paths::change_set(planning.await?.0))
}

pub(crate) async fn execute(Id(id): Id<ChangeSetId>, submission: Submission) -> PageResult {
    let account = submission.account();
    let execute = async { Ok(paths::stack(account.execute_change_set(id).await?.stack)) };
    act_on(&submission, id, execute).await
}

pub(crate) async fn delete(Id(id): Id<ChangeSetId>, submission: Submission) -> PageResult {
    let account = submission.account();
    let delete = async {
        let stack = account.change_set(id).await?.stack;
        account.delete_change_set(id).await?;
        Ok(paths::stack_tab(stack, "change-sets"))
    };
    act_on(&submission, id, delete).await
}

/// Like [`Submission::act_or_fail`], but a change set that is gone leads to its page, which says why.
async fn act_on(
    submission: &Submission,
    id: ChangeSetId,
    change: impl Future<Output = rostf_stacks::Result<String>>,
) -> PageResult {
    let account = submission.account();
    match submission.act_or_fail(change).await {
        Err(PageError::NotFound) if account.last_change_set_entry(id).await?.is_some() => {
            Ok(submission.redirect(&paths::change_set(id)))
        }
        result => result,
    }
}

impl ChangeSetPage {
    fn is_busy(&self) -> bool {
        matches!(self.set.stage, Stage::Planning | Stage::Executing)
    }

    fn has_failed(&self) -> bool {
        matches!(self.set.stage, Stage::Failed | Stage::ExecutionFailed)
    }

    fn is_obsolete(&self) -> bool {
        self.set.stage == Stage::Obsolete
    }

    /// What to tell a user who has not asked for approval yet.
    fn approval_notice(&self) -> Option<String> {
        let messages = self.layout.messages;
        let applies = self.requirement != ApprovalRequirement::None
            && self.is_executable()
            && self.approvals.is_empty();
        let rule = messages.requirement(self.requirement);
        applies.then(|| format!("{rule} {}", messages.execute_asks))
    }

    fn is_executable(&self) -> bool {
        self.set.stage == Stage::Available
    }
}
