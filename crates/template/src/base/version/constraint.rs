use std::fmt;
use std::str::FromStr;

use indexmap::IndexSet;

use super::Version;
use crate::base::parse_error::{ParseError, serde_as_text};

/// A set of versions in Terraform's syntax, such as `>= 1.2, < 2`. The default admits every
/// stable release.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VersionConstraint {
    bounds: Vec<Bound>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Bound {
    operator: Operator,
    version: Version,
    /// How many numbers were written. This decides the upper bound of `~>`.
    written: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Operator {
    Compatible,
    AtLeast,
    AtMost,
    Not,
    Above,
    Below,
    Exactly,
}

impl Operator {
    /// Longer signs come first, so that `>=` is not read as `>`.
    const ALL: [Self; 7] = [
        Self::Compatible,
        Self::AtLeast,
        Self::AtMost,
        Self::Not,
        Self::Above,
        Self::Below,
        Self::Exactly,
    ];

    fn sign(self) -> &'static str {
        match self {
            Self::Compatible => "~>",
            Self::AtLeast => ">=",
            Self::AtMost => "<=",
            Self::Not => "!=",
            Self::Above => ">",
            Self::Below => "<",
            Self::Exactly => "=",
        }
    }
}

impl Bound {
    fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        let (operator, rest) = Operator::ALL
            .into_iter()
            .find_map(|operator| Some((operator, text.strip_prefix(operator.sign())?)))
            .unwrap_or((Operator::Exactly, text));
        let (version, written) = Version::read(rest.trim_start())?;
        Some(Self {
            operator,
            version,
            written,
        })
    }

    fn allows(&self, candidate: &Version) -> bool {
        let version = &self.version;
        match self.operator {
            Operator::Compatible => {
                let fixed = (self.written - 1).max(1);
                candidate >= version && candidate.numbers[..fixed] == version.numbers[..fixed]
            }
            Operator::AtLeast => candidate >= version,
            Operator::AtMost => candidate <= version,
            Operator::Not => candidate != version,
            Operator::Above => candidate > version,
            Operator::Below => candidate < version,
            Operator::Exactly => candidate == version,
        }
    }
}

impl VersionConstraint {
    /// Whether `version` meets the constraint. A prerelease meets it only if the constraint names
    /// that exact version.
    pub fn allows(&self, version: &Version) -> bool {
        let named = || {
            self.bounds
                .iter()
                .any(|bound| bound.operator == Operator::Exactly)
        };
        (!version.is_prerelease() || named()) && self.bounds.iter().all(|b| b.allows(version))
    }

    /// The versions that both constraints allow.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        [self.clone(), other.clone()].into_iter().collect()
    }

    /// An example of a version that meets the constraint. The candidates are each bound's version,
    /// the next patch release after it, and 0.0.1.
    #[doc(hidden)]
    pub fn example(&self) -> Option<Version> {
        let near = |Bound { version, .. }: &Bound| {
            let next = version.patch().saturating_add(1);
            [
                version.clone(),
                Version::new(version.major(), version.minor(), next),
            ]
        };
        let mut candidates = (self.bounds.iter().flat_map(near)).chain([Version::new(0, 0, 1)]);
        candidates.find(|candidate| self.allows(candidate))
    }

    /// The constraint as engines interpret it in `required_version`, where `~> 1` has no upper
    /// bound.
    pub(crate) fn for_engine(mut self) -> Self {
        for bound in &mut self.bounds {
            if bound.operator == Operator::Compatible && bound.written == 1 {
                bound.operator = Operator::AtLeast;
            }
        }
        self
    }

    /// Whether the constraint has no bounds.
    pub fn is_any(&self) -> bool {
        self.bounds.is_empty()
    }
}

/// The versions that all the constraints allow.
impl FromIterator<Self> for VersionConstraint {
    fn from_iter<I: IntoIterator<Item = Self>>(constraints: I) -> Self {
        let bounds: IndexSet<_> = constraints.into_iter().flat_map(|it| it.bounds).collect();
        Self {
            bounds: bounds.into_iter().collect(),
        }
    }
}

impl FromStr for VersionConstraint {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let bounds: Option<_> = text.split(',').map(Bound::read).collect();
        let reason = "expected bounds like `>= 1.2, < 2` or `~> 1.2`";
        let bounds = bounds.ok_or_else(|| ParseError::new(text, "a version constraint", reason))?;
        Ok(Self { bounds })
    }
}

impl fmt::Display for VersionConstraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, bound) in self.bounds.iter().enumerate() {
            let Version {
                numbers,
                prerelease,
            } = &bound.version;
            let separator = if index == 0 { "" } else { ", " };
            write!(f, "{separator}{} {}", bound.operator.sign(), numbers[0])?;
            numbers[1..bound.written]
                .iter()
                .try_for_each(|number| write!(f, ".{number}"))?;
            prerelease
                .iter()
                .try_for_each(|suffix| write!(f, "-{suffix}"))?;
        }
        Ok(())
    }
}

serde_as_text!(VersionConstraint);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_operator_has_the_right_bounds() {
        for (constraint, inside, outside) in [
            ("1.2", "1.2.0", "1.2.1"),
            ("!= 1.2.1", "1.2.0", "1.2.1"),
            (">=1.2,<2", "1.2.0", "2.0.0"),
            ("> 1.2, <= 1.3", "1.3.0", "1.2.0"),
            ("~> 1", "1.9.0", "2.0.0"),
            ("~> 1.2", "1.9.0", "1.1.9"),
            ("~> 1.2.3", "1.2.9", "1.3.0"),
            ("", "0.0.1", "1.0.0-rc1"),
            ("= 1.0.0-rc1", "1.0.0-rc1", "1.0.0"),
        ] {
            let parsed: VersionConstraint = constraint.parse().unwrap();
            assert!(parsed.allows(&inside.parse().unwrap()), "{constraint}");
            assert!(!parsed.allows(&outside.parse().unwrap()), "{constraint}");
            assert_eq!(parsed.to_string().parse(), Ok(parsed));
        }
    }

    #[test]
    fn other_ecosystems_syntax_is_refused() {
        for text in ["^1.2", "1.x", ">= 1 < 2", "=> 1", ">= 1,", "latest"] {
            assert!(text.parse::<VersionConstraint>().is_err(), "{text}");
        }
    }
}
