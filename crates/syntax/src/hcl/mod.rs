//! HCL's native syntax, read as Terraform reads it.
//!
//! What a template may contain is decided on this tree, so the parser must see the same blocks
//! and calls as the engine that later runs the text. The tests hold it against real engines.

mod ast;
mod eval;
mod lexer;
mod parser;
mod query;
mod text;
mod token;
mod types;
mod walk;

pub use ast::{
    Attribute, BinaryOperator, Block, Body, Call, Conditional, Expr, ExprKind, For, ForClause,
    ForDirective, Ident, IfDirective, Literal, ObjectItem, ObjectKey, Step, Template, TemplateForm,
    TemplatePart, UnaryOperator,
};
pub use eval::{EvalError, Functions};
pub use parser::{File, parse, parse_expression};
pub use text::{is_identifier, quote};
pub use types::{ConversionError, Field, Type};
pub use walk::Reference;

pub use crate::MAX_DEPTH;
