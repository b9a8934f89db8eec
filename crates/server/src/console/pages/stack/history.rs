//! A stack's history: the tab that lists its revisions, the page of one revision, and rollback.

use askama::Template;
use rostf_stacks::{Account, DeployRequest, HistoryEntry, Page, Result, RevisionDetails};
use rostf_stacks::{RevisionNumber, Rollback, Seen, Stack, StackChangeKind, StackId};
use rostf_stacks::{StackStatus, StackTarget};

use crate::console::components::changes::render_stack_changes;
use crate::console::components::line_diff::render_unified;
use crate::console::error::PageError;
use crate::console::extract::{Id, Query};
use crate::console::html::Html;
use crate::console::i18n::Messages;
use crate::console::layout::Layout;
use crate::console::pages::change_set;
use crate::console::response::{PageResult, render};
use crate::console::session::{Session, Submission};

/// The latest revisions, which a revision's page offers for comparison.
const OFFERED: Page = Page {
    offset: 0,
    limit: 50,
};

#[derive(Template)]
#[template(path = "stack/history.html")]
struct History {
    messages: &'static Messages,
    stack: StackId,
    entries: Vec<HistoryEntry>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "stack/revision.html")]
struct RevisionPage {
    layout: Layout,
    seen: Seen,
    stack: Stack,
    revision: RevisionDetails,
    /// The other revisions, and whether each is the one that is compared.
    others: Vec<(RevisionNumber, bool)>,
    changes: Html,
    template_diff: Option<Html>,
}

impl RevisionPage {
    fn title(&self) -> String {
        (self.layout.messages).revision(self.revision.entry.run.number)
    }

    fn can_roll_back(&self) -> bool {
        self.layout.can_write()
            && !self.revision.entry.is_current
            && self.stack.status != StackStatus::DELETED
    }
}

impl History {
    /// The names of what a revision has changed.
    fn summary(&self, entry: &HistoryEntry) -> String {
        let names = entry.changes.iter().map(|change| match change.kind {
            StackChangeKind::Template => self.messages.template,
            _ => change.name.as_str(),
        });
        names.collect::<Vec<_>>().join(", ")
    }
}

pub(super) async fn tab(
    account: &Account,
    stack: StackId,
    query: &Query,
    messages: &'static Messages,
) -> Result<Html> {
    let mut found = account.history(stack, query.page()).await?;
    for entry in &mut found.items {
        if let Some(actor) = &mut entry.run.actor {
            *actor = account.actor(actor).await?.to_string();
        }
    }
    Ok(Html::render(&History {
        messages,
        stack,
        pager: query.pager(found.total, messages),
        entries: found.items,
    }))
}

/// Shows the revision `number`, compared with the revision `with`, or else with the one before it.
pub(crate) async fn revision(session: Session, Id(id): Id<StackId>, query: Query) -> PageResult {
    let Session { account, layout } = session;
    let seen = account.see(id).await?;
    let which = query.parsed("number")?.ok_or(PageError::NotFound)?;
    let revision = account.revision(id, which, query.parsed("with")?).await?;
    let latest = account.history(id, OFFERED).await?.items;

    let entry = &revision.entry;
    let mut numbers: Vec<_> = latest.iter().map(|it| it.run.number).collect();
    let older = entry.compared_with.filter(|it| !numbers.contains(it));
    numbers.extend(older);
    numbers.retain(|number| *number != entry.run.number);
    let is_compared = |number| (number, Some(number) == entry.compared_with);
    let others = numbers.into_iter().map(is_compared).collect();
    render(&RevisionPage {
        stack: account.stack(id).await?,
        changes: render_stack_changes(&entry.changes, layout.messages),
        template_diff: render_unified(&revision.template_diff),
        others,
        layout,
        seen,
        revision,
    })
}

/// Plans the return to an earlier revision as a change set, so that the user sees what it destroys.
pub(crate) async fn roll_back(Id(id): Id<StackId>, submission: Submission) -> PageResult {
    let account = submission.account();
    let plan = async {
        let mut proposal = DeployRequest::default();
        proposal.options.timeout_seconds = account.stack(id).await?.options.timeout_seconds;
        proposal.rollback = Some(Rollback {
            to: submission.text("number").parse()?,
            keep_versions: false,
        });
        change_set::create(account, StackTarget::Existing(id), proposal).await
    };
    submission.act_or_fail(plan).await
}
