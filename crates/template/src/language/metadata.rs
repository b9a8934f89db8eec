//! Reads the `Metadata` section, and checks the parameter names in it and in form settings.

use rostf_syntax::source::Span;
use rostf_syntax::yaml::{Node, NodeKind};
use serde_json::{Map, Value};

use super::section_file::{SectionParts, merged};
use crate::diagnostic::DiagnosticSink;
use crate::language::link;
use crate::language::link::Part;
use crate::language::parameter::Parameters;
use crate::language::pseudo::PseudoParameter;
use crate::language::rules::unknown_reference;
use crate::template::Template;

/// The key of `Metadata` that describes the form.
pub(crate) const INTERFACE: &str = "ALIYUN::ROS::Interface";

/// The key that lists named sets of parameter values. It is a key of `Metadata` or of [`INTERFACE`].
pub(crate) const PRESETS: &str = "PredefinedParameters";

/// Reads the section and merges it with the file `.metadata`. If both set a key of
/// `ALIYUN::ROS::Interface`, the section takes precedence.
pub(crate) fn read(
    template: &Template,
    parameters: &Parameters,
    sink: &mut DiagnosticSink,
) -> Map<String, Value> {
    let parts = SectionParts::read(
        template,
        "Metadata",
        template.sections.metadata.as_ref(),
        sink,
    );
    let interface =
        merged([&parts.section, &parts.file].map(|layer| layer.as_ref()?.get(INTERFACE)));
    let setting = |key: &str| interface.get(key).map(|entry| entry.value());

    for layer in [&parts.section, &parts.file].into_iter().flatten() {
        conceal_presets(layer, parameters, sink);
    }
    let mut references = References { parameters, sink };
    for group in items(setting("ParameterGroups")) {
        references.names("`ParameterGroups`", group.get("Parameters"));
    }
    references.names("`Hidden`", setting("Hidden"));
    for settings in parameters
        .form_settings
        .iter()
        .chain(setting("Definitions"))
    {
        references.links(settings);
    }

    let json = |(key, entry): (&str, &rostf_syntax::yaml::Entry)| match key {
        INTERFACE if !interface.is_empty() => {
            let settings = interface
                .iter()
                .map(|(key, entry)| (*key, entry.value().to_json()));
            (key.to_owned(), settings.collect())
        }
        _ => (key.to_owned(), entry.value().to_json()),
    };
    parts.entries().into_iter().map(json).collect()
}

/// A copy of `metadata` with `******` in place of each secret value of a preset.
pub(crate) fn mask(metadata: &Map<String, Value>, parameters: &Parameters) -> Map<String, Value> {
    let mask_presets = |presets: Option<&mut Value>| {
        let presets = presets.and_then(Value::as_array_mut).into_iter().flatten();
        let sets = presets.filter_map(|preset| preset.get_mut("Parameters")?.as_object_mut());
        for (name, value) in sets.flatten() {
            if let Some(parts) = parameters.secrets.get(name) {
                *value = parts.mask(value);
            }
        }
    };
    let mut masked = metadata.clone();
    mask_presets(masked.get_mut(PRESETS));
    mask_presets(masked.get_mut(INTERFACE).and_then(|it| it.get_mut(PRESETS)));
    masked
}

/// Conceals the secret values of the presets in the section, or in the file `.metadata`.
fn conceal_presets(metadata: &Node, parameters: &Parameters, sink: &mut DiagnosticSink) {
    let holders = [Some(metadata), metadata.get(INTERFACE)]
        .into_iter()
        .flatten();
    let presets = holders.flat_map(|holder| items(holder.get(PRESETS)));
    let sets = presets.filter_map(|preset| preset.get("Parameters")?.as_mapping());
    for entry in sets.flat_map(|values| values.iter()) {
        if let Some(parts) = parameters.secrets.get(entry.key()) {
            parts.conceal_value(entry.value(), sink.sources_mut());
        }
    }
}

fn items(list: Option<&Node>) -> &[Node] {
    list.and_then(Node::as_sequence).unwrap_or_default()
}

struct References<'a> {
    parameters: &'a Parameters,
    sink: &'a mut DiagnosticSink,
}

impl References<'_> {
    fn names(&mut self, holder: &str, list: Option<&Node>) {
        for item in items(list) {
            if let Some(name) = item.text() {
                self.check(holder, name, item.span());
            }
        }
    }

    fn links(&mut self, settings: &Node) {
        match settings.kind() {
            NodeKind::Scalar(scalar) => {
                for part in link::parts(scalar.text()) {
                    if let Part::Link(link) = part
                        && !link.parameter.is_empty()
                    {
                        self.check("a link", link.parameter, settings.span());
                    }
                }
            }
            NodeKind::Sequence(items) => items.iter().for_each(|item| self.links(item)),
            NodeKind::Mapping(entries) => {
                entries.iter().for_each(|entry| self.links(entry.value()))
            }
        }
    }

    fn check(&mut self, holder: &str, name: &str, span: Span) {
        let pseudo = PseudoParameter::for_variable(name).or(PseudoParameter::for_reference(name));
        if pseudo.is_none() && self.parameters.lacks(name) {
            self.sink.push_with(&unknown_reference::RULE, || {
                unknown_reference::diagnostic(holder, name, span, self.parameters.names())
            });
        }
    }
}
