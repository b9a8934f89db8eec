//! The page of one stack: its heading, its buttons and the selected tab.

use askama::Template;
use axum::http::HeaderMap;
use rostf_stacks::{
    ActionProgress, DeployAction, Operation, OperationKind, Page, Stack, StackAction,
};
use rostf_stacks::{Approval, StackId, StackStatus};

use super::{history, overview, tabs};
use crate::console::components::diagnostics::render_failure;
use crate::console::error::PageError;
use crate::console::extract::{Id, Query};
use crate::console::html::Html;
use crate::console::layout::Layout;
use crate::console::live::unless_unchanged;
use crate::console::pages::{approval, drift_schedule};
use crate::console::response::{PageResult, render};
use crate::console::session::Session;

const RECENT_OPERATIONS: Page = Page {
    offset: 0,
    limit: 10,
};

#[derive(Template)]
#[template(path = "stack/show.html")]
struct StackPage<'a> {
    layout: Layout,
    stack: &'a Stack,
    running: Option<&'a Operation>,
    /// The engine's errors in the operation that failed.
    errors: Option<Html>,
    approvals: Vec<Approval>,
    tab: &'a str,
    body: Html,
}

pub(crate) async fn show(
    session: Session,
    Id(id): Id<StackId>,
    query: Query,
    headers: HeaderMap,
) -> PageResult {
    unless_unchanged(&session, &headers, id, page(&session, id, query)).await
}

async fn page(session: &Session, id: StackId, query: Query) -> PageResult {
    let (account, messages) = (&session.account, session.layout.messages);
    // The operations are read before the stack. If none of them is running, the stack details then
    // already include their results.
    let operations = account.operations(id, RECENT_OPERATIONS).await?;
    let details = account.stack_details(id).await?;
    let tab = query.get("tab").unwrap_or("overview");
    let body = match tab {
        "overview" => overview::render(account, &details, &query, messages).await?,
        "resources" => match tabs::kept(account, &details.stack, &query, messages).await? {
            Some(kept) => kept,
            None => tabs::resources(&details, &query, messages),
        },
        "events" => tabs::events(account, id, &query, messages).await?,
        "logs" => tabs::logs(account, &operations, &query, messages).await?,
        "change-sets" => tabs::change_sets(account, id, messages).await?,
        "drift" => {
            let result = tabs::drift(session, &details.stack, &operations).await?;
            result.concat(&drift_schedule::card(session, &details.stack).await?)
        }
        "history" => history::tab(account, id, &query, messages).await?,
        _ => return Err(PageError::NotFound),
    };
    let mut errors = None;
    if details.stack.status.progress() == Some(ActionProgress::Failed)
        && let Some(failed) = account.latest_change(id).await?
    {
        errors = render_failure(account, &failed, messages).await;
    }
    render(&StackPage {
        layout: session.layout.clone(),
        stack: &details.stack,
        running: operations.iter().find(|it| !it.phase.has_ended()),
        errors,
        approvals: approval::open(account, id).await?,
        tab,
        body,
    })
}

impl StackPage<'_> {
    fn tabs(&self) -> [(&str, &str); 7] {
        let messages = self.layout.messages;
        [
            ("overview", messages.overview),
            ("resources", messages.resources),
            ("events", messages.events),
            ("logs", messages.logs),
            ("change-sets", messages.change_sets),
            ("drift", messages.drift),
            ("history", messages.history),
        ]
    }

    fn is_busy(&self) -> bool {
        self.running.is_some() || self.stack.status.progress() == Some(ActionProgress::InProgress)
    }

    fn is_deleted(&self) -> bool {
        self.stack.status == StackStatus::DELETED
    }

    fn has_failed(&self) -> bool {
        self.stack.status.progress() == Some(ActionProgress::Failed)
    }

    fn is_deployable(&self) -> bool {
        !matches!(
            self.stack.status,
            StackStatus::Of(
                StackAction::Delete,
                ActionProgress::InProgress | ActionProgress::Complete
            )
        )
    }

    fn deploy_label(&self) -> &str {
        match DeployAction::for_status(Some(self.stack.status)) {
            DeployAction::Update => self.layout.messages.update,
            _ => self.layout.messages.continue_stack,
        }
    }

    fn cancel_question(&self, running: &Operation) -> String {
        let messages = self.layout.messages;
        let badge = messages.operation(running);
        let name = self.activity().unwrap_or(&badge.text);
        messages.cancel_confirm(name)
    }

    /// The label of a running operation that does not change the stack's status.
    fn activity(&self) -> Option<&str> {
        match self.running?.kind {
            OperationKind::Plan => Some(self.layout.messages.planning),
            OperationKind::Drift => Some(self.layout.messages.detecting),
            _ => None,
        }
    }
}
