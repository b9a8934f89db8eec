//! Quoted strings and heredocs.
//!
//! `~` and `<<-` strip white space from adjacent pieces, even across directives. So a template is
//! first read as a flat list of pieces, then stripped, and then nested by its directives.

use std::borrow::Cow;

use super::{Newlines, Parsed, Parser};
use crate::diagnostic::SyntaxError;
use crate::hcl::ast::{
    Expr, ExprKind, ForClause, ForDirective, IfDirective, Literal, Template, TemplateForm,
    TemplatePart,
};
use crate::hcl::text::unescape;
use crate::hcl::token::Kind;
use crate::source::Span;

enum Piece<'a> {
    Text(Cow<'a, str>),
    Interpolation(Expr),
    If(Expr),
    For(Box<ForClause>),
    Else,
    EndIf,
    EndFor,
}

type Pieces<'a> = Vec<(Piece<'a>, Span)>;

impl<'a> Parser<'a> {
    pub(super) fn template(&mut self) -> Parsed<Expr> {
        let form = match self.peek().kind {
            Kind::OpenQuote => TemplateForm::Quoted,
            _ => TemplateForm::Heredoc,
        };
        let open = self.bump();
        let (parts, passes_through) = match self.plain_string()? {
            Some(literal) => (vec![TemplatePart::Literal(literal)], false),
            None => {
                let depth = self.depth;
                let pieces = self.pieces(form, open);
                self.depth = depth;
                assemble(pieces?, self.slice(open).starts_with("<<-"))?
            }
        };
        Ok(Expr {
            span: open.to(self.bump()),
            kind: ExprKind::Template(Template {
                form,
                parts,
                passes_through,
            }),
        })
    }

    /// A fast path for the common string that is one piece of literal text.
    fn plain_string(&mut self) -> Parsed<Option<Literal>> {
        match self.tokens[self.at..] {
            [text, close, ..] if (text.kind, close.kind) == (Kind::Text, Kind::CloseQuote) => {
                let span = self.bump();
                let text = unescape(self.slice(span), span, TemplateForm::Quoted)?.into();
                Ok(Some(Literal { text, span }))
            }
            _ => Ok(None),
        }
    }

    /// Reads a template's pieces, and stops before the token that closes the template.
    fn pieces(&mut self, form: TemplateForm, open: Span) -> Parsed<Pieces<'a>> {
        let outer_depth = self.depth;
        let mut pieces = Pieces::new();
        loop {
            match self.peek().kind {
                Kind::CloseQuote | Kind::CloseHeredoc => return Ok(pieces),
                Kind::Text => pieces.push(self.text_piece(form)?),
                Kind::OpenInterpolation | Kind::OpenDirective => {
                    let start = self.bump();
                    if self.slice(start).ends_with('~')
                        && let Some((Piece::Text(before), _)) = pieces.last_mut()
                    {
                        *before = before.trim_end().to_owned().into();
                    }
                    let piece = self.nested(Newlines::Skip, |parser| parser.sequence(start))?;
                    match piece.0 {
                        Piece::If(_) | Piece::For(_) => self.descend()?,
                        Piece::EndIf | Piece::EndFor if self.depth > outer_depth => self.depth -= 1,
                        _ => {}
                    }
                    pieces.push(piece);
                }
                Kind::Invalid => return Err(self.expected("text")),
                _ => return Err(self.unclosed_string(open)),
            }
        }
    }

    fn text_piece(&mut self, form: TemplateForm) -> Parsed<(Piece<'a>, Span)> {
        let before = self.tokens[self.at - 1];
        let span = self.bump();
        let mut text = unescape(self.slice(span), span, form)?;
        if before.kind == Kind::CloseSequence && self.slice(before.span).starts_with('~') {
            text = text.trim_start().to_owned().into();
        }
        Ok((Piece::Text(text), span))
    }

    /// Reads an interpolation or a directive. The caller has already read the `${` or `%{` at
    /// `open`.
    fn sequence(&mut self, open: Span) -> Parsed<(Piece<'a>, Span)> {
        let piece = if self.slice(open).starts_with('$') {
            self.expression().map(Piece::Interpolation)
        } else {
            self.directive()
        };
        let read =
            piece.and_then(|piece| Ok((piece, self.close(Kind::CloseSequence, "`}`", open)?)));
        read.map_err(|error| match error.help() {
            None if !error.is_limit() => {
                error.with_help("if this is meant as text, write `$${` for `${` and `%%{` for `%{`")
            }
            _ => error,
        })
    }

    fn directive(&mut self) -> Parsed<Piece<'a>> {
        if self.eat_keyword("if") {
            self.expression().map(Piece::If)
        } else if self.eat_keyword("for") {
            self.for_clause().map(Box::new).map(Piece::For)
        } else if self.eat_keyword("else") {
            Ok(Piece::Else)
        } else if self.eat_keyword("endif") {
            Ok(Piece::EndIf)
        } else if self.eat_keyword("endfor") {
            Ok(Piece::EndFor)
        } else {
            Err(self.expected("`if`, `else`, `endif`, `for` or `endfor`"))
        }
    }

    #[cold]
    pub(super) fn unclosed_string(&self, open: Span) -> SyntaxError {
        let Some(marker) = self.slice(open).strip_prefix("<<") else {
            return SyntaxError::new(open, "this string is not closed on its line")
                .with_help("add the closing quote; for several lines, use `\\n` or a heredoc");
        };
        let marker = marker.trim_start_matches('-');
        let help = if self.text.rsplit('\n').next().map(str::trim) == Some(marker) {
            "add a line break after its last line; in YAML, start the file with `|`, not `|-`"
                .to_owned()
        } else {
            "end it with a line that holds its marker and nothing else".to_owned()
        };
        SyntaxError::new(open, "this heredoc is never closed").with_help(help)
    }
}

/// Returns the parts of a template, and whether the template is a single interpolation.
fn assemble(mut pieces: Pieces, is_flush: bool) -> Parsed<(Vec<TemplatePart>, bool)> {
    if is_flush {
        unindent(&mut pieces);
    }
    let passes_through = matches!(pieces[..], [(Piece::Interpolation(_), _)]);
    let mut pieces = pieces.into_iter().peekable();
    let parts = nest(&mut pieces)?;
    match pieces.next() {
        None => Ok((parts, passes_through)),
        Some((_, span)) => {
            let message = "no `%{ if }` or `%{ for }` is open for this directive";
            Err(SyntaxError::new(span, message))
        }
    }
}

/// Takes the common indentation off the lines of a `<<-` heredoc. Blank lines stay as they are.
fn unindent(pieces: &mut Pieces) {
    let mut common = usize::MAX;
    let mut indented = Vec::new();
    let mut starts_line = true;
    for (piece, _) in pieces {
        let Piece::Text(text) = piece else {
            if std::mem::take(&mut starts_line) {
                return;
            }
            continue;
        };
        let ends_line = text.ends_with('\n');
        if starts_line && !(ends_line && text.trim_start().is_empty()) {
            common = common.min(text.chars().take_while(|c| c.is_whitespace()).count());
            indented.push(text);
        }
        starts_line = ends_line;
    }
    for text in indented {
        let cut = text.chars().take(common).map(char::len_utf8).sum();
        match text {
            Cow::Borrowed(text) => *text = &text[cut..],
            Cow::Owned(text) => text.replace_range(..cut, ""),
        }
    }
}

type Remaining<'a> = std::iter::Peekable<std::vec::IntoIter<(Piece<'a>, Span)>>;

/// Nests pieces by their directives. Stops before an `else`, `endif` or `endfor` that belongs to an
/// outer directive.
fn nest(pieces: &mut Remaining) -> Parsed<Vec<TemplatePart>> {
    let is_inner = |(piece, _): &_| !matches!(piece, Piece::Else | Piece::EndIf | Piece::EndFor);
    let mut parts = Vec::new();
    while let Some((piece, span)) = pieces.next_if(is_inner) {
        parts.extend(match piece {
            Piece::Text(text) => join(text, span, pieces).map(TemplatePart::Literal),
            Piece::Interpolation(value) => Some(TemplatePart::Interpolation(value, span)),
            Piece::If(condition) => Some(nest_if(condition, span, pieces)?),
            Piece::For(clause) => Some(nest_for(*clause, span, pieces)?),
            Piece::Else | Piece::EndIf | Piece::EndFor => None,
        });
    }
    Ok(parts)
}

fn join(mut text: Cow<str>, mut span: Span, pieces: &mut Remaining) -> Option<Literal> {
    while let Some((Piece::Text(more), end)) = pieces.peek() {
        text.to_mut().push_str(more);
        span = span.to(*end);
        pieces.next();
    }
    (!text.is_empty()).then(|| Literal {
        text: text.into(),
        span,
    })
}

fn nest_if(condition: Expr, open: Span, pieces: &mut Remaining) -> Parsed<TemplatePart> {
    let then = nest(pieces)?;
    let otherwise = match pieces.next_if(|(piece, _)| matches!(piece, Piece::Else)) {
        Some(_) => nest(pieces)?,
        None => Vec::new(),
    };
    match pieces.next() {
        Some((Piece::EndIf, _)) => Ok(TemplatePart::If(Box::new(IfDirective {
            condition,
            then,
            otherwise,
        }))),
        other => Err(missing_end("endif", open, other.map(|(_, span)| span))),
    }
}

fn nest_for(clause: ForClause, open: Span, pieces: &mut Remaining) -> Parsed<TemplatePart> {
    let body = nest(pieces)?;
    match pieces.next() {
        Some((Piece::EndFor, _)) => Ok(TemplatePart::For(Box::new(ForDirective { clause, body }))),
        other => Err(missing_end("endfor", open, other.map(|(_, span)| span))),
    }
}

fn missing_end(keyword: &str, open: Span, found: Option<Span>) -> SyntaxError {
    match found {
        Some(found) => SyntaxError::new(found, format!("expected `%{{ {keyword} }}`"))
            .with_related(open, "opened here"),
        None => SyntaxError::new(open, format!("this directive has no `%{{ {keyword} }}`")),
    }
}
