//! The page that deletes a stack, and lets the user choose resources to keep.

use askama::Template;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use rostf_stacks::document::ApprovalContent;
use rostf_stacks::{
    ApprovalRequirement, DeleteRequest, Error, Resource, Retain, SeenScope, StackDetails, StackId,
};
use rostf_template::form::Entries;

use crate::console::action::Refusal;
use crate::console::error::PageError;
use crate::console::extract::{Id, Query};
use crate::console::html::Html;
use crate::console::layout::Layout;
use crate::console::paths;
use crate::console::response::{PageResult, render};
use crate::console::session::{Session, Submission};

#[derive(Template)]
#[template(path = "stack/delete.html")]
struct DeletePage<'a> {
    layout: &'a Layout,
    seen: String,
    details: StackDetails,
    /// Whether the account requires approval of deletions.
    may_need_approval: bool,
    entries: &'a Entries,
    is_mistyped: bool,
    error: Option<String>,
    conflict: Option<Html>,
}

impl<'a> DeletePage<'a> {
    /// A form that was submitted before keeps the version that its user saw then.
    async fn load(session: &'a Session, id: StackId, entries: &'a Entries) -> Result<Self, Error> {
        let scope = SeenScope::ContentAndProtection;
        let current = session.account.see_scope(id, scope).await?;
        Ok(Self {
            layout: &session.layout,
            seen: (entries.get("seen")).map_or_else(|| current.to_string(), str::to_owned),
            details: session.account.stack_details(id).await?,
            may_need_approval: session.account.approval_requirement().await?
                != ApprovalRequirement::None,
            entries,
            is_mistyped: false,
            error: None,
            conflict: None,
        })
    }

    fn typed_name(&self) -> &str {
        self.entries.get("name").unwrap_or_default().trim()
    }

    fn retain(&self) -> Retain {
        match (self.entries.get("retain"), self.entries.all("keep")) {
            (Some(_), _) => Retain::Everything,
            (None, Some(addresses)) => Retain::These(addresses.to_vec()),
            (None, None) => Retain::Nothing,
        }
    }

    fn is_kept(&self, resource: &Resource) -> bool {
        (self.entries.all("keep")).is_some_and(|all| all.contains(&resource.address.to_string()))
    }
}

/// The entries that repeat the deletion in a request for approval. An approval allows no other.
fn approved_entries(content: &ApprovalContent) -> Entries {
    if (content.settings.get("destroys-resources")).is_some_and(|it| it == "false") {
        return Entries::from_iter([("retain", "on")]);
    }
    let retained = content.objects.iter().filter(|it| it.action == "Retain");
    retained.map(|it| ("keep", it.address.as_str())).collect()
}

pub(crate) async fn confirm_delete(
    session: Session,
    Id(id): Id<StackId>,
    query: Query,
) -> PageResult {
    session.require_write()?;
    let entries = match query.parsed("approval")? {
        Some(request) => {
            approved_entries(&session.account.approval_details(request).await?.content)
        }
        None => Entries::default(),
    };
    render(&DeletePage::load(&session, id, &entries).await?)
}

pub(crate) async fn delete(Id(id): Id<StackId>, submission: Submission) -> PageResult {
    let messages = submission.session.layout.messages;
    let mut page = DeletePage::load(&submission.session, id, &submission.entries).await?;
    if page.typed_name() != page.details.stack.name.as_str() {
        page.is_mistyped = true;
        return Ok((StatusCode::BAD_REQUEST, Html::render(&page)).into_response());
    }
    let mut deletion = DeleteRequest::default();
    deletion.retain = page.retain();
    let delete = async {
        submission.account().delete(id, deletion).await?;
        Ok(paths::stack(id))
    };
    match submission.act(delete).await {
        Ok(response) => return Ok(response),
        Err(Refusal::Outdated(conflict)) => {
            page.seen = conflict.current.to_string();
            page.details = submission.account().stack_details(id).await?;
            page.error = Some(messages.outdated.to_owned());
            page.conflict = Some(conflict.render(messages));
        }
        // A resource whose creation failed is listed, but may not exist.
        Err(Refusal::Other(error @ Error::NotFound(..))) => {
            page.error = Some(messages.sentence(&error.to_string()));
        }
        Err(Refusal::Other(error)) => match error.into() {
            PageError::Refused(_, message) => page.error = Some(messages.sentence(&message)),
            other => return Err(other),
        },
    }
    Ok((StatusCode::CONFLICT, Html::render(&page)).into_response())
}
