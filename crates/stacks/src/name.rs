//! Names that users choose, checked when they are made.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

macro_rules! name {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $longest:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            /// The name as text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = Error;

            fn try_from(text: String) -> Result<Self> {
                check(&text, $noun, $longest).map(|()| Self(text))
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                text.to_owned().try_into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

name! {
    /// A stack's name, unique among the live stacks of one account and region.
    StackName, "a stack name", 255
}
name! {
    /// A change set's name, unique within its stack.
    ChangeSetName, "a change set name", 255
}
name! {
    /// A region id, such as `cn-hangzhou`.
    Region, "a region", 64
}
name! {
    /// The owner of stacks and stored parameters.
    AccountName, "an account name", 64
}

impl Default for Region {
    fn default() -> Self {
        Self("cn-hangzhou".into())
    }
}

impl Default for AccountName {
    /// The account that the command line works in.
    fn default() -> Self {
        Self("default".into())
    }
}

fn check(text: &str, noun: &str, longest: usize) -> Result<()> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let starts_well = text.starts_with(|c: char| c.is_ascii_alphanumeric());
    if starts_well && text.len() <= longest && text.chars().all(allowed) {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{noun} has 1 to {longest} ASCII letters, digits, `-` and `_`, \
         and starts with a letter or digit"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stack_names_follow_the_rule_of_ros() {
        for good in ["a", "7-up_x", &"n".repeat(255)] {
            assert_eq!(good.parse::<StackName>().unwrap().as_str(), good);
        }
        for bad in ["", "-a", "a b", "a/b", "杭州", &"n".repeat(256)] {
            assert!(bad.parse::<StackName>().is_err(), "{bad}");
        }
    }
}
