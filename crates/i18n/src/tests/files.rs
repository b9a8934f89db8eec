//! The Fluent files of all languages have the same messages, with the same variables. That includes
//! the files of the console.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::PathBuf;

use fluent_syntax::ast::{Entry, Resource};
use fluent_syntax::{parser, serializer};

use super::{assert_none, folder};
use crate::bundle::Bundle;
use crate::language::Language;
use crate::locales::{PATTERNS, source, translate};
use crate::pattern::{Content, Pattern};

/// The variable for an English ending, which a translation leaves out.
const PLURAL: &str = "$plural";

/// The paths of all English files.
fn english_files() -> impl Iterator<Item = PathBuf> {
    let folders = ["locales/en", "../server/locales/en"].map(|it| folder().join(it));
    let entries = (folders.into_iter()).flat_map(|it| fs::read_dir(it).expect("it exists"));
    entries.map(|entry| entry.expect("the folder is readable").path())
}

/// The Fluent text of each message in `source`, by its id.
fn messages(source: &str) -> BTreeMap<String, String> {
    let resource = parser::parse_runtime(source).unwrap_or_else(|(_, errors)| {
        let at =
            |error: &parser::ParserError| format!("{error}: {:.80}", &source[error.pos.start..]);
        panic!("{:#?}", errors.iter().map(at).collect::<Vec<_>>())
    });
    let mut messages = BTreeMap::new();
    for entry in resource.body {
        let Entry::Message(message) = &entry else {
            panic!("only messages are supported: {entry:?}");
        };
        let id = message.id.name;
        let text = serializer::serialize(&Resource { body: vec![entry] });
        let earlier = messages.insert(id.to_owned(), text[id.len()..].to_owned());
        assert!(earlier.is_none(), "the id {id} is used twice");
    }
    messages
}

fn variables(text: &str) -> BTreeSet<&str> {
    let name_at = |(start, _): (usize, _)| {
        let length = text[start + 1..].find(|it: char| !it.is_ascii_alphanumeric() && it != '_')?;
        Some(&text[start..=start + length]).filter(|name| length > 0 && *name != PLURAL)
    };
    text.match_indices('$').filter_map(name_at).collect()
}

/// The texts between backticks that have no placeholder.
fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    let spans = text.split('`').skip(1).step_by(2);
    spans.filter(|span| !span.contains('{'))
}

fn difference(english: &str, translation: Option<&String>) -> Option<&'static str> {
    let Some(translation) = translation else {
        return Some("is missing");
    };
    if variables(english) != variables(translation) {
        Some("has other variables than the English message")
    } else if code_spans(english).any(|code| !translation.contains(code)) {
        Some("lacks code that the English message has")
    } else {
        None
    }
}

#[test]
fn every_message_is_translated_into_every_language() {
    let mut problems = Vec::new();
    for path in english_files() {
        let read = |path| messages(&fs::read_to_string(path).expect("each language has the file"));
        let (english, name) = (read(path.clone()), path.file_name().expect("it has a name"));
        for language in &Language::ALL[1..] {
            let locales = path.ancestors().nth(2).expect("it is in `locales`");
            let translated = read(locales.join(language.tag()).join(name));
            let changed = (english.iter())
                .filter_map(|(id, text)| Some((id, difference(text, translated.get(id))?)));
            let extra = translated.keys().filter(|id| !english.contains_key(*id));
            for (id, problem) in changed.chain(extra.map(|id| (id, "is not in English"))) {
                problems.push(format!("{}: {id} {problem}", language.tag()));
            }
        }
    }
    assert_none("correct these translations", problems);
}

#[test]
fn every_english_message_is_a_pattern_of_its_own() {
    let mut problems = Vec::new();
    let mut unread = messages(source(Language::English));
    let mut seen = HashMap::new();
    for pattern in PATTERNS.iter() {
        unread.remove(pattern.id);
        let placeholders = pattern
            .placeholders
            .iter()
            .map(|it| (it.content, &it.suffix));
        let shape = (&pattern.prefix, placeholders.collect::<Vec<_>>());
        if let Some(other) = seen.insert(shape, pattern.id) {
            problems.push(format!("{} is the same as {other}", pattern.id));
        }
    }
    let unread = unread.into_keys();
    problems.extend(unread.map(|id| format!("{id} is not text with separate placeholders")));
    assert_none("correct these English messages", problems);
}

/// A text that `pattern` matches, and the values in it.
fn example(pattern: &Pattern) -> (String, Vec<(&str, String)>) {
    let (mut text, mut values) = (pattern.prefix.clone(), Vec::new());
    for placeholder in &pattern.placeholders {
        let value = match placeholder.content {
            Content::Message => format!("`{}`", placeholder.variable),
            Content::Plural => "s".to_owned(),
            _ => placeholder.variable.to_uppercase(),
        };
        text = text + &value + &placeholder.suffix;
        values.push((placeholder.variable, value));
    }
    (text, values)
}

#[test]
fn no_message_is_hidden_by_another() {
    let bundle = Bundle::new(Language::Chinese, source(Language::Chinese));
    let whole = PATTERNS.iter().filter(|it| !it.is_part() && it.letters > 0);
    let hidden = whole.filter_map(|pattern| {
        let (text, values) = example(pattern);
        let values: Vec<_> = values.iter().map(|(name, it)| (*name, &**it)).collect();
        let found = translate(&text, Language::Chinese);
        let letters = |text: &Option<String>| text.as_ref().map(|it| it.replace(' ', ""));
        let expected = bundle.format(pattern.id, &values);
        let is_right = found.is_some() && letters(&found) == letters(&expected);
        (!is_right).then(|| format!("{}: {text} gives {found:?}", pattern.id))
    });
    assert_none("these messages are never chosen", hidden);
}
