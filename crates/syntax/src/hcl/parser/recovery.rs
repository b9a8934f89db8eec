//! Error recovery: finding the next attribute or block after an error.

use super::Parser;
use crate::diagnostic::SyntaxError;
use crate::hcl::token::Kind;
use crate::source::Span;

/// A text with more errors than this is probably not HCL, and more messages would not help.
const MAX_ERRORS: usize = 100;

impl Parser<'_> {
    pub(super) fn report(&mut self, error: SyntaxError) {
        let gives_up = error.is_limit() || self.errors.len() + 1 >= MAX_ERRORS;
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error);
        }
        if gives_up {
            self.at = self.tokens.len() - 1;
        }
    }

    /// Skips the rest of the invalid item whose first token is at `start`.
    ///
    /// The item ends where its brackets are balanced. They may never be balanced, so the item also
    /// ends before a line whose tokens and indentation suggest the next item or the end of the
    /// body.
    pub(super) fn recover(&mut self, start: usize) {
        let fault = self.at.max(start + 1);
        let indentation = self.indentation(self.tokens[start].span).unwrap_or(0);
        let mut open = 0_usize;
        for at in start..self.tokens.len() {
            let kind = self.tokens[at].kind;
            let is_balanced_end = open == 0 && matches!(kind, Kind::Newline | Kind::CloseBrace);
            let ends = at >= fault && (is_balanced_end || self.is_next_item(at, indentation));
            if ends || kind == Kind::End {
                self.at = at;
                return;
            }
            match kind {
                Kind::OpenBrace | Kind::OpenBracket | Kind::OpenParenthesis => open += 1,
                Kind::OpenInterpolation | Kind::OpenDirective => open += 1,
                Kind::OpenHeredoc => open += 1,
                Kind::CloseBrace | Kind::CloseBracket | Kind::CloseParenthesis => {
                    open = open.saturating_sub(1);
                }
                Kind::CloseSequence | Kind::CloseHeredoc => open = open.saturating_sub(1),
                _ => {}
            }
        }
    }

    fn is_next_item(&self, at: usize, indentation: usize) -> bool {
        let [before, token, after, ..] = self.tokens[at - 1..] else {
            return false;
        };
        let own = || self.indentation(token.span).unwrap_or(usize::MAX);
        match (before.kind, token.kind, after.kind) {
            (Kind::Newline, Kind::CloseBrace, _) => own() < indentation,
            (Kind::Newline, Kind::Name, Kind::Equals | Kind::OpenQuote | Kind::OpenBrace) => {
                own() <= indentation
            }
            _ => false,
        }
    }

    /// The width of the white space before `span`, if `span` is the first thing on its line.
    pub(super) fn indentation(&self, span: Span) -> Option<usize> {
        let before = self.text[..span.start()].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n')).then(|| span.start() - before.len())
    }
}
