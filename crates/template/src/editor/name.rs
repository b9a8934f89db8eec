//! A name in a template, with the details that an editor shows for it.

use std::ops::Range;

/// A name that is valid at some position in a template.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Name {
    /// The name as it is written.
    pub text: String,
    /// The kind of thing that the name refers to.
    pub kind: NameKind,
    /// A short detail, such as the type. May be empty.
    pub detail: String,
    /// The documentation, as plain text. May be empty.
    pub documentation: String,
    /// The range of the name's declaration. If the cursor is on a declaration, the range of the
    /// matching entry in `Parameters` or `Outputs`.
    pub definition: Option<Range<usize>>,
    /// Whether the provider marks it as deprecated.
    pub is_deprecated: bool,
    /// Whether completion offers the name. False if it is already present or cannot be set.
    pub(super) is_offered: bool,
}

/// The kind of thing that a [`Name`] refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// A key of a YAML or JSON mapping.
    Key,
    /// One of a fixed set of values.
    Constant,
    /// A variable, parameter, local value or output.
    Value,
    /// A module call, a resource or a data source.
    Object,
    /// The type of a resource or a data source.
    Type,
    /// An argument, attribute or nested block.
    Field,
    /// A keyword of the Terraform language.
    Keyword,
    /// A built-in function.
    Function,
}

impl Name {
    pub(super) fn new(text: impl Into<String>, kind: NameKind) -> Self {
        Self {
            text: text.into(),
            kind,
            detail: String::new(),
            documentation: String::new(),
            definition: None,
            is_deprecated: false,
            is_offered: true,
        }
    }

    pub(super) fn keywords<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        let keyword = |word| Self::new(word, NameKind::Keyword);
        words.into_iter().map(keyword).collect()
    }

    pub(super) fn detailed(self, detail: impl Into<String>) -> Self {
        let detail = detail.into();
        Self { detail, ..self }
    }

    pub(super) fn documented(self, documentation: impl Into<String>) -> Self {
        Self {
            documentation: documentation.into(),
            ..self
        }
    }

    pub(super) fn defined_at(self, definition: Option<Range<usize>>) -> Self {
        Self { definition, ..self }
    }

    pub(super) fn offered_if(mut self, condition: bool) -> Self {
        self.is_offered &= condition;
        self
    }
}
