//! A template's text, and the entries of an account's template library.

use std::fmt;
use std::str::FromStr;

use rostf_template::Origins;
use serde::{Deserialize, Serialize};

use super::error::{Error, Result, check_limit};
use super::id::TemplateId;
use super::tag::Tags;
use super::time::Timestamp;

/// A template's text, and the file name that its diagnostics show.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Template {
    pub name: String,
    pub text: String,
    /// `None` if the request contained the text itself.
    pub origin: Option<TemplateOrigin>,
    /// The files that the template was packed from, if any. Diagnostics then point into those
    /// files.
    #[serde(default, skip_serializing_if = "Origins::is_empty")]
    pub packed_from: Origins,
}

/// Where a template's text was taken from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TemplateOrigin {
    Url(String),
    Library {
        id: TemplateId,
        version: TemplateVersion,
    },
}

impl Template {
    /// A template that has not been checked yet.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            origin: None,
            packed_from: Origins::default(),
        }
    }

    /// Records that the text came from `origin`.
    pub fn with_origin(self, origin: TemplateOrigin) -> Self {
        Self {
            origin: Some(origin),
            ..self
        }
    }
}

impl fmt::Debug for Template {
    // The text is left out, because a parameter's default value can be a secret.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Template")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// A template in the library, without its text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LibraryTemplate {
    pub id: TemplateId,
    /// As in ROS, several templates may have the same name.
    pub name: String,
    pub description: String,
    pub latest: TemplateVersion,
    pub resource_group_id: String,
    pub tags: Tags,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

impl LibraryTemplate {
    pub(crate) fn check(&self) -> Result<()> {
        if self.name.trim().is_empty() || self.name.contains(char::is_control) {
            return Err(Error::Invalid(
                "a template's name must be one line of text, and not blank".into(),
            ));
        }
        check_limit(
            255,
            self.name.chars().count(),
            "characters in a template's name",
        )?;
        check_limit(
            256,
            self.description.chars().count(),
            "characters in a description",
        )
    }
}

/// The number of a template's version. It is written `v1`, `v2` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TemplateVersion(pub(crate) u32);

impl fmt::Display for TemplateVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl FromStr for TemplateVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text
            .strip_prefix('v')
            .and_then(|digits| digits.parse().ok());
        number
            .map(Self)
            .ok_or_else(|| Error::Invalid(format!("{text:?} is not a version such as v1")))
    }
}

/// A template to add to the library.
#[derive(Clone, Debug)]
pub struct NewTemplate {
    pub name: String,
    pub description: String,
    pub content: Template,
    pub tags: Tags,
    pub resource_group_id: String,
}

/// A change to a template. A field that is `None` is not changed.
#[derive(Clone, Debug, Default)]
pub struct TemplateChange {
    pub name: Option<String>,
    pub description: Option<String>,
    /// Adds a version, unless the text is the same as that of the latest version.
    pub content: Option<Template>,
}

/// Which templates to list. An empty field matches every template.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TemplateFilter {
    /// Name patterns, in which `*` matches any text.
    pub names: Vec<String>,
    /// The tags that are all required. Each is a key, and optionally the value that the key must
    /// have.
    pub tags: Vec<(String, Option<String>)>,
}
