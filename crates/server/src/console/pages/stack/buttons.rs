//! The handlers for the buttons on a stack's page.

use askama::Template;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use rostf_stacks::{CancelMode, DeleteRequest, Retain, StackDetails, StackId};

use crate::console::extract::Id;
use crate::console::html::Html;
use crate::console::layout::Layout;
use crate::console::paths;
use crate::console::response::{PageResult, render};
use crate::console::session::{Session, Submission};

#[derive(Template)]
#[template(path = "stack/delete.html")]
struct DeletePage {
    layout: Layout,
    details: StackDetails,
    retains: bool,
    is_mistyped: bool,
}

pub(crate) async fn cancel(Id(id): Id<StackId>, submission: Submission) -> PageResult {
    let account = submission.account();
    account.cancel(id, CancelMode::Safe, |_| true).await?;
    submission.redirect(&paths::stack(id))
}

pub(crate) async fn detect_drift(Id(id): Id<StackId>, submission: Submission) -> PageResult {
    submission.account().detect_drift(id, &[]).await?;
    submission.redirect(&format!("{}?tab=drift", paths::stack(id)))
}

pub(crate) async fn protect(Id(id): Id<StackId>, submission: Submission) -> PageResult {
    let protected = submission.text("protected") == "true";
    submission.account().protect(id, protected).await?;
    submission.redirect(&paths::stack(id))
}

pub(crate) async fn confirm_delete(session: Session, Id(id): Id<StackId>) -> PageResult {
    session.require_write()?;
    render(&DeletePage {
        details: session.account.stack_details(id).await?,
        layout: session.layout,
        retains: false,
        is_mistyped: false,
    })
}

pub(crate) async fn delete(Id(id): Id<StackId>, submission: Submission) -> PageResult {
    let details = submission.account().stack_details(id).await?;
    let retains = submission.entries.get("retain").is_some();
    if submission.text("name").trim() != details.stack.name.as_str() {
        let page = DeletePage {
            layout: submission.session.layout,
            details,
            retains,
            is_mistyped: true,
        };
        return Ok((StatusCode::BAD_REQUEST, Html::render(&page)).into_response());
    }
    let mut deletion = DeleteRequest::default();
    if retains {
        deletion.retain = Retain::Everything;
    }
    submission.account().delete(id, deletion).await?;
    submission.redirect(&paths::stack(id))
}
