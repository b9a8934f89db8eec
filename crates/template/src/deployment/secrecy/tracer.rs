//! Evaluates every declaration of every module call repeatedly, until it finds no new secret place.
//!
//! A declaration is evaluated again only when a place that it reads has changed. This needs no
//! recursion, so a long chain or a cycle of references does no harm.

use std::collections::VecDeque;
use std::rc::Rc;

use rostf_syntax::hcl::{Attribute, Block, ExprKind, Step};
use serde_json::Value;

use super::expression::{Scope, local_address};
use super::places::{Kind, Place, SecretPlaces};
use super::resource::{self, ResourceObjects};
use super::tree::{Secrecy, SecrecyTree};
use crate::base::collections::{HashMap, HashSet, IndexSet};
use crate::deployment::Deployment;
use crate::deployment::binding::holds_secret;
use crate::language::description::is_sensitive;
use crate::language::output::OutputOrigin;
use crate::language::parameter::Parameter;
use crate::module::{Module, ModuleBlock, ModuleSource, Modules, Output, Resource, Variable};

/// A shorter secret is not searched for inside a value, because the value's other text may contain
/// it by chance. All of that value is hidden instead.
const MIN_EMBEDDED_BYTES: usize = 6;

/// One declaration in one call of a module.
struct Node<'a> {
    module: &'a Module,
    /// The address of the call with a dot at its end, or nothing for the root module.
    prefix: Rc<str>,
    declaration: Declaration<'a>,
}

enum Declaration<'a> {
    Variable(&'a Variable),
    Local(&'a Attribute),
    Resource(&'a Resource),
    Call(&'a ModuleBlock),
    Output(&'a Output),
    Import(&'a Block),
}

impl Deployment {
    /// Finds every place whose value comes from a secret parameter, from a secret attribute of one
    /// of `objects`, or from a place in `known`. The result includes `known`.
    pub fn secret_places(
        &self,
        known: SecretPlaces,
        objects: &ResourceObjects<'_>,
    ) -> SecretPlaces {
        let mut places = known;
        let parameters = self.add_parameters(&mut places);
        let nodes = nodes(&self.compiled().template().modules);
        let mut readers = HashMap::<Place, IndexSet<usize>>::default();
        let mut queue: VecDeque<_> = (0..nodes.len()).collect();
        let mut is_queued = vec![true; nodes.len()];
        while let Some(index) = queue.pop_front() {
            is_queued[index] = false;
            let node = &nodes[index];
            let mut scope = Scope::new(&places, node.module, &node.prefix);
            let results = node.evaluate(&mut scope, objects, &parameters);
            for place in scope.read {
                readers.entry(place).or_default().insert(index);
            }
            for (place, parts) in results {
                let affected = readers.get(&place);
                if places.add(place, &parts) {
                    for &reader in affected.into_iter().flatten() {
                        if !std::mem::replace(&mut is_queued[reader], true) {
                            queue.push_back(reader);
                        }
                    }
                }
            }
        }
        self.add_declared_outputs(&mut places);
        places.remove_all(Kind::Argument);
        places.remove_all(Kind::Named);
        places
    }

    /// Returns the variables that receive the secret parameters.
    fn add_parameters(&self, places: &mut SecretPlaces) -> HashSet<Place> {
        let mut variables = HashSet::default();
        for parameter in self.compiled().parameters() {
            let name = parameter.name();
            let Some(value) = self.0.values.get(name).filter(|_| holds_secret(parameter)) else {
                continue;
            };
            let calls = parameter.module_calls.iter();
            let in_root = parameter.module_calls.is_empty().then(String::new);
            for prefix in calls.map(|call| format!("module.{call}.")).chain(in_root) {
                let variable = (Kind::Argument, format!("{prefix}var.{name}"));
                places.add(variable.clone(), &parameter_tree(parameter, value));
                variables.insert(variable);
            }
        }
        variables
    }

    /// Adds what the `Outputs` section says about the stack's outputs.
    fn add_declared_outputs(&self, places: &mut SecretPlaces) {
        for output in self.compiled().outputs() {
            let name = output.name();
            let parts = match &output.origin {
                _ if output.is_secret() => Secrecy::Derived.into(),
                OutputOrigin::Module(call) => {
                    let outputs = places.get(Kind::Named, &format!("module.{call}"));
                    outputs.member(name)
                }
                OutputOrigin::Root | OutputOrigin::Computed(_) => continue,
            };
            places.add((Kind::Output, name.to_owned()), &parts);
        }
    }
}

fn parameter_tree(parameter: &Parameter, value: &Value) -> SecrecyTree {
    match &parameter.secret_parts {
        Some(parts) if !parts.is_whole() && !parameter.kind().is_oos() => {
            resource::masked_parts(&parts.mask(&parameter.parse_collection(value)))
        }
        _ => whole_parameter_tree(value),
    }
}

fn whole_parameter_tree(value: &Value) -> SecrecyTree {
    fn secrecy(value: &Value) -> Secrecy {
        let inner = match value {
            Value::Null => None,
            Value::String(text) if text.is_empty() => None,
            Value::String(text) if text.trim().len() >= MIN_EMBEDDED_BYTES => {
                Some(Secrecy::Parameter)
            }
            Value::Array(items) => items.iter().map(secrecy).max(),
            Value::Object(map) => (map.values())
                .map(|member| secrecy(member).max(Secrecy::Parameter))
                .max(),
            _ => Some(Secrecy::Derived),
        };
        inner.unwrap_or_default()
    }
    match value {
        // The indexes of a list are not secret, but the keys of a map are.
        Value::Array(_) => SecrecyTree::list_of(secrecy(value).into()),
        _ => secrecy(value).into(),
    }
}

/// The declarations of the root module, and of each call of a local module.
fn nodes(modules: &Modules) -> Vec<Node<'_>> {
    let mut nodes = Vec::new();
    let mut waiting = Vec::from_iter(modules.root().map(|root| (root, Rc::<str>::from(""))));
    while let Some((module, prefix)) = waiting.pop() {
        let locals = module
            .merged_of("locals")
            .flat_map(|it| &it.body.attributes);
        let declarations = (module.variables.values().map(Declaration::Variable))
            .chain(locals.map(Declaration::Local))
            .chain(module.all_resources().map(Declaration::Resource))
            .chain(module.calls.values().map(Declaration::Call))
            .chain(module.outputs.values().map(Declaration::Output))
            .chain(module.merged_of("import").map(Declaration::Import));
        nodes.extend(declarations.map(|declaration| Node {
            module,
            prefix: Rc::clone(&prefix),
            declaration,
        }));
        waiting.extend(module.calls.values().filter_map(|call| {
            let inner = format!("{prefix}module.{}.", call.name);
            Some((modules.called_by(call)?, inner.into()))
        }));
    }
    nodes
}

impl<'a> Node<'a> {
    /// The places that this declaration gives values to, with the secret parts of those values.
    fn evaluate(
        &self,
        scope: &mut Scope<'a>,
        objects: &ResourceObjects<'_>,
        parameters: &HashSet<Place>,
    ) -> Vec<(Place, SecrecyTree)> {
        match self.declaration {
            Declaration::Variable(Variable { name, block }) => {
                let name = format!("var.{name}");
                let is_parameter = parameters.contains(&scope.place(Kind::Argument, &name));
                let parts = match scope.read(Kind::Argument, &name) {
                    _ if is_sensitive(block) && !is_parameter => Secrecy::Derived.into(),
                    given if has_set_type(block) => given.with_sets(),
                    given => given,
                };
                vec![(scope.place(Kind::Named, &name), parts)]
            }
            Declaration::Local(Attribute { name, value, .. }) => {
                let place = scope.place(Kind::Named, &format!("local.{name}"));
                vec![(place, scope.evaluate(value))]
            }
            Declaration::Resource(resource) => {
                let address = local_address(resource);
                let place = scope.place(Kind::Attributes, &address);
                let own = objects
                    .by_block
                    .get(&place.1)
                    .map_or(&[][..], Vec::as_slice);
                let (keys, secrets) = scope.for_each(&resource.block, "each", |scope| {
                    resource::trace(scope, resource, own, objects.contains_secret)
                });
                vec![
                    (place, secrets.attributes),
                    (
                        scope.place(Kind::Copyable, &address),
                        secrets.copyable.into(),
                    ),
                    (scope.place(Kind::Keys, &address), keys.into()),
                ]
            }
            Declaration::Call(call) => evaluate_call(scope, call),
            Declaration::Output(Output { name, block }) => {
                let parts = match is_sensitive(block) {
                    true => Secrecy::Derived.into(),
                    false => scope.argument(block, "value"),
                };
                vec![match self.prefix.strip_suffix('.') {
                    Some(call) => {
                        let outputs = SecrecyTree::from_iter([(name.clone(), parts)]);
                        ((Kind::Named, call.to_owned()), outputs)
                    }
                    None => ((Kind::Output, name.clone()), parts),
                }]
            }
            Declaration::Import(block) => {
                let (_, id) = scope.for_each(block, "each", |scope| scope.argument(block, "id"));
                let attributes = SecrecyTree::from_iter([("id".to_owned(), id)]);
                let place = import_target(block).map(|to| scope.place(Kind::Attributes, &to));
                Vec::from_iter(place.map(|place| (place, attributes)))
            }
        }
    }
}

fn evaluate_call<'a>(scope: &mut Scope<'a>, call: &'a ModuleBlock) -> Vec<(Place, SecrecyTree)> {
    let address = format!("module.{}", call.name);
    let (keys, mut results) = scope.for_each(&call.block, "each", |scope| {
        let arguments = call.arguments().map(|Attribute { name, value, .. }| {
            let variable = scope.place(Kind::Argument, &format!("{address}.var.{name}"));
            (variable, scope.evaluate(value))
        });
        arguments.collect::<Vec<_>>()
    });
    // The code of a registry module is not in the template, so it may put a secret anywhere.
    let is_local = matches!(call.source, ModuleSource::Local { .. });
    if !is_local && results.iter().any(|(_, parts)| !parts.is_plain()) {
        let inside = scope.place(Kind::RegistryModule, &format!("{address}."));
        let outputs = scope.place(Kind::Named, &address);
        results.extend([inside, outputs].map(|place| (place, Secrecy::Possible.into())));
    }
    results.push((scope.place(Kind::Keys, &address), keys.into()));
    results
}

fn has_set_type(variable: &Block) -> bool {
    let mut has_set = false;
    if let Some(kind) = variable.body.attribute("type") {
        kind.value.walk(&mut |part| {
            has_set |= matches!(&part.kind, ExprKind::Call(call) if call.name.as_str() == "set");
        });
    }
    has_set
}

/// The block that the `to` of an `import` block names.
fn import_target(import: &Block) -> Option<String> {
    let target = import.body.attribute("to")?.value.as_reference()?;
    let names = target.steps.iter().filter_map(|step| match step {
        Step::Attribute(name) => Some(name.as_str()),
        _ => None,
    });
    let names: Vec<_> = [target.root.as_str()].into_iter().chain(names).collect();
    Some(names.join("."))
}
