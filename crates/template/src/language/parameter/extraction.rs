//! Finds a template's parameters.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use rostf_syntax::hcl::{Block, Type};
use rostf_syntax::source::Span;
use rostf_syntax::yaml::{Entry, Node};

use super::Parameter;
use super::definition::Definition;
use super::variable::Declaration;
use crate::base::budget::Budget;
use crate::diagnostic::DiagnosticSink;
use crate::document::rules::section_shape;
use crate::language::children::Children;
use crate::language::description::name_span;
use crate::language::pseudo::Pseudo;
use crate::language::rules::{parameter_name, parameter_type, parameter_undefined};
use crate::template::Template;

#[derive(Debug, Default)]
pub(crate) struct Parameters {
    /// Those in `Parameters`, then the extracted ones.
    pub(crate) list: Vec<Parameter>,
    /// Every name, also of those too faulty for `list`. Without faults, in the order of `list`.
    pub(crate) names: IndexSet<String>,
    /// The pseudo parameters that the root module declares.
    pub(crate) pseudo: Vec<&'static Pseudo>,
    /// Each `AssociationPropertyMetadata`, which may link to other parameters.
    pub(crate) form_settings: Vec<Node>,
    /// False if a fault elsewhere may hide a parameter.
    is_complete: bool,
}

/// A variable that is a parameter.
struct Candidate<'a> {
    block: &'a Block,
    module_calls: Vec<String>,
}

impl Parameters {
    pub(crate) fn read(
        template: &Template,
        children: &Children<'_>,
        budget: &Budget,
        sink: &mut DiagnosticSink,
    ) -> Self {
        let mut reader = Reader {
            template,
            budget,
            sink,
            found: Self::default(),
        };
        let mut candidates = reader.root_variables();
        if children.are_known {
            candidates.extend(free_child_variables(template, children));
        }
        let listed = template
            .sections
            .parameters
            .as_ref()
            .and_then(Node::as_mapping);
        for entry in listed.iter().flat_map(|listed| listed.iter()) {
            reader.listed(entry, &candidates, children.are_known);
        }
        // A `Parameters` of the wrong shape may have been meant to replace any variable's keys.
        let is_section_sound = !template.sections.malformed.contains(&"Parameters");
        for (name, candidate) in &candidates {
            if is_section_sound && !reader.found.names.contains(*name) {
                reader.extracted(name, candidate);
            }
        }
        reader.apply_tfvars();
        reader.found.is_complete = children.are_known && is_section_sound;
        reader.found
    }

    /// Whether it is certain that no parameter has this name.
    pub(crate) fn lacks(&self, name: &str) -> bool {
        self.is_complete && !self.names.contains(name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Only for a template without errors.
    pub(crate) fn get(&self, name: &str) -> Option<&Parameter> {
        self.list.get(self.names.get_index_of(name)?)
    }
}

/// The variables of directly called modules that have a default, that no call sets, and whose name
/// no other variable has.
fn free_child_variables<'a>(
    template: &'a Template,
    children: &Children<'a>,
) -> Vec<(&'a str, Candidate<'a>)> {
    let modules = children
        .local
        .iter()
        .map(|child| child.module)
        .chain(template.modules.root());
    let mut declarations = HashMap::<&str, usize>::new();
    for name in modules.flat_map(|module| module.variables.keys()) {
        *declarations.entry(name).or_default() += 1;
    }
    let mut free = Vec::new();
    for child in &children.local {
        for (name, variable) in &child.module.variables {
            if declarations[name.as_str()] == 1
                && variable.block.body.attribute("default").is_some()
                && !child.calls.iter().any(|call| call.sets(name))
                && Pseudo::for_variable(name).is_none()
            {
                let module_calls = child.calls.iter().map(|call| call.name.clone()).collect();
                free.push((
                    name.as_str(),
                    Candidate {
                        block: &variable.block,
                        module_calls,
                    },
                ));
            }
        }
    }
    free
}

struct Reader<'a, 'r> {
    template: &'a Template,
    budget: &'r Budget,
    sink: &'r mut DiagnosticSink,
    found: Parameters,
}

impl<'a> Reader<'a, '_> {
    /// Sets the pseudo parameters aside and gives the rest.
    fn root_variables(&mut self) -> IndexMap<&'a str, Candidate<'a>> {
        let mut candidates = IndexMap::new();
        for (name, variable) in self
            .template
            .modules
            .root()
            .iter()
            .flat_map(|root| &root.variables)
        {
            let block = &variable.block;
            let Some(pseudo) = Pseudo::for_variable(name) else {
                candidates.insert(
                    name.as_str(),
                    Candidate {
                        block,
                        module_calls: Vec::new(),
                    },
                );
                continue;
            };
            let declaration = Declaration::read(block);
            if let Some(written) = declaration.argument("type")
                && ![Type::Any, pseudo.variable_type()].contains(declaration.variable_type())
            {
                self.sink
                    .push(parameter_type::wrong_for_pseudo(pseudo, written.span));
            }
            self.found.pseudo.push(pseudo);
        }
        candidates
    }

    /// Records a name, and says whether it is allowed.
    fn claim(&mut self, name: &str, span: Span) -> bool {
        self.found.names.insert(name.to_owned());
        let is_reserved = name.starts_with(Pseudo::PREFIX) && Pseudo::for_variable(name).is_none();
        if is_reserved {
            self.sink.push(parameter_name::reserved(name, span));
        }
        !is_reserved
    }

    fn listed(&mut self, entry: &Entry, candidates: &IndexMap<&str, Candidate>, are_all: bool) {
        let (name, span) = (entry.key(), entry.key_span());
        let is_pseudo = self
            .found
            .pseudo
            .iter()
            .any(|pseudo| pseudo.variable == name);
        if is_pseudo || !self.claim(name, span) {
            return;
        }
        let Some(written) = entry.value().as_mapping() else {
            let summary = format!("parameter `{name}` must be a mapping with a `Type`");
            return self.sink.push(section_shape::RULE.at(span, summary));
        };
        let definition = Definition::listed(entry, written, self.sink);
        if let Some(candidate) = candidates.get(name) {
            return self.add(definition, &Declaration::read(candidate.block), candidate);
        }
        if definition.is_no_echo() {
            self.conceal(definition.node("Default").map(Node::span));
        }
        if are_all
            && !self
                .template
                .modules
                .iter()
                .any(|module| module.may_declare(name))
        {
            let variables = candidates.keys().copied();
            self.sink.push_with(&parameter_undefined::RULE, || {
                parameter_undefined::found(name, span, variables)
            });
        }
    }

    fn extracted(&mut self, name: &str, candidate: &Candidate) {
        if self.claim(name, name_span(candidate.block)) {
            let variable = Declaration::read(candidate.block);
            let definition = Definition::extracted(name, &variable, self.sink);
            self.add(definition, &variable, candidate);
        }
    }

    fn add(&mut self, definition: Definition, variable: &Declaration, candidate: &Candidate) {
        if definition.is_no_echo() || variable.is_sensitive {
            self.conceal(definition.node("Default").map(Node::span));
            self.conceal(variable.argument("default").map(|default| default.span));
        }
        self.found
            .form_settings
            .extend(definition.node("AssociationPropertyMetadata").cloned());
        let Some(mut parameter) = definition.into_parameter(variable, self.budget, self.sink)
        else {
            return;
        };
        parameter.module_calls.clone_from(&candidate.module_calls);
        self.found.list.push(parameter);
    }

    /// Gives each root parameter what the tfvars files set, the last file winning.
    fn apply_tfvars(&mut self) {
        let in_root = self
            .found
            .list
            .iter_mut()
            .filter(|it| it.module_calls.is_empty());
        let mut by_name: HashMap<_, _> = in_root.map(|it| (it.name.clone(), it)).collect();
        for file in self.template.workspace.values_files() {
            for setting in file.body.iter().flat_map(|body| &body.attributes) {
                let Some(parameter) = by_name.get_mut(&*setting.name) else {
                    continue;
                };
                if parameter.is_secret {
                    self.sink.sources_mut().conceal(setting.value.span);
                }
                let fallback = match file.is_auto {
                    true => &mut parameter.fallbacks.auto_tfvars,
                    false => &mut parameter.fallbacks.terraform_tfvars,
                };
                *fallback = setting.value.evaluate().ok();
            }
        }
    }

    /// Keeps a secret out of the source lines that any diagnostic shows.
    fn conceal(&mut self, secret: Option<Span>) {
        if let Some(secret) = secret {
            self.sink.sources_mut().conceal(secret);
        }
    }
}
