//! Finds the string literals in a crate that can be shown to a user.

use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Calls, macros and attributes whose text is for developers, and `Rule { .. }`, whose text is the
/// manual. The operator's log, which `tracing` writes, is left out too.
const NOT_SHOWN: &str = "doc allow deprecated panic unreachable assert debug_assert Rule";

const SQL_WORDS: &str = "SELECT INSERT UPDATE DELETE WHERE FROM JOIN AND ORDER LIMIT PRAGMA BEGIN \
                         AS CASE DESC IN LIKE TABLE ? <>";

pub(super) struct Literal {
    /// The file, as `CRATE/PATH` with a path that starts inside `src`.
    pub(super) file: String,
    pub(super) text: String,
}

impl Literal {
    /// The pieces of text around the placeholders, if the literal is a format string.
    pub(super) fn fixed_text(&self) -> Vec<String> {
        let (mut pieces, mut piece) = (Vec::new(), String::new());
        let mut rest = self.text.chars().peekable();
        while let Some(character) = rest.next() {
            let is_escaped = "{}".contains(character) && rest.next_if_eq(&character).is_some();
            if character == '{' && !is_escaped {
                rest.find(|it| *it == '}');
                pieces.push(std::mem::take(&mut piece));
            } else {
                piece.push(character);
            }
        }
        pieces.push(piece);
        pieces.retain(|piece| !piece.is_empty());
        pieces
    }

    /// Whether the literal has a space and an English word, and is not SQL.
    pub(super) fn is_prose(&self) -> bool {
        let text = self.fixed_text().join("_");
        let is_word = |word: &str| {
            let word = word.trim_end_matches([',', ';', ':', '.', '?', ')']);
            word.len() > 1 && word.bytes().skip(1).all(|it| it.is_ascii_lowercase())
        };
        text.contains(' ') && text.split_whitespace().any(is_word) && !self.is_sql()
    }

    /// Whether the literal has a word or an operator of SQL, or is a list of columns.
    fn is_sql(&self) -> bool {
        let is_keyword = |word| SQL_WORDS.split_whitespace().any(|it| it == word);
        let is_column = |name: &str| {
            !name.is_empty() && name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_')
        };
        self.text.split([' ', ',', '\n']).any(is_keyword) || self.text.split(", ").all(is_column)
    }
}

/// The string literals of the crate `name`, outside its tests.
pub(super) fn of_crate(name: &str) -> Vec<Literal> {
    let mut literals = Vec::new();
    let source = super::folder().join("..").join(name).join("src");
    read(&source, name, &mut literals);
    literals.sort_by(|a, b| a.file.cmp(&b.file));
    literals
}

fn read(path: &Path, file: &str, literals: &mut Vec<Literal>) {
    let stem = path.file_stem().expect("a file has a name");
    if stem == "tests" || stem == "testing" {
    } else if path.is_dir() {
        for entry in fs::read_dir(path).expect("the folder is readable") {
            let entry = entry.expect("the folder is readable");
            let file = format!("{file}/{}", entry.file_name().display());
            read(&entry.path(), &file, literals);
        }
    } else if file.ends_with(".rs") {
        let code = fs::read_to_string(path).expect("the file is readable");
        literals.extend(of_code(file, &code));
    }
}

pub(super) fn of_code(file: &str, code: &str) -> Vec<Literal> {
    let mut texts = Vec::new();
    scan(code.parse().expect("the file compiles"), &mut texts);
    let literal = |text| Literal {
        file: file.to_owned(),
        text,
    };
    texts.into_iter().map(literal).collect()
}

fn scan(stream: TokenStream, texts: &mut Vec<String>) {
    let mut tokens = stream.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) if group.stream().to_string() == "cfg (test)" => {
                tokens.find(ends_item);
            }
            TokenTree::Group(group) => scan(group.stream(), texts),
            // The text of `Option::expect` and of `#[expect]` is not shown. That of the parsers'
            // `expect`, which is a second argument, is.
            TokenTree::Ident(name) if name == "expect" => {
                let is_hidden = |text: String| text.starts_with("(\"") || text.contains("reason =");
                tokens.next_if(|next| is_hidden(next.to_string()));
            }
            TokenTree::Ident(name) if name == "tracing" => {
                tokens.find(|next| matches!(next, TokenTree::Group(_)) || ends_item(next));
            }
            TokenTree::Ident(name) if NOT_SHOWN.split(' ').any(|it| name == it) => {
                tokens.next_if(|next| ["!", "="].contains(&next.to_string().as_str()));
                tokens.next_if(|next| matches!(next, TokenTree::Group(_) | TokenTree::Literal(_)));
            }
            TokenTree::Literal(literal) => {
                if let syn::Lit::Str(text) = syn::Lit::new(literal) {
                    texts.push(text.value());
                }
            }
            TokenTree::Ident(_) | TokenTree::Punct(_) => {}
        }
    }
}

fn ends_item(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        other => other.to_string() == ";",
    }
}
