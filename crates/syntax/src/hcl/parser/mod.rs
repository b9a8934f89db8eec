//! A recursive-descent parser. After an error it skips only the attribute or block that has the
//! error.

mod body;
mod collection;
mod expression;
mod message;
mod recovery;
mod template;

use super::ast::{Body, Expr, Ident};
use super::lexer::tokenize;
use super::token::{Kind, Token};
use crate::diagnostic::SyntaxError;
use crate::limits::MAX_DEPTH;
use crate::source::{SourceId, Sources, Span};

/// A parsed configuration or tfvars file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// The content. If there are errors, it has only the parts that could be parsed.
    pub body: Body,
    /// The first hundred errors. Parsing ends at an error that reports an exceeded limit.
    pub errors: Vec<SyntaxError>,
    /// Each comment, with its `#`, `//` or `/* */` and without the line break after it.
    pub comments: Vec<Span>,
}

/// Parses a source as a file of attributes and blocks.
pub fn parse(sources: &Sources, id: SourceId) -> File {
    let (tokens, comments) = tokenize(sources.text(id), id);
    let mut parser = Parser::new(sources.text(id), tokens);
    let body = parser.file(sources.span(id));
    File {
        body,
        errors: parser.errors,
        comments,
    }
}

/// Parses a source as one expression, as Terraform reads the value of `-var`.
pub fn parse_expression(sources: &Sources, id: SourceId) -> Result<Expr, SyntaxError> {
    let (tokens, _) = tokenize(sources.text(id), id);
    let mut parser = Parser::new(sources.text(id), tokens);
    parser.newlines = Newlines::Skip;
    let expression = parser.expression()?;
    parser.expect(Kind::End, "the end of the expression")?;
    Ok(expression)
}

type Parsed<T> = Result<T, SyntaxError>;

/// Whether a line break ends what is being read, as in a body or an object.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Newlines {
    Matter,
    Skip,
}

struct Parser<'a> {
    text: &'a str,
    /// The last token is `End`, and `at` never moves past it.
    tokens: Vec<Token>,
    at: usize,
    newlines: Newlines,
    /// How deep the current expression is nested.
    depth: usize,
    errors: Vec<SyntaxError>,
    /// The first block whose `}` is indented less than the block's first line. That `}` may belong
    /// to the parent block.
    suspect_block: Option<Span>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, tokens: Vec<Token>) -> Self {
        Self {
            text,
            tokens,
            at: 0,
            newlines: Newlines::Matter,
            depth: 0,
            errors: Vec::new(),
            suspect_block: None,
        }
    }

    #[inline]
    fn peek(&mut self) -> Token {
        if self.newlines == Newlines::Skip {
            self.skip_newlines();
        }
        self.tokens[self.at]
    }

    fn skip_newlines(&mut self) {
        while self.tokens[self.at].kind == Kind::Newline {
            self.at += 1;
        }
    }

    fn bump(&mut self) -> Span {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token.span
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> Option<Span> {
        let token = self.peek();
        if token.kind != kind {
            return None;
        }
        self.at += usize::from(kind != Kind::End);
        Some(token.span)
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        let token = self.peek();
        let found = token.kind == Kind::Name && self.slice(token.span) == keyword;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, kind: Kind, what: &str) -> Parsed<Span> {
        self.eat(kind).ok_or_else(|| self.expected(what))
    }

    /// Expects the bracket that matches `open`.
    fn close(&mut self, kind: Kind, what: &str, open: Span) -> Parsed<Span> {
        match self.eat(kind) {
            Some(close) => Ok(open.to(close)),
            None => Err(self.unclosed(what, open)),
        }
    }

    fn name(&mut self, what: &str) -> Parsed<Ident> {
        let span = self.expect(Kind::Name, what)?;
        let text = self.slice(span).into();
        Ok(Ident { text, span })
    }

    fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// Calls `read` one nesting level deeper. All recursion in the expression grammar goes through
    /// this function, which enforces the depth limit.
    fn nested<T>(
        &mut self,
        newlines: Newlines,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = (self.depth, self.newlines);
        self.descend()?;
        self.newlines = newlines;
        let result = read(self);
        (self.depth, self.newlines) = outer;
        result
    }

    /// Increases the nesting depth. Call it directly after reading the token that opens a level.
    fn descend(&mut self) -> Parsed<()> {
        if self.depth == MAX_DEPTH {
            return Err(self.too_deep("expressions"));
        }
        self.depth += 1;
        Ok(())
    }

    fn too_deep(&self, what: &str) -> SyntaxError {
        let opener = self.tokens[self.at.saturating_sub(1)].span;
        SyntaxError::limit(opener, format!("{what} nest more than {MAX_DEPTH} deep"))
    }
}
