//! Where rules put the faults that they find.

use std::collections::BTreeMap;

use rostf_syntax::diagnostic::{Diagnostic, Diagnostics, Severity};
use rostf_syntax::source::{Sources, Span};

use crate::diagnostic::Rule;

/// More than anyone reads, and few enough that a hostile template cannot fill the memory.
const MAX_DIAGNOSTICS_PER_RULE: usize = 500;

/// The faults of one check, and the texts that they point into.
///
/// It keeps one cause to one fault, so that a rule need not know what the others found.
#[derive(Debug, Default)]
pub(crate) struct DiagnosticSink {
    sources: Sources,
    recorded: Vec<Recorded>,
    counts: BTreeMap<(&'static str, Severity), usize>,
    fatal: Option<Diagnostic>,
    /// What an earlier report has refused.
    suppressed: Vec<Span>,
    is_lenient: bool,
}

#[derive(Debug)]
struct Recorded {
    diagnostic: Diagnostic,
    /// The construct that has to go altogether.
    forbidden: Option<Span>,
}

impl DiagnosticSink {
    pub(crate) fn new(sources: Sources) -> Self {
        Self {
            sources,
            ..Self::default()
        }
    }

    /// For an editor, which wants the sound parts of a file that does not parse.
    pub(crate) fn lenient() -> Self {
        Self {
            is_lenient: true,
            ..Self::default()
        }
    }

    pub(crate) fn is_lenient(&self) -> bool {
        self.is_lenient
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn sources_mut(&mut self) -> &mut Sources {
        &mut self.sources
    }

    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        self.record(diagnostic, None);
    }

    /// Like [`DiagnosticSink::push`], for a fault of `rule` that is costly to word and may come in floods.
    pub(crate) fn push_with(&mut self, rule: &Rule, build: impl FnOnce() -> Diagnostic) {
        let count = self.counts.get(&(rule.name, rule.severity));
        if count.is_none_or(|count| *count <= MAX_DIAGNOSTICS_PER_RULE) {
            self.push(build());
        }
    }

    /// Reports a construct that may not be there at all. Nothing else is said about `extent`.
    pub(crate) fn push_forbidden(&mut self, diagnostic: Diagnostic, construct: Span) {
        self.record(diagnostic, Some(construct));
    }

    /// The extents of all that was refused.
    pub(crate) fn forbidden_spans(&self) -> Vec<Span> {
        let own = self.recorded.iter().filter_map(|entry| entry.forbidden);
        own.chain(self.suppressed.iter().copied()).collect()
    }

    /// Says nothing about what an earlier report has [`forbidden`](Self::forbidden_spans).
    pub(crate) fn suppress(&mut self, constructs: &[Span]) {
        self.suppressed.extend(constructs);
    }

    /// Reports a fault that ends the check. It will be the only one.
    pub(crate) fn push_fatal(&mut self, diagnostic: Diagnostic) {
        self.fatal.get_or_insert(diagnostic);
    }

    pub(crate) fn has_fatal(&self) -> bool {
        self.fatal.is_some()
    }

    /// Whether further faults of this rule would only be counted, so that looking can stop.
    pub(crate) fn is_at_limit(&self, rule: &Rule) -> bool {
        let count = self.counts.get(&(rule.name, rule.severity));
        count.is_some_and(|count| *count > MAX_DIAGNOSTICS_PER_RULE)
    }

    fn record(&mut self, mut diagnostic: Diagnostic, forbidden: Option<Span>) {
        let key @ (code, severity) = (diagnostic.code, diagnostic.severity);
        let count = self.counts.entry(key).or_default();
        *count += 1;
        if *count == MAX_DIAGNOSTICS_PER_RULE + 1 {
            let summary =
                format!("only the first {MAX_DIAGNOSTICS_PER_RULE} of these faults are shown");
            diagnostic = Diagnostic::new(code, severity, summary);
        } else if *count > MAX_DIAGNOSTICS_PER_RULE {
            return;
        }
        self.recorded.push(Recorded {
            diagnostic,
            forbidden,
        });
    }

    pub(crate) fn finish(self) -> Diagnostics {
        if let Some(fatal) = self.fatal {
            return Diagnostics::new(self.sources, vec![fatal]);
        }
        let forbidden = self.forbidden_spans();
        let is_suppressed = |entry: &Recorded| match (entry.forbidden, entry.diagnostic.span()) {
            // Strictly inside, so that the outermost refusal always stands.
            (Some(own), _) => forbidden
                .iter()
                .any(|outer| *outer != own && span_contains(*outer, own)),
            (None, Some(span)) => forbidden.iter().any(|outer| span_contains(*outer, span)),
            (None, None) => false,
        };
        let recorded = self
            .recorded
            .into_iter()
            .filter(|entry| !is_suppressed(entry));
        Diagnostics::new(
            self.sources,
            recorded.map(|entry| entry.diagnostic).collect(),
        )
    }
}

/// Whether `inner` lies within `outer`.
pub(crate) fn span_contains(outer: Span, inner: Span) -> bool {
    outer.source() == inner.source() && outer.start() <= inner.start() && inner.end() <= outer.end()
}
