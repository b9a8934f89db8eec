//! The tabs of a stack's page, except the overview.

use askama::Template;
use rostf_stacks::{Account, ChangeSet, Event, EventFilter, LogLine, Operation, OperationId};
use rostf_stacks::{
    KeptResource, OperationKind, OperationPhase, Resource, Result, Stack, StackDetails, StackId,
};

use crate::console::components::changes;
use crate::console::extract::Query;
use crate::console::html::Html;
use crate::console::i18n::Messages;
use crate::console::layout::Layout;
use crate::console::session::Session;

const MAX_LOG_LINES: usize = 2000;

#[derive(Template)]
#[template(path = "stack/resources.html")]
struct Resources<'a> {
    messages: &'static Messages,
    resources: Vec<&'a Resource>,
    is_drift_stale: bool,
    pager: Html,
}

#[derive(Template)]
#[template(path = "stack/kept.html")]
struct Kept<'a> {
    messages: &'static Messages,
    resources: Vec<&'a KeptResource>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "stack/events.html")]
struct Events {
    messages: &'static Messages,
    events: Vec<Event>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "stack/logs.html")]
struct Logs<'a> {
    messages: &'static Messages,
    operations: &'a [Operation],
    shown: Option<OperationId>,
    /// The log lines, grouped by the engine command that printed them.
    runs: Vec<&'a [LogLine]>,
    truncated_to: Option<String>,
}

impl Logs<'_> {
    fn is_shown(&self, operation: &Operation) -> bool {
        self.shown == Some(operation.id)
    }
}

#[derive(Template)]
#[template(path = "stack/change_sets.html")]
struct ChangeSets {
    messages: &'static Messages,
    sets: Vec<ChangeSet>,
}

#[derive(Template)]
#[template(path = "stack/drift.html")]
struct Drift<'a> {
    layout: &'a Layout,
    stack: &'a Stack,
    can_check: bool,
    /// Why the latest drift detection failed, unless the stack was deployed since.
    failure: Option<&'a str>,
    /// Whether the stack has changed since the latest detection, whose result is then not shown.
    is_stale: bool,
    differences: Option<Html>,
}

pub(super) fn resources(
    details: &StackDetails,
    query: &Query,
    messages: &'static Messages,
) -> Html {
    let all = &details.resources;
    Html::render(&Resources {
        messages,
        resources: query.page_of(all),
        is_drift_stale: details.stack.has_stale_drift_status(),
        pager: query.pager(all.len() as u64, messages),
    })
}

/// The resources that a deleted stack has left behind, or `None` if there are none.
pub(super) async fn kept(
    account: &Account,
    stack: &Stack,
    query: &Query,
    messages: &'static Messages,
) -> Result<Option<Html>> {
    let all = account.kept_resources(stack).await?;
    Ok((!all.is_empty()).then(|| {
        Html::render(&Kept {
            messages,
            resources: query.page_of(&all),
            pager: query.pager(all.len() as u64, messages),
        })
    }))
}

pub(super) async fn events(
    account: &Account,
    id: StackId,
    query: &Query,
    messages: &'static Messages,
) -> Result<Html> {
    let all = EventFilter::default();
    let found = account.events(id, &all, query.page()).await?;
    Ok(Html::render(&Events {
        messages,
        pager: query.pager(found.total, messages),
        events: found.items,
    }))
}

pub(super) async fn logs(
    account: &Account,
    operations: &[Operation],
    query: &Query,
    messages: &'static Messages,
) -> Result<Html> {
    let is_requested = |it: &&Operation| it.id.to_string() == query.text("operation");
    let shown = operations.iter().find(is_requested).or(operations.first());
    let lines = match shown {
        Some(operation) => account.logs(operation.id).await?,
        None => Vec::new(),
    };
    let (omitted, last) = lines.split_at(lines.len().saturating_sub(MAX_LOG_LINES));
    Ok(Html::render(&Logs {
        messages,
        operations,
        shown: shown.map(|operation| operation.id),
        runs: last.chunk_by(|a, b| a.command == b.command).collect(),
        truncated_to: (!omitted.is_empty()).then(|| MAX_LOG_LINES.to_string()),
    }))
}

pub(super) async fn change_sets(
    account: &Account,
    id: StackId,
    messages: &'static Messages,
) -> Result<Html> {
    let sets = account.change_sets(id).await?;
    Ok(Html::render(&ChangeSets { messages, sets }))
}

pub(super) async fn drift(
    Session { account, layout }: &Session,
    stack: &Stack,
    operations: &[Operation],
) -> Result<Html> {
    let found = account.latest_drift(stack.id).await?;
    let latest = operations.iter().find(|it| it.kind != OperationKind::Plan);
    let failed =
        latest.filter(|it| (it.kind, it.phase) == (OperationKind::Drift, OperationPhase::Failed));
    // A successful deployment and a new state clear the time of the check.
    let is_current = stack.drift_checked_at.is_some() && !stack.has_stale_drift_status();
    Ok(Html::render(&Drift {
        layout,
        stack,
        can_check: layout.can_write()
            && stack.status.can_drift()
            && operations.iter().all(|it| it.phase.has_ended()),
        failure: failed.map(|operation| operation.reason.as_str()),
        is_stale: found.is_some() && !is_current,
        differences: found
            .filter(|_| is_current)
            .map(|found| changes::render_drift(&found.resources, layout.messages)),
    }))
}
