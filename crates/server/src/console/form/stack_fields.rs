//! The fields that are about the stack itself, and not its template's parameters.

use std::ops::RangeInclusive;

use rostf_stacks::{Proposal, Region, Stack, StackName, Tags};
use rostf_template::form::Entries;

use crate::console::words::{Words, sentence};

const MINUTES: RangeInclusive<u64> = 1..=1440;

pub(super) struct StackFields {
    pub(super) name: Entry<StackName>,
    pub(super) region: Entry<Region>,
    /// `None` while they are as the stack has them.
    pub(super) tags: Entry<Option<Tags>>,
    pub(super) timeout_seconds: Entry<Option<u64>>,
    pub(super) protected: bool,
}

/// A text, and what it means or why it means nothing.
pub(super) struct Entry<T> {
    pub(super) text: String,
    pub(super) value: Result<T, String>,
}

impl StackFields {
    pub(super) fn read(
        entries: &Entries,
        stack: Option<&Stack>,
        usual: &Region,
        w: &Words,
    ) -> Self {
        let text = |name, start: String| {
            let typed = entries.get(name).map(|it| it.replace("\r\n", "\n"));
            typed.unwrap_or(start).trim().to_owned()
        };
        let (name, region) = match stack {
            Some(stack) => (stack.name.to_string(), stack.region.to_string()),
            None => (
                text("name", String::new()),
                text("region", usual.to_string()),
            ),
        };
        let pairs = stack.iter().flat_map(|stack| stack.tags.as_map());
        let current: String = pairs.map(|(key, it)| format!("{key}={it}\n")).collect();
        let tags = text("tags", current.clone());
        let minutes = text("timeout", String::new());
        let seconds = minutes.parse().ok().filter(|it| MINUTES.contains(it));
        Self {
            name: Entry::new(name.parse(), name, w),
            region: Entry::new(region.parse(), region, w),
            tags: Entry::new(
                (tags != current.trim())
                    .then(|| read_tags(&tags))
                    .transpose(),
                tags,
                w,
            ),
            timeout_seconds: Entry {
                value: match seconds {
                    None if !minutes.is_empty() => Err(w.timeout_fault.to_owned()),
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

    /// A proposal with no template or values yet, unless a field has a fault.
    pub(super) fn proposal(&self) -> Option<(StackName, Region, Proposal)> {
        let mut proposal = Proposal::default();
        proposal.tags = self.tags.value.clone().ok()?;
        proposal.options.timeout_seconds = self.timeout_seconds.value.clone().ok()?;
        proposal.protected = Some(self.protected);
        let (name, region) = (self.name.value.clone(), self.region.value.clone());
        Some((name.ok()?, region.ok()?, proposal))
    }
}

impl<T> Entry<T> {
    fn new(value: rostf_stacks::Result<T>, text: String, w: &Words) -> Self {
        let fault = |error: rostf_stacks::Error| match text.is_empty() {
            true => w.fault_missing.to_owned(),
            false => sentence(&error.to_string()),
        };
        Self {
            value: value.map_err(fault),
            text,
        }
    }
}

fn read_tags(text: &str) -> rostf_stacks::Result<Tags> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    Tags::new(lines.map(|line| {
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        (key.trim().to_owned(), value.trim().to_owned())
    }))
}
