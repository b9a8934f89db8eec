//! The regular expressions of `AllowedPattern` and `Fn::MatchPattern`.
//!
//! Compiling one pattern takes much longer than checking a whole template. So a pattern is only
//! parsed at first. It is compiled when there is text to match, in the smallest form that is
//! correct for that text.

mod dialect;
mod example;
mod inclusion;

use fancy_regex::{Expr, Regex, RegexBuilder};

use self::dialect::InputText;
pub(crate) use self::inclusion::Inclusion;
use crate::base::budget::{Budget, BudgetExhausted};

const MAX_PATTERN_BYTES: usize = 16 << 10;
const MAX_BACKTRACKS: usize = 200_000;
const MAX_PROGRAM_BYTES: usize = 4 << 20;

/// A running match cannot be interrupted, so its worst case is limited before it starts. The unit
/// is that of [`Pattern::worst_case`].
const MAX_STEPS: usize = 200_000_000;

/// Why a pattern could not be matched. The error never quotes the input text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PatternError {
    #[error("the pattern is no regular expression: {0}")]
    Syntax(String),
    #[error("the pattern is longer than {MAX_PATTERN_BYTES} bytes")]
    TooLong,
    #[error("the pattern backtracks more than {MAX_BACKTRACKS} times on this value")]
    Backtracks,
    #[error("the pattern is too complex for a value of this length")]
    TooComplex,
    #[error(transparent)]
    BudgetExhausted(#[from] BudgetExhausted),
}

/// A syntactically valid regular expression in Python's dialect.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    source: String,
}

impl Pattern {
    pub(crate) fn parse(source: &str) -> Result<Self, PatternError> {
        if source.len() > MAX_PATTERN_BYTES {
            return Err(PatternError::TooLong);
        }
        tree(&dialect::translate(source, InputText::ANY)?)?;
        Ok(Self {
            source: source.to_owned(),
        })
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.source
    }

    /// Whether the first match at the start of `text` extends to the end of `text`. ROS uses this
    /// test, so `a|ab` does not match `ab`.
    pub(crate) fn matches(&self, text: &str, budget: &Budget) -> Result<bool, PatternError> {
        budget.timed(|_| self.run(text))?
    }

    /// Every match anywhere in `text`, as Terraform's `regexall` finds them.
    pub(crate) fn find_all(&self, text: &str) -> Result<Vec<String>, PatternError> {
        let regex = self.compile("", text)?;
        let found = regex.find_iter(text).map(|it| Ok(it?.as_str().to_owned()));
        found
            .collect::<Result<_, fancy_regex::Error>>()
            .map_err(|_| PatternError::Backtracks)
    }

    fn run(&self, text: &str) -> Result<bool, PatternError> {
        let regex = self.compile(r"\A", text)?;
        let found = regex.find(text).map_err(|_| PatternError::Backtracks)?;
        Ok(found.is_some_and(|found| found.end() == text.len()))
    }

    fn compile(&self, anchor: &str, text: &str) -> Result<Regex, PatternError> {
        let translated = dialect::translate(&self.source, InputText::of(text))?;
        if Self::worst_case(&tree(&translated)?, text.len()) > MAX_STEPS {
            return Err(PatternError::TooComplex);
        }
        RegexBuilder::new(&format!("{anchor}(?:{translated})"))
            .backtrack_limit(MAX_BACKTRACKS)
            .delegate_size_limit(MAX_PROGRAM_BYTES)
            .build()
            .map_err(|error| PatternError::Syntax(error.to_string()))
    }

    /// The maximum number of steps for a text of `length` bytes, not counting backtracking. A
    /// look-around that can be tried at every position may scan the rest of the text each time.
    fn worst_case(tree: &Expr, length: usize) -> usize {
        let scans = |expr: &Expr| {
            matches!(expr, Expr::LookAround(..) | Expr::AtomicGroup(_))
                && expr.has_descendant(|inner| matches!(inner, Expr::Repeat { .. }))
        };
        let rescans = tree.has_descendant_or_self(|expr| {
            matches!(expr, Expr::Repeat { hi, .. } if *hi > 1) && expr.has_descendant(scans)
        });
        let passes = if rescans { length } else { 1 };
        unrolled_size(tree)
            .saturating_mul(length)
            .saturating_mul(passes)
    }
}

fn tree(pattern: &str) -> Result<Expr, PatternError> {
    match Expr::parse_tree(pattern) {
        Ok(tree) => Ok(tree.expr),
        // Omit the position. It refers to the translated pattern, which the author never sees.
        Err(fancy_regex::Error::ParseError(_, cause)) => Err(cause.to_string()),
        Err(other) => Err(other.to_string()),
    }
    .map_err(PatternError::Syntax)
}

/// The number of states in a pattern after its counted repetitions are expanded.
fn unrolled_size(expr: &Expr) -> usize {
    let children = expr.children_iter().map(unrolled_size);
    let size = children.fold(1, usize::saturating_add);
    match *expr {
        Expr::Repeat {
            lo, hi: usize::MAX, ..
        } => size.saturating_mul(lo.max(1)),
        Expr::Repeat { hi, .. } => size.saturating_mul(hi),
        _ => size,
    }
}

/// The [`unrolled_size`] of a pattern that another regex engine will run. `None` if the pattern
/// does not parse.
pub(crate) fn state_count(pattern: &str) -> Option<usize> {
    tree(pattern).ok().as_ref().map(unrolled_size)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_match(pattern: &str, text: &str) -> Result<bool, PatternError> {
        Pattern::parse(pattern)?.run(text)
    }

    /// The expected results are those of Python's `re`.
    #[test]
    fn follows_python() {
        for (pattern, matching, other) in [
            ("[a-z]+", "abc", "abc1"),
            ("a|ab", "a", "ab"),
            (r"(?!admin\b)[a-z]+", "admins", "admin"),
            (r"^(?=.*\d)(?=.*[A-Z]).{3,8}$", "aB1", "aB1aB1aB1"),
            (r"\<\w+\>\_\‘", "<区a>_‘", "<a-b>_‘"),
            (r"[\u4e00-\u9fa5]{2}", "可用", "ab"),
            (r"[^\ud800-\udfff]+", "ab", ""),
            ("[[a&&b~~]+", "[&~ab", "c"),
            ("[]a-]+", "]-a", "b"),
            (r"[0-9-\(]+", "1-(", "&"),
            (r"[+--]", ",", "."),
            (r"[\W\d]+", "-1", "a"),
            ("a{,2}", "aa", "aaa"),
            ("a{x}{", "a{x}{", "a"),
            (r"(\d{0,999}x){0,999}", "12x3x", "12"),
            (r"\w{2,999}?", "ab", "abc"),
            (r"(?i)ab\Z", "AB", "ab\n"),
            ("^a$", "a", "a\n"),
            (r"(?P<c>.)(?P=c)\1", "xxx", "xxy"),
            (r"\x41\101\0[\b]", "AA\0\u{8}", "AA0b"),
        ] {
            assert_eq!(is_match(pattern, matching), Ok(true), "{pattern}");
            assert_eq!(is_match(pattern, other), Ok(false), "{pattern}");
        }
    }

    #[test]
    fn refuses_what_does_not_parse() {
        for pattern in ["(", "a)(b", "[a", "[z-a]", "*a", "a{3,1}", "a\\", r"\u12"] {
            let error = Pattern::parse(pattern).unwrap_err();
            assert!(matches!(error, PatternError::Syntax(_)), "{pattern}");
        }
    }

    #[test]
    fn excessive_matching_work_is_an_error() {
        let text = "a".repeat(64);
        assert_eq!(
            is_match(r"((?=a)a|a|aa)+\1b", &text),
            Err(PatternError::Backtracks)
        );
        let text = "a".repeat(100_000);
        assert_eq!(
            is_match("((?=.*$).)*", &text),
            Err(PatternError::TooComplex)
        );
        assert_eq!(
            is_match("(a{999}){999}", &text),
            Err(PatternError::TooComplex)
        );
    }
}
