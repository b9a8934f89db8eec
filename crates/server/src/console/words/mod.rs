//! The interface's own words, in each language that it speaks.

mod table;

use rostf_engine::Action as Change;
use rostf_stacks::{Action, ChangeSetStage, Progress, ResourceAction, ResourceDriftStatus};
use rostf_stacks::{ResourceStatus, StackDriftStatus, StackStatus};
use rostf_template::form::Fault;

pub(super) use self::table::Words;

/// A status in words, with the colour that it has everywhere.
#[derive(askama::Template)]
#[template(
    ext = "html",
    source = r#"<span class="badge {{ tone }}" title="{{ code }}">{{ text }}</span>"#
)]
pub(super) struct Badge {
    pub(super) text: String,
    /// As the API spells it.
    pub(super) code: String,
    /// A CSS class: `good`, `busy`, `warn`, `bad` or `idle`.
    pub(super) tone: &'static str,
}

impl askama::filters::HtmlSafe for Badge {}

impl Badge {
    fn new((text, tone): (&str, &'static str), code: impl ToString) -> Self {
        Self {
            text: text.to_owned(),
            code: code.to_string(),
            tone,
        }
    }
}

impl Words {
    /// The language for a tag such as `zh-TW`, or a list of them in order of preference.
    pub(super) fn preferred(tags: &str) -> &'static Self {
        let known = |tag: &str| {
            let primary = tag.trim().split(['-', ';']).next()?.to_ascii_lowercase();
            let mut all = Self::ALL.iter();
            all.find(|words| words.language.split('-').next() == Some(&primary))
        };
        tags.split(',').find_map(known).unwrap_or(&Self::ALL[0])
    }

    pub(super) fn stack_status(&self, status: &StackStatus) -> Badge {
        let StackStatus::Of(action, progress) = *status else {
            return Badge::new((self.in_review, "idle"), status);
        };
        let action = match action {
            Action::Create => ResourceAction::Create,
            Action::Update => ResourceAction::Update,
            Action::Delete => ResourceAction::Delete,
            Action::ImportCreate | Action::ImportUpdate => ResourceAction::Import,
        };
        Badge {
            code: status.to_string(),
            ..self.resource_status(&ResourceStatus(action, progress))
        }
    }

    pub(super) fn resource_status(&self, status: &ResourceStatus) -> Badge {
        let [doing, done, failed] = match status.0 {
            ResourceAction::Init => return Badge::new((self.waiting, "idle"), status),
            ResourceAction::Create => [self.creating, self.created, self.create_failed],
            ResourceAction::Update => [self.updating, self.updated, self.update_failed],
            ResourceAction::Delete => [self.deleting, self.deleted, self.delete_failed],
            ResourceAction::Import => [self.importing, self.imported, self.import_failed],
        };
        let look = match status.1 {
            Progress::InProgress => (doing, "busy"),
            Progress::Complete if status.0 == ResourceAction::Delete => (done, "idle"),
            Progress::Complete => (done, "good"),
            Progress::Failed => (failed, "bad"),
        };
        Badge::new(look, status)
    }

    /// An event's status, which is a stack's or a resource's.
    pub(super) fn event_status(&self, status: &str) -> Badge {
        match (status.parse(), status.parse()) {
            (Ok(status), _) => self.stack_status(&status),
            (_, Ok(status)) => self.resource_status(&status),
            _ => Badge::new((status, "idle"), status),
        }
    }

    pub(super) fn stage(&self, stage: &ChangeSetStage) -> Badge {
        let look = match stage {
            ChangeSetStage::Planning => (self.planning, "busy"),
            ChangeSetStage::Failed => (self.plan_failed, "bad"),
            ChangeSetStage::Available => (self.ready, "good"),
            ChangeSetStage::Obsolete => (self.obsolete, "idle"),
            ChangeSetStage::Executing => (self.executing, "busy"),
            ChangeSetStage::Executed => (self.executed, "good"),
            ChangeSetStage::ExecutionFailed => (self.execution_failed, "bad"),
        };
        Badge::new(look, stage.statuses().1)
    }

    pub(super) fn stack_drift(&self, status: &StackDriftStatus) -> Badge {
        let look = match status {
            StackDriftStatus::NotChecked => (self.not_checked, "idle"),
            StackDriftStatus::InSync => (self.in_sync, "good"),
            StackDriftStatus::Drifted => (self.drifted, "warn"),
        };
        Badge::new(look, status)
    }

    pub(super) fn resource_drift(&self, status: &ResourceDriftStatus) -> Badge {
        let look = match status {
            ResourceDriftStatus::NotChecked => (self.not_checked, "idle"),
            ResourceDriftStatus::InSync => (self.in_sync, "good"),
            ResourceDriftStatus::Modified => (self.modified, "warn"),
            ResourceDriftStatus::Deleted => (self.deleted, "bad"),
        };
        Badge::new(look, status)
    }

    /// A change that leaves its resource alone only moves it.
    pub(super) fn change(&self, action: Change) -> Badge {
        let look = match action {
            Change::Create => (self.will_add, "good"),
            Change::Update => (self.will_change, "warn"),
            Change::Replace => (self.will_replace, "bad"),
            Change::Delete => (self.will_remove, "bad"),
            Change::Import => (self.will_import, "good"),
            Change::Forget => (self.will_forget, "idle"),
            Change::None => (self.will_move, "idle"),
        };
        Badge::new(look, "")
    }

    pub(super) fn fault(&self, fault: &Fault) -> String {
        match fault {
            Fault::Missing => self.fault_missing.to_owned(),
            Fault::Unconfirmed => self.fault_unconfirmed.to_owned(),
            Fault::Mistyped => self.fault_mistyped.to_owned(),
            Fault::SameAs(label) => self.fault_same_as.replace("{}", label),
            Fault::RepeatedKey => self.fault_repeated_key.to_owned(),
            Fault::Refused(message) => sentence(message),
        }
    }
}

/// Messages from the service are clauses, which start in lower case.
pub(super) fn sentence(clause: &str) -> String {
    let mut rest = clause.chars();
    let first = rest.next().into_iter().flat_map(char::to_uppercase);
    first.chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_language_that_is_spoken_wins() {
        for (tags, language) in [
            ("de-DE, ja;q=0.8, en;q=0.5", "ja"),
            ("zh-TW,zh;q=0.9", "zh-CN"),
            ("fr", "en"),
            ("", "en"),
        ] {
            assert_eq!(Words::preferred(tags).language, language);
        }
    }
}
