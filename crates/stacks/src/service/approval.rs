//! An account's requirement of approval, and the answers to requests. `admission` makes the requests.

use super::handles::Account;
use crate::database::{Connection, Signal, Transaction};
use crate::document::ApprovalDetails;
use crate::groups::group_authors;
use crate::model::{
    Actor, Approval, ApprovalFilter, ApprovalId, ApprovalKind, ApprovalRequirement, ApprovalStatus,
    Decision, Error, Page, Paged, Result, Role, Timestamp, Verdict, check_limit,
};
use crate::store;

const MAX_COMMENT_CHARACTERS: usize = 1000;

impl Account {
    /// Which changes need approval in this account.
    pub async fn approval_requirement(&self) -> Result<ApprovalRequirement> {
        store::approval_requirement::load(&mut *self.database().read().await?, self.name()).await
    }

    /// Sets which changes need approval. A key can only make the requirement stricter, because it
    /// could otherwise turn it off for its own change.
    pub async fn set_approval_requirement(&self, wanted: ApprovalRequirement) -> Result<()> {
        self.context().require(Role::Administer)?;
        let is_key = self.context().caller().is_key();
        if is_key && wanted != ApprovalRequirement::None && !self.has_approver().await? {
            return Err(Error::NotApplicable(
                "no key of this account has the role approve; ask the operator for one first"
                    .into(),
            ));
        }
        let mut db = self.database().write().await?;
        let current = store::approval_requirement::load(&mut db, self.name()).await?;
        if !is_key {
            store::approval_requirement::clear(&mut db, self.name()).await?;
        } else if wanted < current {
            return Err(Error::Forbidden(format!(
                "the requirement of approval is `{current}`, and only the operator can lower it"
            )));
        }
        store::approval_requirement::raise(&mut db, self.name(), wanted).await?;
        let detail = format!("{current} to {wanted}");
        self.context()
            .audit(&mut db, "approval.require", self.name(), detail)
            .await?;
        Ok(db.commit().await?)
    }

    /// Whether a key of this account, which is not revoked, can approve.
    pub async fn has_approver(&self) -> Result<bool> {
        let keys = self.service().access_keys(Some(self.name())).await?;
        Ok((keys.iter()).any(|key| key.revoked_at.is_none() && key.roles.contains(Role::Approve)))
    }

    /// The requests for approval that match `wanted`, newest first.
    pub async fn approvals(&self, wanted: &ApprovalFilter, page: Page) -> Result<Paged<Approval>> {
        let db = &mut *self.database().read().await?;
        store::approval::list(db, self.name(), wanted, page).await
    }

    /// The request for approval with this id.
    pub async fn approval(&self, id: ApprovalId) -> Result<Approval> {
        store::approval::load(&mut *self.database().read().await?, self.name(), id).await
    }

    /// A request with what it shows to the approver.
    pub async fn approval_details(&self, id: ApprovalId) -> Result<ApprovalDetails> {
        let db = &mut *self.database().read().await?;
        Ok(ApprovalDetails {
            approval: (&store::approval::load(db, self.name(), id).await?).into(),
            content: store::approval::content(db, self.sealer(), id).await?,
        })
    }

    /// Whether the caller has the role to approve `approval`, and is not one of its authors.
    pub async fn can_approve(&self, approval: &Approval) -> Result<bool> {
        let db = &mut *self.database().read().await?;
        let caller = store::access_key::actor(db, &self.context().caller().actor).await?;
        let authors = self.authors(db, approval).await?;
        Ok(self.has_role(Role::Approve) && require_other_holder(&authors, &caller).is_ok())
    }

    /// Those who asked for a change, planned it, or wrote what its stack group deploys.
    async fn authors(&self, db: &mut Connection, approval: &Approval) -> Result<Vec<Actor>> {
        let mut authors = vec![approval.requested_by.clone()];
        authors.extend(approval.planned_by.clone());
        if let Some(set) = approval.change_set {
            authors.extend(group_authors(self.context(), db, set).await?);
        }
        Ok(authors)
    }

    /// Approves or rejects a request. An approval can be turned into a rejection until it is used.
    /// A rejection needs a comment, and is final.
    pub async fn decide_approval(
        &self,
        id: ApprovalId,
        verdict: Verdict,
        comment: &str,
    ) -> Result<Approval> {
        self.context().require(Role::Approve)?;
        check_limit(
            MAX_COMMENT_CHARACTERS,
            comment.chars().count(),
            "characters in a comment",
        )?;
        if verdict == Verdict::Rejected && comment.trim().is_empty() {
            return Err(Error::Invalid(
                "a rejection needs a comment that says why".into(),
            ));
        }
        let stack = self.approval(id).await?.stack;
        let mut db = self.database().write().await?;
        store::stack::lock(&mut db, self.name(), stack).await?;
        let approval = self.open_approval(&mut db, id).await?;
        let by = store::access_key::actor(&mut db, &self.context().caller().actor).await?;
        if verdict == Verdict::Approved {
            require_other_holder(&self.authors(&mut db, &approval).await?, &by)?;
        }
        let action = match (verdict, approval.status) {
            (Verdict::Approved, ApprovalStatus::Approved)
            | (Verdict::Rejected, ApprovalStatus::Rejected) => return Ok(approval),
            (Verdict::Approved, ApprovalStatus::Rejected) => {
                return Err(Error::NotApplicable(format!(
                    "request {id} was rejected; it must be withdrawn and made again"
                )));
            }
            (Verdict::Approved, _) => "approval.approve",
            (Verdict::Rejected, _) => "approval.reject",
        };
        let decision = Decision {
            verdict,
            by,
            comment: comment.trim().into(),
            at: Timestamp::now(),
        };
        store::approval::decide(&mut db, id, &decision).await?;
        self.commit_approval(db, &approval, action, &decision.comment)
            .await
    }

    /// Ends an open request. To try its change again then makes a new request.
    pub async fn withdraw_approval(&self, id: ApprovalId) -> Result<Approval> {
        let Approval { stack, kind, .. } = self.approval(id).await?;
        if kind == ApprovalKind::StatePush {
            self.context().require(Role::Administer)?;
        }
        let mut db = self.database().write().await?;
        self.context().lock_stack(&mut db, stack).await?;
        let approval = self.open_approval(&mut db, id).await?;
        store::approval::end(&mut db, id, ApprovalStatus::Withdrawn).await?;
        self.commit_approval(db, &approval, "approval.withdraw", "")
            .await
    }

    async fn open_approval(&self, db: &mut Connection, id: ApprovalId) -> Result<Approval> {
        let approval = store::approval::load(db, self.name(), id).await?;
        match approval.status {
            status if status.is_open() => Ok(approval),
            status => Err(Error::NotApplicable(format!(
                "request {id} is {status}, and no longer open"
            ))),
        }
    }

    /// Commits a change to `approval` with its audit entry, and returns the result.
    async fn commit_approval(
        &self,
        mut db: Transaction,
        approval: &Approval,
        action: &str,
        comment: &str,
    ) -> Result<Approval> {
        let detail = match comment {
            "" => approval.audit_detail(),
            comment => format!("{}; comment: {comment}", approval.audit_detail()),
        };
        self.context()
            .audit(&mut db, action, approval.stack, detail)
            .await?;
        let changed = store::approval::load(&mut db, self.name(), approval.id).await?;
        self.database().commit(db, Signal::Progress).await?;
        Ok(changed)
    }
}

fn require_other_holder(authors: &[Actor], approver: &Actor) -> Result<()> {
    match authors.iter().find(|it| it.is_same_holder(approver)) {
        None => Ok(()),
        Some(author) => Err(Error::Forbidden(format!(
            "this change comes from {author}, so someone else must approve it"
        ))),
    }
}
