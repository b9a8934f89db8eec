//! Follows an expression's references to find whether its value depends on something that a
//! rehearsal invented: a parameter's value, a data source or a computed attribute.

use std::cell::{Cell, RefCell};

use rostf_syntax::hcl::{Body, Expr, Reference, Step, Type};

use super::object::Origin;
use crate::base::collections::HashMap;
use crate::language::parameter::Parameter;
use crate::module::{Module, ModuleBlock, Modules, Resource, ResourceMode};

/// Limits the recursion. Nothing is known of a value at the end of a longer chain of references.
const MAX_DEPTH: usize = 64;

/// The place of an expression: a module, the calls that lead to it, and a resource in it.
#[derive(Clone)]
pub(super) struct Site<'a> {
    /// Each call, with the module that makes it.
    calls: Vec<(&'a Module, &'a ModuleBlock)>,
    pub(super) module: &'a Module,
    /// The block whose `for_each` gives `each` its value.
    block: Option<&'a Body>,
    pub(super) resource: Option<&'a Resource>,
}

impl<'a> Site<'a> {
    fn key(&self) -> String {
        let names: Vec<_> = self.calls.iter().map(|(_, it)| it.name.as_str()).collect();
        names.join(".")
    }

    fn with_block(&self, block: Option<&'a Body>) -> Self {
        Self {
            block,
            resource: None,
            ..self.clone()
        }
    }
}

/// Says whether the simulator invents an attribute. It gets the module key, the type, the name and
/// the top-level attribute, and the body of the resource's block.
type IsInvented<'a> = &'a dyn Fn([&str; 4], &Body) -> bool;

pub(super) struct Origins<'a> {
    modules: &'a Modules,
    parameters: &'a [Parameter],
    invented_parameters: &'a [String],
    is_invented: IsInvented<'a>,
    /// The origin of each reference that was followed, by module key and name.
    known: RefCell<HashMap<String, Origin>>,
    depth: Cell<usize>,
}

impl<'a> Origins<'a> {
    pub(super) fn new(
        modules: &'a Modules,
        parameters: &'a [Parameter],
        invented_parameters: &'a [String],
        is_invented: IsInvented<'a>,
    ) -> Self {
        Self {
            modules,
            parameters,
            invented_parameters,
            is_invented,
            known: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    /// The module with the dotted key `module`. `None` if it is in a registry module.
    pub(super) fn site_in(&self, module: &str) -> Option<Site<'a>> {
        let root = Site {
            calls: Vec::new(),
            module: self.modules.root()?,
            block: None,
            resource: None,
        };
        let mut calls = module.split('.').filter(|call| !call.is_empty());
        calls.try_fold(root, |site, call| self.enter(&site, call))
    }

    /// The block of a resource or a data source. `None` if it is in a registry module.
    pub(super) fn site_of(
        &self,
        module: &str,
        mode: ResourceMode,
        type_name: &str,
        name: &str,
    ) -> Option<Site<'a>> {
        let site = self.site_in(module)?;
        let resource = site
            .module
            .resources
            .get(&(mode, type_name.to_owned()))?
            .get(name)?;
        Some(Site {
            block: Some(&resource.block.body),
            resource: Some(resource),
            ..site
        })
    }

    fn enter(&self, site: &Site<'a>, call: &str) -> Option<Site<'a>> {
        let call = site.module.calls.get(call)?;
        let mut inner = site.with_block(None);
        inner.calls.push((site.module, call));
        inner.module = self.modules.called_by(call)?;
        Some(inner)
    }

    pub(super) fn of(&self, site: &Site<'a>, expression: &Expr) -> Origin {
        if self.depth.get() == MAX_DEPTH {
            return Origin::opaque();
        }
        self.depth.set(self.depth.get() + 1);
        let mut origin = Origin::default();
        expression.references(&mut |reference| origin.add(self.of_reference(site, reference)));
        self.depth.set(self.depth.get() - 1);
        origin
    }

    fn of_reference(&self, site: &Site<'a>, reference: Reference<'_>) -> Origin {
        let root = reference.root.as_str();
        if root == "each" {
            let collection = site.block.and_then(|block| block.attribute("for_each"));
            return collection.map_or_else(Origin::default, |it| self.of(site, &it.value));
        }
        let mut names = reference.steps.iter().filter_map(|step| match step {
            Step::Attribute(name) => Some(name.as_str()),
            _ => None,
        });
        let (name, attribute) = (names.next().unwrap_or_default(), names.next());
        let key = format!("{}/{root}.{name}.{}", site.key(), attribute.unwrap_or(""));
        if let Some(origin) = self.known.borrow().get(&key) {
            return origin.clone();
        }
        let site = &site.with_block(None);
        let origin = match root {
            "var" => self.of_variable(site, name),
            "local" => {
                let mut blocks = site.module.merged_of("locals");
                let local = blocks.find_map(|block| block.body.attribute(name));
                local.map(|local| self.of(site, &local.value))
            }
            "module" => self.enter(site, name).and_then(|inner| {
                let output = inner.module.outputs.get(attribute?)?;
                Some(self.of(&inner, &output.block.body.attribute("value")?.value))
            }),
            "data" => Some(Origin::unknown(key.clone())),
            _ => match managed(site.module, root, name) {
                Some(resource) => attribute.map(|it| self.of_attribute(site, resource, it, &key)),
                // This is `count`, `path`, `terraform` or the iterator of a `dynamic` block.
                None => Some(Origin::default()),
            },
        };
        let origin = origin.unwrap_or_else(Origin::opaque);
        self.known.borrow_mut().insert(key, origin.clone());
        origin
    }

    fn of_variable(&self, site: &Site<'a>, name: &str) -> Option<Origin> {
        let mut origin = Origin::default();
        let is_parameter = |it: &&Parameter| match site.calls.as_slice() {
            [] => it.name() == name && it.module_calls.is_empty(),
            [(_, call)] => it.name() == name && it.module_calls.contains(&call.name),
            _ => false,
        };
        if let Some(parameter) = self.parameters.iter().find(is_parameter) {
            if parameter.kind().is_oos() || self.invented_parameters.iter().any(|it| it == name) {
                origin = Origin::unknown(format!("var.{name}"));
                // The elements of an invented collection need not agree with each other.
                origin.is_opaque = *parameter.variable_type() != Type::String;
            }
            origin.is_secret = parameter.is_secret();
        } else if name.starts_with("ALIYUN__") {
            origin = Origin::unknown(format!("var.{name}"));
        }
        let mut outer = site.clone();
        if let Some((module, call)) = outer.calls.pop() {
            (outer.module, outer.block) = (module, Some(&call.block.body));
            let argument = call.arguments().find(|it| it.name.as_str() == name);
            origin.add(argument.map_or_else(Origin::default, |it| self.of(&outer, &it.value)));
        }
        let declaration = &site.module.variables.get(name)?.block.body;
        origin.is_secret |= declaration.attribute("sensitive").is_some();
        Some(origin)
    }

    fn of_attribute(
        &self,
        site: &Site<'a>,
        resource: &'a Resource,
        attribute: &str,
        key: &str,
    ) -> Origin {
        let (module, body) = (site.key(), &resource.block.body);
        let path = [&*module, &resource.type_name, &resource.name, attribute];
        if (self.is_invented)(path, body) {
            return Origin::unknown(key.to_owned());
        }
        let site = &site.with_block(Some(body));
        let mut origin = Origin {
            is_secret: attribute.contains("password") || resource.type_name.contains("password"),
            ..Origin::default()
        };
        // A real provider, such as `random`, computes an attribute from all of the arguments.
        match body.attribute(attribute) {
            Some(argument) => origin.add(self.of(site, &argument.value)),
            None => body.walk_expressions(&mut |expression| {
                let reference = expression.as_reference().filter(|it| !it.steps.is_empty());
                origin.add(reference.map_or_else(Origin::default, |_| self.of(site, expression)));
            }),
        }
        origin
    }
}

fn managed<'a>(module: &'a Module, type_name: &str, name: &str) -> Option<&'a Resource> {
    let of_type = (ResourceMode::Managed, type_name.to_owned());
    module.resources.get(&of_type)?.get(name)
}
