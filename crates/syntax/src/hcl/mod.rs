//! HCL's native syntax, parsed as Terraform parses it.
//!
//! The checker decides from this tree what a template may contain. So the parser must find the same
//! blocks and calls as the engine that later runs the text. The tests compare it with real engines.

mod ast;
mod eval;
mod lexer;
mod parser;
mod query;
mod text;
mod token;
mod type_constraint;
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

pub use crate::limits::MAX_DEPTH;
