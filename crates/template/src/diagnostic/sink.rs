//! Collects the diagnostics of one check.

use std::collections::BTreeMap;

use rostf_syntax::diagnostic::{Diagnostic, Diagnostics, Severity};
use rostf_syntax::source::{Sources, Span};

use crate::diagnostic::Rule;

/// This limit keeps a hostile template from filling the memory with diagnostics.
const MAX_DIAGNOSTICS_PER_RULE: usize = 500;

/// The diagnostics of one check, and the source texts that they point into.
///
/// The sink drops diagnostics that only follow from a forbidden construct or a fatal error, so a
/// rule does not need to know what other rules found.
#[derive(Debug, Default)]
pub(crate) struct DiagnosticSink {
    sources: Sources,
    recorded: Vec<Recorded>,
    counts: BTreeMap<(&'static str, Severity), usize>,
    fatal: Option<Diagnostic>,
    /// The spans of the forbidden constructs that an earlier sink reported.
    suppressed: Vec<Span>,
    is_lenient: bool,
}

#[derive(Debug)]
struct Recorded {
    diagnostic: Diagnostic,
    /// The span of the whole construct, if the diagnostic forbids one.
    forbidden: Option<Span>,
}

impl DiagnosticSink {
    pub(crate) fn new(sources: Sources) -> Self {
        Self {
            sources,
            ..Self::default()
        }
    }

    /// A sink for the editor. With it, the loader keeps the valid parts of a file that has syntax
    /// errors.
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

    /// Like [`DiagnosticSink::push`], but does not call `build` once `rule` has reached its limit.
    /// Use this when the message is expensive to build and the rule can be violated many times.
    pub(crate) fn push_with(&mut self, rule: &Rule, build: impl FnOnce() -> Diagnostic) {
        let count = self.counts.get(&(rule.name, rule.severity));
        if count.is_none_or(|count| *count <= MAX_DIAGNOSTICS_PER_RULE) {
            self.push(build());
        }
    }

    /// Reports a forbidden construct. Other diagnostics inside the span `construct` are dropped.
    pub(crate) fn push_forbidden(&mut self, diagnostic: Diagnostic, construct: Span) {
        self.record(diagnostic, Some(construct));
    }

    /// The spans of all forbidden constructs.
    pub(crate) fn forbidden_spans(&self) -> Vec<Span> {
        let own = self.recorded.iter().filter_map(|entry| entry.forbidden);
        own.chain(self.suppressed.iter().copied()).collect()
    }

    /// Drops diagnostics inside these spans, which come from
    /// [`forbidden_spans`](Self::forbidden_spans) of an earlier sink.
    pub(crate) fn suppress(&mut self, constructs: &[Span]) {
        self.suppressed.extend(constructs);
    }

    /// Reports an error that stops the check. The result will contain only the first such error.
    pub(crate) fn push_fatal(&mut self, diagnostic: Diagnostic) {
        self.fatal.get_or_insert(diagnostic);
    }

    pub(crate) fn has_fatal(&self) -> bool {
        self.fatal.is_some()
    }

    /// Whether further diagnostics of this rule would be dropped. The rule can then stop searching.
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
                format!("only the first {MAX_DIAGNOSTICS_PER_RULE} of these diagnostics are shown");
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
            // The diagnostic for a forbidden construct is dropped only if the construct is inside a
            // larger forbidden one. So the outermost construct is always reported.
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
