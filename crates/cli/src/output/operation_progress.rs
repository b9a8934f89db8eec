//! Shows the events of a running operation on standard error.

use std::collections::BTreeSet;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rostf_stacks::document::EventDocument;

use super::{Output, escape_control_chars, stack};

/// More names than this do not fit on the spinner's line.
const MAX_NAMES: usize = 30;

/// Prints a line for each event. On a terminal, a spinner also names the resources in progress.
pub(crate) struct OperationProgress<'a> {
    output: &'a Output,
    spinner: ProgressBar,
    in_progress: BTreeSet<String>,
}

impl<'a> OperationProgress<'a> {
    pub(crate) fn new(output: &'a Output) -> Self {
        let spinner = ProgressBar::new_spinner().with_message("planning");
        if !spinner.is_hidden() {
            let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}");
            spinner.set_style(style.expect("the template is valid"));
            spinner.enable_steady_tick(Duration::from_millis(100));
        }
        Self {
            output,
            spinner,
            in_progress: BTreeSet::new(),
        }
    }

    pub(crate) fn note(&self, line: &str) {
        self.spinner.suspend(|| self.output.note(line));
    }

    pub(crate) fn show(&mut self, event: &EventDocument) {
        let is_start = event.status.ends_with("IN_PROGRESS");
        if let Some(address) = &event.address {
            match is_start {
                true => self
                    .in_progress
                    .insert(escape_control_chars(address).into_owned()),
                false => self.in_progress.remove(&*escape_control_chars(address)),
            };
            let names = self.in_progress.iter().take(MAX_NAMES);
            let names: Vec<_> = names.map(String::as_str).collect();
            self.spinner.set_message(names.join(", "));
        }
        // The stack's final event is skipped, because the command prints the result itself. The
        // start of a resource is skipped if the spinner shows it.
        let in_spinner = is_start && !self.spinner.is_hidden();
        if event.address.as_ref().map_or(is_start, |_| !in_spinner) {
            self.note(&stack::progress_line(event));
        }
    }
}

impl Drop for OperationProgress<'_> {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}
