//! Following an operation on standard error, and cancelling it on Ctrl-C.

use std::collections::BTreeSet;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rostf_stacks::Cancel;
use rostf_stacks::document::EventDocument;
use tokio::signal::unix::{SignalKind, signal};

use super::backend::Verdict;
use super::{Job, Stacks};
use crate::error::Error;
use crate::report::{self, Output, harmless};

impl Stacks<'_> {
    /// Shows an operation's events until it ends. The first interrupt cancels it safely and the
    /// second quickly; either way this waits, so that the state is saved before the process ends.
    pub(crate) async fn follow(&self, job: &mut dyn Job) -> Result<Verdict, Error> {
        let listen = |kind| signal(kind).map_err(Error::failed);
        let mut interrupt = listen(SignalKind::interrupt())?;
        let mut terminate = listen(SignalKind::terminate())?;
        let mut meter = Meter::new(self.output);
        let mut cancel = Cancel::Safe;
        loop {
            tokio::select! {
                events = job.next() => match events? {
                    Some(events) => {
                        events.iter().for_each(|event| meter.show(event));
                        continue;
                    }
                    None => return job.verdict().await,
                },
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            meter.say(match cancel {
                Cancel::Safe => "Stopping once the state is saved. Interrupt again to hurry.",
                Cancel::Quick => "Stopping within seconds. Resources under way may be lost.",
            });
            // It fails when the operation has just ended, which the next turn finds out.
            if self.backend.cancel(&job.stack(), cancel).await.is_ok() {
                cancel = Cancel::Quick;
            }
        }
    }
}

/// A line for each event and, on a terminal, a spinner that names what is under way.
struct Meter<'a> {
    output: &'a Output,
    spinner: ProgressBar,
    under_way: BTreeSet<String>,
}

impl<'a> Meter<'a> {
    fn new(output: &'a Output) -> Self {
        let spinner = ProgressBar::new_spinner().with_message("planning");
        if !spinner.is_hidden() {
            let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}");
            spinner.set_style(style.expect("the template is valid"));
            spinner.enable_steady_tick(Duration::from_millis(100));
        }
        Self {
            output,
            spinner,
            under_way: BTreeSet::new(),
        }
    }

    fn say(&self, line: &str) {
        self.spinner.suspend(|| self.output.note(line));
    }

    fn show(&mut self, event: &EventDocument) {
        let begins = event.status.ends_with("IN_PROGRESS");
        if let Some(address) = &event.address {
            match begins {
                true => self.under_way.insert(harmless(address).into_owned()),
                false => self.under_way.remove(&*harmless(address)),
            };
            let names: Vec<_> = self.under_way.iter().map(String::as_str).collect();
            self.spinner.set_message(names.join(", "));
        }
        // The stack's last event is the result, which the command prints itself.
        let in_spinner = begins && !self.spinner.is_hidden();
        if event.address.as_ref().map_or(begins, |_| !in_spinner) {
            self.say(&report::stack::progress_line(event));
        }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}
