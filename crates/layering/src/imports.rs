//! Finding the paths that a file names, in `use` declarations, in code and in macro calls.

use std::iter::Peekable;

use proc_macro2::token_stream::IntoIter;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

type Tokens = Peekable<IntoIter>;

/// A path of two or more segments, as it is written.
pub(crate) struct Import {
    pub(crate) segments: Vec<String>,
    /// The name that a `use` declaration gives it. `None` for a path in code.
    pub(crate) binding: Option<String>,
}

/// The paths in `text`, outside items that are marked `#[cfg(test)]`.
pub(crate) fn find(text: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    scan(text.parse().expect("the file compiles"), &mut imports);
    imports.retain(|import| import.segments.len() > 1);
    imports
}

fn scan(stream: TokenStream, imports: &mut Vec<Import>) {
    let mut tokens = stream.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => match group.stream().to_string().as_str() {
                "cfg (test)" => skip_item(&mut tokens),
                // The visibility `pub(in crate::api)` imports nothing.
                text if text.starts_with("in ") => {}
                _ => scan(group.stream(), imports),
            },
            TokenTree::Ident(word) if word == "use" => read_use(&mut tokens, Vec::new(), imports),
            TokenTree::Ident(word) => {
                let mut segments = vec![word.to_string()];
                while take_separator(&mut tokens) {
                    segments.extend(take_word(&mut tokens));
                }
                let binding = None;
                imports.push(Import { segments, binding });
            }
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}

/// Reads the rest of a `use` tree that starts with `segments`.
fn read_use(tokens: &mut Tokens, mut segments: Vec<String>, imports: &mut Vec<Import>) {
    loop {
        if let Some(TokenTree::Group(group)) = tokens.next_if(is_braced) {
            let mut inner = group.stream().into_iter().peekable();
            while inner.peek().is_some() {
                read_use(&mut inner, segments.clone(), imports);
                inner.find(|token| is_punct(token, ','));
            }
            return;
        }
        let word = take_word(tokens);
        segments.extend(word.filter(|word| word != "self" || segments.is_empty()));
        if !take_separator(tokens) {
            break;
        }
    }
    let alias = take_word(tokens).and_then(|_as| take_word(tokens));
    let binding = alias.or_else(|| segments.last().cloned());
    imports.push(Import { segments, binding });
}

fn skip_item(tokens: &mut Tokens) {
    tokens.find(|token| is_braced(token) || is_punct(token, ';'));
}

fn take_word(tokens: &mut Tokens) -> Option<String> {
    let word = tokens.next_if(|token| matches!(token, TokenTree::Ident(_)));
    word.map(|word| word.to_string())
}

/// Takes `::`. It also takes a single `:`, which belongs to no path.
fn take_separator(tokens: &mut Tokens) -> bool {
    (0..2).all(|_| tokens.next_if(|token| is_punct(token, ':')).is_some())
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

fn is_braced(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}
