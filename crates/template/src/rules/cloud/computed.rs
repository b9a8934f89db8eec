//! Applies the constraints to the objects that a rehearsal created.
//!
//! The state has every value, but some of them come from what rostf invented. `origin` finds out
//! which, so that the template's author is not blamed for those.

use rostf_syntax::diagnostic::Severity;
use rostf_syntax::hcl::{Body, Expr};
use rostf_syntax::source::Span;
use serde_json::Value;

use super::evaluation::Evaluation;
use super::object::{Argument, Arguments, Object, Origin};
use super::origin::{Origins, Site};
use crate::base::collections::HashSet;
use crate::diagnostic::DiagnosticSink;
use crate::language::parameter::Parameter;
use crate::module::{Modules, ResourceMode};

/// A resource instance in the state of a simulated stack.
#[derive(Clone, Debug)]
pub struct SimulatedObject {
    /// The instance's full address.
    pub address: String,
    /// The names of the module calls that lead to the resource, joined by dots.
    pub module: String,
    /// The resource's type.
    pub type_name: String,
    /// The resource's name.
    pub name: String,
    /// The instance's attributes.
    pub attributes: Value,
    /// The attributes whose values the simulator invented, such as `id` or `data_disks.size`.
    pub invented: Vec<String>,
}

/// The values of a resource or of one nested block, with the code that they were computed from.
struct Computed<'a> {
    origins: &'a Origins<'a>,
    site: Site<'a>,
    object: &'a SimulatedObject,
    /// The kind of the nested block, followed by a dot. It is empty for the resource itself.
    prefix: String,
    values: &'a Value,
    /// The blocks that `values` may come from. A state does not say which one it is.
    bodies: Vec<&'a Body>,
    /// The `for_each` expressions of the `dynamic` blocks among `bodies`.
    collections: Vec<&'a Expr>,
}

/// Reports, as errors, what the cloud would refuse in `simulated`. The parameters in `invented` had
/// no value from the user. Resources of registry modules are left out, because their code is not in
/// the template.
pub(crate) fn check(
    modules: &Modules,
    parameters: &[Parameter],
    invented: &[String],
    simulated: &[SimulatedObject],
    sink: &mut DiagnosticSink,
) {
    let attributes = simulated.iter().flat_map(|it| {
        let names = it.invented.iter().filter_map(|path| path.split('.').next());
        names.map(|attribute| [&*it.module, &it.type_name, &it.name, attribute])
    });
    let attributes: HashSet<_> = attributes.collect();
    let is_invented = |path: [&str; 4], _: &Body| attributes.contains(&path);
    let origins = Origins::new(modules, parameters, invented, &is_invented);
    let objects = simulated.iter().filter_map(|object| {
        let site = origins.site_of(
            &object.module,
            ResourceMode::Managed,
            &object.type_name,
            &object.name,
        )?;
        let resource = site.resource?;
        Some(Object {
            type_name: &object.type_name,
            address: object.address.clone(),
            id: object.attributes["id"].as_str().map(str::to_owned),
            surely_exists: true,
            span: resource.name.span,
            arguments: Computed {
                origins: &origins,
                site,
                object,
                prefix: String::new(),
                values: &object.attributes,
                bodies: vec![&resource.block.body],
                collections: Vec::new(),
            },
        })
    });
    let objects: Vec<_> = objects.collect();
    let types: Vec<_> = simulated.iter().map(|it| it.type_name.as_str()).collect();
    Evaluation::new(&objects, &types).run(&mut |mut diagnostic| {
        diagnostic.severity = Severity::Error;
        sink.push(diagnostic);
    });
}

impl Computed<'_> {
    fn origin(&self, written: &[&Expr]) -> Origin {
        let mut origin = Origin::default();
        for expression in written.iter().chain(&self.collections) {
            origin.add(self.origins.of(&self.site, expression));
        }
        origin
    }
}

impl Arguments for Computed<'_> {
    fn values(&self, name: &str) -> Vec<Argument> {
        let attributes = self.bodies.iter().filter_map(|body| body.attribute(name));
        let written: Vec<_> = attributes.map(|attribute| &attribute.value).collect();
        // A value that no block sets is the provider's default, or was invented.
        let Some(span) = written.first().map(|it| it.span) else {
            return Vec::new();
        };
        let mut origin = self.origin(&written);
        // If the simulator invented this attribute, the expression was null in at least one block,
        // so the value says nothing about the template.
        origin.is_opaque |= self
            .object
            .invented
            .contains(&[&self.prefix, name].concat());
        let values = match &self.values[name] {
            Value::Array(items) => items.as_slice(),
            value => std::slice::from_ref(value),
        };
        let argument = |value: &Value| Argument {
            value: value.clone(),
            origin: origin.clone(),
            span,
        };
        let is_unset = |value: &&Value| value.is_null() || *value == "";
        let found: Vec<_> = values
            .iter()
            .filter(|it| !is_unset(it))
            .map(argument)
            .collect();
        // An empty argument that depends on invented values might be set in a real deployment.
        match found.is_empty() && !origin.is_real() {
            true => vec![Argument::opaque(span)],
            false => found,
        }
    }

    fn blocks(&self, name: &str) -> Result<Vec<Self>, Span> {
        let (mut bodies, mut collections) = (Vec::new(), self.collections.clone());
        for block in self.bodies.iter().flat_map(|body| &body.blocks) {
            let generates = block.labels.first().is_some_and(|it| it.as_str() == name);
            if block.kind.as_str() == name {
                bodies.push(&block.body);
            } else if block.kind.as_str() == "dynamic" && generates {
                bodies.extend(block.body.blocks_of("content").map(|it| &it.body));
                collections.extend(block.body.attribute("for_each").map(|it| &it.value));
            }
        }
        let block = |values| Self {
            site: self.site.clone(),
            prefix: format!("{}{name}.", self.prefix),
            values,
            bodies: bodies.clone(),
            collections: collections.clone(),
            ..*self
        };
        let is_invented = |it: &&&Expr| !self.origins.of(&self.site, it).is_real();
        if let Some(collection) = collections.iter().find(is_invented) {
            return Err(collection.span);
        }
        let elements = self.values[name].as_array().into_iter().flatten();
        Ok(elements.map(block).collect())
    }
}
