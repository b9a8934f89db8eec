//! Finds uses of the language features that only some supported engines have.

use rostf_syntax::hcl::{Attribute, Block, Body};
use rostf_syntax::source::Span;

use super::usage::{EvaluationMode, FunctionCall, Reference, Usage};
use super::{Module, ResourceMode, functions};
use crate::base::transform::Transform;

/// The language experiment that provided `optional()` before `optional()` became a stable feature.
/// The experimental form takes no default value.
pub(crate) const OPTIONAL_EXPERIMENT: &str = "module_variable_optional_attrs";

/// Whether an `experiments` argument lists no experiment other than [`OPTIONAL_EXPERIMENT`].
pub(crate) fn enables_only_optional_attributes(experiments: &Attribute) -> bool {
    let names = experiments.value.as_tuple();
    names.is_some_and(|all| {
        all.iter()
            .all(|it| it.as_keyword() == Some(OPTIONAL_EXPERIMENT))
    })
}

/// Marks a feature that is newer than every Transform.
const UNSUPPORTED: Option<Transform> = None;

/// Built-in blocks and arguments, each with its path of enclosing block kinds and the oldest
/// Transform that supports it.
const KEYWORDS: &[(&[&str], Option<Transform>)] = &[
    (&["variable", "sensitive"], Some(Transform::V0_15)),
    (&["module", "count"], Some(Transform::V0_15)),
    (&["module", "for_each"], Some(Transform::V0_15)),
    (&["module", "depends_on"], Some(Transform::V0_15)),
    (&["terraform", "provider_meta"], Some(Transform::V0_15)),
    (&["terraform", "language"], Some(Transform::V0_15)),
    (&["moved"], Some(Transform::V1_1)),
    (&["variable", "nullable"], Some(Transform::V1_1)),
    (
        &["resource", "lifecycle", "precondition"],
        Some(Transform::V1_2),
    ),
    (
        &["resource", "lifecycle", "postcondition"],
        Some(Transform::V1_2),
    ),
    (
        &["resource", "lifecycle", "replace_triggered_by"],
        Some(Transform::V1_2),
    ),
    (
        &["data", "lifecycle", "precondition"],
        Some(Transform::V1_2),
    ),
    (
        &["data", "lifecycle", "postcondition"],
        Some(Transform::V1_2),
    ),
    (&["output", "precondition"], Some(Transform::V1_2)),
    (&["import"], Some(Transform::V1_5)),
    (&["check"], Some(Transform::V1_5)),
    (&["removed"], Some(Transform::V1_7)),
    (&["import", "for_each"], Some(Transform::V1_7)),
    (&["provider", "for_each"], UNSUPPORTED),
    (&["variable", "ephemeral"], UNSUPPORTED),
    (&["variable", "deprecated"], UNSUPPORTED),
    (&["output", "ephemeral"], UNSUPPORTED),
    (&["output", "deprecated"], UNSUPPORTED),
    (&["import", "identity"], UNSUPPORTED),
    (&["resource", "lifecycle", "enabled"], UNSUPPORTED),
    (&["resource", "lifecycle", "action_trigger"], UNSUPPORTED),
    (&["data", "lifecycle", "enabled"], UNSUPPORTED),
    (&["module", "lifecycle"], UNSUPPORTED),
];

/// One use of a version-dependent feature.
pub(crate) struct Feature {
    /// The feature's name. It completes the sentence "Terraform 1.2 does not support …".
    pub(crate) what: String,
    pub(crate) span: Span,
    /// The oldest Transform that supports the feature. `None` if no Transform does.
    pub(crate) since: Option<Transform>,
}

pub(crate) fn used_by(module: &Module, usage: &Usage<'_>) -> Vec<Feature> {
    let mut finder = Finder {
        has_validation_experiment: module.has_experiment("variable_validation"),
        has_optional_experiment: module.has_experiment(OPTIONAL_EXPERIMENT),
        found: Vec::new(),
    };
    module.written.iter().for_each(|block| finder.block(block));
    finder.providers(module);
    usage.calls.iter().for_each(|call| finder.call(call));
    usage
        .references
        .iter()
        .for_each(|reference| finder.reference(reference, module));
    finder.found
}

struct Finder {
    has_validation_experiment: bool,
    has_optional_experiment: bool,
    found: Vec<Feature>,
}

impl Finder {
    fn add(&mut self, what: impl Into<String>, span: Span, since: impl Into<Option<Transform>>) {
        self.found.push(Feature {
            what: what.into(),
            span,
            since: since.into(),
        });
    }

    fn block(&mut self, block: &Block) {
        let kind = block.kind.as_str();
        for (path, since) in KEYWORDS.iter().filter(|(path, _)| path[0] == kind) {
            match path[1..] {
                [] => self.add(format!("`{kind}` blocks"), block.kind.span, *since),
                [.., last] => find_spans(&block.body, &path[1..], &mut |span| {
                    self.add(format!("`{last}` in `{kind}` blocks"), span, *since);
                }),
            }
        }
        match (kind, block.labels.first()) {
            ("variable", _) => block
                .body
                .blocks_of("validation")
                .for_each(|it| self.validation(it)),
            ("resource", Some(type_name)) if type_name.as_str() == "terraform_data" => {
                self.add("`terraform_data`", type_name.span, Transform::V1_4);
            }
            ("import", _) => self.import(&block.body),
            _ => {}
        }
    }

    fn validation(&mut self, block: &Block) {
        if !self.has_validation_experiment {
            self.add(
                "`validation` in `variable` blocks",
                block.kind.span,
                Transform::V0_15,
            );
        }
        if let Some(message) = block.body.attribute("error_message")
            && message.value.evaluate().is_err()
        {
            self.add(
                "a computed `error_message`",
                message.value.span,
                Transform::V1_2,
            );
        }
    }

    fn import(&mut self, body: &Body) {
        if let Some(id) = body.attribute("id")
            && id.value.evaluate().is_err()
            && body.attribute("for_each").is_none()
        {
            self.add(
                "a computed `id` in `import` blocks",
                id.value.span,
                Transform::V1_6,
            );
        }
    }

    fn providers(&mut self, module: &Module) {
        for (name, required) in &module.required_providers {
            // Terraform 0.12 ignores `source`, and would treat the local name as the provider's
            // name.
            if required
                .source
                .as_ref()
                .is_ok_and(|it| !it.name().eq_ignore_ascii_case(name))
            {
                self.add(
                    "a provider under another name",
                    required.name,
                    Transform::V0_15,
                );
            }
        }
    }

    fn call(&mut self, found: &FunctionCall<'_>) {
        let call = found.call;
        if found.site.mode == EvaluationMode::Static {
            if found.site.argument == Some("type") && call.name.as_str() == "optional" {
                let is_early = self.has_optional_experiment && call.arguments.len() == 1;
                let since = if is_early {
                    Transform::V0_15
                } else {
                    Transform::V1_3
                };
                self.add("`optional()` in types", call.name.span, since);
            }
        } else if let Some(first) = call.namespace.first() {
            let span = first.span.to(call.name.span);
            match call.namespace.get(1).map(|name| name.as_str()) {
                Some("terraform") => {
                    self.add("the built-in provider's functions", span, UNSUPPORTED)
                }
                _ => self.add("function names with `::`", span, Transform::V1_7),
            }
        } else if let Some(since) = functions::since(&call.name).filter(|it| *it > Transform::V0_12)
        {
            self.add(
                format!("the function `{}`", call.name),
                call.name.span,
                since,
            );
        }
    }

    fn reference(&mut self, reference: &Reference<'_>, module: &Module) {
        let (root, block) = (reference.root, reference.site.block);
        let name = reference.name(0).map_or("", |name| name.as_str());
        if block.kind.as_str() == "variable" {
            let is_own = block.labels.first().is_some_and(|own| own.as_str() == name);
            // Names that do not exist are reported by the rule `undeclared`.
            let is_other = match root.as_str() {
                "var" => !is_own && module.variables.contains_key(name),
                "local" => module.locals.contains_key(name),
                "module" => module.calls.contains_key(name),
                "data" => module
                    .resources
                    .contains_key(&(ResourceMode::Data, name.to_owned())),
                root => module
                    .resources
                    .contains_key(&(ResourceMode::Managed, root.to_owned())),
            };
            if is_other {
                self.add(
                    "a validation that reads more than its variable",
                    root.span,
                    UNSUPPORTED,
                );
            }
        } else if root.as_str() == "tofu" && name == "workspace" {
            self.add("`tofu.workspace`", root.span, Transform::V1_8);
        }
    }
}

/// Calls `found` with the span of each block and argument at `path` in `body`.
fn find_spans(body: &Body, path: &[&str], found: &mut impl FnMut(Span)) {
    match path {
        [] => {}
        [last] => {
            body.attribute(last)
                .into_iter()
                .for_each(|argument| found(argument.name.span));
            body.blocks_of(last)
                .for_each(|block| found(block.kind.span));
        }
        [first, rest @ ..] => body
            .blocks_of(first)
            .for_each(|it| find_spans(&it.body, rest, found)),
    }
}
