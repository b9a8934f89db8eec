//! Finds dependencies and provisioners in the `configuration` section of a plan's JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::address::Address;
use crate::marks::children;

/// The reference graph of all modules, and the resource blocks that have provisioners.
#[derive(Default)]
pub(super) struct Configuration {
    /// Maps each resource block, variable and output to the nodes that it refers to.
    references: BTreeMap<Node, Vec<Node>>,
    pub(super) provisioners: Vec<Address>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Resource(Address),
    /// A variable or an output, as in `module.a.var.x` and `module.a.output.y`; or a whole module,
    /// as in `module.a.`.
    Named(String),
}

impl Configuration {
    pub(super) fn read(root_module: &Value) -> Self {
        let mut configuration = Self::default();
        configuration.add_module("", root_module, &[]);
        configuration.provisioners.sort();
        configuration
    }

    /// Returns the managed resource blocks that the block of `address` depends on. The search
    /// follows references through variables, outputs and data sources, and stops at each managed
    /// resource.
    pub(super) fn dependencies(&self, address: &Address) -> Vec<Address> {
        let start = Node::Resource(address.block());
        let mut seen = BTreeSet::from([&start]);
        let mut waiting = vec![&start];
        let mut found = Vec::new();
        while let Some(node) = waiting.pop() {
            for target in self.references.get(node).into_iter().flatten() {
                match target {
                    _ if !self.references.contains_key(target) || !seen.insert(target) => {}
                    Node::Resource(block) if block.is_managed() => found.push(block.clone()),
                    _ => waiting.push(target),
                }
            }
        }
        found.sort();
        found
    }

    /// Adds a module and its child modules to the graph. `inherited` holds the `count`, `for_each`
    /// and `depends_on` references of the enclosing module calls, which apply to every resource in
    /// the module.
    fn add_module(&mut self, prefix: &str, module: &Value, inherited: &[Node]) {
        let mut members = Vec::new();
        for (_, resource) in children(&module["resources"]) {
            let local = resource["address"].as_str().unwrap_or_default();
            let Ok(block) = format!("{prefix}{local}").parse::<Address>() else {
                continue;
            };
            if !children(&resource["provisioners"]).is_empty() {
                self.provisioners.push(block.clone());
            }
            let targets = [inherited, &targets(prefix, resource)].concat();
            members.push(Node::Resource(block.clone()));
            self.references.insert(Node::Resource(block), targets);
        }
        for (name, output) in children(&module["outputs"]) {
            let node = Node::Named(format!("{prefix}output.{name}"));
            self.references.insert(node, targets(prefix, output));
        }
        for (name, call) in children(&module["module_calls"]) {
            let inner = format!("{prefix}module.{name}.");
            for (variable, argument) in children(&call["expressions"]) {
                let node = Node::Named(format!("{inner}var.{variable}"));
                self.references.insert(node, targets(prefix, argument));
            }
            let mut inherited = inherited.to_vec();
            for key in ["count_expression", "for_each_expression"] {
                inherited.extend(targets(prefix, &call[key]));
            }
            inherited.extend(resolve(prefix, &call["depends_on"]));
            self.add_module(&inner, &call["module"], &inherited);
            members.push(Node::Named(inner));
        }
        self.references
            .insert(Node::Named(prefix.to_owned()), members);
    }
}

/// Returns the nodes that all expressions in `json` refer to.
fn targets(prefix: &str, json: &Value) -> Vec<Node> {
    let mut found = Vec::new();
    for (key, part) in children(json) {
        match key.as_str() {
            "constant_value" => {}
            "references" | "depends_on" => found.extend(resolve(prefix, part)),
            _ => found.extend(targets(prefix, part)),
        }
    }
    found
}

fn resolve(prefix: &str, references: &Value) -> Vec<Node> {
    let mut found = Vec::new();
    let mut last_call = None;
    for reference in children(references)
        .into_iter()
        .filter_map(|(_, each)| each.as_str())
    {
        // A reference starts with two names and an optional key, as a resource address does. The
        // `_` prefix stops the address parser from treating `module` and `data` as keywords.
        let traversal = format!("_{reference}");
        let Some((head, rest)) = Address::parse_prefix(&traversal) else {
            continue;
        };
        let name = head.block().logical_id();
        match head.resource_type() {
            "_var" => found.push(Node::Named(format!("{prefix}var.{name}"))),
            "_module" => {
                let call = format!("{prefix}module.{name}.");
                match rest.split(['.', '[']).nth(1) {
                    Some(output) => found.push(Node::Named(format!("{call}output.{output}"))),
                    // After `module.a.x`, the engine also lists `module.a`. That second entry is
                    // not a dependency on the whole module.
                    None if last_call.as_ref() == Some(&call) => {}
                    None => found.push(Node::Named(call.clone())),
                }
                last_call = Some(call);
            }
            _ => {
                let absolute = format!("{prefix}{reference}");
                let resource = Address::parse_prefix(&absolute);
                found.extend(resource.map(|(address, _)| Node::Resource(address.block())));
            }
        }
    }
    found
}
