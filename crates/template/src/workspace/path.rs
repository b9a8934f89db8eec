use std::borrow::Borrow;
use std::fmt;
use std::str::FromStr;

use crate::base::file_name::is_normal_name;
use crate::base::parse_error::serde_as_text;

const MAX_PATH_LENGTH: usize = 1024;
const MAX_NAME_LENGTH: usize = 255;
const MAX_DEPTH: usize = 5;
const VALUES_FILE: &str = "terraform.tfvars.json";
const RESERVED_SUFFIXES: [&str; 3] = [".json", ".tfstate", ".hcl"];
/// The files that a run reads or writes in the root folder. A Workspace folder must not have one of
/// these names.
const ENGINE_FILES: [&str; 5] = [
    ".terraform.lock.hcl",
    "errored.tfstate",
    "terraform.tfstate",
    "terraform.tfvars",
    VALUES_FILE,
];
const ENGINE_FILE_SUFFIXES: [&str; 2] = [".auto.tfvars", ".auto.tfvars.json"];

/// The path of a file in a Workspace. When joined to a folder, it cannot point outside that folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkspacePath(String);

/// Why text is not a [`WorkspacePath`]. The message completes "the path …".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PathError {
    /// The path starts with `/`.
    #[error("starts with `/`")]
    Absolute,
    /// The path is empty, ends in `/` or contains `//`.
    #[error("has an empty name")]
    EmptyName,
    /// A name is `.` or `..`.
    #[error("has `.` or `..` as a name")]
    DotName,
    /// The path has a character other than ASCII letters, digits and punctuation.
    #[error("has the character {0:?}")]
    Character(char),
    /// The path is `.terraform`, the engine's own folder, or is inside it.
    #[error("uses `.terraform`, the engine's own folder")]
    EngineFolder,
    /// The path's first folder has the name of a file that the engine reads or writes.
    #[error("is in a folder that is named like one of the engine's own files")]
    EngineFile,
    /// The path is too long. The number is its length in characters.
    #[error("has {0} characters, and the limit is {MAX_PATH_LENGTH}")]
    TooLong(usize),
    /// One name in the path is too long. The number is its length in characters.
    #[error("has a name of {0} characters, and the limit is {MAX_NAME_LENGTH}")]
    NameTooLong(usize),
    /// The path has too many names. The number is their count.
    #[error("is {0} names deep, and the limit is {MAX_DEPTH}")]
    TooDeep(usize),
    /// The path ends in a suffix that ROS reserves.
    #[error("ends in `{0}`")]
    Suffix(&'static str),
}

impl WorkspacePath {
    /// The file to which the parameter values are written. No template can have this path.
    pub fn values_file() -> Self {
        Self(VALUES_FILE.to_owned())
    }

    /// The path, with `/` between its names.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The last name.
    pub fn file_name(&self) -> &str {
        split_path(&self.0).1
    }

    /// Everything before the last name; empty in the root.
    pub fn directory(&self) -> &str {
        split_path(&self.0).0
    }

    /// All errors in the path `text`: at most one each for form, length, depth and suffix.
    pub(crate) fn errors(text: &str) -> impl Iterator<Item = PathError> {
        let names = || text.split('/');
        let length = text.chars().count();
        let longest_name = names().map(|name| name.chars().count()).max().unwrap_or(0);
        let length = if length > MAX_PATH_LENGTH {
            Some(PathError::TooLong(length))
        } else {
            (longest_name > MAX_NAME_LENGTH).then_some(PathError::NameTooLong(longest_name))
        };
        let depth = names().filter(|name| is_normal_name(name)).count();
        let depth = (depth > MAX_DEPTH).then_some(PathError::TooDeep(depth));
        let suffix = RESERVED_SUFFIXES
            .into_iter()
            .find(|suffix| text.ends_with(suffix));
        [
            form_error(text),
            length,
            depth,
            suffix.map(PathError::Suffix),
        ]
        .into_iter()
        .flatten()
    }
}

fn form_error(text: &str) -> Option<PathError> {
    let names = || text.split('/');
    if text.starts_with('/') {
        Some(PathError::Absolute)
    } else if names().any(str::is_empty) {
        Some(PathError::EmptyName)
    } else if !names().all(is_normal_name) {
        Some(PathError::DotName)
    } else if let Some(character) = text.chars().find(|c| !c.is_ascii_graphic()) {
        Some(PathError::Character(character))
    } else {
        // Some file systems ignore case.
        let first = names().next()?.to_ascii_lowercase();
        if first == ".terraform" {
            return Some(PathError::EngineFolder);
        }
        let is_engine_file = ENGINE_FILES.contains(&first.as_str())
            || ENGINE_FILE_SUFFIXES.iter().any(|it| first.ends_with(it));
        (is_engine_file && text.contains('/')).then_some(PathError::EngineFile)
    }
}

/// Splits a path into its folder, which is empty in the root, and its last name.
pub(crate) fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

impl FromStr for WorkspacePath {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        Self::errors(text)
            .next()
            .map_or_else(|| Ok(Self(text.to_owned())), Err)
    }
}

impl Borrow<str> for WorkspacePath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<std::path::Path> for WorkspacePath {
    fn as_ref(&self) -> &std::path::Path {
        self.0.as_ref()
    }
}

impl fmt::Display for WorkspacePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

serde_as_text!(WorkspacePath);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_invalid_path_gives_its_error() {
        let name = |length| "a".repeat(length);
        let longest = [255, 255, 255, 254, 1].map(name).join("/");
        assert!(longest.parse::<WorkspacePath>().is_ok());
        for (text, error) in [
            ("/a/b/c/d/e", PathError::Absolute),
            ("", PathError::EmptyName),
            ("a//b", PathError::EmptyName),
            ("a/", PathError::EmptyName),
            ("a/../b", PathError::DotName),
            ("./a", PathError::DotName),
            ("a b", PathError::Character(' ')),
            ("é.tf", PathError::Character('é')),
            (".Terraform/environment", PathError::EngineFolder),
            (&format!("{longest}a"), PathError::TooLong(1025)),
            (&name(256), PathError::NameTooLong(256)),
            ("a/b/c/d/e/f", PathError::TooDeep(6)),
            ("main.tf.json", PathError::Suffix(".json")),
        ] {
            assert_eq!(
                WorkspacePath::errors(text).collect::<Vec<_>>(),
                [error],
                "{text}"
            );
        }
    }
}
