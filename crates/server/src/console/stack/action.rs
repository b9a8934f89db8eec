//! The buttons of a stack's page.

use askama::Template;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use rostf_stacks::{Cancel, Deletion, Retain, StackDetails, StackId};

use super::path;
use crate::console::html::Html;
use crate::console::page::{Frame, Id, show};
use crate::console::problem::Reply;
use crate::console::session::{Submission, Viewer};

#[derive(Template)]
#[template(path = "stack/delete.html")]
struct DeletePage {
    frame: Frame,
    details: StackDetails,
    retains: bool,
    is_mistyped: bool,
}

pub(in crate::console) async fn cancel(Id(id): Id<StackId>, submission: Submission) -> Reply {
    let account = submission.account();
    account.cancel(id, Cancel::Safe, |_| true).await?;
    submission.then_show(&path(id))
}

pub(in crate::console) async fn detect_drift(Id(id): Id<StackId>, submission: Submission) -> Reply {
    submission.account().detect_drift(id, &[]).await?;
    submission.then_show(&format!("{}?tab=drift", path(id)))
}

pub(in crate::console) async fn protect(Id(id): Id<StackId>, submission: Submission) -> Reply {
    let protected = submission.text("protected") == "true";
    submission.account().protect(id, protected).await?;
    submission.then_show(&path(id))
}

pub(in crate::console) async fn ask(viewer: Viewer, Id(id): Id<StackId>) -> Reply {
    viewer.require_write()?;
    show(&DeletePage {
        details: viewer.account.stack_details(id).await?,
        frame: viewer.frame,
        retains: false,
        is_mistyped: false,
    })
}

pub(in crate::console) async fn delete(Id(id): Id<StackId>, submission: Submission) -> Reply {
    let details = submission.account().stack_details(id).await?;
    let retains = submission.entries.get("retain").is_some();
    if submission.text("name").trim() != details.stack.name.as_str() {
        let page = DeletePage {
            frame: submission.viewer.frame,
            details,
            retains,
            is_mistyped: true,
        };
        return Ok((StatusCode::BAD_REQUEST, Html::of(&page)).into_response());
    }
    let mut deletion = Deletion::default();
    if retains {
        deletion.retain = Retain::Everything;
    }
    submission.account().delete(id, deletion).await?;
    submission.then_show(&path(id))
}
