//! Shows an installer's progress on standard error.

use std::sync::{Mutex, PoisonError};

use indicatif::ProgressBar;
use rostf_engine::install::Progress;

use super::{Output, harmless};

/// Prints a line for each step. On a terminal, a download's size also counts up in place.
pub(crate) struct InstallMeter {
    output: Output,
    counter: Mutex<Option<ProgressBar>>,
}

impl InstallMeter {
    pub(crate) fn new(output: &Output) -> Self {
        Self {
            output: output.clone(),
            counter: Mutex::default(),
        }
    }

    pub(crate) fn show(&self, step: &Progress) {
        let line = harmless(&step.to_string()).into_owned();
        let mut counter = self.counter.lock().unwrap_or_else(PoisonError::into_inner);
        if let Progress::Received { .. } = step {
            let counter = counter.get_or_insert_with(ProgressBar::new_spinner);
            counter.set_message(line);
            counter.tick();
        } else {
            // A bar wipes its line when it is dropped.
            *counter = None;
            self.output.note(line);
        }
    }
}
