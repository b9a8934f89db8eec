//! The translated labels for approvals, stack groups, shares and schedules.

use std::time::Duration;

use rostf_stacks::{
    Approval, ApprovalKind, ApprovalRequirement, ApprovalStatus, Decision, Verdict,
};
use rostf_stacks::{GroupOperation, GroupOperationStatus, GroupTask, InstanceResult};
use rostf_stacks::{SharedVersions, StackInstance, TemplateShare};

use super::labels::Badge;
use super::messages::Messages;

impl Messages {
    pub(crate) fn requirement(&self, requirement: ApprovalRequirement) -> &'static str {
        match requirement {
            ApprovalRequirement::None => self.requires_none,
            ApprovalRequirement::Destructive => self.requires_destructive,
            _ => self.requires_all,
        }
    }

    pub(crate) fn approval_kind(&self, approval: &Approval) -> &'static str {
        match approval.kind {
            ApprovalKind::Deletion => self.delete_stack,
            ApprovalKind::StatePush => self.state_push,
            _ => self.change_set,
        }
    }

    pub(crate) fn approval_status(&self, approval: &Approval) -> Badge {
        let label = match approval.status {
            ApprovalStatus::Waiting => (self.awaits_approval, "warn"),
            ApprovalStatus::Approved => (self.approved, "good"),
            ApprovalStatus::Rejected => (self.rejected, "bad"),
            ApprovalStatus::Used => (self.used, "idle"),
            ApprovalStatus::Withdrawn => (self.withdrawn, "idle"),
            _ => (self.obsolete, "idle"),
        };
        Badge::new(label, approval.status)
    }

    pub(crate) fn verdict(&self, decision: &Decision) -> Badge {
        let label = match decision.verdict {
            Verdict::Approved => (self.approved, "good"),
            Verdict::Rejected => (self.rejected, "bad"),
        };
        Badge::new(label, decision.verdict)
    }

    pub(crate) fn group_task(&self, operation: &GroupOperation) -> &'static str {
        match operation.task {
            GroupTask::Create => self.add_instances,
            GroupTask::Import => self.will_import,
            GroupTask::Delete | GroupTask::Detach => self.remove_instances,
            GroupTask::Drift => self.detect_drift,
            _ => self.update,
        }
    }

    pub(crate) fn group_status(&self, status: &GroupOperationStatus) -> Badge {
        let label = match status {
            GroupOperationStatus::Running => (self.in_progress, "busy"),
            GroupOperationStatus::Stopping => (self.stopping, "busy"),
            GroupOperationStatus::Stopped => (self.stopped, "idle"),
            GroupOperationStatus::Succeeded => (self.succeeded, "good"),
            GroupOperationStatus::Failed => (self.failed, "bad"),
        };
        Badge::new(label, status)
    }

    pub(crate) fn instance_result(
        &self,
        result: &InstanceResult,
        operation: &GroupOperation,
    ) -> Badge {
        let status = result.status(operation);
        match result.awaited_approval() {
            Some(_) => Badge::new((self.awaits_approval, "warn"), status),
            None if result.is_pending() => Badge::new((self.waiting, "idle"), status),
            None => self.group_status(&status),
        }
    }

    pub(crate) fn instance_status(&self, instance: &StackInstance) -> Badge {
        match instance.outdated_reason {
            None => Badge::new((self.up_to_date, "good"), "CURRENT"),
            Some(_) => Badge::new((self.not_up_to_date, "warn"), "OUTDATED"),
        }
    }

    pub(crate) fn shared_versions(&self, share: &TemplateShare) -> String {
        match share.versions {
            SharedVersions::AllVersions => self.all_versions.to_owned(),
            SharedVersions::Latest => self.latest_version.to_owned(),
            SharedVersions::Current(version) | SharedVersions::Specified(version) => {
                version.to_string()
            }
        }
    }

    /// An interval in the largest unit that gives a whole number.
    pub(crate) fn interval(&self, interval: &Duration) -> String {
        let seconds = interval.as_secs();
        let in_units_of = |unit| seconds.is_multiple_of(unit).then_some(seconds / unit);
        (in_units_of(86_400).map(|days| self.days(days)))
            .or_else(|| in_units_of(3600).map(|hours| self.hours(hours)))
            .or_else(|| in_units_of(60).map(|minutes| self.minutes(minutes)))
            .unwrap_or_else(|| self.seconds(seconds))
    }
}
