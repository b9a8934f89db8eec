//! The list of requests for approval, the page of one request, and its buttons.

use askama::Template;
use rostf_stacks::document::{ApprovalContent, ParameterDocument};
use rostf_stacks::{Account, Approval, ApprovalFilter, ApprovalId, ApprovalKind, ApprovalStatus};
use rostf_stacks::{Error, Page, Result, Seen, SeenScope, StackId, Verdict};

use crate::console::components::approval_content;
use crate::console::components::line_diff::render_unified;
use crate::console::extract::{Id, Query};
use crate::console::html::Html;
use crate::console::layout::Layout;
use crate::console::paths;
use crate::console::response::{PageResult, render};
use crate::console::session::{AnyRole, Session, Submission};

#[derive(Template)]
#[template(path = "approval/list.html")]
struct ListPage {
    layout: Layout,
    requirement: &'static str,
    include_ended: bool,
    approvals: Vec<Approval>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "approval/show.html")]
struct ApprovalPage {
    layout: Layout,
    /// For the answer. Another answer does not make it out of date, so a rejection is never delayed.
    seen: Seen,
    /// For withdrawing the request and for making its change.
    seen_approvals: Seen,
    approval: Approval,
    content: ApprovalContent,
    changes: Html,
    template_diff: Option<Html>,
    /// Whether the user has the role, and did not make the request.
    may_approve: bool,
}

pub(crate) async fn list(Session { account, layout }: Session, query: Query) -> PageResult {
    let mut filter = ApprovalFilter::default();
    filter.include_ended = query.get("ended").is_some();
    let found = account.approvals(&filter, query.page()).await?;
    render(&ListPage {
        requirement: (layout.messages).requirement(account.approval_requirement().await?),
        include_ended: filter.include_ended,
        pager: query.pager(found.total, layout.messages),
        approvals: found.items,
        layout,
    })
}

/// The open requests of one stack.
pub(super) async fn open(account: &Account, stack: StackId) -> Result<Vec<Approval>> {
    let mut filter = ApprovalFilter::default();
    filter.stack = Some(stack);
    Ok(account.approvals(&filter, Page::ALL).await?.items)
}

pub(crate) async fn show(session: Session, Id(id): Id<ApprovalId>) -> PageResult {
    let Session { account, layout } = session;
    let stack = account.approval(id).await?.stack;
    let seen = account.see(stack).await?;
    let seen_approvals = account.see_scope(stack, SeenScope::Approvals).await?;
    let approval = account.approval(id).await?;
    let content = account.approval_details(id).await?.content;
    let mut template_diff = None;
    if let Some(set) = approval.change_set {
        template_diff = match account.change_set(set).await {
            // The request outlives its change set.
            Err(Error::NotFound(..)) => None,
            set => render_unified(&account.change_set_template_diff(&set?).await?),
        };
    }
    render(&ApprovalPage {
        changes: approval_content::render(&content, layout.messages),
        may_approve: account.can_approve(&approval).await?,
        layout,
        seen,
        seen_approvals,
        approval,
        content,
        template_diff,
    })
}

pub(crate) async fn decide(Id(id): Id<ApprovalId>, AnyRole(submission): AnyRole) -> PageResult {
    let decide = async {
        let verdict = (submission.text("verdict").parse::<Verdict>())
            .map_err(|_| Error::Invalid("the answer is APPROVED or REJECTED".into()))?;
        let (account, comment) = (submission.account(), submission.text("comment"));
        account.decide_approval(id, verdict, comment).await?;
        Ok(paths::approval(id))
    };
    submission.act_in_place(decide).await
}

pub(crate) async fn withdraw(Id(id): Id<ApprovalId>, submission: Submission) -> PageResult {
    let withdraw = async {
        submission.account().withdraw_approval(id).await?;
        Ok(paths::approval(id))
    };
    submission.act_or_fail(withdraw).await
}

impl ApprovalPage {
    fn is_waiting(&self) -> bool {
        self.approval.status == ApprovalStatus::Waiting
    }

    fn is_approved(&self) -> bool {
        self.approval.status == ApprovalStatus::Approved
    }

    /// The console cannot force a deletion.
    fn is_plain_deletion(&self) -> bool {
        self.approval.kind == ApprovalKind::Deletion && !self.content.settings.contains_key("force")
    }

    fn can_reject(&self) -> bool {
        self.layout.can_approve() && (self.is_waiting() || self.is_approved())
    }

    /// Whether the user may make or withdraw the change.
    fn can_act(&self) -> bool {
        let has_role = match self.approval.kind {
            ApprovalKind::StatePush => self.layout.can_administer(),
            _ => self.layout.can_write(),
        };
        has_role && self.approval.status.is_open()
    }

    /// What happens next.
    fn advice(&self) -> &'static str {
        let messages = self.layout.messages;
        match (self.approval.status, self.approval.kind) {
            (ApprovalStatus::Waiting, _) => messages.approval_waiting_help,
            (ApprovalStatus::Approved, ApprovalKind::StatePush) => messages.approval_push_help,
            (ApprovalStatus::Approved, _) => messages.approval_approved_help,
            (ApprovalStatus::Rejected, _) => messages.approval_rejected_help,
            (ApprovalStatus::Used, _) => messages.approval_used_help,
            _ => messages.approval_ended_help,
        }
    }

    fn parameters(&self) -> &[ParameterDocument] {
        let set = self.content.change_set.as_ref();
        (set.and_then(|it| it.set.parameters.as_deref())).unwrap_or_default()
    }
}
