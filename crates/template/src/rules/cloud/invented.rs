//! Finds, before a simulation runs, the arguments whose values will depend on something that rostf
//! invents. A real provider's error about such a value is not the fault of the template.

use rostf_syntax::hcl::{Block, Body, Expr};

use super::object::Origin;
use super::origin::{Origins, Site};
use crate::base::address::ProviderSource;
use crate::base::collections::HashSet;
use crate::language::parameter::Parameter;
use crate::module::inventory::Inventory;
use crate::module::{Modules, ResourceMode};
use crate::schema::{ArgumentOrigins, BlockOrigins, InventedSource};

/// The arguments and blocks that the engine handles itself, and does not pass to a provider.
const META_ARGUMENTS: [&str; 7] = [
    "alias",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "provider",
    "provisioner",
];

/// The origins of the arguments of each block that a provider validates.
pub(crate) fn argument_origins(
    modules: &Modules,
    parameters: &[Parameter],
    invented_parameters: &[String],
    inventory: &Inventory,
    is_simulated: fn(&ProviderSource) -> bool,
) -> BlockOrigins {
    let simulated = inventory
        .resources
        .iter()
        .filter(|it| is_simulated(&it.provider));
    let simulated: HashSet<_> = simulated.map(|it| it.type_name.as_str()).collect();
    let is_invented = |[_, type_name, _, attribute]: [&str; 4], body: &Body| {
        simulated.contains(type_name) && body.attribute(attribute).is_none()
    };
    let origins = Origins::new(modules, parameters, invented_parameters, &is_invented);

    let mut found = BlockOrigins::default();
    for it in &inventory.resources {
        let types = match it.mode {
            ResourceMode::Managed => &mut found.resources,
            ResourceMode::Data => &mut found.data_sources,
        };
        if let Some(site) = origins.site_of(&it.module, it.mode, &it.type_name, &it.name)
            && let Some(resource) = site.resource
        {
            let arguments = Collector::run(&origins, site, &resource.block.body);
            types
                .entry(it.type_name.clone())
                .or_default()
                .push(arguments);
        }
    }
    let keys = inventory.calls.iter().map(|call| call.key.as_str());
    for site in keys.chain([""]).filter_map(|key| origins.site_in(key)) {
        for block in site.module.merged_of("provider") {
            found
                .providers
                .push(Collector::run(&origins, site.clone(), &block.body));
        }
    }
    found
}

struct Collector<'a> {
    origins: &'a Origins<'a>,
    site: Site<'a>,
    /// The iterator of each enclosing `dynamic` block, with the origin of its collection.
    iterators: Vec<(&'a str, Origin)>,
    found: ArgumentOrigins,
}

impl<'a> Collector<'a> {
    fn run(origins: &'a Origins<'a>, site: Site<'a>, body: &'a Body) -> ArgumentOrigins {
        let mut collector = Self {
            origins,
            site,
            iterators: Vec::new(),
            found: ArgumentOrigins::default(),
        };
        collector.add_body("", body);
        let arguments = body.attributes.iter().map(|it| it.name.as_str());
        // The label of a `dynamic` block is the kind of block that it generates.
        let blocks = (body.blocks.iter()).map(|it| {
            it.labels
                .first()
                .map_or(it.kind.as_str(), |label| label.as_str())
        });
        collector.found.names = arguments.chain(blocks).map(str::to_owned).collect();
        collector.found
    }

    fn add_body(&mut self, prefix: &str, body: &'a Body) {
        let is_meta = |name: &str| prefix.is_empty() && META_ARGUMENTS.contains(&name);
        for argument in (body.attributes.iter()).filter(|it| !is_meta(it.name.as_str())) {
            let path = format!("{prefix}{}", argument.name.as_str());
            match argument.value.as_string() {
                Some(text) if prefix.is_empty() => {
                    self.found.constants.insert(path, text.to_owned());
                }
                _ => self.add(path, &self.origin(&argument.value)),
            }
        }
        for block in body.blocks.iter().filter(|it| !is_meta(it.kind.as_str())) {
            match (block.kind.as_str(), block.labels.first()) {
                ("dynamic", Some(kind)) => self.add_dynamic(prefix, kind.as_str(), block),
                (kind, _) => self.add_body(&format!("{prefix}{kind}."), &block.body),
            }
        }
    }

    fn add_dynamic(&mut self, prefix: &str, kind: &'a str, block: &'a Block) {
        let argument = |name| block.body.attribute(name).map(|it| &it.value);
        let collection = argument("for_each").map_or_else(Origin::default, |it| self.origin(it));
        self.add(format!("{prefix}{kind}"), &collection);
        let iterator = argument("iterator").and_then(Expr::as_keyword);
        self.iterators.push((iterator.unwrap_or(kind), collection));
        for content in block.body.blocks_of("content") {
            self.add_body(&format!("{prefix}{kind}."), &content.body);
        }
        self.iterators.pop();
    }

    fn origin(&self, expression: &Expr) -> Origin {
        let mut origin = self.origins.of(&self.site, expression);
        expression.references(&mut |reference| {
            let mut iterators = self.iterators.iter();
            if let Some((_, collection)) = iterators.rfind(|it| it.0 == reference.root.as_str()) {
                origin.add(collection.clone());
            }
        });
        origin
    }

    fn add(&mut self, path: String, origin: &Origin) {
        if origin.is_real() {
            return;
        }
        let has_parameter = origin.unknowns.iter().any(|it| it.starts_with("var."));
        let source = match origin.is_opaque || has_parameter {
            true => InventedSource::Parameter,
            false => InventedSource::Cloud,
        };
        let entry = self.found.invented.entry(path).or_insert(source);
        *entry = source.max(*entry);
    }
}
