//! The public items of `rostf-syntax` in release 0.1.

const _: () = {
    use rostf_syntax::hcl::MAX_DEPTH as _;
    use rostf_syntax::yaml::MAX_DEPTH as _;
    fn value() -> usize { rostf_syntax::MAX_DEPTH }
};

const _: () = {
    use rostf_syntax::diagnostic::Diagnostic as It;
    fn field_code(it: &It) -> *const &'static str { &raw const it.code }
    fn field_severity(it: &It) -> *const rostf_syntax::diagnostic::Severity { &raw const it.severity }
    fn field_summary(it: &It) -> *const String { &raw const it.summary }
    fn field_labels(it: &It) -> *const Vec<rostf_syntax::diagnostic::Label> { &raw const it.labels }
    fn field_help(it: &It) -> *const Option<String> { &raw const it.help }
    fn field_replacement(it: &It) -> *const Option<rostf_syntax::diagnostic::Replacement> { &raw const it.replacement }
    fn new(code: &'static str, severity: rostf_syntax::diagnostic::Severity, summary: impl Into<String>) -> It { It::new(code, severity, summary) }
    fn error(code: &'static str, summary: impl Into<String>) -> It { It::error(code, summary) }
    fn warning(code: &'static str, summary: impl Into<String>) -> It { It::warning(code, summary) }
    fn at(it: It, span: rostf_syntax::source::Span) -> It { It::at(it, span) }
    fn with_label(it: It, span: rostf_syntax::source::Span, message: impl Into<String>) -> It { It::with_label(it, span, message) }
    fn with_help(it: It, help: impl Into<String>) -> It { It::with_help(it, help) }
    fn with_replacement(it: It, span: rostf_syntax::source::Span, text: impl Into<String>) -> It { It::with_replacement(it, span, text) }
    fn span(it: &It) -> Option<rostf_syntax::source::Span> { It::span(it) }
    fn is_error(it: &It) -> bool { It::is_error(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::hash::Hash {}
};

const _: () = {
    use rostf_syntax::diagnostic::Diagnostics as It;
    fn new(sources: rostf_syntax::source::Sources, diagnostics: Vec<rostf_syntax::diagnostic::Diagnostic>) -> It { It::new(sources, diagnostics) }
    fn sources(it: &It) -> &rostf_syntax::source::Sources { It::sources(it) }
    fn iter(it: &It) -> std::slice::Iter<'_, rostf_syntax::diagnostic::Diagnostic> { It::iter(it) }
    fn len(it: &It) -> usize { It::len(it) }
    fn is_empty(it: &It) -> bool { It::is_empty(it) }
    fn has_errors(it: &It) -> bool { It::has_errors(it) }
    fn retain(it: &mut It, keep: impl FnMut(&rostf_syntax::diagnostic::Diagnostic, &rostf_syntax::source::Sources) -> bool) { It::retain(it, keep) }
    fn location<'s>(it: &'s It, diagnostic: &rostf_syntax::diagnostic::Diagnostic) -> Option<rostf_syntax::source::Location<'s>> { It::location(it, diagnostic) }
    fn records(it: &It) -> impl Iterator<Item = rostf_syntax::diagnostic::Record<'_>> { It::records(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + Default + serde::Serialize + std::fmt::Display + std::error::Error, &'static It: IntoIterator<Item = &'static rostf_syntax::diagnostic::Diagnostic> {}
};

const _: () = {
    use rostf_syntax::diagnostic::Label as It;
    fn field_span(it: &It) -> *const rostf_syntax::source::Span { &raw const it.span }
    fn field_message(it: &It) -> *const String { &raw const it.message }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::hash::Hash {}
};

const _: () = {
    use rostf_syntax::diagnostic::Record as It;
    fn field_rule<'a>(it: &It<'a>) -> *const &'a str { &raw const it.rule }
    fn field_severity<'a>(it: &It<'a>) -> *const rostf_syntax::diagnostic::Severity { &raw const it.severity }
    fn field_message<'a>(it: &It<'a>) -> *const &'a str { &raw const it.message }
    fn field_help<'a>(it: &It<'a>) -> *const Option<&'a str> { &raw const it.help }
    fn field_file<'a>(it: &It<'a>) -> *const Option<&'a str> { &raw const it.file }
    fn field_line<'a>(it: &It<'a>) -> *const Option<usize> { &raw const it.line }
    fn field_column<'a>(it: &It<'a>) -> *const Option<usize> { &raw const it.column }
    fn field_workspace_file<'a>(it: &It<'a>) -> *const Option<&'a str> { &raw const it.workspace_file }
    fn traits() where It<'static>: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize {}
};

const _: () = {
    use rostf_syntax::diagnostic::Replacement as It;
    fn field_span(it: &It) -> *const rostf_syntax::source::Span { &raw const it.span }
    fn field_text(it: &It) -> *const String { &raw const it.text }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::hash::Hash {}
};

const _: () = {
    use rostf_syntax::diagnostic::Severity as It;
    fn variants(it: It) { let (It::Warning | It::Error) = it; }
    fn name(it: It) -> &'static str { It::name(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize {}
};

const _: () = {
    use rostf_syntax::diagnostic::SyntaxError as It;
    fn new(span: rostf_syntax::source::Span, message: impl Into<String>) -> It { It::new(span, message) }
    fn message(it: &It) -> &str { It::message(it) }
    fn span(it: &It) -> rostf_syntax::source::Span { It::span(it) }
    fn help(it: &It) -> Option<&str> { It::help(it) }
    fn is_limit(it: &It) -> bool { It::is_limit(it) }
    fn into_diagnostic(it: It, code: &'static str) -> rostf_syntax::diagnostic::Diagnostic { It::into_diagnostic(it, code) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display, rostf_syntax::hcl::EvalError: From<It> {}
};

const _: () = {
    use rostf_syntax::hcl::Attribute as It;
    fn field_name(it: &It) -> *const rostf_syntax::hcl::Ident { &raw const it.name }
    fn field_value(it: &It) -> *const rostf_syntax::hcl::Expr { &raw const it.value }
    fn field_span(it: &It) -> *const rostf_syntax::source::Span { &raw const it.span }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::BinaryOperator as It;
    fn variants(it: It) { let (It::Or | It::And | It::Equal | It::NotEqual | It::Less | It::LessOrEqual | It::Greater | It::GreaterOrEqual | It::Add | It::Subtract | It::Multiply | It::Divide | It::Remainder) = it; }
    fn precedence(it: It) -> u8 { It::precedence(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_syntax::hcl::Block as It;
    fn field_kind(it: &It) -> *const rostf_syntax::hcl::Ident { &raw const it.kind }
    fn field_labels(it: &It) -> *const Vec<rostf_syntax::hcl::Ident> { &raw const it.labels }
    fn field_body(it: &It) -> *const rostf_syntax::hcl::Body { &raw const it.body }
    fn field_span(it: &It) -> *const rostf_syntax::source::Span { &raw const it.span }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::Body as It;
    fn field_attributes(it: &It) -> *const Vec<rostf_syntax::hcl::Attribute> { &raw const it.attributes }
    fn field_blocks(it: &It) -> *const Vec<rostf_syntax::hcl::Block> { &raw const it.blocks }
    fn field_span(it: &It) -> *const rostf_syntax::source::Span { &raw const it.span }
    fn attribute<'s>(it: &'s It, name: &str) -> Option<&'s rostf_syntax::hcl::Attribute> { It::attribute(it, name) }
    fn blocks_of<'a>(it: &'a It, kind: &str) -> impl Iterator<Item = &'a rostf_syntax::hcl::Block> { It::blocks_of(it, kind) }
    fn walk_blocks<'a>(it: &'a It, visit: &mut impl FnMut(&'a rostf_syntax::hcl::Block)) { It::walk_blocks(it, visit) }
    fn walk_expressions<'a>(it: &'a It, visit: &mut impl FnMut(&'a rostf_syntax::hcl::Expr)) { It::walk_expressions(it, visit) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::Call as It;
    fn field_namespace(it: &It) -> *const Vec<rostf_syntax::hcl::Ident> { &raw const it.namespace }
    fn field_name(it: &It) -> *const rostf_syntax::hcl::Ident { &raw const it.name }
    fn field_arguments(it: &It) -> *const Vec<rostf_syntax::hcl::Expr> { &raw const it.arguments }
    fn field_expands_last(it: &It) -> *const bool { &raw const it.expands_last }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::Conditional as It;
    fn field_condition(it: &It) -> *const rostf_syntax::hcl::Expr { &raw const it.condition }
    fn field_then(it: &It) -> *const rostf_syntax::hcl::Expr { &raw const it.then }
    fn field_otherwise(it: &It) -> *const rostf_syntax::hcl::Expr { &raw const it.otherwise }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::ConversionError as It;
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display {}
};

const _: () = {
    use rostf_syntax::hcl::EvalError as It;
    fn variant_unknown(a0: rostf_syntax::source::Span) -> It { It::Unknown(a0) }
    fn variant_invalid(a0: rostf_syntax::diagnostic::SyntaxError) -> It { It::Invalid(a0) }
    fn variants(it: It) { let (It::Unknown { .. } | It::Invalid { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display + From<rostf_syntax::diagnostic::SyntaxError> {}
};

const _: () = {
    use rostf_syntax::hcl::Expr as It;
    fn field_kind(it: &It) -> *const rostf_syntax::hcl::ExprKind { &raw const it.kind }
    fn field_span(it: &It) -> *const rostf_syntax::source::Span { &raw const it.span }
    fn evaluate(it: &It) -> Result<serde_json::Value, rostf_syntax::hcl::EvalError> { It::evaluate(it) }
    fn evaluate_with<'a>(it: &'a It, scope: Vec<(&'a str, serde_json::Value)>, functions: &'a rostf_syntax::hcl::Functions<'a>) -> Result<serde_json::Value, rostf_syntax::hcl::EvalError> { It::evaluate_with(it, scope, functions) }
    fn as_keyword(it: &It) -> Option<&str> { It::as_keyword(it) }
    fn as_string(it: &It) -> Option<&str> { It::as_string(it) }
    fn as_object(it: &It) -> Option<&[rostf_syntax::hcl::ObjectItem]> { It::as_object(it) }
    fn as_tuple(it: &It) -> Option<&[It]> { It::as_tuple(it) }
    fn without_parentheses(it: &It) -> &It { It::without_parentheses(it) }
    fn embed(it: &It, sources: &mut rostf_syntax::source::Sources, text: &str) -> rostf_syntax::source::SourceId { It::embed(it, sources, text) }
    fn walk<'a>(it: &'a It, visit: &mut impl FnMut(&'a It)) { It::walk(it, visit) }
    fn for_each_child<'a>(it: &'a It, visit: &mut impl FnMut(&'a It)) { It::for_each_child(it, visit) }
    fn as_reference(it: &It) -> Option<rostf_syntax::hcl::Reference<'_>> { It::as_reference(it) }
    fn references<'a>(it: &'a It, visit: &mut impl FnMut(rostf_syntax::hcl::Reference<'a>)) { It::references(it, visit) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::ExprKind as It;
    fn variant_bool(a0: bool) -> It { It::Bool(a0) }
    fn variant_number(a0: rostf_syntax::hcl::Literal) -> It { It::Number(a0) }
    fn variant_template(a0: rostf_syntax::hcl::Template) -> It { It::Template(a0) }
    fn variant_variable(a0: rostf_syntax::hcl::Ident) -> It { It::Variable(a0) }
    fn variant_tuple(a0: Vec<rostf_syntax::hcl::Expr>) -> It { It::Tuple(a0) }
    fn variant_object(a0: Vec<rostf_syntax::hcl::ObjectItem>) -> It { It::Object(a0) }
    fn variant_call(a0: Box<rostf_syntax::hcl::Call>) -> It { It::Call(a0) }
    fn variant_for(a0: Box<rostf_syntax::hcl::For>) -> It { It::For(a0) }
    fn variant_traversal(a0: Box<rostf_syntax::hcl::Expr>, a1: Vec<rostf_syntax::hcl::Step>) -> It { It::Traversal(a0, a1) }
    fn variant_unary(a0: rostf_syntax::hcl::UnaryOperator, a1: Box<rostf_syntax::hcl::Expr>) -> It { It::Unary(a0, a1) }
    fn variant_operation(a0: Box<rostf_syntax::hcl::Expr>, a1: Vec<(rostf_syntax::hcl::BinaryOperator, rostf_syntax::hcl::Expr)>) -> It { It::Operation(a0, a1) }
    fn variant_conditional(a0: Box<rostf_syntax::hcl::Conditional>) -> It { It::Conditional(a0) }
    fn variant_parentheses(a0: Box<rostf_syntax::hcl::Expr>) -> It { It::Parentheses(a0) }
    fn variants(it: It) { let (It::Null | It::Bool { .. } | It::Number { .. } | It::Template { .. } | It::Variable { .. } | It::Tuple { .. } | It::Object { .. } | It::Call { .. } | It::For { .. } | It::Traversal { .. } | It::Unary { .. } | It::Operation { .. } | It::Conditional { .. } | It::Parentheses { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::Field as It;
    fn field_name(it: &It) -> *const String { &raw const it.name }
    fn field_kind(it: &It) -> *const rostf_syntax::hcl::Type { &raw const it.kind }
    fn field_optional(it: &It) -> *const bool { &raw const it.optional }
    fn field_default(it: &It) -> *const Option<serde_json::Value> { &raw const it.default }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::fmt::Display {}
};

const _: () = {
    use rostf_syntax::hcl::File as It;
    fn field_body(it: &It) -> *const rostf_syntax::hcl::Body { &raw const it.body }
    fn field_errors(it: &It) -> *const Vec<rostf_syntax::diagnostic::SyntaxError> { &raw const it.errors }
    fn field_comments(it: &It) -> *const Vec<rostf_syntax::source::Span> { &raw const it.comments }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::For as It;
    fn field_clause(it: &It) -> *const rostf_syntax::hcl::ForClause { &raw const it.clause }
    fn field_key(it: &It) -> *const Option<rostf_syntax::hcl::Expr> { &raw const it.key }
    fn field_value(it: &It) -> *const rostf_syntax::hcl::Expr { &raw const it.value }
    fn field_groups(it: &It) -> *const bool { &raw const it.groups }
    fn field_condition(it: &It) -> *const Option<rostf_syntax::hcl::Expr> { &raw const it.condition }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::ForClause as It;
    fn field_key(it: &It) -> *const Option<rostf_syntax::hcl::Ident> { &raw const it.key }
    fn field_value(it: &It) -> *const rostf_syntax::hcl::Ident { &raw const it.value }
    fn field_collection(it: &It) -> *const rostf_syntax::hcl::Expr { &raw const it.collection }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::ForDirective as It;
    fn field_clause(it: &It) -> *const rostf_syntax::hcl::ForClause { &raw const it.clause }
    fn field_body(it: &It) -> *const Vec<rostf_syntax::hcl::TemplatePart> { &raw const it.body }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    fn same<'a>(it: *const rostf_syntax::hcl::Functions<'a>) -> *const (dyn Fn(&rostf_syntax::hcl::Call, Vec<Result<serde_json::Value, rostf_syntax::hcl::EvalError>>) -> Result<serde_json::Value, rostf_syntax::hcl::EvalError> + 'a) { it }
};

const _: () = {
    use rostf_syntax::hcl::Ident as It;
    fn field_span(it: &It) -> *const rostf_syntax::source::Span { &raw const it.span }
    fn as_str(it: &It) -> &str { It::as_str(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + std::ops::Deref<Target = str> + std::fmt::Display {}
};

const _: () = {
    use rostf_syntax::hcl::IfDirective as It;
    fn field_condition(it: &It) -> *const rostf_syntax::hcl::Expr { &raw const it.condition }
    fn field_then(it: &It) -> *const Vec<rostf_syntax::hcl::TemplatePart> { &raw const it.then }
    fn field_otherwise(it: &It) -> *const Vec<rostf_syntax::hcl::TemplatePart> { &raw const it.otherwise }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::Literal as It;
    fn field_span(it: &It) -> *const rostf_syntax::source::Span { &raw const it.span }
    fn as_str(it: &It) -> &str { It::as_str(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + std::ops::Deref<Target = str> {}
};

const _: () = {
    use rostf_syntax::hcl::ObjectItem as It;
    fn field_key(it: &It) -> *const rostf_syntax::hcl::ObjectKey { &raw const it.key }
    fn field_value(it: &It) -> *const rostf_syntax::hcl::Expr { &raw const it.value }
    fn name(it: &It) -> Option<&str> { It::name(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::ObjectKey as It;
    fn variant_name(a0: rostf_syntax::hcl::Ident) -> It { It::Name(a0) }
    fn variant_expression(a0: rostf_syntax::hcl::Expr) -> It { It::Expression(a0) }
    fn variants(it: It) { let (It::Name { .. } | It::Expression { .. }) = it; }
    fn span(it: &It) -> rostf_syntax::source::Span { It::span(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::Reference as It;
    fn field_root<'a>(it: &It<'a>) -> *const &'a rostf_syntax::hcl::Ident { &raw const it.root }
    fn field_steps<'a>(it: &It<'a>) -> *const &'a [rostf_syntax::hcl::Step] { &raw const it.steps }
    fn field_span<'a>(it: &It<'a>) -> *const rostf_syntax::source::Span { &raw const it.span }
    fn attribute<'a>(it: &It<'a>, index: usize) -> Option<&'a rostf_syntax::hcl::Ident> { It::attribute(it, index) }
    fn traits() where It<'static>: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::Step as It;
    fn variant_attribute(a0: rostf_syntax::hcl::Ident) -> It { It::Attribute(a0) }
    fn variant_index(a0: rostf_syntax::hcl::Expr) -> It { It::Index(a0) }
    fn variant_legacy_index(a0: rostf_syntax::hcl::Literal) -> It { It::LegacyIndex(a0) }
    fn variant_attribute_splat(a0: rostf_syntax::source::Span) -> It { It::AttributeSplat(a0) }
    fn variant_full_splat(a0: rostf_syntax::source::Span) -> It { It::FullSplat(a0) }
    fn variants(it: It) { let (It::Attribute { .. } | It::Index { .. } | It::LegacyIndex { .. } | It::AttributeSplat { .. } | It::FullSplat { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::Template as It;
    fn field_form(it: &It) -> *const rostf_syntax::hcl::TemplateForm { &raw const it.form }
    fn field_parts(it: &It) -> *const Vec<rostf_syntax::hcl::TemplatePart> { &raw const it.parts }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::TemplateForm as It;
    fn variants(it: It) { let (It::Quoted | It::Heredoc) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_syntax::hcl::TemplatePart as It;
    fn variant_literal(a0: rostf_syntax::hcl::Literal) -> It { It::Literal(a0) }
    fn variant_interpolation(a0: rostf_syntax::hcl::Expr, a1: rostf_syntax::source::Span) -> It { It::Interpolation(a0, a1) }
    fn variant_if(a0: Box<rostf_syntax::hcl::IfDirective>) -> It { It::If(a0) }
    fn variant_for(a0: Box<rostf_syntax::hcl::ForDirective>) -> It { It::For(a0) }
    fn variants(it: It) { let (It::Literal { .. } | It::Interpolation { .. } | It::If { .. } | It::For { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::hcl::Type as It;
    fn variant_list(a0: Box<It>) -> It { It::List(a0) }
    fn variant_set(a0: Box<It>) -> It { It::Set(a0) }
    fn variant_map(a0: Box<It>) -> It { It::Map(a0) }
    fn variant_tuple(a0: Vec<It>) -> It { It::Tuple(a0) }
    fn variant_object(a0: Vec<rostf_syntax::hcl::Field>) -> It { It::Object(a0) }
    fn variants(it: It) { let (It::Any | It::String | It::Number | It::Bool | It::List { .. } | It::Set { .. } | It::Map { .. } | It::Tuple { .. } | It::Object { .. }) = it; }
    fn from_expr(expression: &rostf_syntax::hcl::Expr) -> Result<It, rostf_syntax::diagnostic::SyntaxError> { It::from_expr(expression) }
    fn convert(it: &It, value: &serde_json::Value) -> Result<serde_json::Value, rostf_syntax::hcl::ConversionError> { It::convert(it, value) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::fmt::Display {}
};

const _: () = {
    use rostf_syntax::hcl::UnaryOperator as It;
    fn variants(it: It) { let (It::Negate | It::Not) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    fn is_identifier(text: &str) -> bool { rostf_syntax::hcl::is_identifier(text) }
};

const _: () = {
    fn parse(sources: &rostf_syntax::source::Sources, id: rostf_syntax::source::SourceId) -> rostf_syntax::hcl::File { rostf_syntax::hcl::parse(sources, id) }
};

const _: () = {
    fn parse_expression(sources: &rostf_syntax::source::Sources, id: rostf_syntax::source::SourceId) -> Result<rostf_syntax::hcl::Expr, rostf_syntax::diagnostic::SyntaxError> { rostf_syntax::hcl::parse_expression(sources, id) }
};

const _: () = {
    fn quote(text: &str) -> String { rostf_syntax::hcl::quote(text) }
};

const _: () = {
    fn value() -> usize { rostf_syntax::number::MAX_DIGITS }
};

const _: () = {
    use rostf_syntax::number::Number as It;
    fn from_json(number: &serde_json::Number) -> Result<It, rostf_syntax::number::NumberError> { It::from_json(number) }
    fn to_json(it: &It) -> serde_json::Value { It::to_json(it) }
    fn is_integer(it: &It) -> bool { It::is_integer(it) }
    fn to_i64(it: &It) -> Option<i64> { It::to_i64(it) }
    fn checked_add(it: &It, other: &It) -> Option<It> { It::checked_add(it, other) }
    fn checked_sub(it: &It, other: &It) -> Option<It> { It::checked_sub(it, other) }
    fn checked_mul(it: &It, other: &It) -> Option<It> { It::checked_mul(it, other) }
    fn checked_div(it: &It, other: &It) -> Option<It> { It::checked_div(it, other) }
    fn checked_rem(it: &It, other: &It) -> Option<It> { It::checked_rem(it, other) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::str::FromStr<Err = rostf_syntax::number::NumberError> + From<i64> + std::ops::Neg<Output = It> + std::fmt::Display {}
};

const _: () = {
    use rostf_syntax::number::NumberError as It;
    fn variants(it: It) { let (It::Malformed | It::OutOfRange) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display {}
};

const _: () = {
    fn equal(left: &serde_json::Value, right: &serde_json::Value) -> bool { rostf_syntax::number::equal(left, right) }
};

const _: () = {
    use rostf_syntax::source::DecodeError as It;
    fn help(it: &It) -> &'static str { It::help(it) }
    fn valid_prefix(it: &It) -> &str { It::valid_prefix(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display {}
};

const _: () = {
    use rostf_syntax::source::Location as It;
    fn field_file<'a>(it: &It<'a>) -> *const &'a str { &raw const it.file }
    fn field_text<'a>(it: &It<'a>) -> *const &'a str { &raw const it.text }
    fn field_span<'a>(it: &It<'a>) -> *const rostf_syntax::source::Span { &raw const it.span }
    fn field_line<'a>(it: &It<'a>) -> *const usize { &raw const it.line }
    fn field_column<'a>(it: &It<'a>) -> *const usize { &raw const it.column }
    fn field_end_line<'a>(it: &It<'a>) -> *const usize { &raw const it.end_line }
    fn field_end_column<'a>(it: &It<'a>) -> *const usize { &raw const it.end_column }
    fn field_workspace_file<'a>(it: &It<'a>) -> *const Option<&'a str> { &raw const it.workspace_file }
    fn traits() where It<'static>: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_syntax::source::Quoting as It;
    fn variants(it: It) { let (It::Verbatim | It::SingleQuoted | It::DoubleQuoted | It::HclQuoted | It::HclHeredoc | It::Opaque) = it else { return }; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_syntax::source::SourceId as It;
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash {}
};

const _: () = {
    use rostf_syntax::source::Sources as It;
    fn conceal(it: &mut It, secret: rostf_syntax::source::Span) { It::conceal(it, secret) }
    fn add_file(it: &mut It, name: impl Into<std::sync::Arc<str>>, text: impl Into<std::sync::Arc<str>>) -> rostf_syntax::source::SourceId { It::add_file(it, name, text) }
    fn embed(it: &mut It, name: Option<&str>, text: impl Into<std::sync::Arc<str>>, origin: rostf_syntax::source::Span, quoting: rostf_syntax::source::Quoting) -> rostf_syntax::source::SourceId { It::embed(it, name, text, origin, quoting) }
    fn text<'s>(it: &'s It, id: rostf_syntax::source::SourceId) -> &'s str { It::text(it, id) }
    fn shared_text(it: &It, id: rostf_syntax::source::SourceId) -> std::sync::Arc<str> { It::shared_text(it, id) }
    fn name<'s>(it: &'s It, id: rostf_syntax::source::SourceId) -> Option<&'s str> { It::name(it, id) }
    fn span(it: &It, id: rostf_syntax::source::SourceId) -> rostf_syntax::source::Span { It::span(it, id) }
    fn origin(it: &It, id: rostf_syntax::source::SourceId) -> Option<rostf_syntax::source::Span> { It::origin(it, id) }
    fn slice<'s>(it: &'s It, span: rostf_syntax::source::Span) -> &'s str { It::slice(it, span) }
    fn outermost(it: &It, span: rostf_syntax::source::Span) -> rostf_syntax::source::Span { It::outermost(it, span) }
    fn spell(it: &It, id: rostf_syntax::source::SourceId, text: &str) -> Option<String> { It::spell(it, id, text) }
    fn innermost(it: &It, id: rostf_syntax::source::SourceId, offset: usize) -> (rostf_syntax::source::SourceId, usize) { It::innermost(it, id, offset) }
    fn locate<'s>(it: &'s It, span: rostf_syntax::source::Span) -> rostf_syntax::source::Location<'s> { It::locate(it, span) }
    fn traits() where It: Send + Sync + Unpin + Clone + Default + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::source::Span as It;
    fn new(source: rostf_syntax::source::SourceId, range: std::ops::Range<usize>) -> It { It::new(source, range) }
    fn source(it: It) -> rostf_syntax::source::SourceId { It::source(it) }
    fn start(it: It) -> usize { It::start(it) }
    fn end(it: It) -> usize { It::end(it) }
    fn range(it: It) -> std::ops::Range<usize> { It::range(it) }
    fn to(it: It, other: It) -> It { It::to(it, other) }
    fn contains(it: It, offset: usize) -> bool { It::contains(it, offset) }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash {}
};

const _: () = {
    fn decode(bytes: &[u8]) -> Result<&str, rostf_syntax::source::DecodeError> { rostf_syntax::source::decode(bytes) }
};

const _: () = {
    use rostf_syntax::yaml::Document as It;
    fn field_root(it: &It) -> *const rostf_syntax::yaml::Node { &raw const it.root }
    fn field_duplicates(it: &It) -> *const Vec<rostf_syntax::yaml::DuplicateKey> { &raw const it.duplicates }
    fn field_trailing_commas(it: &It) -> *const Vec<rostf_syntax::source::Span> { &raw const it.trailing_commas }
    fn field_comments(it: &It) -> *const Vec<rostf_syntax::source::Span> { &raw const it.comments }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::yaml::DuplicateKey as It;
    fn field_key(it: &It) -> *const String { &raw const it.key }
    fn field_first(it: &It) -> *const rostf_syntax::source::Span { &raw const it.first }
    fn field_second(it: &It) -> *const rostf_syntax::source::Span { &raw const it.second }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_syntax::yaml::Entry as It;
    fn key(it: &It) -> &str { It::key(it) }
    fn key_span(it: &It) -> rostf_syntax::source::Span { It::key_span(it) }
    fn value(it: &It) -> &rostf_syntax::yaml::Node { It::value(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    fn value() -> usize { rostf_syntax::yaml::MAX_EXPANDED_BYTES }
};

const _: () = {
    fn value() -> usize { rostf_syntax::yaml::MAX_EXPANDED_NODES }
};

const _: () = {
    use rostf_syntax::yaml::Mapping as It;
    fn get<'s>(it: &'s It, key: &str) -> Option<&'s rostf_syntax::yaml::Node> { It::get(it, key) }
    fn entry<'s>(it: &'s It, key: &str) -> Option<&'s rostf_syntax::yaml::Entry> { It::entry(it, key) }
    fn iter(it: &It) -> indexmap::map::Values<'_, smol_str::SmolStr, rostf_syntax::yaml::Entry> { It::iter(it) }
    fn len(it: &It) -> usize { It::len(it) }
    fn is_empty(it: &It) -> bool { It::is_empty(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug, &'static It: IntoIterator<Item = &'static rostf_syntax::yaml::Entry> {}
};

const _: () = {
    use rostf_syntax::yaml::Node as It;
    fn span(it: &It) -> rostf_syntax::source::Span { It::span(it) }
    fn kind(it: &It) -> &rostf_syntax::yaml::NodeKind { It::kind(it) }
    fn as_scalar(it: &It) -> Option<&rostf_syntax::yaml::Scalar> { It::as_scalar(it) }
    fn as_sequence(it: &It) -> Option<&[It]> { It::as_sequence(it) }
    fn as_mapping(it: &It) -> Option<&rostf_syntax::yaml::Mapping> { It::as_mapping(it) }
    fn get<'s>(it: &'s It, key: &str) -> Option<&'s It> { It::get(it, key) }
    fn text(it: &It) -> Option<&str> { It::text(it) }
    fn as_str(it: &It) -> Option<&str> { It::as_str(it) }
    fn is_null(it: &It) -> bool { It::is_null(it) }
    fn describe(it: &It) -> &'static str { It::describe(it) }
    fn to_json(it: &It) -> serde_json::Value { It::to_json(it) }
    fn embed(it: &It, sources: &mut rostf_syntax::source::Sources, name: Option<&str>) -> Option<rostf_syntax::source::SourceId> { It::embed(it, sources, name) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::yaml::NodeKind as It;
    fn variant_scalar(a0: rostf_syntax::yaml::Scalar) -> It { It::Scalar(a0) }
    fn variant_sequence(a0: std::sync::Arc<[rostf_syntax::yaml::Node]>) -> It { It::Sequence(a0) }
    fn variant_mapping(a0: rostf_syntax::yaml::Mapping) -> It { It::Mapping(a0) }
    fn variants(it: It) { let (It::Scalar { .. } | It::Sequence { .. } | It::Mapping { .. }) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::yaml::Resolved as It;
    fn variant_bool(a0: bool) -> It { It::Bool(a0) }
    fn variant_number(a0: serde_json::Number) -> It { It::Number(a0) }
    fn variants(it: It) { let (It::Null | It::Bool { .. } | It::Number { .. } | It::String) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    use rostf_syntax::yaml::Scalar as It;
    fn text(it: &It) -> &str { It::text(it) }
    fn style(it: &It) -> rostf_syntax::yaml::Style { It::style(it) }
    fn resolve(it: &It) -> rostf_syntax::yaml::Resolved { It::resolve(it) }
    fn is_ambiguous(it: &It) -> bool { It::is_ambiguous(it) }
    fn traits() where It: Send + Sync + Unpin + Clone + std::fmt::Debug {}
};

const _: () = {
    use rostf_syntax::yaml::Style as It;
    fn variants(it: It) { let (It::Plain | It::SingleQuoted | It::DoubleQuoted | It::Literal | It::Folded) = it; }
    fn traits() where It: Send + Sync + Unpin + Clone + Copy + std::fmt::Debug + PartialEq + Eq {}
};

const _: () = {
    fn parse(sources: &rostf_syntax::source::Sources, id: rostf_syntax::source::SourceId) -> Result<rostf_syntax::yaml::Document, rostf_syntax::diagnostic::SyntaxError> { rostf_syntax::yaml::parse(sources, id) }
};

const _: () = {
    fn parse_json(sources: &rostf_syntax::source::Sources, id: rostf_syntax::source::SourceId) -> Result<rostf_syntax::yaml::Document, rostf_syntax::diagnostic::SyntaxError> { rostf_syntax::yaml::parse_json(sources, id) }
};
