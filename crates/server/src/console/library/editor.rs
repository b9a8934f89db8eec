//! Adding a template, or a version of one. What is typed stays in the browser until it is saved.

use askama::Template;
use axum::response::IntoResponse;
use rostf_stacks::{LibraryTemplate, NewTemplate, Tags, TemplateChange, TemplateId};

use super::analyse;
use crate::console::findings::{UNNAMED, findings};
use crate::console::form::outcome::Outcome;
use crate::console::html::Html;
use crate::console::page::{Frame, Id, Query, show};
use crate::console::problem::Reply;
use crate::console::session::{Submission, Viewer};

#[derive(Template)]
#[template(path = "library/editor.html")]
struct EditorPage {
    frame: Frame,
    template: Option<LibraryTemplate>,
    text: String,
    is_withheld: bool,
    findings: Option<Html>,
}

pub(in crate::console) async fn blank(viewer: Viewer) -> Reply {
    viewer.require_write()?;
    show(&EditorPage {
        frame: viewer.frame,
        template: None,
        text: String::new(),
        is_withheld: false,
        findings: None,
    })
}

pub(in crate::console) async fn open(
    viewer: Viewer,
    Id(id): Id<TemplateId>,
    query: Query,
) -> Reply {
    viewer.require_write()?;
    let template = viewer.account.library_template(id).await?;
    let version = query.parsed("version")?;
    let content = viewer.account.template_text(id, version).await?;
    let text = content.text.trim_start_matches('\u{feff}');
    let analysis = analyse(text.into(), viewer.policy()).await?;
    // Saving the text with its asterisks would make them the default.
    let is_withheld = analysis.shown_text() != Some(text);
    show(&EditorPage {
        findings: (!is_withheld).then(|| findings(analysis.diagnostics(), viewer.frame.w)),
        frame: viewer.frame,
        template: Some(template),
        text: if is_withheld { "" } else { text }.to_owned(),
        is_withheld,
    })
}

pub(in crate::console) async fn check(submission: Submission) -> Reply {
    let viewer = &submission.viewer;
    let analysis = analyse(submission.text("source").into(), viewer.policy()).await?;
    Ok(findings(analysis.diagnostics(), viewer.frame.w).into_response())
}

pub(in crate::console) async fn create(submission: Submission) -> Reply {
    let new = NewTemplate {
        name: submission.text("name").trim().to_owned(),
        description: submission.text("description").to_owned(),
        content: content(&submission),
        tags: Tags::default(),
        resource_group_id: String::new(),
    };
    let saved = submission.account().create_template(new).await;
    conclude(&submission, saved)
}

pub(in crate::console) async fn save(Id(id): Id<TemplateId>, submission: Submission) -> Reply {
    let change = TemplateChange {
        name: Some(submission.text("name").trim().to_owned()),
        description: Some(submission.text("description").to_owned()),
        content: Some(content(&submission)).filter(|content| !content.text.is_empty()),
    };
    let saved = submission.account().update_template(id, change).await;
    conclude(&submission, saved.map(|_| id))
}

fn content(submission: &Submission) -> rostf_stacks::Template {
    rostf_stacks::Template::new(UNNAMED, submission.text("source"))
}

fn conclude(submission: &Submission, saved: rostf_stacks::Result<TemplateId>) -> Reply {
    match saved {
        Ok(id) => submission.then_show(&format!("/console/templates/{id}")),
        Err(error) => Outcome::of_error(error, submission.viewer.frame.w)?.alone(),
    }
}
