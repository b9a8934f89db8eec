//! Something that a template can name, and what is known of it.

use std::ops::Range;

/// A word that means something at some place in a template.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Name {
    /// The word itself.
    pub text: String,
    /// What sort of thing it names.
    pub kind: NameKind,
    /// A few words, such as its type. May be empty.
    pub detail: String,
    /// Plain text. May be empty.
    pub documentation: String,
    /// Where the template declares it, or, from a declaration, its counterpart in a ROS section.
    pub definition: Option<Range<usize>>,
    /// Whether its provider advises against it.
    pub is_deprecated: bool,
    /// False for what is there already, or may not be set.
    pub(super) is_offered: bool,
}

/// What sort of thing a [`Name`] names.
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
    /// A word of the Terraform language.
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
