//! The page of a change set, and its buttons.

use askama::Template;
use axum::http::HeaderMap;
use rostf_stacks::{ChangeSet, ChangeSetId, ChangeSetStage as Stage, Stack};

use crate::console::components::changes;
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
    stack: Stack,
    set: ChangeSet,
    /// `None` until planning has succeeded.
    changes: Option<Html>,
}

pub(crate) async fn show(
    session: Session,
    Id(id): Id<ChangeSetId>,
    headers: HeaderMap,
) -> PageResult {
    let stack = session.account.change_set(id).await?.stack;
    unless_unchanged(&session, &headers, stack, page(&session, id)).await
}

async fn page(Session { account, layout }: &Session, id: ChangeSetId) -> PageResult {
    let set = account.change_set(id).await?;
    let changes = match set.stage {
        Stage::Planning | Stage::Failed => None,
        _ => Some(changes::render_plan(
            &account.changes(&set).await?,
            layout.messages,
        )),
    };
    render(&ChangeSetPage {
        stack: account.stack(set.stack).await?,
        layout: layout.clone(),
        set,
        changes,
    })
}

pub(crate) async fn execute(Id(id): Id<ChangeSetId>, submission: Submission) -> PageResult {
    let started = submission.account().execute_change_set(id).await?;
    submission.redirect(&paths::stack(started.stack))
}

pub(crate) async fn delete(Id(id): Id<ChangeSetId>, submission: Submission) -> PageResult {
    let stack = submission.account().change_set(id).await?.stack;
    submission.account().delete_change_set(id).await?;
    submission.redirect(&format!("{}?tab=change-sets", paths::stack(stack)))
}

impl ChangeSetPage {
    fn is_busy(&self) -> bool {
        matches!(self.set.stage, Stage::Planning | Stage::Executing)
    }

    fn has_failed(&self) -> bool {
        matches!(self.set.stage, Stage::Failed | Stage::ExecutionFailed)
    }

    fn is_executable(&self) -> bool {
        self.set.stage == Stage::Available
    }
}
