//! The fields of the deployment form that are not template parameters: name, region, tags, timeout
//! and deletion protection.

use std::ops::RangeInclusive;

use rostf_stacks::{DeployRequest, Region, Stack, StackName, Tags};
use rostf_template::form::Entries;

use crate::console::i18n::Messages;
use crate::text::capitalize;

const TIMEOUT_MINUTES: RangeInclusive<u64> = 1..=1440;

pub(super) struct StackFields {
    pub(super) name: ParsedField<StackName>,
    pub(super) region: ParsedField<Region>,
    /// The value is `None` if the tags are unchanged.
    pub(super) tags: ParsedField<Option<Tags>>,
    pub(super) timeout_seconds: ParsedField<Option<u64>>,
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
        let tags = text("tags", current.clone());
        let minutes = text("timeout", String::new());
        let seconds = minutes
            .parse()
            .ok()
            .filter(|it| TIMEOUT_MINUTES.contains(it));
        Self {
            name: ParsedField::new(name.parse(), name, messages),
            region: ParsedField::new(region.parse(), region, messages),
            tags: ParsedField::new(
                (tags != current.trim())
                    .then(|| parse_tags(&tags))
                    .transpose(),
                tags,
                messages,
            ),
            timeout_seconds: ParsedField {
                value: match seconds {
                    None if !minutes.is_empty() => Err(messages.timeout_invalid.to_owned()),
                    _ => Ok(seconds.map(|minutes| minutes * 60)),
                },
                text: minutes,
            },
            protected: match entries.get("protected") {
                Some(text) => text == "true",
                None => stack.is_some_and(|stack| stack.protected),
            },
        }
    }

    /// Builds a request that has no template or parameter values yet. Returns `None` if a field has
    /// an error.
    pub(super) fn request(&self) -> Option<(StackName, Region, DeployRequest)> {
        let mut proposal = DeployRequest::default();
        proposal.tags = self.tags.value.clone().ok()?;
        proposal.options.timeout_seconds = self.timeout_seconds.value.clone().ok()?;
        proposal.protected = Some(self.protected);
        let (name, region) = (self.name.value.clone(), self.region.value.clone());
        Some((name.ok()?, region.ok()?, proposal))
    }
}

impl<T> ParsedField<T> {
    fn new(value: rostf_stacks::Result<T>, text: String, messages: &Messages) -> Self {
        let message = |error: rostf_stacks::Error| match text.is_empty() {
            true => messages.field_required.to_owned(),
            false => capitalize(&error.to_string()),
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
