//! Attributes and blocks.

use std::collections::HashMap;

use super::{Parsed, Parser};
use crate::diagnostic::SyntaxError;
use crate::hcl::ast::{Attribute, Block, Body, Ident, TemplateForm};
use crate::hcl::text::unescape;
use crate::hcl::token::Kind;
use crate::limits::MAX_DEPTH;
use crate::source::Span;

impl Parser<'_> {
    pub(super) fn file(&mut self, span: Span) -> Body {
        let mut body = empty_body(span);
        self.items(&mut body, 0);
        self.errors.sort_by_key(|error| error.span().start());
        body
    }

    /// Reads the items of a body that has `depth` blocks around it. Stops before the body's `}`, or
    /// at the end of the file.
    fn items(&mut self, body: &mut Body, depth: usize) {
        loop {
            self.skip_newlines();
            let start = self.at;
            match self.peek().kind {
                Kind::End => break,
                Kind::CloseBrace if depth > 0 => break,
                // After an error, an unmatched brace probably belongs to the item that had the
                // error.
                Kind::CloseBrace | Kind::CloseSequence if !self.errors.is_empty() => {
                    self.recover(start);
                }
                _ => {
                    if let Err(error) = self.item(body, depth) {
                        self.report(error);
                        self.recover(start);
                    }
                }
            }
        }
        self.remove_duplicates(&mut body.attributes);
    }

    fn item(&mut self, body: &mut Body, depth: usize) -> Parsed<()> {
        if self.peek().kind == Kind::OpenQuote {
            let error = self.expected("an argument or a block");
            return Err(error.with_help("the name of an argument has no quotes"));
        }
        let name = self.name("an argument or a block")?;
        let after = match self.peek().kind {
            Kind::Equals => {
                body.attributes.push(self.attribute(name)?);
                "a line break after the argument"
            }
            Kind::Name | Kind::OpenQuote | Kind::OpenBrace => {
                body.blocks.push(self.block(name, depth)?);
                "a line break after the block"
            }
            _ => {
                let error = self.expected("`=` or `{`");
                return Err(error.with_help("write `name = value`, or `name { … }` for a block"));
            }
        };
        match self.peek().kind {
            Kind::Newline | Kind::End => Ok(()),
            Kind::Comma => Err(self
                .expected(after)
                .with_help("remove the comma: each argument and block has its own line")),
            _ => Err(self.expected(after)),
        }
    }

    fn attribute(&mut self, name: Ident) -> Parsed<Attribute> {
        self.expect(Kind::Equals, "`=`")?;
        let value = self.expression()?;
        let span = name.span.to(value.span);
        Ok(Attribute { name, value, span })
    }

    fn block(&mut self, kind: Ident, depth: usize) -> Parsed<Block> {
        let labels = self.labels()?;
        let open = self.bump();
        if depth == MAX_DEPTH {
            return Err(self.too_deep("blocks"));
        }
        let mut body = empty_body(open);
        if let Kind::Newline | Kind::CloseBrace | Kind::End = self.peek().kind {
            self.items(&mut body, depth + 1);
            body.span = open.to(self.end_of_block(kind.span, open));
        } else {
            let help = "a block on one line holds one argument at most; otherwise break the lines";
            let name = self.name("an argument or a line break")?;
            if self.peek().kind != Kind::Equals {
                return Err(self.expected("`=`").with_help(help));
            }
            body.attributes.push(self.attribute(name)?);
            let close = self.eat(Kind::CloseBrace);
            body.span = open.to(close.ok_or_else(|| self.expected("`}`").with_help(help))?);
        }
        Ok(Block {
            span: kind.span.to(body.span),
            kind,
            labels,
            body,
        })
    }

    /// Reads a block's labels, and stops before the `{`.
    fn labels(&mut self) -> Parsed<Vec<Ident>> {
        let mut labels = Vec::new();
        loop {
            labels.push(match self.peek().kind {
                Kind::OpenBrace => return Ok(labels),
                Kind::OpenQuote => self.quoted_label()?,
                Kind::Newline => {
                    let help = "a block's `{` stands on its first line; an argument needs `=`";
                    return Err(self.expected("`{`").with_help(help));
                }
                _ => self.name("a label or `{`")?,
            });
        }
    }

    fn quoted_label(&mut self) -> Parsed<Ident> {
        let open = self.bump();
        let text = match self.eat(Kind::Text) {
            Some(span) => unescape(self.slice(span), span, TemplateForm::Quoted)?.into(),
            None => "".into(),
        };
        match self.peek().kind {
            Kind::CloseQuote => {
                let span = open.to(self.bump());
                Ok(Ident { text, span })
            }
            Kind::OpenInterpolation | Kind::OpenDirective => {
                let message = "a block's label is plain text, with no `${…}` or `%{…}`";
                Err(SyntaxError::new(self.peek().span, message))
            }
            _ => Err(self.unclosed_string(open)),
        }
    }

    /// Reads the closing brace. A block without one stays in the tree, so that an editor can
    /// complete text inside it.
    fn end_of_block(&mut self, kind: Span, open: Span) -> Span {
        if let Some(close) = self.eat(Kind::CloseBrace) {
            if let (Some(inner), Some(outer)) = (self.indentation(kind), self.indentation(close))
                && outer < inner
            {
                self.suspect_block.get_or_insert(open);
            }
            return close;
        }
        if self.errors.is_empty() {
            let error = SyntaxError::new(open, "this block is never closed").with_help("add a `}`");
            self.report(match self.suspect_block {
                Some(suspect) if suspect > open => {
                    error.with_related(suspect, "by its indentation, this one lacks its `}`")
                }
                _ => error,
            });
        }
        self.peek().span
    }

    fn remove_duplicates(&mut self, attributes: &mut Vec<Attribute>) {
        // Most bodies are small, and comparing their names pairwise is faster than hashing them.
        let is_new = |(at, attribute): (usize, &Attribute)| {
            let differs = |earlier: &Attribute| earlier.name.text != attribute.name.text;
            attributes[..at].iter().all(differs)
        };
        if attributes.len() <= 32 && attributes.iter().enumerate().all(is_new) {
            return;
        }
        let mut seen = HashMap::new();
        attributes.retain(|Attribute { name, .. }| {
            let first = *seen.entry(name.text.clone()).or_insert(name.span);
            if first != name.span {
                let error = SyntaxError::new(name.span, format!("`{name}` is set twice"));
                self.report(error.with_related(first, "first set here"));
            }
            first == name.span
        });
    }
}

fn empty_body(span: Span) -> Body {
    Body {
        attributes: Vec::new(),
        blocks: Vec::new(),
        span,
    }
}
