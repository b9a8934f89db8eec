//! Shows an installer's progress on standard error.

use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use rostf_engine::install::InstallProgress;

use super::{Output, escape_control_chars};

const SIZED_TEMPLATE: &str = "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left";
const UNSIZED_TEMPLATE: &str = "{spinner} {bytes}, {bytes_per_sec}";

/// Prints a line for each step. On a terminal, a download also has a progress bar.
pub(crate) struct InstallReporter {
    output: Output,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    /// One command may prepare the same template several times, but should warn only once.
    warnings_shown: Vec<String>,
}

impl InstallReporter {
    pub(crate) fn new(output: &Output) -> Self {
        Self {
            output: output.clone(),
            state: Mutex::default(),
        }
    }

    pub(crate) fn show(&self, step: &InstallProgress) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let InstallProgress::Received { bytes, total, .. } = step {
            let bar = state
                .bar
                .get_or_insert_with(|| progress_bar(*bytes, *total));
            return bar.set_position(*bytes);
        }
        // A bar erases its line when it is dropped.
        state.bar = None;
        match step {
            InstallProgress::Warning { message } if state.warnings_shown.contains(message) => {}
            InstallProgress::Warning { message } => {
                self.output.warn(message);
                state.warnings_shown.push(message.clone());
            }
            _ => self.output.note(escape_control_chars(&step.to_string())),
        }
    }
}

/// `start` is not 0 for a resumed download, and does not count towards its speed.
fn progress_bar(start: u64, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), SIZED_TEMPLATE),
        None => (ProgressBar::no_length(), UNSIZED_TEMPLATE),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = bar.with_style(style).with_position(start);
    bar.reset_eta();
    bar
}
