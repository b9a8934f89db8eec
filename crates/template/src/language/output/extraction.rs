//! Finds a template's outputs.

use rostf_syntax::hcl::Block;
use rostf_syntax::yaml::{Entry, Node};
use serde_json::{Map, Value};

use super::{Output, OutputOrigin};
use crate::base::text::is_language_tag;
use crate::diagnostic::DiagnosticSink;
use crate::document::rules::section_shape;
use crate::language::children::ChildModules;
use crate::language::condition::Scope;
use crate::language::description::{Description, is_sensitive};
use crate::language::parameter_type::boolean;
use crate::language::rules::{output_condition, output_undefined};
use crate::module::Module;
use crate::template::Template;

/// Reads the outputs listed in `Outputs`, followed by the root module's other outputs.
pub(crate) fn read(
    template: &Template,
    children: &ChildModules<'_>,
    scope: &Scope<'_>,
    sink: &mut DiagnosticSink,
) -> Vec<Output> {
    let root = template.modules.root();
    let section = template
        .sections
        .outputs
        .as_ref()
        .and_then(Node::as_mapping);
    let mut outputs = Vec::new();
    for entry in section.iter().flat_map(|section| section.iter()) {
        let declared = root.and_then(|root| find(entry, root, children, sink));
        outputs.extend(listed(entry, declared, scope, sink));
    }
    for (name, output) in root.iter().flat_map(|root| &root.outputs) {
        if section.is_none_or(|section| section.get(name).is_none()) {
            outputs.push(extracted(name, &output.block, sink));
        }
    }
    outputs
}

/// The Terraform output that an entry of `Outputs` refers to.
struct Declared {
    origin: OutputOrigin,
    is_sensitive: bool,
}

fn find(
    entry: &Entry,
    root: &Module,
    children: &ChildModules,
    sink: &mut DiagnosticSink,
) -> Option<Declared> {
    let (name, span) = (entry.key(), entry.key_span());
    if let Some(output) = root.outputs.get(name) {
        return Some(Declared {
            origin: OutputOrigin::Root,
            is_sensitive: is_sensitive(&output.block),
        });
    }
    let mut holders = Vec::new();
    for child in &children.local {
        if let Some(output) = child.module.outputs.get(name) {
            holders.extend(
                child
                    .calls
                    .iter()
                    .map(|call| (*call, is_sensitive(&output.block))),
            );
        }
    }
    // A registry module's outputs are unknown here, so assume that the output exists. If it does
    // not, the engine reports the error.
    if let ([], [call]) = (holders.as_slice(), children.remote.as_slice())
        && rostf_syntax::hcl::is_identifier(name)
    {
        holders.push((call, false));
    }
    if let [(call, is_sensitive)] = holders.as_slice()
        && !call.is_repeated()
    {
        let origin = OutputOrigin::Module(call.name.clone());
        return Some(Declared {
            origin,
            is_sensitive: *is_sensitive,
        });
    }
    if children.are_known && !root.may_declare(name) {
        let modules = children
            .local
            .iter()
            .map(|child| child.module)
            .chain([root]);
        let names = modules
            .flat_map(|module| module.outputs.keys())
            .map(String::as_str);
        sink.push_with(&output_undefined::RULE, || match holders.as_slice() {
            [] => output_undefined::unknown(name, span, names),
            _ => output_undefined::ambiguous(name, span),
        });
    }
    None
}

fn listed(
    entry: &Entry,
    declared: Option<Declared>,
    scope: &Scope<'_>,
    sink: &mut DiagnosticSink,
) -> Option<Output> {
    let (name, written) = (entry.key(), entry.value());
    let mut definition = match written.to_json() {
        Value::Object(keys) => keys,
        Value::Null => Map::new(),
        _ => {
            let summary = format!(
                "output `{name}` must be a mapping, not {}",
                written.describe()
            );
            let help = "write `Value: null` under it to return Terraform's value";
            sink.push(
                section_shape::RULE
                    .at(written.span(), summary)
                    .with_help(help),
            );
            return None;
        }
    };
    definition.entry("Value").or_insert(Value::Null);
    if let Some(condition) = written
        .as_mapping()
        .and_then(|keys| keys.entry("Condition"))
    {
        sink.push(output_condition::diagnostic(name, condition.key_span()));
    }
    let value = written.get("Value").filter(|value| !value.is_null());
    let computed = value.map(|value| OutputOrigin::Computed(scope.output_value(value, sink)));
    let no_echo = definition.get("NoEcho").filter(|flag| !flag.is_null());
    let declared = declared?;
    Some(Output {
        name: name.to_owned(),
        is_secret: declared.is_sensitive
            || no_echo.is_some_and(|flag| boolean(flag) != Some(false)),
        definition,
        origin: computed.unwrap_or(declared.origin),
    })
}

fn extracted(name: &str, block: &Block, sink: &mut DiagnosticSink) -> Output {
    let mut definition = Map::from_iter([("Value".to_owned(), Value::Null)]);
    match Description::read(block, sink) {
        Some(Description::Plain(text)) => {
            definition.insert("Description".into(), text.into());
        }
        Some(Description::Json(keys)) => {
            let json = |entry: &Entry| (entry.key().to_owned(), entry.value().to_json());
            let is_translation =
                |entry: &Entry| is_language_tag(entry.key()) && entry.value().as_str().is_some();
            if !keys.is_empty() && keys.iter().all(is_translation) {
                definition.insert("Description".into(), keys.iter().map(json).collect());
            }
            let captions = ["Description", "Label"]
                .into_iter()
                .filter_map(|key| keys.entry(key));
            definition.extend(captions.map(json));
        }
        None => {}
    }
    Output {
        name: name.to_owned(),
        definition,
        is_secret: is_sensitive(block),
        origin: OutputOrigin::Root,
    }
}
