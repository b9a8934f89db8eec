//! Parses an engine's output into events.

mod files;
mod json;
mod text;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::files::LineReader;
pub(crate) use self::files::OutputFiles;
use self::text::TextParser;
use crate::address::Address;
use crate::error::RunError;
use crate::plan::ChangeAction;
use crate::run::event::{EngineDiagnostic, Event, ResourceEvent, ResourcePhase, Severity, Stream};

/// How many lines of unparsed standard error, such as a crash report, go into a diagnostic. The log
/// gets all lines.
const MAX_STDERR_LINES: usize = 10;

/// The format of an engine process's standard output. Standard error is always text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputFormat {
    /// One JSON message on each line.
    Json,
    /// Human-readable text.
    Text,
    /// The JSON document of `validate`.
    Validation,
    /// Output that is not parsed for events, such as a plan's JSON.
    Document,
}

/// Whether the engine has printed that it received a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interruption {
    None,
    Graceful,
    /// The engine received a second signal, and exits without saving its state.
    Aborted,
}

/// Reads and parses the two output files of an engine process while the process writes them.
pub(crate) struct OutputReader {
    format: OutputFormat,
    stdout: (LineReader, TextParser),
    stderr: (LineReader, TextParser),
    validation: String,
    collector: EventCollector,
}

/// Collects events, and tracks the facts that decide the outcome of the process.
struct EventCollector {
    command: &'static str,
    events: Vec<Event>,
    unfinished: BTreeMap<Address, ChangeAction>,
    interruption: Interruption,
    has_error: bool,
    unparsed_stderr: Vec<String>,
}

impl OutputReader {
    /// Opens the files. `sources` holds the workspace's files, which are needed to convert line
    /// numbers to byte offsets.
    pub(crate) fn open(
        files: OutputFiles,
        sources: Arc<BTreeMap<String, String>>,
    ) -> Result<Self, RunError> {
        let parser = |stream| TextParser::new(stream, Arc::clone(&sources));
        Ok(Self {
            format: files.format,
            stdout: (LineReader::open(&files.stdout)?, parser(Stream::Stdout)),
            stderr: (LineReader::open(&files.stderr)?, parser(Stream::Stderr)),
            validation: String::new(),
            collector: EventCollector {
                command: files.command,
                events: Vec::new(),
                unfinished: BTreeMap::new(),
                interruption: Interruption::None,
                has_error: false,
                unparsed_stderr: Vec::new(),
            },
        })
    }

    /// Adds the events of the lines that were completed since the last call.
    pub(crate) fn read(&mut self, events: &mut Vec<Event>) {
        let (tail, text) = &mut self.stdout;
        while self.format != OutputFormat::Document
            && let Some(line) = tail.next_line()
        {
            match self.format {
                OutputFormat::Json if json::read_message(&line, &mut self.collector) => {}
                OutputFormat::Validation => self.validation.push_str(&line),
                _ => text.read_line(&line, &mut self.collector),
            }
        }
        let (tail, text) = &mut self.stderr;
        while let Some(line) = tail.next_line() {
            text.read_line(&line, &mut self.collector);
        }
        events.append(&mut self.collector.events);
    }

    /// Adds the remaining events of a process that has ended.
    pub(crate) fn read_to_end(&mut self, events: &mut Vec<Event>) {
        self.read(events);
        json::read_validation(&self.validation, &mut self.collector);
        self.stdout.1.finish(&mut self.collector);
        self.stderr.1.finish(&mut self.collector);
        // Text output has no message for a resource that failed. If there was an error, report each
        // unfinished resource as failed. Without an error, as after a kill, their results are
        // unknown.
        if self.format == OutputFormat::Text && self.collector.has_error {
            for (address, action) in std::mem::take(&mut self.collector.unfinished) {
                self.collector
                    .resource(address, action, ResourcePhase::Errored, None);
            }
        }
        events.append(&mut self.collector.events);
    }

    pub(super) fn interruption(&self) -> Interruption {
        self.collector.interruption
    }

    /// Returns true if a change to a resource started and no result was reported for it.
    pub(crate) fn has_unfinished(&self) -> bool {
        !self.collector.unfinished.is_empty()
    }

    pub(super) fn has_error(&self) -> bool {
        self.collector.has_error
    }

    /// The first lines of standard error that were not part of a diagnostic.
    pub(super) fn unparsed_stderr(&self) -> String {
        self.collector.unparsed_stderr.join("\n")
    }
}

impl EventCollector {
    fn log(&mut self, stream: Stream, text: &str) {
        // The text is not split into lines, because masking could then no longer find a secret that
        // contains a line break.
        let line = text.trim().to_owned();
        if !line.is_empty() {
            self.events.push(Event::Log {
                command: self.command,
                stream,
                line,
            });
        }
    }

    /// If `text` is the engine's message about a received signal, records the interruption and
    /// returns true.
    fn detect_interruption(&mut self, text: &str) -> bool {
        let interruption = match text.trim_start() {
            text if text.starts_with("Interrupt received") => Interruption::Graceful,
            text if text.starts_with("Two interrupts received") => Interruption::Aborted,
            _ => return false,
        };
        self.interruption = self.interruption.max(interruption);
        true
    }

    fn add_unparsed_stderr(&mut self, line: &str) {
        if self.unparsed_stderr.len() < MAX_STDERR_LINES && !line.trim().is_empty() {
            self.unparsed_stderr.push(line.to_owned());
        }
        self.log(Stream::Stderr, line);
    }

    fn planned(&mut self, address: Address, action: ChangeAction) {
        if address.is_managed() {
            self.events.push(Event::Planned { address, action });
        }
    }

    fn resource(
        &mut self,
        address: Address,
        action: ChangeAction,
        phase: ResourcePhase,
        id: Option<&str>,
    ) {
        if !address.is_managed() {
            return;
        }
        match phase {
            ResourcePhase::Started | ResourcePhase::Running => {
                self.unfinished.insert(address.clone(), action)
            }
            ResourcePhase::Complete | ResourcePhase::Errored => self.unfinished.remove(&address),
        };
        let id = id.filter(|id| !id.is_empty()).map(str::to_owned);
        self.events.push(Event::Resource(ResourceEvent {
            address,
            action,
            phase,
            id,
        }));
    }

    fn diagnostic(&mut self, diagnostic: EngineDiagnostic) {
        let (label, stream) = match diagnostic.severity {
            Severity::Error => ("Error", Stream::Stderr),
            Severity::Warning => ("Warning", Stream::Stdout),
        };
        self.has_error |= diagnostic.severity == Severity::Error;
        self.log(stream, &format!("{label}: {}", diagnostic.summary));
        self.log(stream, &diagnostic.detail);
        self.events.push(Event::Diagnostic(diagnostic));
    }
}
