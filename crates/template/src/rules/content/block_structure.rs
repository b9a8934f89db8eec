//! The check of the rule `hcl-syntax`: the labels, arguments and nested blocks of Terraform's
//! built-in blocks.

use rostf_syntax::hcl::{self, Block, Expr, Type};

use crate::base::builtin_blocks::MODULE_META_ARGUMENTS;
use crate::base::transform::Transform;
use crate::base::version::VersionConstraint;
use crate::diagnostic::DiagnosticSink;
use crate::diagnostic::suggest::suggest;
use crate::module::{Module, Variable, string_of};
use crate::rules::Context;
use crate::workspace::rules::hcl_syntax::{RULE, constant, invalid};

// These lists include arguments of newer engines, because the rule `needs-newer-engine` reports
// those.
const VARIABLE_ARGUMENTS: &[&str] = &[
    "type",
    "default",
    "description",
    "sensitive",
    "nullable",
    "ephemeral",
    "deprecated",
];
const OUTPUT_ARGUMENTS: &[&str] = &[
    "value",
    "description",
    "sensitive",
    "depends_on",
    "ephemeral",
    "deprecated",
];
const TERRAFORM_ARGUMENTS: &[&str] = &["required_version", "experiments", "language"];

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for module in context.modules() {
        module.written.iter().for_each(|block| written(block, sink));
        for declared in module.variables.values() {
            variable(declared, context.template.transform, sink);
        }
        for output in module.outputs.values().filter(|_| module.is_complete) {
            let body = &output.block.body;
            let is_known = |it: &hcl::Attribute| OUTPUT_ARGUMENTS.contains(&it.name.as_str());
            if body.attribute("value").is_none() && body.attributes.iter().all(is_known) {
                let summary = format!("the output `{}` has no `value`", output.name);
                sink.push(RULE.at(output.block.kind.span, summary));
            }
        }
        versions(module).for_each(|version| version_constraint(version, sink));
    }
}

fn written(block: &Block, sink: &mut DiagnosticSink) {
    let kind = block.kind.as_str();
    let (arguments, blocks): (Option<&[&str]>, Option<&[&str]>) = match kind {
        "variable" => (Some(VARIABLE_ARGUMENTS), Some(&["validation"])),
        "output" => (Some(OUTPUT_ARGUMENTS), Some(&["precondition"])),
        "terraform" => (Some(TERRAFORM_ARGUMENTS), None),
        "module" => (None, Some(&["_", "lifecycle"])),
        "locals" => (None, Some(&[])),
        "resource" | "data" => (None, None),
        _ => return,
    };
    for label in block
        .labels
        .iter()
        .filter(|label| !hcl::is_identifier(label))
    {
        let diagnostic = RULE.at(label.span, format!("`{label}` is not a valid name"));
        sink.push(diagnostic.with_help(
            "start with a letter or `_`, and then use only letters, digits, `_` and `-`",
        ));
    }
    for argument in &block.body.attributes {
        let (name, Some(known)) = (&argument.name, arguments) else {
            break;
        };
        if !known.contains(&name.as_str()) {
            let diagnostic = RULE.at(
                name.span,
                format!("`{kind}` blocks have no argument `{name}`"),
            );
            sink.push_forbidden(
                suggest(diagnostic, name.span, name, known.iter().copied()),
                argument.span,
            );
        } else if matches!(name.as_str(), "description" | "sensitive" | "nullable") {
            constant(&argument.value, &format!("`{name}`"), sink);
        }
    }
    for nested in &block.body.blocks {
        let name = &nested.kind;
        if let Some(known) = blocks.filter(|known| !known.contains(&name.as_str())) {
            let diagnostic = RULE
                .at(
                    name.span,
                    format!("`{kind}` blocks cannot have a `{name}` block"),
                )
                .with_help(format!("an argument is written `{name} = {{`"));
            sink.push_forbidden(
                suggest(diagnostic, name.span, name, known.iter().copied()),
                nested.span,
            );
        }
    }
}

fn variable(variable: &Variable, transform: Option<Transform>, sink: &mut DiagnosticSink) {
    let (name, body) = (variable.name.as_str(), &variable.block.body);
    if MODULE_META_ARGUMENTS.contains(&name) || matches!(name, "lifecycle" | "locals" | "provider")
    {
        let span = variable.block.labels.first().map(|label| label.span);
        let diagnostic = RULE.at(span, format!("a variable cannot be named `{name}`"));
        sink.push(diagnostic.with_help("`module` blocks reserve that name"));
    }
    let declared = body
        .attribute("type")
        .and_then(|it| read_type(&it.value, transform, sink));
    let Some(default) = body.attribute("default").map(|argument| &argument.value) else {
        return;
    };
    let Some(value) = constant(default, "a default", sink) else {
        return;
    };
    let nullable = body
        .attribute("nullable")
        .and_then(|it| it.value.evaluate().ok());
    if value.is_null() && nullable == Some(false.into()) {
        let summary = format!("the default of `{name}` is null, but it is not `nullable`");
        sink.push(RULE.at(default.span, summary));
    } else if let Some(Err(error)) = declared.map(|declared| declared.convert(&value)) {
        let summary = format!("the default of `{name}` does not fit its type: {error}");
        sink.push(RULE.at(default.span, summary));
    }
}

fn read_type(
    written: &Expr,
    transform: Option<Transform>,
    sink: &mut DiagnosticSink,
) -> Option<Type> {
    if written.as_string().is_some() && transform.is_some_and(|it| it > Transform::V0_12) {
        let diagnostic = RULE.at(written.span, "only Terraform 0.12 reads a type in quotes");
        sink.push(diagnostic.with_help("remove the quotes, as in `string` or `list(string)`"));
        return None;
    }
    Type::from_expr(written)
        .map_err(|error| invalid(error, sink))
        .ok()
}

/// Every version constraint of a module.
fn versions(module: &Module) -> impl Iterator<Item = &Expr> {
    let blocks = module
        .merged_of("provider")
        .chain(module.merged_of("module"));
    let arguments = blocks.filter_map(|block| block.body.attribute("version"));
    let required = module
        .required_providers
        .values()
        .filter_map(|it| it.version.as_ref());
    arguments
        .chain(&module.required_versions)
        .map(|argument| &argument.value)
        .chain(required)
}

fn version_constraint(written: &Expr, sink: &mut DiagnosticSink) {
    let summary = match string_of(written).map(|text| text.parse::<VersionConstraint>()) {
        Some(Ok(_)) => return,
        Some(Err(error)) => error.to_string(),
        None => "a version constraint must be constant text".to_owned(),
    };
    sink.push(RULE.at(written.span, summary));
}
