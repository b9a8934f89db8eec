//! The tree of an HCL file.
//!
//! Chains (`a + b + c`, `a.b.c`) are flat lists, so the tree is never deeper than the text is
//! nested, and that is limited. Code may recurse over it freely.

use std::fmt;
use std::ops::Deref;

use smol_str::SmolStr;

use crate::source::Span;

/// The content of a file or of a block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Body {
    /// In source order. No two have the same name.
    pub attributes: Vec<Attribute>,
    /// In source order.
    pub blocks: Vec<Block>,
    /// The whole file, or a block's braces and what is between them.
    pub span: Span,
}

/// `name = value`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attribute {
    /// What stands before `=`.
    pub name: Ident,
    /// What stands after it.
    pub value: Expr,
    /// From the name to the end of the value.
    pub span: Span,
}

/// `kind "label" { body }`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Block {
    /// The first word, such as `resource`.
    pub kind: Ident,
    /// Quoted or bare. The span of a quoted label includes its quotes.
    pub labels: Vec<Ident>,
    /// What stands in the braces.
    pub body: Body,
    /// From the kind to the closing brace.
    pub span: Span,
}

/// A name and where it stands. Dereferences to `str`.
#[derive(Clone, Debug)]
pub struct Ident {
    pub(super) text: SmolStr,
    /// Where the name stands.
    pub span: Span,
}

/// The text of a number or of a piece of a template. Dereferences to `str`.
#[derive(Clone, Debug)]
pub struct Literal {
    pub(super) text: SmolStr,
    /// The text as written, before escapes were decoded and white space was stripped.
    pub span: Span,
}

/// An expression.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Expr {
    /// Which expression it is.
    pub kind: ExprKind,
    /// All of it.
    pub span: Span,
}

/// The forms of an expression.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// `null`
    Null,
    /// `true` or `false`
    Bool(bool),
    /// A number, as it is spelled.
    Number(Literal),
    /// A quoted string or a heredoc.
    Template(Template),
    /// A bare name.
    Variable(Ident),
    /// `[a, b]`
    Tuple(Vec<Expr>),
    /// `{ a = b }`
    Object(Vec<ObjectItem>),
    /// `f(a, b)`
    Call(Box<Call>),
    /// `[for …]` or `{for …}`
    For(Box<For>),
    /// `base.a[0][*].b`, with at least one step.
    Traversal(Box<Expr>, Vec<Step>),
    /// `-a` or `!a`
    Unary(UnaryOperator, Box<Expr>),
    /// `a + b * c`, in source order. Evaluation applies [`BinaryOperator::precedence`].
    Operation(Box<Expr>, Vec<(BinaryOperator, Expr)>),
    /// `a ? b : c`
    Conditional(Box<Conditional>),
    /// `(a)`
    Parentheses(Box<Expr>),
}

/// A quoted string or a heredoc.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Template {
    /// How it is delimited.
    pub form: TemplateForm,
    /// No two literals are neighbours, and none is empty.
    pub parts: Vec<TemplatePart>,
    /// Whether it is a lone `${…}`, whose value passes through without becoming a string.
    pub(super) passes_through: bool,
}

/// How a template is delimited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateForm {
    /// `"…"`. Only a `${…}` or `%{…}` inside it can hold a line break.
    Quoted,
    /// `<<END` or `<<-END`
    Heredoc,
}

/// A piece of a template.
#[derive(Clone, Debug)]
pub enum TemplatePart {
    /// Text, with escapes decoded, and stripped as `~` and `<<-` ask.
    Literal(Literal),
    /// `${expression}`, and the span that includes those braces.
    Interpolation(Expr, Span),
    /// `%{ if … }…%{ else }…%{ endif }`
    If(Box<IfDirective>),
    /// `%{ for … }…%{ endfor }`
    For(Box<ForDirective>),
}

/// `%{ if condition }then%{ else }otherwise%{ endif }`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IfDirective {
    /// What decides.
    pub condition: Expr,
    /// Used when the condition holds.
    pub then: Vec<TemplatePart>,
    /// Empty without `%{ else }`.
    pub otherwise: Vec<TemplatePart>,
}

/// `%{ for key, value in collection }body%{ endfor }`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ForDirective {
    /// The names and the collection.
    pub clause: ForClause,
    /// Repeated for each element.
    pub body: Vec<TemplatePart>,
}

/// `for key, value in collection`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ForClause {
    /// The name of each element's key or index.
    pub key: Option<Ident>,
    /// The name of each element.
    pub value: Ident,
    /// What is gone through.
    pub collection: Expr,
}

/// `[for clause : value if condition]` or `{for clause : key => value... if condition}`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct For {
    /// The names and the collection.
    pub clause: ForClause,
    /// Present when the result is an object.
    pub key: Option<Expr>,
    /// Each element of the result.
    pub value: Expr,
    /// Whether `...` gathers the values that share a key.
    pub groups: bool,
    /// Which elements are kept.
    pub condition: Option<Expr>,
}

/// `key = value` or `key : value` in an object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ObjectItem {
    /// What stands before `=`.
    pub key: ObjectKey,
    /// What stands after it.
    pub value: Expr,
}

/// The key of an [`ObjectItem`].
#[derive(Clone, Debug)]
pub enum ObjectKey {
    /// A bare word, which stands for itself and is no variable.
    Name(Ident),
    /// Anything else, quoted strings included.
    Expression(Expr),
}

/// `namespace::name(arguments...)`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call {
    /// The names before the last `::`. Only newer engines read them.
    pub namespace: Vec<Ident>,
    /// The last name.
    pub name: Ident,
    /// In source order.
    pub arguments: Vec<Expr>,
    /// Whether `...` spreads the last argument.
    pub expands_last: bool,
}

/// `condition ? then : otherwise`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conditional {
    /// What decides.
    pub condition: Expr,
    /// The value when the condition holds.
    pub then: Expr,
    /// The value when it does not.
    pub otherwise: Expr,
}

/// One step of a traversal.
#[derive(Clone, Debug)]
pub enum Step {
    /// `.name`
    Attribute(Ident),
    /// `[key]`
    Index(Expr),
    /// `.0`
    LegacyIndex(Literal),
    /// `.*`, which applies the `.name` and `.0` steps right after it to each element.
    AttributeSplat(Span),
    /// `[*]`, which applies all the steps after it to each element.
    FullSplat(Span),
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    /// `-`
    Negate,
    /// `!`
    Not,
}

/// An operator with two operands. All of them group from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    /// `||`
    Or,
    /// `&&`
    And,
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `%`
    Remainder,
}

impl BinaryOperator {
    /// How tightly the operator binds: a higher one is applied first.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Equal | Self::NotEqual => 3,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide | Self::Remainder => 6,
        }
    }
}

impl Ident {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl Deref for Ident {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Ident {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl Literal {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl Deref for Literal {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
