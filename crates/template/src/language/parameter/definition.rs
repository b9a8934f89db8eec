//! Builds one parameter from its entry in `Parameters`, or from its variable.

use rostf_syntax::hcl::Type;
use rostf_syntax::source::{Sources, Span};
use rostf_syntax::yaml::{Entry, Mapping, Node};
use serde_json::{Map, Value};

use super::variable::Declaration;
use super::{Constraints, Fallbacks, Parameter, ParameterType, SecretParts, boolean};
use crate::base::budget::Budget;
use crate::diagnostic::DiagnosticSink;
use crate::language::description::{Description, name_span};
use crate::language::rules::{ambiguous_scalar, parameter_definition, parameter_type};

pub(crate) const KEYS: &[&str] = &[
    "Type",
    "Default",
    "AllowedValues",
    "AllowedPattern",
    "MinLength",
    "MaxLength",
    "MinValue",
    "MaxValue",
    "NoEcho",
    "Confirm",
    "Label",
    "Description",
    "ConstraintDescription",
    "Required",
    "TextArea",
    "ReadOnly",
    "Placeholder",
    "AssociationProperty",
    "AssociationPropertyMetadata",
];

/// The keys of a parameter's definition, before validation.
pub(super) struct Definition<'a> {
    name: &'a str,
    span: Span,
    keys: Map<String, Value>,
    /// The entry in `Parameters`, or the JSON description.
    written: Option<Mapping>,
    is_listed: bool,
    /// Whether `Default` comes from `Parameters` or a JSON description, and not from the variable's
    /// `default`.
    has_own_default: bool,
}

impl<'a> Definition<'a> {
    /// Takes an entry of `Parameters` exactly as it is written.
    pub(super) fn listed(entry: &'a Entry, written: &Mapping, sink: &mut DiagnosticSink) -> Self {
        let name = entry.key();
        for key in unknown_keys(written) {
            sink.push(parameter_definition::ignored_key(name, key, KEYS));
        }
        let keys = written
            .iter()
            .map(|key| (key.key().to_owned(), key.value().to_json()));
        Self {
            name,
            span: entry.key_span(),
            keys: keys.collect(),
            written: Some(written.clone()),
            is_listed: true,
            has_own_default: written.get("Default").is_some(),
        }
    }

    pub(super) fn extracted(
        name: &'a str,
        variable: &Declaration,
        sink: &mut DiagnosticSink,
    ) -> Self {
        let default = variable.extracted_default();
        let mut keys = Map::new();
        keys.insert(
            "Type".into(),
            variable.extracted_type(default.as_ref()).name().into(),
        );
        keys.extend(default.map(|default| ("Default".into(), default)));
        keys.extend(
            variable
                .is_sensitive
                .then(|| ("NoEcho".into(), true.into())),
        );
        let written = match Description::read(variable.block, sink) {
            Some(Description::Json(written)) => Some(written),
            Some(Description::Plain(text)) => {
                keys.insert("Description".into(), text.into());
                None
            }
            None => None,
        };
        let mut has_own_default = false;
        if let Some(written) = &written {
            for key in unknown_keys(written) {
                sink.push(parameter_definition::unknown_key(name, key, KEYS));
            }
            for entry in written.iter() {
                let (key, value) = (entry.key(), entry.value());
                if !(value.is_null() && matches!(key, "Type" | "Default" | "NoEcho")) {
                    has_own_default |= key == "Default";
                    keys.insert(key.to_owned(), value.to_json());
                }
            }
        }
        let span = name_span(variable.block);
        Self {
            name,
            span,
            keys,
            written,
            is_listed: false,
            has_own_default,
        }
    }

    pub(super) fn name(&self) -> &str {
        self.name
    }

    pub(super) fn node(&self, key: &str) -> Option<&Node> {
        self.written.as_ref()?.get(key)
    }

    fn span_of(&self, key: &str) -> Span {
        self.node(key).map_or(self.span, Node::span)
    }

    /// Finds the secret parts of the parameter's value, and conceals the secrets that the
    /// definition holds. `variable` is `None` if no variable has the parameter's name.
    pub(super) fn conceal_secrets(
        &self,
        variable: Option<&Declaration>,
        sources: &mut Sources,
    ) -> Option<SecretParts> {
        let is_sensitive = variable.is_some_and(|it| it.is_sensitive);
        let kind = variable.map_or(&Type::Any, Declaration::variable_type);
        let parts = SecretParts::of(&self.keys, is_sensitive, kind)?;
        if let Some(written) = &self.written {
            parts.conceal_definition(written, sources);
        }
        Some(parts)
    }

    /// Validates the keys and builds the parameter. Returns `None` if the type or a constraint is
    /// invalid.
    pub(super) fn into_parameter(
        mut self,
        variable: &Declaration,
        secret_parts: Option<SecretParts>,
        budget: &Budget,
        sink: &mut DiagnosticSink,
    ) -> Option<Parameter> {
        if self
            .keys
            .get("NoEcho")
            .is_some_and(|flag| !flag.is_null() && boolean(flag).is_none())
        {
            self.report_bad_key("NoEcho", "must be true or false", sink);
        }
        let kind = self.kind(variable, sink)?;
        self.keep_scalars_as_written(kind, sink);
        let constraints = Constraints::read(&self.keys, kind)
            .map_err(|errors| {
                errors
                    .iter()
                    .for_each(|error| self.report_bad_key(error.key, &error.problem, sink));
            })
            .ok()?;
        let default = self.keys.get("Default").cloned();
        let (fallbacks, default_span) = if self.has_own_default {
            (
                Fallbacks {
                    ros_default: default,
                    ..Fallbacks::default()
                },
                self.span_of("Default"),
            )
        } else {
            let span = variable
                .argument("default")
                .map_or(self.span, |default| default.span);
            (
                Fallbacks {
                    variable_default: default,
                    ..Fallbacks::default()
                },
                span,
            )
        };
        let parameter = Parameter {
            name: self.name.to_owned(),
            kind,
            secret_parts,
            on_null: variable.on_null(),
            definition: self.keys,
            constraints,
            variable_type: variable.variable_type().clone(),
            takes_collection: variable.takes_collection(),
            span: self.span,
            module_calls: Vec::new(),
            fallbacks,
        };
        // A variable's `default` is always a plain value, never a reference to the parameter store.
        if let Some(default) = parameter
            .default()
            .filter(|_| self.has_own_default || !kind.is_oos())
            && let Err(problem) = parameter.convert_and_check(default, budget)
        {
            sink.push(parameter_definition::bad_key(
                self.name,
                "Default",
                &problem,
                default_span,
            ));
        }
        Some(parameter)
    }

    fn report_bad_key(&self, key: &str, problem: &str, sink: &mut DiagnosticSink) {
        sink.push(parameter_definition::bad_key(
            self.name,
            key,
            problem,
            self.span_of(key),
        ));
    }

    fn kind(&self, variable: &Declaration, sink: &mut DiagnosticSink) -> Option<ParameterType> {
        let Some(written) = self.keys.get("Type").filter(|written| !written.is_null()) else {
            sink.push(parameter_definition::missing_type(self.name, self.span));
            return None;
        };
        let span = self.span_of("Type");
        let Some(kind) = written.as_str().and_then(ParameterType::named) else {
            sink.push(parameter_definition::unknown_type(self.name, written, span));
            return None;
        };
        if self.node("Type").is_some_and(|node| !node.is_null()) && !variable.accepts(kind) {
            let accepted = ParameterType::ALL
                .into_iter()
                .filter(|kind| variable.accepts(*kind));
            sink.push(parameter_type::not_accepted(
                self.name, kind, accepted, span,
            ));
            return None;
        }
        Some(kind)
    }

    /// For text types, keeps scalars such as `NO` and `00731` as written. YAML would read them as a
    /// Boolean and a number.
    fn keep_scalars_as_written(&mut self, kind: ParameterType, sink: &mut DiagnosticSink) {
        if matches!(
            kind,
            ParameterType::Number | ParameterType::Boolean | ParameterType::Json
        ) {
            return;
        }
        let Some(written) = &self.written else { return };
        let warns = self.is_listed && kind == ParameterType::String;
        for key in ["Default", "AllowedValues"] {
            let (Some(node), Some(value)) = (written.get(key), self.keys.get_mut(key)) else {
                continue;
            };
            let (nodes, values) = match (node.as_sequence(), value) {
                (Some(nodes), Value::Array(values)) => (nodes, values.as_mut_slice()),
                (_, value) => (std::slice::from_ref(node), std::slice::from_mut(value)),
            };
            for (node, value) in nodes.iter().zip(values) {
                if let Some(scalar) = node.as_scalar().filter(|scalar| scalar.is_ambiguous()) {
                    if warns {
                        sink.push(ambiguous_scalar::diagnostic(
                            self.name,
                            value,
                            node,
                            sink.sources(),
                        ));
                    }
                    *value = scalar.text().into();
                }
            }
        }
    }
}

fn unknown_keys(written: &Mapping) -> impl Iterator<Item = &Entry> {
    written.iter().filter(|entry| !KEYS.contains(&entry.key()))
}
