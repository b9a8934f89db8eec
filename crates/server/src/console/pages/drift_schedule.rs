//! The list of drift schedules, and the schedule on a stack's drift tab.

use std::time::Duration;

use askama::Template;
use rostf_stacks::{DriftSchedule, Error, Result, Seen, SeenScope, Stack, StackId, StackStatus};

use crate::console::extract::{Id, Query};
use crate::console::html::Html;
use crate::console::layout::Layout;
use crate::console::paths;
use crate::console::response::{PageResult, render};
use crate::console::session::{Session, Submission};

const HOUR: u64 = 3600;

/// The intervals that the form offers, in seconds.
const OFFERED: [u64; 6] = [
    HOUR / 4,
    HOUR,
    6 * HOUR,
    24 * HOUR,
    7 * 24 * HOUR,
    30 * 24 * HOUR,
];

#[derive(Template)]
#[template(path = "drift_schedule/list.html")]
struct ListPage<'a> {
    layout: Layout,
    schedules: Vec<&'a DriftSchedule>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "drift_schedule/card.html")]
struct Card<'a> {
    layout: &'a Layout,
    seen: Seen,
    stack: StackId,
    schedule: Option<DriftSchedule>,
    can_change: bool,
}

impl Card<'_> {
    /// The seconds and the label of each interval, and whether it is the current one.
    fn intervals(&self) -> Vec<(u64, String, bool)> {
        let current = self.schedule.as_ref().map(|it| it.interval.as_secs());
        let mut all = Vec::from_iter(OFFERED.into_iter().chain(current));
        all.sort_unstable();
        all.dedup();
        let option = |seconds: u64| {
            let label = self.layout.messages.interval(&Duration::from_secs(seconds));
            (seconds, label, Some(seconds) == current)
        };
        all.into_iter().map(option).collect()
    }
}

pub(crate) async fn list(Session { account, layout }: Session, query: Query) -> PageResult {
    let all = account.drift_schedules().await?;
    render(&ListPage {
        schedules: query.page_of(&all),
        pager: query.pager(all.len() as u64, layout.messages),
        layout,
    })
}

pub(super) async fn card(Session { account, layout }: &Session, stack: &Stack) -> Result<Html> {
    let seen = account
        .see_scope(stack.id, SeenScope::DriftSchedule)
        .await?;
    let schedule = account.drift_schedule(stack.id).await?;
    Ok(Html::render(&Card {
        layout,
        seen,
        stack: stack.id,
        schedule,
        can_change: layout.can_administer() && stack.status != StackStatus::DELETED,
    }))
}

pub(crate) async fn set(Id(id): Id<StackId>, submission: Submission) -> PageResult {
    let account = submission.account();
    let set = async {
        match submission.text("seconds") {
            "off" => account.delete_drift_schedule(id).await?,
            text => {
                let invalid = |_| Error::Invalid("the interval is not a number of seconds".into());
                let interval = Duration::from_secs(text.parse().map_err(invalid)?);
                account.set_drift_schedule(id, interval).await?;
            }
        }
        Ok(paths::stack_tab(id, "drift"))
    };
    submission.act_or_fail(set).await
}
