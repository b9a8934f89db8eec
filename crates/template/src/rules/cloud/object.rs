//! The view of a resource that constraints are applied to, in a check and in a rehearsal.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rostf_syntax::source::Span;
use serde_json::Value;

use crate::base::json;

/// One resource block in a check, or one resource instance in a rehearsal.
pub(super) struct Object<'a, A> {
    pub(super) type_name: &'a str,
    pub(super) address: String,
    /// The value by which other objects refer to this one.
    pub(super) id: Option<String>,
    /// False for a block with `count` or `for_each`, which may have no instance.
    pub(super) surely_exists: bool,
    /// The position of the resource's name.
    pub(super) span: Span,
    pub(super) arguments: A,
}

/// The arguments of a resource or of one of its nested blocks.
pub(super) trait Arguments: Sized {
    /// The value of the argument `name`, or its elements if it is a list. The result is empty if
    /// the argument is not set or is null.
    fn values(&self, name: &str) -> Vec<Argument>;

    /// The nested blocks of the kind `name`. If their number is not known, the error is the
    /// position of the code that generates them.
    fn blocks(&self, name: &str) -> Result<Vec<Self>, Span>;
}

/// One value of an argument.
#[derive(Clone, Debug)]
pub(super) struct Argument {
    pub(super) value: Value,
    pub(super) origin: Origin,
    pub(super) span: Span,
}

/// What a value was computed from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Origin {
    /// The parameters, data sources and attributes whose real values are not known here. In their
    /// place the value has something that rostf made up.
    pub(super) unknowns: BTreeSet<String>,
    /// Whether the value must not even be compared with another one from the same `unknowns`.
    pub(super) is_opaque: bool,
    pub(super) is_secret: bool,
}

impl Origin {
    pub(super) fn unknown(name: String) -> Self {
        Self {
            unknowns: [name].into(),
            ..Self::default()
        }
    }

    pub(super) fn opaque() -> Self {
        Self {
            is_opaque: true,
            ..Self::default()
        }
    }

    /// Whether a real deployment would send the very same value.
    pub(super) fn is_real(&self) -> bool {
        self.unknowns.is_empty() && !self.is_opaque
    }

    pub(super) fn add(&mut self, other: Self) {
        self.unknowns.extend(other.unknowns);
        self.is_opaque |= other.is_opaque;
        self.is_secret |= other.is_secret;
    }
}

impl Argument {
    /// An argument of which nothing is known, not even whether it is null.
    pub(super) fn opaque(span: Span) -> Self {
        Self {
            value: Value::Null,
            origin: Origin::opaque(),
            span,
        }
    }

    /// Whether the two values relate to each other as they would in a real deployment. That holds
    /// if both are computed from the same unknowns.
    pub(super) fn is_comparable_to(&self, other: &Self) -> bool {
        !self.origin.is_opaque
            && !other.origin.is_opaque
            && self.origin.unknowns == other.origin.unknowns
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        json::text(&self.value)
    }

    pub(super) fn number(&self) -> Option<i64> {
        self.text().parse().ok()
    }

    /// The value for a message. A secret or a long text is not quoted.
    pub(super) fn shown(&self) -> String {
        const MAX_SHOWN_CHARS: usize = 80;
        let text = self.text();
        if self.origin.is_secret || text.chars().nth(MAX_SHOWN_CHARS).is_some() {
            return "the value".to_owned();
        }
        format!("`{}`", text.escape_debug())
    }
}
