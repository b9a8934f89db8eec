//! The translated labels for statuses, planned changes and field errors.

use std::borrow::Cow;

use rostf_engine::ChangeAction;
use rostf_stacks::{
    ActionProgress, ChangeSetStage, ResourceAction, ResourceDriftStatus, StackAction,
};
use rostf_stacks::{AuditEntry, Event, LogLine, Operation, OperationKind, OperationPhase};
use rostf_stacks::{ResourceStatus, Stack, StackDriftStatus, StackStatus};
use rostf_template::form::{FieldError, Unlisted};

use super::messages::Messages;

/// A translated status with its colour.
#[derive(askama::Template)]
#[template(
    ext = "html",
    source = r#"<span class="badge {{ tone }}" title="{{ code }}">{{ text }}</span>"#
)]
pub(crate) struct Badge {
    pub(crate) text: String,
    /// The status as the API returns it. It is shown as a tooltip.
    pub(crate) code: String,
    /// A CSS class: `good`, `busy`, `warn`, `bad` or `idle`.
    pub(crate) tone: &'static str,
}

impl askama::filters::HtmlSafe for Badge {}

impl Badge {
    pub(super) fn new((text, tone): (&str, &'static str), code: impl ToString) -> Self {
        Self {
            text: text.to_owned(),
            code: code.to_string(),
            tone,
        }
    }
}

impl Messages {
    pub(crate) fn stack_status(&self, status: &StackStatus) -> Badge {
        let StackStatus::Of(action, progress) = *status else {
            return Badge::new((self.in_review, "idle"), status);
        };
        let action = match action {
            StackAction::Create => ResourceAction::Create,
            StackAction::Update => ResourceAction::Update,
            StackAction::Delete => ResourceAction::Delete,
            StackAction::ImportCreate | StackAction::ImportUpdate => ResourceAction::Import,
        };
        Badge {
            code: status.to_string(),
            ..self.resource_status(&ResourceStatus(action, progress))
        }
    }

    pub(crate) fn resource_status(&self, status: &ResourceStatus) -> Badge {
        let [doing, done, failed] = match status.0 {
            ResourceAction::Init => return Badge::new((self.waiting, "idle"), status),
            ResourceAction::Create => [self.creating, self.created, self.create_failed],
            ResourceAction::Update => [self.updating, self.updated, self.update_failed],
            ResourceAction::Delete => [self.deleting, self.deleted, self.delete_failed],
            ResourceAction::Import => [self.importing, self.imported, self.import_failed],
        };
        let label = match status.1 {
            ActionProgress::InProgress => (doing, "busy"),
            ActionProgress::Complete if status.0 == ResourceAction::Delete => (done, "idle"),
            ActionProgress::Complete => (done, "good"),
            ActionProgress::Failed => (failed, "bad"),
        };
        Badge::new(label, status)
    }

    /// The status of an operation that changes its stack.
    pub(crate) fn operation(&self, operation: &Operation) -> Badge {
        let progress = match operation.phase {
            OperationPhase::Complete => ActionProgress::Complete,
            OperationPhase::Failed => ActionProgress::Failed,
            _ => ActionProgress::InProgress,
        };
        let action = match operation.kind {
            OperationKind::Create => ResourceAction::Create,
            OperationKind::Import => ResourceAction::Import,
            OperationKind::Delete => ResourceAction::Delete,
            _ => ResourceAction::Update,
        };
        self.resource_status(&ResourceStatus(action, progress))
    }

    pub(crate) fn operation_kind(&self, operation: &Operation) -> &'static str {
        match operation.kind {
            OperationKind::Create => self.kind_create,
            OperationKind::Update => self.update,
            OperationKind::Import => self.will_import,
            OperationKind::Delete => self.delete,
            OperationKind::Plan => self.kind_plan,
            _ => self.detect_drift,
        }
    }

    /// The engine's lines stay as they are.
    pub(crate) fn log_line<'a>(&self, line: &'a LogLine) -> Cow<'a, str> {
        match line.command.as_str() {
            "rostf" => self.translate(&line.text).into(),
            _ => line.text.as_str().into(),
        }
    }

    /// A detail can be as short as `web to rg-1`, so its pattern starts with the entry's action.
    pub(crate) fn audit_detail(&self, entry: &AuditEntry) -> String {
        let action = format!("[{}] ", entry.action);
        let translated = self.translate(&format!("{action}{}", entry.detail));
        match translated.contains(&action) {
            true => entry.detail.clone(),
            false => translated,
        }
    }

    /// What an audit entry with `action` has done.
    pub(crate) fn audit_action<'a>(&'a self, action: &'a str) -> &'a str {
        match action {
            "stack.create" => self.create_stack,
            "stack.update" => self.update_stack,
            "stack.delete" | "stack.abandon" => self.delete_stack,
            "change-set.execute" => self.execute_change_set,
            "stack.protect" => self.protect,
            "state.push" => self.state_push,
            "drift-schedule.set" => self.drift_schedule,
            "drift-schedule.delete" => self.schedule_off,
            "approval.request" => self.approval_request,
            "approval.approve" => self.approved,
            "approval.reject" => self.rejected,
            "approval.withdraw" => self.withdrawn,
            "template.share" => self.share,
            "template.unshare" => self.unshare,
            "template.update" => self.new_version,
            "template.delete" | "group.delete" => self.delete,
            "group.update" | "instances.update" => self.update_group,
            "instances.create" | "instances.import" => self.add_instances,
            "instances.delete" | "instances.detach" => self.remove_instances,
            other => other,
        }
    }

    /// The status of an event, which is either a stack status or a resource status.
    pub(crate) fn event_status(&self, status: &str) -> Badge {
        match (status.parse(), status.parse()) {
            (Ok(status), _) => self.stack_status(&status),
            (_, Ok(status)) => self.resource_status(&status),
            _ => Badge::new((status, "idle"), status),
        }
    }

    /// Empty for a normal change, whose reason adds nothing to its status.
    pub(crate) fn event_reason(&self, event: &Event) -> String {
        match event.reason.as_str() {
            "state changed" => String::new(),
            reason => self.translate(reason),
        }
    }

    pub(crate) fn stage(&self, stage: &ChangeSetStage) -> Badge {
        let label = match stage {
            ChangeSetStage::Planning => (self.planning, "busy"),
            ChangeSetStage::Failed => (self.plan_failed, "bad"),
            ChangeSetStage::Available => (self.ready, "good"),
            ChangeSetStage::Obsolete => (self.obsolete, "idle"),
            ChangeSetStage::Executing => (self.executing, "busy"),
            ChangeSetStage::Executed => (self.executed, "good"),
            ChangeSetStage::ExecutionFailed => (self.execution_failed, "bad"),
        };
        Badge::new(label, stage.statuses().1)
    }

    pub(crate) fn stack_drift(&self, stack: &Stack) -> Badge {
        match stack.has_stale_drift_status() {
            true => Badge::new((self.obsolete, "idle"), stack.drift_status),
            false => self.drift_status(&stack.drift_status),
        }
    }

    pub(crate) fn drift_status(&self, status: &StackDriftStatus) -> Badge {
        let label = match status {
            StackDriftStatus::NotChecked => (self.not_checked, "idle"),
            StackDriftStatus::InSync => (self.in_sync, "good"),
            StackDriftStatus::Drifted => (self.drifted, "warn"),
        };
        Badge::new(label, status)
    }

    pub(crate) fn resource_drift(&self, status: &ResourceDriftStatus) -> Badge {
        let label = match status {
            ResourceDriftStatus::NotChecked => (self.not_checked, "idle"),
            ResourceDriftStatus::InSync => (self.in_sync, "good"),
            ResourceDriftStatus::Modified => (self.modified, "warn"),
            ResourceDriftStatus::Deleted => (self.deleted, "bad"),
        };
        Badge::new(label, status)
    }

    /// A change whose action is `None` only moves the resource to another address.
    pub(crate) fn change(&self, action: ChangeAction) -> Badge {
        let label = match action {
            ChangeAction::Create => (self.will_add, "good"),
            ChangeAction::Update => (self.will_change, "warn"),
            ChangeAction::Replace => (self.will_replace, "bad"),
            ChangeAction::Delete => (self.will_remove, "bad"),
            ChangeAction::Import => (self.will_import, "good"),
            ChangeAction::Forget => (self.will_forget, "idle"),
            ChangeAction::None => (self.will_move, "idle"),
        };
        Badge::new(label, "")
    }

    pub(crate) fn unlisted(&self, reason: &Unlisted) -> String {
        match reason {
            Unlisted::Simulated => self.choices_simulated.to_owned(),
            Unlisted::NoCredentials => self.choices_no_credentials.to_owned(),
            Unlisted::OwnCredentials => self.choices_own_credentials.to_owned(),
            Unlisted::Needs(name) => self.choices_needs(name),
            Unlisted::Pending => self.choices_pending.to_owned(),
            other => self.choices_failed(self.sentence(&other.to_string())),
        }
    }

    pub(crate) fn field_error(&self, error: &FieldError) -> String {
        match error {
            FieldError::Missing => self.field_required.to_owned(),
            FieldError::Unconfirmed => self.field_unconfirmed.to_owned(),
            FieldError::Mistyped => self.field_mistyped.to_owned(),
            FieldError::SameAs(label) => self.field_same_as(label),
            FieldError::RepeatedKey => self.field_repeated_key.to_owned(),
            FieldError::Refused(message) => self.sentence(message),
        }
    }
}
