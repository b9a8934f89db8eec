//! Reads YAML. This is the only module that knows granit-parser, whose API changes often.

use granit_parser::{ErrorKind, Event, Parser, ScalarKind, ScanError, StructureStyle, Tag};
use smol_str::format_smolstr;

use super::Document;
use super::builder::{Builder, Properties, too_deep};
use super::scalar::{Resolved, Scalar, Style, Typing};
use crate::diagnostic::SyntaxError;
use crate::source::{SourceId, Span};

pub(super) fn read(text: &str, id: SourceId) -> Result<Document, SyntaxError> {
    let options = granit_parser::options! {
        // Like libyaml, do not add a line feed to a block scalar that ends at the end of the file.
        block_scalar_eof_without_line_feed: true,
        max_buffered_comment_events: usize::MAX,
    };
    // granit-parser treats a NUL as the end of the text, and would silently ignore the rest.
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        let span = Span::new(id, at..at + 1);
        return Err(SyntaxError::new(span, "YAML cannot hold a NUL character"));
    }
    let mut reader = Reader {
        text,
        id,
        builder: Builder::default(),
        styles: Vec::new(),
        has_document: false,
    };
    for next in Parser::new_from_str_with_options(text, options) {
        let (event, place) = next.map_err(|error| describe_error(&error, text, id))?;
        reader.take(&event, &place)?;
    }
    Ok(reader.builder.finish(Span::new(id, 0..0)))
}

struct Reader<'a> {
    text: &'a str,
    id: SourceId,
    builder: Builder,
    /// The style of each open collection.
    styles: Vec<StructureStyle>,
    has_document: bool,
}

impl Reader<'_> {
    fn take(&mut self, event: &Event, place: &granit_parser::Span) -> Result<(), SyntaxError> {
        let span = self.span(place);
        let tag = event.tag().map(|tag| {
            let span = place.tag_span().map_or(span, |place| self.span(&place));
            (tag, span)
        });
        let properties = || {
            Ok(Properties {
                anchor: event.anchor_id(),
                function: tag.map(function).transpose()?.flatten(),
            })
        };
        match event {
            Event::DocumentStart { .. } if self.has_document => {
                return Err(
                    SyntaxError::new(span, "the file holds more than one YAML document")
                        .with_help("keep one document in a file: remove this `---`"),
                );
            }
            Event::DocumentStart { .. } => self.has_document = true,
            Event::Comment { .. } => self.builder.comments.push(span),
            Event::Alias { anchor_id, .. } => self.builder.alias(*anchor_id, span)?,
            Event::Scalar { value, style, .. } => {
                let span = if style.is_omitted() {
                    let written = tag.map(|(_, span)| span).or(self.builder.pending_key());
                    written.unwrap_or(span)
                } else {
                    self.without_trailing_blanks(span)
                };
                let value = if style.is_omitted() { "" } else { value };
                let scalar = scalar(value, style.kind(), tag)?;
                self.builder.scalar(scalar, span, properties()?)?;
            }
            Event::SequenceStart { style, .. } => {
                self.styles.push(*style);
                self.builder.open_sequence(span, properties()?)?;
            }
            Event::MappingStart { style, .. } => {
                self.styles.push(*style);
                self.builder.open_mapping(span, properties()?)?;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let has_bracket = self.styles.pop() == Some(StructureStyle::Flow);
                self.builder.close(has_bracket.then_some(span))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn span(&self, place: &granit_parser::Span) -> Span {
        Span::new(self.id, place.byte_range().unwrap_or_default())
    }

    /// Shortens a span. The span that granit-parser gives a block scalar extends to the next key.
    fn without_trailing_blanks(&self, span: Span) -> Span {
        let raw = self.text.get(span.range()).unwrap_or_default();
        let length = raw.trim_ascii_end().len();
        Span::new(self.id, span.start()..span.start() + length)
    }
}

/// The key that a tag abbreviates: `Ref` for `!Ref`, `Fn::If` for `!If`. Standard YAML tags give
/// `None`.
fn function((tag, span): (&Tag, Span)) -> Result<Option<(smol_str::SmolStr, Span)>, SyntaxError> {
    let key = match (tag.core_suffix(), tag.handle(), tag.suffix()) {
        (Some(_), ..) | (_, "!", "") | (_, "", "!") => return Ok(None),
        (_, "tag:yaml.org,2002:", "timestamp") => return Ok(None),
        (_, "!", "Ref") => "Ref".into(),
        (_, "!", name) => format_smolstr!("Fn::{name}"),
        _ => {
            let message = format!("the YAML tag `{}` is not supported", tag.original());
            return Err(SyntaxError::new(span, message));
        }
    };
    Ok(Some((key, span)))
}

fn scalar(text: &str, kind: ScalarKind, tag: Option<(&Tag, Span)>) -> Result<Scalar, SyntaxError> {
    let style = match kind {
        ScalarKind::SingleQuoted => Style::SingleQuoted,
        ScalarKind::DoubleQuoted => Style::DoubleQuoted,
        ScalarKind::Literal => Style::Literal,
        ScalarKind::Folded => Style::Folded,
        _ => Style::Plain,
    };
    let (wanted, span) = match tag.map(|(tag, span)| (tag.core_suffix(), span)) {
        None if style == Style::Plain => return Ok(Scalar::new(text, style, Typing::Yaml)),
        None | Some((None | Some("str"), _)) => return Ok(Scalar::new(text, style, Typing::Text)),
        Some((Some(wanted), span)) => (wanted, span),
    };
    // `!!float 1e3` is a number, though without its tag it would be text.
    [Typing::Yaml, Typing::Json]
        .into_iter()
        .map(|typing| Scalar::new(text, style, typing))
        .find(|scalar| {
            matches!(
                (wanted, scalar.resolve()),
                ("null", Resolved::Null)
                    | ("bool", Resolved::Bool(_))
                    | ("int" | "float", Resolved::Number(_))
            )
        })
        .ok_or_else(|| SyntaxError::new(span, format!("this value is no `!!{wanted}`")))
}

/// Converts granit-parser's error into a message and advice for the template's author.
fn describe_error(error: &ScanError, text: &str, id: SourceId) -> SyntaxError {
    let at = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(0));
    let span = Span::new(id, at..text.ceil_char_boundary(at + 1));
    if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
        return too_deep(span);
    }
    if let Some(tab) = indenting_tab(text, at, error.kind()) {
        let message = "a tab indents this line, and YAML allows only spaces there";
        return SyntaxError::new(Span::new(id, tab..tab + 1), message)
            .with_help("replace the tab with spaces");
    }
    if let Some(error) = paste_error(text, at, id) {
        return error;
    }
    let error_here = SyntaxError::new(span, format!("invalid YAML: {}", error.info()));
    error_here.with_help(match error.kind() {
        ErrorKind::MappingValueNotAllowed | ErrorKind::InvalidColonPlacement => {
            "check the indentation, put quotes around a value that contains `: `, \
             and start a file's content with `|`"
        }
        ErrorKind::UnknownQuotedScalarEscape => {
            "in double quotes a backslash is written `\\\\`; in single quotes it is itself"
        }
        ErrorKind::UnknownAnchor | ErrorKind::UnexpectedCharacter { .. } => {
            "put quotes around text that starts with a sign such as `*`, `@` or `%`"
        }
        ErrorKind::SimpleKeyExpected => "a key needs a colon and a space after it",
        ErrorKind::UnclosedQuotedScalar => "add the closing quote",
        _ => "check the indentation, quotes and brackets here and on the line above",
    })
}

/// Detects common leftovers from copying and pasting that make the parser stop at or near `at`: a
/// C-style comment, a Markdown code fence or a no-break space.
fn paste_error(text: &str, at: usize, id: SourceId) -> Option<SyntaxError> {
    let line_start = |end: usize| text[..end].rfind('\n').map_or(0, |newline| newline + 1);
    let line = line_start(at);
    let indented = text.len() - text.trim_start().len();
    let error = |start: usize, length: usize, message: &str, help: &str| {
        Some(SyntaxError::new(Span::new(id, start..start + length), message).with_help(help))
    };
    if text[indented..].starts_with("//") || text[indented..].starts_with("/*") {
        return error(
            indented,
            2,
            "neither JSON nor YAML has this kind of comment",
            "remove it",
        );
    }
    if text[line..].starts_with("```") {
        return error(
            line,
            3,
            "this is a Markdown code fence",
            "remove the fences",
        );
    }
    let near = line_start(text[..line].trim_end().len());
    let end = text[at..]
        .find('\n')
        .map_or(text.len(), |length| at + length);
    let colon = near + text[near..end].find(":\u{a0}")?;
    error(
        colon + 1,
        2,
        "a no-break space follows this colon",
        "replace it with a plain space",
    )
}

/// The tab in the indentation that made the parser stop at `at`.
fn indenting_tab(text: &str, at: usize, kind: &ErrorKind) -> Option<usize> {
    let blames_tab = matches!(
        kind,
        ErrorKind::TabNotAllowed
            | ErrorKind::TabInBlockIndentation
            | ErrorKind::TabAtBlockScalarStart
            | ErrorKind::TabInIndentation
            | ErrorKind::TabInPlainScalar
    );
    let mut start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    // granit-parser reports some of these errors at the start of the scalar, above the line with
    // the tab.
    for line in text[start..].split_inclusive('\n') {
        let spaces = line.len() - line.trim_start_matches(' ').len();
        if line[spaces..].starts_with('\t') {
            return Some(start + spaces);
        }
        if !blames_tab {
            break;
        }
        start += line.len();
    }
    None
}
