//! Texts that a pattern is likely to match.

use std::collections::HashMap;

use fancy_regex::{Expr, Regex};

use super::dialect::{self, Subject};
use super::{Pattern, tree};

/// The characters that a class is asked for, by kind. A password's pattern wants one of each.
const KINDS: [&str; 4] = [
    "abcdefghijklmnopqrstuvwxyz",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "1234567890",
    "_-!@#$%^&*.+=/:,;?~|()[]{}<>'\"`\\ 中",
];

/// A longer example would be of no use as a value.
const LONGEST: usize = 4096;

impl Pattern {
    /// Spells the pattern out in several ways, some of about `length` characters. Look-arounds and
    /// back-references are passed over, so the caller must still try each.
    pub(crate) fn examples(&self, length: usize) -> Vec<String> {
        let Ok(tree) = dialect::translate(&self.source, Subject::ANY).and_then(|it| tree(&it))
        else {
            return Vec::new();
        };
        let (mut examples, mut classes) = (Vec::new(), HashMap::new());
        for branch in 0..3 {
            for repeats in [length, length / 2, length.saturating_sub(2), 1, 0] {
                for mixes in [false, true] {
                    let mut speller = Speller {
                        text: String::new(),
                        steps: 0,
                        classes: &mut classes,
                        branch,
                        repeats,
                        mixes,
                    };
                    speller.spell(&tree);
                    if !examples.contains(&speller.text) {
                        examples.push(speller.text);
                    }
                }
            }
        }
        examples
    }
}

struct Speller<'a> {
    text: String,
    steps: usize,
    /// For each class met so far, a member of each kind that it has.
    classes: &'a mut HashMap<String, Vec<char>>,
    /// Which alternative to take.
    branch: usize,
    /// How often to repeat, as far as a repetition allows.
    repeats: usize,
    /// Whether to go round the kinds of character.
    mixes: bool,
}

impl Speller<'_> {
    fn spell(&mut self, expression: &Expr) {
        self.steps += 1;
        match expression {
            Expr::Literal { val, .. } => self.text.push_str(val),
            Expr::Any { .. } => self.pick("."),
            Expr::Delegate { inner, .. } => self.pick(inner),
            Expr::Concat(parts) => parts.iter().for_each(|part| self.spell(part)),
            Expr::Alt(branches) => self.spell(&branches[self.branch % branches.len()]),
            Expr::Group(inner) => self.spell(inner),
            Expr::AtomicGroup(inner) => self.spell(inner),
            Expr::Repeat { child, lo, hi, .. } => {
                for _ in 0..self.repeats.max(*lo).min(*hi) {
                    if self.steps > LONGEST {
                        break;
                    }
                    self.spell(child);
                }
            }
            _ => {}
        }
    }

    fn pick(&mut self, class: &str) {
        let members = (self.classes.entry(class.to_owned())).or_insert_with(|| members(class));
        let turn = if self.mixes { self.text.len() } else { 0 };
        self.text.extend(members.iter().cycle().nth(turn));
    }
}

fn members(class: &str) -> Vec<char> {
    let Ok(class) = Regex::new(class) else {
        return Vec::new();
    };
    let has = |character: &char| {
        class
            .is_match(character.to_string().as_str())
            .unwrap_or(false)
    };
    (KINDS.iter().filter_map(|kind| kind.chars().find(has))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn some_example_matches() {
        for source in [
            r"^vpc-[0-9a-f]{17}$",
            r"(\d{1,3}\.){3}\d{1,3}/\d\d",
            r"^(?=.*\d)(?=.*[A-Z])(?=.*[^\w]).{8,30}$|^(?=.*\d)(?=.*[A-Z])\w{8,}$",
            r"^(?!a)(a|b)[\u4e00-\u9fa5]+$",
            r"[^@]+@[^@.]+\.(com|cn)",
        ] {
            let pattern = Pattern::parse(source).unwrap();
            let examples = pattern.examples(8);
            let matches = |example: &String| pattern.run(example).unwrap();
            assert!(examples.iter().any(matches), "{source}: {examples:?}");
        }
    }

    #[test]
    fn nested_repetitions_end() {
        let examples = Pattern::parse("((a{999}){999}){999}").unwrap().examples(8);
        assert!(examples.iter().all(|example| example.len() <= LONGEST));
    }
}
