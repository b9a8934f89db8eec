//! Turns what an engine prints into events.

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

/// How much of a crash report goes into a diagnostic. The log has it all.
const MAX_STDERR_LINES: usize = 10;

/// What a process prints on standard output. Standard error is always text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// One JSON message a line.
    Json,
    /// Text for people.
    Text,
    /// The JSON document of `validate`.
    Validation,
    /// Something that holds no events.
    Document,
}

/// Whether the engine has said that it got a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interruption {
    None,
    Graceful,
    /// After a second signal, it exits without saving.
    Aborted,
}

/// Reads the two output files of one process as they grow.
pub(crate) struct OutputReader {
    format: Format,
    stdout: (LineReader, TextParser),
    stderr: (LineReader, TextParser),
    validation: String,
    collector: EventCollector,
}

/// Collects events, and remembers what the verdict on the process depends on.
struct EventCollector {
    command: &'static str,
    events: Vec<Event>,
    unfinished: BTreeMap<Address, ChangeAction>,
    interruption: Interruption,
    has_error: bool,
    unparsed_stderr: Vec<String>,
}

impl OutputReader {
    /// `sources` are the workspace's files, by which line numbers become byte offsets.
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
        while self.format != Format::Document
            && let Some(line) = tail.next_line()
        {
            match self.format {
                Format::Json if json::read_message(&line, &mut self.collector) => {}
                Format::Validation => self.validation.push_str(&line),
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
        // In text, a resource that fails just never completes. After a kill, nobody knows.
        if self.format == Format::Text && self.collector.has_error {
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

    /// Whether a change to a resource began, and nothing more is known of it.
    pub(crate) fn has_unfinished(&self) -> bool {
        !self.collector.unfinished.is_empty()
    }

    pub(super) fn has_error(&self) -> bool {
        self.collector.has_error
    }

    /// The start of what standard error held besides diagnostics.
    pub(super) fn unparsed_stderr(&self) -> String {
        self.collector.unparsed_stderr.join("\n")
    }
}

impl EventCollector {
    fn log(&mut self, stream: Stream, text: &str) {
        // Not split into lines, or a secret that spans several could no longer be found and masked.
        let line = text.trim().to_owned();
        if !line.is_empty() {
            self.events.push(Event::Log {
                command: self.command,
                stream,
                line,
            });
        }
    }

    /// Notes a remark about signals, and tells whether `text` is one.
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
