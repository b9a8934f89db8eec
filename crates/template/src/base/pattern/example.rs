//! Generates texts that are likely to match a pattern.

use std::collections::HashMap;

use fancy_regex::{Expr, Regex};

use super::dialect::{self, InputText};
use super::{Pattern, tree};

/// The groups of characters that are tried for a character class. A password pattern usually
/// requires one character from each group.
const CHARACTER_GROUPS: [&str; 4] = [
    "abcdefghijklmnopqrstuvwxyz",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "1234567890",
    "_-!@#$%^&*.+=/:,;?~|()[]{}<>'\"`\\ 中",
];

/// This limits the length of an example. A longer one would be useless as a value.
const MAX_GENERATOR_STEPS: usize = 4096;

impl Pattern {
    /// Generates several example texts, some of about `length` characters. Look-arounds and
    /// back-references are ignored, so the caller must test each example.
    pub(crate) fn examples(&self, length: usize) -> Vec<String> {
        let Ok(tree) = dialect::translate(&self.source, InputText::ANY).and_then(|it| tree(&it))
        else {
            return Vec::new();
        };
        let (mut examples, mut classes) = (Vec::new(), HashMap::new());
        for branch in 0..3 {
            for repeats in [length, length / 2, length.saturating_sub(2), 1, 0] {
                for mixes in [false, true] {
                    let mut generator = Generator {
                        text: String::new(),
                        steps: 0,
                        classes: &mut classes,
                        branch,
                        repeats,
                        mixes,
                    };
                    generator.generate(&tree);
                    if !examples.contains(&generator.text) {
                        examples.push(generator.text);
                    }
                }
            }
        }
        examples
    }
}

struct Generator<'a> {
    text: String,
    steps: usize,
    /// For each character class seen so far, one matching character from each group.
    classes: &'a mut HashMap<String, Vec<char>>,
    /// The index of the branch to take in each alternation.
    branch: usize,
    /// The preferred repetition count. The bounds of each repetition take precedence.
    repeats: usize,
    /// Whether to cycle through the character groups, instead of always using the first.
    mixes: bool,
}

impl Generator<'_> {
    fn generate(&mut self, expression: &Expr) {
        self.steps += 1;
        match expression {
            Expr::Literal { val, .. } => self.text.push_str(val),
            Expr::Any { .. } => self.pick("."),
            Expr::Delegate { inner, .. } => self.pick(inner),
            Expr::Concat(parts) => parts.iter().for_each(|part| self.generate(part)),
            Expr::Alt(branches) => self.generate(&branches[self.branch % branches.len()]),
            Expr::Group(inner) => self.generate(inner),
            Expr::AtomicGroup(inner) => self.generate(inner),
            Expr::Repeat { child, lo, hi, .. } => {
                for _ in 0..self.repeats.max(*lo).min(*hi) {
                    if self.steps > MAX_GENERATOR_STEPS {
                        break;
                    }
                    self.generate(child);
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
    (CHARACTER_GROUPS
        .iter()
        .filter_map(|kind| kind.chars().find(has)))
    .collect()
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
    fn nested_repetitions_give_examples_of_limited_length() {
        let examples = Pattern::parse("((a{999}){999}){999}").unwrap().examples(8);
        assert!(
            examples
                .iter()
                .all(|example| example.len() <= MAX_GENERATOR_STEPS)
        );
    }
}
