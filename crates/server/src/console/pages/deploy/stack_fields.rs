//! The fields of the deployment form that are not template parameters: name, region, tags, timeout
//! and deletion protection.

use std::ops::RangeInclusive;

use rostf_stacks::{DeployRequest, Region, Stack, StackName, Tags};
use rostf_template::form::Entries;

use crate::console::i18n::Messages;

const TIMEOUT_MINUTES: RangeInclusive<u64> = 1..=1440;

pub(super) struct StackFields {
    pub(super) name: ParsedField<StackName>,
    pub(super) region: ParsedField<Region>,
    /// The value is `None` if the tags are unchanged.
    pub(super) tags: ParsedField<Option<Tags>>,
    pub(super) timeout_seconds: ParsedField<Option<u64>>,
    pub(super) protected: bool,
    pub(super) shown: Shown,
}

/// The values with which the form was opened. A request changes only what the user has edited, so
/// that it does not undo what someone else has set in the meantime.
pub(super) struct Shown {
    pub(super) tags: String,
    pub(super) timeout: String,
    pub(super) protected: bool,
}

/// The text of a field, and its parsed value or an error message.
pub(super) struct ParsedField<T> {
    pub(super) text: String,
    pub(super) value: Result<T, String>,
}

impl StackFields {
    pub(super) fn read(
        entries: &Entries,
        stack: Option<&Stack>,
        default_region: &Region,
        messages: &Messages,
    ) -> Self {
        let text = |name, initial: String| {
            let typed = entries.get(name).map(|it| it.replace("\r\n", "\n"));
            typed.unwrap_or(initial).trim().to_owned()
        };
        let (name, region) = match stack {
            Some(stack) => (stack.name.to_string(), stack.region.to_string()),
            None => (
                text("name", String::new()),
                text("region", default_region.to_string()),
            ),
        };
        let pairs = stack.iter().flat_map(|stack| stack.tags.as_map());
        let current: String = pairs.map(|(key, it)| format!("{key}={it}\n")).collect();
        let current_timeout = stack.and_then(|stack| stack.options.timeout_seconds);
        let current_minutes = current_timeout.map(|it| it.div_ceil(60).to_string());
        let flag = |name, initial: bool| entries.get(name).map_or(initial, |text| text == "true");
        let shown = Shown {
            tags: text("shown.tags", current),
            timeout: text("shown.timeout", current_minutes.unwrap_or_default()),
            protected: flag("shown.protected", stack.is_some_and(|it| it.protected)),
        };

        let tags = text("tags", shown.tags.clone());
        let edited_tags = (tags != shown.tags).then(|| parse_tags(&tags)).transpose();
        let minutes = text("timeout", shown.timeout.clone());
        let timeout = match minutes.parse::<u64>() {
            _ if minutes == shown.timeout => Ok(current_timeout),
            _ if minutes.is_empty() => Ok(None),
            Ok(minutes) if TIMEOUT_MINUTES.contains(&minutes) => Ok(Some(minutes * 60)),
            _ => Err(messages.timeout_invalid.to_owned()),
        };
        Self {
            name: ParsedField::new(name.parse(), name, messages),
            region: ParsedField::new(region.parse(), region, messages),
            tags: ParsedField::new(edited_tags, tags, messages),
            timeout_seconds: ParsedField {
                value: timeout,
                text: minutes,
            },
            protected: flag("protected", shown.protected),
            shown,
        }
    }

    /// Builds a request that has no template or parameter values yet. Returns `None` if a field has
    /// an error.
    pub(super) fn request(&self) -> Option<(StackName, Region, DeployRequest)> {
        let mut proposal = DeployRequest::default();
        proposal.tags = self.tags.value.clone().ok()?;
        proposal.shown_tags = parse_tags(&self.shown.tags).ok();
        proposal.options.timeout_seconds = self.timeout_seconds.value.clone().ok()?;
        proposal.protected = (self.protected != self.shown.protected).then_some(self.protected);
        let (name, region) = (self.name.value.clone(), self.region.value.clone());
        Some((name.ok()?, region.ok()?, proposal))
    }
}

impl<T> ParsedField<T> {
    fn new(value: rostf_stacks::Result<T>, text: String, messages: &Messages) -> Self {
        let message = |error: rostf_stacks::Error| match text.is_empty() {
            true => messages.field_required.to_owned(),
            false => messages.sentence(&error.to_string()),
        };
        Self {
            value: value.map_err(message),
            text,
        }
    }
}

fn parse_tags(text: &str) -> rostf_stacks::Result<Tags> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    Tags::new(lines.map(|line| {
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        (key.trim().to_owned(), value.trim().to_owned())
    }))
}
