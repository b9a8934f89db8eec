//! Where rules put the faults that they find.

use std::collections::BTreeMap;

use rostf_syntax::diagnostic::{Diagnostic, Diagnostics, Severity};
use rostf_syntax::source::{Sources, Span};

use crate::Rule;

/// More than anyone reads, and few enough that a hostile template cannot fill the memory.
const MAX_FAULTS_OF_A_RULE: usize = 500;

/// The faults of one check, and the texts that they point into.
///
/// It keeps one cause to one fault, so that a rule need not know what the others found.
#[derive(Debug, Default)]
pub(crate) struct Report {
    sources: Sources,
    faults: Vec<Fault>,
    counts: BTreeMap<(&'static str, Severity), usize>,
    fatal: Option<Diagnostic>,
    /// What an earlier report has refused.
    passed_over: Vec<Span>,
    is_lenient: bool,
}

#[derive(Debug)]
struct Fault {
    diagnostic: Diagnostic,
    /// The construct that has to go altogether.
    refused: Option<Span>,
}

impl Report {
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

    /// Like [`Report::push`], for a fault of `rule` that is costly to word and may come in floods.
    pub(crate) fn push_with(&mut self, rule: &Rule, fault: impl FnOnce() -> Diagnostic) {
        let count = self.counts.get(&(rule.name, rule.severity));
        if count.is_none_or(|count| *count <= MAX_FAULTS_OF_A_RULE) {
            self.push(fault());
        }
    }

    /// Reports a construct that may not be there at all. Nothing else is said about `extent`.
    pub(crate) fn refuse(&mut self, diagnostic: Diagnostic, extent: Span) {
        self.record(diagnostic, Some(extent));
    }

    /// The extents of all that was refused.
    pub(crate) fn refused(&self) -> Vec<Span> {
        let own = self.faults.iter().filter_map(|fault| fault.refused);
        own.chain(self.passed_over.iter().copied()).collect()
    }

    /// Says nothing about what an earlier report has [`refused`](Self::refused).
    pub(crate) fn pass_over(&mut self, extents: &[Span]) {
        self.passed_over.extend(extents);
    }

    /// Reports a fault that ends the check. It will be the only one.
    pub(crate) fn end_with(&mut self, diagnostic: Diagnostic) {
        self.fatal.get_or_insert(diagnostic);
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.fatal.is_some()
    }

    /// Whether further faults of this rule would only be counted, so that looking can stop.
    pub(crate) fn has_enough_of(&self, rule: &Rule) -> bool {
        let count = self.counts.get(&(rule.name, rule.severity));
        count.is_some_and(|count| *count > MAX_FAULTS_OF_A_RULE)
    }

    fn record(&mut self, mut diagnostic: Diagnostic, refused: Option<Span>) {
        let key @ (code, severity) = (diagnostic.code, diagnostic.severity);
        let count = self.counts.entry(key).or_default();
        *count += 1;
        if *count == MAX_FAULTS_OF_A_RULE + 1 {
            let summary =
                format!("only the first {MAX_FAULTS_OF_A_RULE} of these faults are shown");
            diagnostic = Diagnostic::new(code, severity, summary);
        } else if *count > MAX_FAULTS_OF_A_RULE {
            return;
        }
        self.faults.push(Fault {
            diagnostic,
            refused,
        });
    }

    pub(crate) fn finish(self) -> Diagnostics {
        if let Some(fatal) = self.fatal {
            return Diagnostics::new(self.sources, vec![fatal]);
        }
        let refused = self.refused();
        let follows_on = |fault: &Fault| match (fault.refused, fault.diagnostic.span()) {
            // Strictly inside, so that the outermost refusal always stands.
            (Some(own), _) => refused
                .iter()
                .any(|outer| *outer != own && covers(*outer, own)),
            (None, Some(span)) => refused.iter().any(|outer| covers(*outer, span)),
            (None, None) => false,
        };
        let faults = self.faults.into_iter().filter(|fault| !follows_on(fault));
        Diagnostics::new(self.sources, faults.map(|fault| fault.diagnostic).collect())
    }
}

/// Whether `inner` lies within `outer`.
pub(crate) fn covers(outer: Span, inner: Span) -> bool {
    outer.source() == inner.source() && outer.start() <= inner.start() && inner.end() <= outer.end()
}
