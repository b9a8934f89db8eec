//! Every message in the source code has an English pattern, and every pattern has a message.

use std::collections::HashSet;
use std::sync::LazyLock;

use fluent_syntax::ast::Entry;

use super::assert_none;
use super::literals::{self, Literal};
use crate::language::Language;
use crate::locales::{PATTERNS, source};

/// The crates whose messages can reach the console.
const CRATES: [&str; 6] = ["syntax", "template", "cloud", "engine", "stacks", "server"];

static LITERALS: LazyLock<Vec<Literal>> =
    LazyLock::new(|| CRATES.into_iter().flat_map(literals::of_crate).collect());

/// The lines of `untranslated.txt`.
fn exceptions() -> impl Iterator<Item = &'static str> {
    let lines = include_str!("untranslated.txt").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The form in which a literal is reported, and in which `untranslated.txt` lists its start.
fn line_of(literal: &Literal) -> String {
    format!("{}: {}", literal.file, literal.text.replace('\n', "\\n"))
}

/// The prose among `literals` that has no pattern.
fn without_pattern(literals: &[Literal]) -> Vec<String> {
    let known: HashSet<Vec<String>> = (PATTERNS.iter())
        .map(|pattern| pattern.fixed_text().map(str::to_owned).collect())
        .collect();
    let has_pattern =
        |it: &Literal| known.contains(&it.fixed_text()) || known.contains(&vec![it.text.clone()]);
    let missing = (literals.iter()).filter(|it| it.is_prose() && !has_pattern(it));
    missing.map(line_of).collect()
}

#[test]
fn no_message_is_missing() {
    let mut missing = without_pattern(&LITERALS);
    missing.retain(|line| !exceptions().any(|start| line.starts_with(start)));
    assert_none("add these to the Fluent files", missing);
}

#[test]
fn a_new_message_is_noticed() {
    let code = r#"
        /// Some prose in a comment.
        fn f() {
            let query = "SELECT name FROM stacks";
            let known = format!("{} or {last}", "a-name");
            option.expect("some prose for developers");
            Err(format!("the {{new}} message of {name}"))
        }
        #[cfg(test)]
        mod tests { const TEXT: &str = "some prose in a test"; }
    "#;
    assert_eq!(
        without_pattern(&literals::of_code("a.rs", code)),
        ["a.rs: the {{new}} message of {name}"]
    );
}

#[test]
fn every_exception_is_needed() {
    let missing = without_pattern(&LITERALS);
    let unused = exceptions().filter(|start| !missing.iter().any(|line| line.starts_with(start)));
    assert_none("remove these from untranslated.txt", unused.map(Into::into));
}

#[test]
fn every_pattern_is_in_the_source_code() {
    let written: HashSet<Vec<String>> = (LITERALS.iter())
        .flat_map(|literal| [literal.fixed_text(), vec![literal.text.clone()]])
        .collect();
    let english = fluent_syntax::parser::parse(source(Language::English));
    let entries = english.expect("the files are valid").body;
    let composed: HashSet<&str> = (entries.iter())
        .filter_map(|entry| match entry {
            Entry::Message(message) => Some((message.id.name, message.comment.as_ref()?)),
            _ => None,
        })
        .filter(|(_, comment)| comment.content.iter().any(|it| it.starts_with("Composed")))
        .map(|(id, _)| id)
        .collect();
    let unused = PATTERNS.iter().filter(|pattern| {
        let fixed_text: Vec<_> = pattern.fixed_text().map(str::to_owned).collect();
        !written.contains(&fixed_text) && !composed.contains(pattern.id)
    });
    let ids = unused.map(|pattern| pattern.id.to_owned());
    assert_none("the source code no longer has these messages", ids);
}
