//! The list of stacks, and a stack's page.

pub(super) mod action;
pub(super) mod change_set;
mod graph;
mod overview;
mod tab;

use askama::Template;
use rostf_stacks::{Action, Operation, OperationKind, Page, Progress, Stack, StackFilter};
use rostf_stacks::{StackId, StackStatus};

use super::html::Html;
use super::page::{Frame, Id, Query, show as render};
use super::problem::{Problem, Reply};
use super::session::Viewer;

const RECENT_OPERATIONS: Page = Page {
    offset: 0,
    limit: 10,
};

#[derive(Template)]
#[template(path = "stack/list.html")]
struct ListPage {
    frame: Frame,
    query: Query,
    stacks: Vec<Stack>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "stack/show.html")]
struct StackPage<'a> {
    frame: Frame,
    stack: &'a Stack,
    running: Option<&'a Operation>,
    tab: &'a str,
    body: Html,
}

pub(super) async fn list(Viewer { account, frame }: Viewer, query: Query) -> Reply {
    let mut filter = StackFilter::default();
    filter.names = query.names();
    filter
        .tags
        .extend(query.get("tag").map(|tag| match tag.split_once('=') {
            Some((key, value)) => (key.to_owned(), Some(value.to_owned())),
            None => (tag.to_owned(), None),
        }));
    let is_wanted = |status: &StackStatus| match (query.text("status"), status.progress()) {
        (wanted, _) if *status == StackStatus::DELETED => wanted == "deleted",
        ("running", Some(Progress::InProgress))
        | ("complete", Some(Progress::Complete))
        | ("failed", Some(Progress::Failed))
        | ("review", None) => true,
        _ => false,
    };
    filter.statuses = StackStatus::all().filter(is_wanted).collect();
    let (stacks, total) = match query.parsed("region") {
        Ok(region) => {
            filter.region = region;
            let found = account.stacks(&filter, query.page()).await?;
            (found.items, found.total)
        }
        // No stack is in a region whose name is malformed.
        Err(_) => (Vec::new(), 0),
    };
    render(&ListPage {
        pager: query.pager(total, frame.w),
        frame,
        query,
        stacks,
    })
}

impl ListPage {
    fn statuses(&self) -> [(&str, &str); 6] {
        let w = self.frame.w;
        [
            ("", w.any_status),
            ("running", w.in_progress),
            ("complete", w.complete),
            ("failed", w.failed),
            ("review", w.in_review),
            ("deleted", w.deleted),
        ]
    }

    fn is_filtered(&self) -> bool {
        let filters = ["q", "status", "region", "tag", "page"];
        filters.iter().any(|name| self.query.get(name).is_some())
    }

    fn is_busy(&self) -> bool {
        let is_running = |stack: &Stack| stack.status.progress() == Some(Progress::InProgress);
        self.stacks.iter().any(is_running)
    }
}

pub(super) async fn show(viewer: Viewer, Id(id): Id<StackId>, query: Query) -> Reply {
    let (account, w) = (&viewer.account, viewer.frame.w);
    // In this order, a page that says nothing is running also shows what came of it.
    let operations = account.operations(id, RECENT_OPERATIONS).await?;
    let details = account.stack_details(id).await?;
    let tab = query.get("tab").unwrap_or("overview");
    let body = match tab {
        "overview" => overview::of(account, &details, w).await?,
        "resources" => tab::resources(&details.resources, &query, w),
        "events" => tab::events(account, id, &query, w).await?,
        "logs" => tab::logs(account, &operations, &query, w).await?,
        "change-sets" => tab::change_sets(account, id, w).await?,
        "drift" => tab::drift(&viewer, &details.stack, &operations).await?,
        _ => return Err(Problem::NotFound),
    };
    render(&StackPage {
        frame: viewer.frame,
        stack: &details.stack,
        running: operations.iter().find(|it| !it.phase.has_ended()),
        tab,
        body,
    })
}

impl StackPage<'_> {
    fn tabs(&self) -> [(&str, &str); 6] {
        let w = self.frame.w;
        [
            ("overview", w.overview),
            ("resources", w.resources),
            ("events", w.events),
            ("logs", w.logs),
            ("change-sets", w.change_sets),
            ("drift", w.drift),
        ]
    }

    fn is_busy(&self) -> bool {
        self.running.is_some() || self.stack.status.progress() == Some(Progress::InProgress)
    }

    fn is_gone(&self) -> bool {
        self.stack.status == StackStatus::DELETED
    }

    fn has_failed(&self) -> bool {
        self.stack.status.progress() == Some(Progress::Failed)
    }

    /// All that is left to do for a stack whose deletion failed is to delete it.
    fn is_deployable(&self) -> bool {
        !matches!(self.stack.status, StackStatus::Of(Action::Delete, _))
    }

    /// What is running, if the stack's status does not tell.
    fn activity(&self) -> Option<&str> {
        match self.running?.kind {
            OperationKind::Plan => Some(self.frame.w.planning),
            OperationKind::Drift => Some(self.frame.w.detecting),
            _ => None,
        }
    }
}

fn path(id: StackId) -> String {
    format!("/console/stacks/{id}")
}
