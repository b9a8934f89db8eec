use super::ast::BinaryOperator;
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    /// A binary operator. The lexer always reads `-` as `Subtract`.
    Operator(BinaryOperator),
    Bang,
    Equals,
    Arrow,
    Question,
    Colon,
    DoubleColon,
    Comma,
    Dot,
    Ellipsis,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    OpenParenthesis,
    CloseParenthesis,
    OpenQuote,
    CloseQuote,
    /// `<<END` or `<<-END`, without the line break.
    OpenHeredoc,
    CloseHeredoc,
    /// Text in a template. In a heredoc it is at most one line, with its line break.
    Text,
    /// `${` or `${~`
    OpenInterpolation,
    /// `%{` or `%{~`
    OpenDirective,
    /// The `}` or `~}` that ends an interpolation or a directive.
    CloseSequence,
    Newline,
    /// A line ended inside a quoted string.
    UnclosedQuote,
    /// `/*` with no `*/`.
    UnclosedComment,
    /// A character that is not valid at its position.
    Invalid,
    End,
}
