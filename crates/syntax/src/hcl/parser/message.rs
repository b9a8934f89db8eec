//! The messages for unexpected tokens.

use super::Parser;
use crate::diagnostic::SyntaxError;
use crate::hcl::token::{Kind, Token};
use crate::source::Span;

impl Parser<'_> {
    /// The error for finding the next token where `what` was expected.
    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> SyntaxError {
        let token = self.peek();
        let found = match token.kind {
            Kind::Invalid => return self.invalid(token),
            Kind::UnclosedComment => {
                let start = token.span.start();
                let opener = Span::new(token.span.source(), start..start + 2);
                return SyntaxError::new(opener, "this comment is never closed")
                    .with_help("end it with `*/`");
            }
            Kind::Newline => "the end of the line".to_owned(),
            Kind::End => "the end of the file".to_owned(),
            // Names and numbers are not quoted: the text may be a secret value.
            Kind::Name => "a name".to_owned(),
            Kind::Number => "a number".to_owned(),
            Kind::OpenQuote | Kind::OpenHeredoc => "a string".to_owned(),
            _ => format!("`{}`", self.slice(token.span)),
        };
        SyntaxError::new(token.span, format!("expected {what}, found {found}"))
    }

    /// Like [`Self::expected`], for a position at which the bracket at `open` could have been
    /// closed.
    #[cold]
    pub(super) fn unclosed(&mut self, what: &str, open: Span) -> SyntaxError {
        let bracket = self.slice(open);
        match self.peek().kind {
            Kind::End => SyntaxError::new(open, format!("this `{bracket}` is never closed")),
            Kind::Invalid | Kind::UnclosedComment => self.expected(what),
            _ => self.expected(what).with_related(open, "opened here"),
        }
    }

    fn invalid(&self, token: Token) -> SyntaxError {
        let text = self.slice(token.span);
        let character = text.chars().next().unwrap_or_default();
        let help = match character {
            '<' => {
                return SyntaxError::new(token.span, "this `<<` starts no heredoc").with_help(
                    "a heredoc starts with `<<NAME` or `<<-NAME`, with no quotes, \
                     and nothing after it on the line, not even a space",
                );
            }
            '\'' | '`' | '“' | '”' | '‘' | '’' => {
                "a string stands in straight double quotes"
            }
            ';' => "a line break ends an argument, and a comma an item of a list",
            '&' | '|' => "the logical operators are `&&` and `||`",
            '$' => "`${…}` belongs inside a string; outside one, write the expression alone",
            '~' => "`~` belongs right after the `${` or `%{` of a template, or before its `}`",
            '\r' => "a line ends with LF or CRLF",
            '\u{feff}' => "remove this byte order mark",
            '\u{ff01}'..='\u{ff5e}' => "this is a full-width sign: type the ASCII one",
            _ if character.is_whitespace() => "replace it with an ordinary space",
            _ => "remove it, or put it in a string or a comment",
        };
        let message = if character.is_ascii_graphic() {
            format!("`{text}` cannot stand here")
        } else {
            let code = u32::from(character);
            format!("the character U+{code:04X} cannot stand here")
        };
        SyntaxError::new(token.span, message).with_help(help)
    }
}
