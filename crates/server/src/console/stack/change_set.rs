//! A change set's page and its buttons.

use askama::Template;
use rostf_stacks::{ChangeSet, ChangeSetId, ChangeSetStage as Stage, Stack};

use super::path;
use crate::console::changes;
use crate::console::html::Html;
use crate::console::page::{Frame, Id, show as render};
use crate::console::problem::Reply;
use crate::console::session::{Submission, Viewer};

#[derive(Template)]
#[template(path = "stack/change_set.html")]
struct ChangeSetPage {
    frame: Frame,
    stack: Stack,
    set: ChangeSet,
    /// Missing until there is a plan.
    changes: Option<Html>,
}

pub(in crate::console) async fn show(viewer: Viewer, Id(id): Id<ChangeSetId>) -> Reply {
    let Viewer { account, frame } = viewer;
    let set = account.change_set(id).await?;
    let changes = match set.stage {
        Stage::Planning | Stage::Failed => None,
        _ => Some(changes::of_plan(&account.changes(&set).await?, frame.w)),
    };
    render(&ChangeSetPage {
        stack: account.stack(set.stack).await?,
        frame,
        set,
        changes,
    })
}

pub(in crate::console) async fn execute(Id(id): Id<ChangeSetId>, submission: Submission) -> Reply {
    let started = submission.account().execute_change_set(id).await?;
    submission.then_show(&path(started.stack))
}

pub(in crate::console) async fn delete(Id(id): Id<ChangeSetId>, submission: Submission) -> Reply {
    let stack = submission.account().change_set(id).await?.stack;
    submission.account().delete_change_set(id).await?;
    submission.then_show(&format!("{}?tab=change-sets", path(stack)))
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
