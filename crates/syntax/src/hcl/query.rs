//! Accessors for common shapes of syntax tree nodes.

use std::sync::Arc;

use super::ast::{
    Attribute, Block, Body, Expr, ExprKind, ObjectItem, ObjectKey, TemplateForm, TemplatePart,
};
use crate::source::{Quoting, SourceId, Sources, Span};

impl Body {
    /// The attribute called `name`.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let mut attributes = self.attributes.iter();
        attributes.find(|attribute| attribute.name.as_str() == name)
    }

    /// The blocks of one kind that are direct children of this body.
    pub fn blocks_of<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a Block> {
        let blocks = self.blocks.iter();
        blocks.filter(move |block| block.kind.as_str() == kind)
    }
}

impl Expr {
    /// The name, if it is a bare name such as `string`.
    pub fn as_keyword(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Variable(name) => Some(name),
            _ => None,
        }
    }

    /// The text, if it is a quoted string or a heredoc with no `${…}` or `%{…}`.
    pub fn as_string(&self) -> Option<&str> {
        let ExprKind::Template(template) = &self.kind else {
            return None;
        };
        match template.parts.as_slice() {
            [] => Some(""),
            [TemplatePart::Literal(text)] => Some(text),
            _ => None,
        }
    }

    /// The items, if it is `{ … }`.
    pub fn as_object(&self) -> Option<&[ObjectItem]> {
        match &self.kind {
            ExprKind::Object(items) => Some(items),
            _ => None,
        }
    }

    /// The items, if it is `[ … ]`.
    pub fn as_tuple(&self) -> Option<&[Self]> {
        match &self.kind {
            ExprKind::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The expression inside any parentheses that enclose it.
    pub fn without_parentheses(&self) -> &Self {
        match &self.kind {
            ExprKind::Parentheses(inner) => inner.without_parentheses(),
            _ => self,
        }
    }

    /// Adds `text`, which is the value of this expression, as an embedded source.
    ///
    /// If the expression is a literal string, positions in the new source map exactly to the
    /// expression. Otherwise every position maps to the whole expression.
    pub fn embed(&self, sources: &mut Sources, text: &str) -> SourceId {
        let mut origin = (self.span, Quoting::Opaque);
        if let ExprKind::Template(template) = &self.kind
            && let [TemplatePart::Literal(literal)] = template.parts.as_slice()
            && literal.as_str() == text
        {
            origin = match template.form {
                TemplateForm::Quoted => (literal.span, Quoting::HclQuoted),
                TemplateForm::Heredoc => (literal.span, Quoting::HclHeredoc),
            };
        }
        sources.embed(None, Arc::from(text), origin.0, origin.1)
    }
}

impl ObjectItem {
    /// The key, if it is a bare word or a plain string.
    pub fn name(&self) -> Option<&str> {
        match &self.key {
            ObjectKey::Name(name) => Some(name),
            ObjectKey::Expression(key) => key.as_string(),
        }
    }
}

impl ObjectKey {
    /// The position of the key.
    pub fn span(&self) -> Span {
        match self {
            Self::Name(name) => name.span,
            Self::Expression(key) => key.span,
        }
    }
}
