//! The tabs of a stack's page, but for its overview.

use askama::Template;
use rostf_stacks::{Account, ChangeSet, Event, EventFilter, LogLine, Operation, OperationId};
use rostf_stacks::{OperationKind, Phase, Resource, Result, Stack, StackId};

use crate::console::changes;
use crate::console::html::Html;
use crate::console::page::{Frame, Query};
use crate::console::session::Viewer;
use crate::console::words::Words;

const MOST_LOG_LINES: usize = 2000;

#[derive(Template)]
#[template(path = "stack/resources.html")]
struct Resources<'a> {
    w: &'static Words,
    resources: Vec<&'a Resource>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "stack/events.html")]
struct Events {
    w: &'static Words,
    events: Vec<Event>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "stack/logs.html")]
struct Logs<'a> {
    w: &'static Words,
    operations: &'a [Operation],
    shown: Option<OperationId>,
    /// The lines of each of the engine's commands.
    runs: Vec<&'a [LogLine]>,
    cut_to: Option<String>,
}

impl Logs<'_> {
    fn is_shown(&self, operation: &Operation) -> bool {
        self.shown == Some(operation.id)
    }
}

#[derive(Template)]
#[template(path = "stack/change_sets.html")]
struct ChangeSets {
    w: &'static Words,
    sets: Vec<ChangeSet>,
}

#[derive(Template)]
#[template(path = "stack/drift.html")]
struct Drift<'a> {
    frame: &'a Frame,
    stack: &'a Stack,
    can_check: bool,
    /// Why the latest check failed.
    failure: Option<&'a str>,
    differences: Option<Html>,
}

pub(super) fn resources(all: &[Resource], query: &Query, w: &'static Words) -> Html {
    let page = query.page();
    let shown = all.iter().skip(page.offset as usize);
    Html::of(&Resources {
        w,
        resources: shown.take(page.limit as usize).collect(),
        pager: query.pager(all.len() as u64, w),
    })
}

pub(super) async fn events(
    account: &Account,
    id: StackId,
    query: &Query,
    w: &'static Words,
) -> Result<Html> {
    let all = EventFilter::default();
    let found = account.events(id, &all, query.page()).await?;
    Ok(Html::of(&Events {
        w,
        pager: query.pager(found.total, w),
        events: found.items,
    }))
}

pub(super) async fn logs(
    account: &Account,
    operations: &[Operation],
    query: &Query,
    w: &'static Words,
) -> Result<Html> {
    let is_asked = |it: &&Operation| it.id.to_string() == query.text("operation");
    let shown = operations.iter().find(is_asked).or(operations.first());
    let lines = match shown {
        Some(operation) => account.logs(operation.id).await?,
        None => Vec::new(),
    };
    let (cut, last) = lines.split_at(lines.len().saturating_sub(MOST_LOG_LINES));
    Ok(Html::of(&Logs {
        w,
        operations,
        shown: shown.map(|operation| operation.id),
        runs: last.chunk_by(|a, b| a.command == b.command).collect(),
        cut_to: (!cut.is_empty()).then(|| MOST_LOG_LINES.to_string()),
    }))
}

pub(super) async fn change_sets(account: &Account, id: StackId, w: &'static Words) -> Result<Html> {
    let sets = account.change_sets(id).await?;
    Ok(Html::of(&ChangeSets { w, sets }))
}

pub(super) async fn drift(
    Viewer { account, frame }: &Viewer,
    stack: &Stack,
    operations: &[Operation],
) -> Result<Html> {
    let found = account.latest_drift(stack.id).await?;
    let latest = operations.iter().find(|it| it.kind == OperationKind::Drift);
    let failed = latest.filter(|operation| operation.phase == Phase::Failed);
    Ok(Html::of(&Drift {
        frame,
        stack,
        can_check: frame.can_write()
            && stack.status.can_drift()
            && operations.iter().all(|it| it.phase.has_ended()),
        failure: failed.map(|operation| operation.reason.as_str()),
        differences: found.map(|found| changes::of_drift(&found.resources, frame.w)),
    }))
}
