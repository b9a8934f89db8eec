//! Finds the syntactic position of the cursor in HCL.
//!
//! The parser drops an invalid item but keeps the blocks around it, and the item being typed is
//! usually invalid. So the enclosing blocks come from the syntax tree, and the rest comes from the
//! text before the cursor.

use std::ops::Range;

use rostf_syntax::hcl::{Block, Body, Expr, ExprKind, File, TemplatePart};

pub(super) struct Cursor<'a> {
    /// The blocks that enclose the cursor, outermost first.
    pub(super) blocks: Vec<&'a Block>,
    /// The range of the word at the cursor.
    pub(super) word: Range<usize>,
    pub(super) position: Position<'a>,
}

pub(super) enum Position<'a> {
    /// The name of an argument, or the kind of a block.
    Item,
    /// The first label of a block.
    FirstLabel { kind: &'a str },
    /// A name in an expression. The list has the dot-separated names before it.
    Reference(Vec<&'a str>),
    /// The text of a string or a heredoc.
    Text,
}

impl<'a> Cursor<'a> {
    /// Returns `None` in a comment, and in any position where no name can be looked up.
    pub(super) fn find(text: &'a str, file: &'a File, offset: usize) -> Option<Self> {
        let (before, after) = text.split_at_checked(offset)?;
        let before = before.trim_end_matches(is_name_part);
        let word = before.len()..text.len() - after.trim_start_matches(is_name_part).len();
        let at = word.start;
        if word.is_empty() || file.comments.iter().any(|it| it.range().contains(&at)) {
            return None;
        }
        let mut blocks = Vec::new();
        let mut body = &file.body;
        while let Some(block) = (body.blocks.iter()).find(|it| it.body.span.range().contains(&at)) {
            blocks.push(block);
            body = &block.body;
        }
        let mut values = body.attributes.iter().map(|attribute| &attribute.value);
        let position = match values.find(|value| value.span.range().contains(&at)) {
            Some(value) if is_in_text(value, at) => Position::Text,
            Some(_) => Position::Reference(path_before(before)?),
            None => outside_values(&before[item_start(body, !blocks.is_empty(), at)..])?,
        };
        Some(Self {
            blocks,
            word,
            position,
        })
    }
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// The end of the last parsed item of `body` before `at`, or the start of the body.
fn item_start(body: &Body, has_braces: bool, at: usize) -> usize {
    let attributes = body.attributes.iter().map(|it| it.span.end());
    let ends = attributes.chain(body.blocks.iter().map(|it| it.span.end()));
    let start = body.span.start() + usize::from(has_braces);
    ends.filter(|end| *end <= at).max().unwrap_or(start)
}

/// Finds the position from `before`, the text between the last parsed item and the word.
fn outside_values(before: &str) -> Option<Position<'_>> {
    let line = before.rsplit('\n').next().unwrap_or(before).trim_start();
    if let Some(kind) = line.strip_suffix('"').map(str::trim_end)
        && kind.chars().all(is_name_part)
        && !kind.is_empty()
    {
        return Some(Position::FirstLabel { kind });
    }
    let count = |brackets: [char; 3]| before.matches(brackets).count();
    if line.is_empty() && count(['(', '[', '{']) <= count([')', ']', '}']) {
        return Some(Position::Item);
    }
    if ends_in_string(line) {
        return Some(Position::Text);
    }
    path_before(before).map(Position::Reference)
}

/// Whether a line of code ends inside a quoted string, and not inside a `${…}` in that string.
fn ends_in_string(line: &str) -> bool {
    let mut open = Vec::new();
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match (open.last(), character) {
            (Some('"'), '\\') => _ = characters.next(),
            (Some('"'), '"') | (Some('{'), '}') => _ = open.pop(),
            (Some('"'), '$' | '%') => open.extend(characters.next_if_eq(&'{')),
            (Some('"'), _) => {}
            (_, '"' | '{') => open.push(character),
            _ => {}
        }
    }
    open.last() == Some(&'"')
}

fn is_in_text(value: &Expr, at: usize) -> bool {
    let mut found = false;
    value.walk(&mut |expression| {
        if let ExprKind::Template(template) = &expression.kind {
            found |= has_literal_at(&template.parts, at);
        }
    });
    found
}

fn has_literal_at(parts: &[TemplatePart], at: usize) -> bool {
    parts.iter().any(|part| match part {
        TemplatePart::Literal(literal) => literal.span.range().contains(&at),
        TemplatePart::Interpolation(..) => false,
        TemplatePart::If(it) => has_literal_at(&it.then, at) || has_literal_at(&it.otherwise, at),
        TemplatePart::For(it) => has_literal_at(&it.body, at),
    })
}

/// The names in the traversal at the end of `before`, without indices and splats. Returns `None` if
/// the traversal does not start with a name, for example if it starts with a call.
fn path_before(mut before: &str) -> Option<Vec<&str>> {
    let mut path = Vec::new();
    while let Some(mut rest) = before.strip_suffix('.') {
        while rest.ends_with(']') {
            rest = without_index(rest)?;
        }
        if let Some(rest) = rest.strip_suffix('*') {
            before = rest;
            continue;
        }
        before = rest.trim_end_matches(is_name_part);
        // A name may contain `-`, but a leading `-` is the minus operator.
        let name = rest[before.len()..].trim_start_matches('-');
        if !name.chars().next()?.is_ascii_digit() {
            path.push(name);
        }
    }
    path.reverse();
    Some(path)
}

/// Removes the `[…]` at the end of `text`.
fn without_index(text: &str) -> Option<&str> {
    let mut depth = 0_usize;
    let (open, _) = text.rmatch_indices(['[', ']']).find(|(_, bracket)| {
        depth = if *bracket == "]" {
            depth + 1
        } else {
            depth - 1
        };
        depth == 0
    })?;
    Some(&text[..open])
}
