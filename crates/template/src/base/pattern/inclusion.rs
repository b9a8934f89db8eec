//! Decides whether one pattern matches every text that another one matches.
//!
//! Both patterns become automata, which read the same characters. The search visits each pair of
//! their states once, so it ends, and the first text that it finds is a shortest one.

use std::collections::{HashSet, VecDeque};

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::{Anchored, Input};

use super::dialect::{self, InputText};
use super::{MAX_PROGRAM_BYTES, Pattern};

const MAX_TRANSITIONS: usize = 2_000_000;
const MAX_CACHE_BYTES: usize = 16 << 20;

/// Stand for the characters outside ASCII that neither pattern names: letters of three kinds, a
/// digit, a space and a symbol.
const OTHER_CHARACTERS: &str = "éÉ中３\u{a0}€";

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Inclusion {
    Complete,
    /// Only the other pattern matches this text.
    Lacks(String),
    /// A pattern is too large, or has a construct such as a look-around that no automaton has.
    Unknown,
}

impl Pattern {
    /// Whether this pattern [`matches`](Self::matches) every text that `other` matches.
    pub(crate) fn includes(&self, other: &Self) -> Inclusion {
        search(self, other).unwrap_or(Inclusion::Unknown)
    }
}

fn search(own: &Pattern, other: &Pattern) -> Option<Inclusion> {
    let translate = |it: &Pattern| dialect::translate(&it.source, InputText::ANY).ok();
    let (own, other) = (translate(own)?, translate(other)?);
    let alphabet = alphabet(&format!("{own}{other}"));
    let (mut own, mut other) = (Automaton::new(&own)?, Automaton::new(&other)?);

    let start = (own.start()?, other.start()?);
    let mut seen = HashSet::from([start]);
    let mut pending = VecDeque::from([(start, String::new())]);
    while let Some(((in_own, in_other), text)) = pending.pop_front() {
        if other.accepts(in_other)? && !own.accepts(in_own)? {
            return Some(Inclusion::Lacks(text));
        }
        if seen.len() * alphabet.len() > MAX_TRANSITIONS {
            return None;
        }
        for &next in &alphabet {
            let states = (own.step(in_own, next)?, other.step(in_other, next)?);
            if !states.1.is_dead() && seen.insert(states) {
                pending.push_back((states, format!("{text}{next}")));
            }
        }
    }
    Some(Inclusion::Complete)
}

/// All of ASCII with the readable characters first, and each other character of `patterns` with its
/// two neighbours, because it may be the end of a range.
fn alphabet(patterns: &str) -> Vec<char> {
    let escaped = (patterns.split(r"\x{").skip(1))
        .filter_map(|rest| u32::from_str_radix(rest.split_once('}')?.0, 16).ok());
    let named = (patterns.chars().map(u32::from).chain(escaped))
        .filter(|code| *code > 0x7f)
        .flat_map(|code| [code, code - 1, code.saturating_add(1)])
        .filter_map(char::from_u32);
    let readable = ('a'..='z').chain('0'..='9').chain('!'..='~');
    let all = readable.chain(named).chain(OTHER_CHARACTERS.chars());
    let mut seen = HashSet::new();
    (all.chain(' '..='\x7f').chain('\0'..' '))
        .filter(|it| seen.insert(*it))
        .collect()
}

/// A method returns `None` if the automaton has outgrown its memory.
struct Automaton {
    dfa: DFA,
    cache: Cache,
}

impl Automaton {
    fn new(pattern: &str) -> Option<Self> {
        // Clearing the cache would give new ids to the states that the search holds.
        let config = DFA::config()
            .cache_capacity(MAX_CACHE_BYTES)
            .minimum_cache_clear_count(Some(0));
        let limit = thompson::Config::new().nfa_size_limit(Some(MAX_PROGRAM_BYTES));
        let dfa = (DFA::builder().configure(config).thompson(limit))
            .build(pattern)
            .ok()?;
        let cache = dfa.create_cache();
        Some(Self { dfa, cache })
    }

    fn start(&mut self) -> Option<LazyStateID> {
        let input = Input::new("").anchored(Anchored::Yes);
        self.dfa.start_state_forward(&mut self.cache, &input).ok()
    }

    fn step(&mut self, state: LazyStateID, next: char) -> Option<LazyStateID> {
        let step = |state, byte| self.dfa.next_state(&mut self.cache, state, byte).ok();
        next.encode_utf8(&mut [0; 4]).bytes().try_fold(state, step)
    }

    /// Whether the first match ends exactly where the text that led to `state` ends.
    fn accepts(&mut self, state: LazyStateID) -> Option<bool> {
        let end = self.dfa.next_eoi_state(&mut self.cache, state);
        Some(end.ok()?.is_match())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Budget;

    #[test]
    fn a_narrower_pattern_gives_a_text_that_only_the_wider_one_matches() {
        for (wide, narrow, text) in [
            ("^[a-z0-9]+$", "^[a-z]+$", "0"),
            ("[a-z]{2,8}", "[a-z]{2,4}", "aaaaa"),
            (r"ecs\.(g6|c6)\..+", r"ecs\.g6\..+", "ecs.c6.a"),
            (r"\w{1,64}", r"\w{2,64}", "a"),
            (r"[a\u4e00-\u9fa5]", r"[a\u4e00-\u9fa4]", "\u{9fa5}"),
            ("ab|a", "a|ab", "ab"),
        ] {
            let [wide, narrow] = [wide, narrow].map(|it| Pattern::parse(it).unwrap());
            assert_eq!(narrow.includes(&wide), Inclusion::Lacks(text.to_owned()));
            assert_eq!(wide.includes(&narrow), Inclusion::Complete, "{wide:?}");
            let matches = |it: &Pattern| it.matches(text, &Budget::default()).unwrap();
            assert!(matches(&wide) && !matches(&narrow));
        }
    }

    #[test]
    fn a_look_around_cannot_be_compared() {
        let [plain, looking] = [".+", "(?=.*[0-9]).+"].map(|it| Pattern::parse(it).unwrap());
        assert_eq!(plain.includes(&looking), Inclusion::Unknown);
    }
}
