//! Marks the places in a template's text that hold a secret, so that the text shows asterisks there.

use rostf_syntax::hcl::{Block, Expr, ExprKind};
use rostf_syntax::source::Sources;
use rostf_syntax::yaml::{Mapping, Node, NodeKind};
use serde_json::{Map, Value};

use super::secret_parts::{SecretParts, VALUE_KEYS};
use crate::base::secret::{MASK, contains_mask};
use crate::template::Template;

/// Conceals the defaults and the tfvars values of each parameter whose name `is_secret` accepts.
pub(crate) fn conceal_defaults(
    template: &Template,
    is_secret: impl Fn(&str) -> bool,
    sources: &mut Sources,
) {
    let whole = SecretParts::whole();
    let listed = template.sections.parameters.as_ref();
    if let Some(listed) = listed.and_then(Node::as_mapping) {
        for entry in listed.iter().filter(|it| is_secret(it.key())) {
            if let Some(written) = entry.value().as_mapping() {
                whole.conceal_definition(written, sources);
            }
        }
    }
    for module in template.modules.iter() {
        for block in module.written_of("variable") {
            if !is_secret(block.labels.first().map_or("", |label| label.as_str())) {
                continue;
            }
            whole.conceal_variable(block, sources);
            // A description in JSON can have a `Default` too.
            if let Some(description) = block.body.attribute("description")
                && sources.slice(description.value.span).contains("Default")
            {
                sources.conceal(description.value.span);
            }
        }
    }
    for file in template.workspace.values_files() {
        for setting in file.body.iter().flat_map(|body| &body.attributes) {
            if is_secret(setting.name.as_str()) {
                sources.conceal(setting.value.span);
            }
        }
    }
}

impl SecretParts {
    /// Conceals the secrets in an entry of `Parameters`, or in a JSON description.
    pub(super) fn conceal_definition(&self, written: &Mapping, sources: &mut Sources) {
        for entry in VALUE_KEYS.into_iter().filter_map(|key| written.entry(key)) {
            let definition = Map::from_iter([(entry.key().to_owned(), entry.value().to_json())]);
            let masked = self.mask_definition(&definition);
            conceal_node(entry.value(), &masked[entry.key()], sources);
        }
    }

    /// Conceals the secrets in a `variable` block: those in its `default`, and those in the
    /// defaults of its type's optional attributes.
    pub(super) fn conceal_variable(&self, block: &Block, sources: &mut Sources) {
        if let Some(default) = block.body.attribute("default") {
            self.conceal_expression(&default.value, sources);
        }
        if let Some(kind) = block.body.attribute("type") {
            self.conceal_optional_defaults(&kind.value, "", sources);
        }
    }

    /// Conceals the secrets in a value that is written in YAML or JSON.
    pub(crate) fn conceal_value(&self, written: &Node, sources: &mut Sources) {
        conceal_node(written, &self.mask(&written.to_json()), sources);
    }

    /// Conceals the secrets in a value that is written in HCL.
    pub(super) fn conceal_expression(&self, written: &Expr, sources: &mut Sources) {
        let is_secret = |value| contains_mask(&self.mask(&value));
        if written.evaluate().map_or(true, is_secret) {
            sources.conceal(written.span);
        }
    }

    /// `path` is the dotted path of the field whose type is `kind`.
    fn conceal_optional_defaults(&self, kind: &Expr, path: &str, sources: &mut Sources) {
        if !self.touches(path) {
            return;
        }
        match &kind.kind {
            ExprKind::Object(fields) => {
                for field in fields {
                    let path = match self.is_whole() {
                        true => String::new(),
                        false => format!("{path}.{}", field.name().unwrap_or_default()),
                    };
                    self.conceal_optional_defaults(&field.value, &path, sources);
                }
            }
            ExprKind::Call(call) => {
                if let Some(inner) = call.arguments.first() {
                    self.conceal_optional_defaults(inner, path, sources);
                }
                if let Some(default) = call.arguments.get(1) {
                    Self::whole().conceal_expression(default, sources);
                }
            }
            _ => {}
        }
    }
}

/// Conceals each part of `written` for which `masked`, its masked copy, has [`MASK`].
fn conceal_node(written: &Node, masked: &Value, sources: &mut Sources) {
    match written.kind() {
        _ if masked == MASK => sources.conceal(written.span()),
        NodeKind::Scalar(_) => {}
        NodeKind::Sequence(items) => {
            for (index, item) in items.iter().enumerate() {
                conceal_node(item, &masked[index], sources);
            }
        }
        NodeKind::Mapping(entries) => {
            for entry in entries.iter() {
                conceal_node(entry.value(), &masked[entry.key()], sources);
            }
        }
    }
}
