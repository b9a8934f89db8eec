//! The syntax tree of an HCL file.
//!
//! Chains (`a + b + c`, `a.b.c`) are flat lists. So the tree is only as deep as the text is nested,
//! and the parser limits that depth. Code can recurse over the tree without overflowing the stack.

use std::fmt;
use std::ops::Deref;

use smol_str::SmolStr;

use crate::source::Span;

/// The content of a file or of a block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Body {
    /// The attributes in source order. No two have the same name.
    pub attributes: Vec<Attribute>,
    /// The nested blocks in source order.
    pub blocks: Vec<Block>,
    /// The whole file, or a block's braces and what is between them.
    pub span: Span,
}

/// `name = value`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attribute {
    /// The name before `=`.
    pub name: Ident,
    /// The expression after `=`.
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
    /// The labels, quoted or bare. The span of a quoted label includes its quotes.
    pub labels: Vec<Ident>,
    /// The content between the braces.
    pub body: Body,
    /// From the kind to the closing brace.
    pub span: Span,
}

/// A name with its position. It dereferences to `str`.
#[derive(Clone, Debug)]
pub struct Ident {
    pub(super) text: SmolStr,
    /// The position of the name.
    pub span: Span,
}

/// The text of a number or of a piece of a template. Dereferences to `str`.
#[derive(Clone, Debug)]
pub struct Literal {
    pub(super) text: SmolStr,
    /// The position of the text as written, before escapes were decoded and white space was
    /// stripped.
    pub span: Span,
}

/// An expression.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Expr {
    /// The form of the expression.
    pub kind: ExprKind,
    /// The position of the whole expression.
    pub span: Span,
}

/// The forms of an expression.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// `null`
    Null,
    /// `true` or `false`
    Bool(bool),
    /// A number, as it is written.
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
    /// The parts in order. No two literals are adjacent, and no literal is empty.
    pub parts: Vec<TemplatePart>,
    /// Whether the template is a single `${…}`. Its value then keeps its type and is not converted
    /// to a string.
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
    /// Literal text, with escapes decoded and with the white space removed that `~` and `<<-`
    /// strip.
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
    /// The condition.
    pub condition: Expr,
    /// The parts that are rendered if the condition is true.
    pub then: Vec<TemplatePart>,
    /// The parts that are rendered otherwise. It is empty if there is no `%{ else }`.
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
    /// The collection to iterate over.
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
    /// Whether `...` is present, which groups the values that have the same key into a list.
    pub groups: bool,
    /// The `if` condition, which selects the elements to keep.
    pub condition: Option<Expr>,
}

/// `key = value` or `key : value` in an object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ObjectItem {
    /// The key before `=` or `:`.
    pub key: ObjectKey,
    /// The expression after `=` or `:`.
    pub value: Expr,
}

/// The key of an [`ObjectItem`].
#[derive(Clone, Debug)]
pub enum ObjectKey {
    /// A bare word, which is the key itself and not a variable reference.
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
    /// The arguments in source order.
    pub arguments: Vec<Expr>,
    /// Whether `...` spreads the last argument.
    pub expands_last: bool,
}

/// `condition ? then : otherwise`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conditional {
    /// The condition.
    pub condition: Expr,
    /// The value if the condition is true.
    pub then: Expr,
    /// The value if the condition is false.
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
