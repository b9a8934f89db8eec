//! The declarations of a module: variables, outputs, local values, module calls and resources.

use std::fmt;
use std::sync::Arc;

use rostf_syntax::hcl::{Attribute, Block, Ident};
use rostf_syntax::source::Span;

use super::{Module, ModuleSource, string_of};
use crate::base::builtin_blocks::MODULE_META_ARGUMENTS;
use crate::base::collections::{HashMap, HashSet};

/// A `variable` block.
#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) block: Arc<Block>,
}

/// An `output` block.
#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) name: String,
    pub(crate) block: Arc<Block>,
}

/// A `module` block.
#[derive(Debug)]
pub(crate) struct ModuleBlock {
    pub(crate) name: String,
    pub(crate) block: Arc<Block>,
    pub(crate) source: ModuleSource,
    pub(crate) repetition: Repetition,
    /// The names of the call's [`arguments`](Self::arguments).
    assigned: HashSet<String>,
}

/// Whether a block has one instance, or is repeated by `count` or `for_each`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repetition {
    Once,
    Count,
    ForEach,
}

impl Repetition {
    pub(crate) fn of(block: &Block) -> Self {
        match (
            block.body.attribute("count"),
            block.body.attribute("for_each"),
        ) {
            (None, None) => Self::Once,
            (_, Some(_)) => Self::ForEach,
            (Some(_), None) => Self::Count,
        }
    }
}

impl ModuleBlock {
    /// The arguments that set variables of the called module.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = &Attribute> {
        let body = &self.block.body;
        let is_variable = |it: &&Attribute| !MODULE_META_ARGUMENTS.contains(&it.name.as_str());
        let escaped = body.blocks_of("_").flat_map(|block| &block.body.attributes);
        body.attributes.iter().filter(is_variable).chain(escaped)
    }

    pub(crate) fn sets(&self, variable: &str) -> bool {
        self.assigned.contains(variable)
    }

    /// Whether the call has `count` or `for_each`.
    pub(crate) fn is_repeated(&self) -> bool {
        self.repetition != Repetition::Once
    }
}

/// Whether a block manages an object or only reads one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ResourceMode {
    /// A `resource` block.
    Managed,
    /// A `data` block.
    Data,
}

impl fmt::Display for ResourceMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Managed => "resource",
            Self::Data => "data source",
        })
    }
}

/// A `resource` or `data` block.
#[derive(Debug)]
pub(crate) struct Resource {
    pub(crate) mode: ResourceMode,
    pub(crate) type_name: Ident,
    pub(crate) name: Ident,
    pub(crate) block: Arc<Block>,
    /// The enclosing `check` block, if any. The data source cannot be referenced outside that
    /// block.
    pub(crate) scope: Option<Span>,
}

/// The kind, labels and alias that identify a top-level block within its module.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct BlockKey<'a> {
    kind: &'a str,
    labels: [Option<&'a str>; 2],
    pub(super) alias: Option<String>,
}

impl<'a> BlockKey<'a> {
    /// Returns `None` for a block without labels, or with an alias that is not constant.
    pub(super) fn of(block: &'a Block) -> Option<Self> {
        let kind = block.kind.as_str();
        let alias = block.body.attribute("alias").filter(|_| kind == "provider");
        Some(Self {
            kind,
            labels: [
                Some(block.labels.first()?.as_str()),
                block.labels.get(1).map(Ident::as_str),
            ],
            alias: match alias {
                Some(alias) => Some(string_of(&alias.value)?),
                None => None,
            },
        })
    }
}

/// Two declarations of one name.
#[derive(Debug)]
pub(crate) struct Duplicate {
    /// The kind and the name, as a message shows them.
    pub(crate) what: String,
    pub(crate) first: Span,
    pub(crate) second: Span,
}

impl Duplicate {
    fn of_blocks(first: &Block, second: &Block) -> Self {
        let labels: Vec<_> = second.labels.iter().map(Ident::as_str).collect();
        let header = |block: &Block| {
            block
                .labels
                .iter()
                .fold(block.kind.span, |all, it| all.to(it.span))
        };
        Self {
            what: format!("{} `{}`", second.kind, labels.join(".")),
            first: header(first),
            second: header(second),
        }
    }
}

impl Module {
    /// Fills the module's name tables from the merged blocks. If two blocks have the same name, the
    /// first is used.
    pub(super) fn index(&mut self) {
        let mut blocks: Vec<_> = self
            .merged
            .iter()
            .map(|block| (Arc::clone(block), None))
            .collect();
        for check in self.merged_of("check") {
            let scoped = check.body.blocks_of("data");
            blocks.extend(scoped.map(|data| (Arc::new(data.clone()), Some(check.span))));
        }
        let mut seen = HashMap::default();
        for (block, scope) in &blocks {
            let first = BlockKey::of(block).map(|key| *seen.entry(key).or_insert(block));
            match first {
                Some(first) if !Arc::ptr_eq(first, block) => {
                    self.duplicates.push(Duplicate::of_blocks(first, block));
                }
                _ => self.declare(Arc::clone(block), *scope),
            }
        }
    }

    fn declare(&mut self, block: Arc<Block>, scope: Option<Span>) {
        match (block.kind.as_str(), &block.labels[..]) {
            ("variable", [name]) => {
                let name = name.to_string();
                self.variables
                    .insert(name.clone(), Variable { name, block });
            }
            ("output", [name]) => {
                let name = name.to_string();
                self.outputs.insert(name.clone(), Output { name, block });
            }
            ("module", [name]) => {
                let mut call = ModuleBlock {
                    name: name.to_string(),
                    source: ModuleSource::of(&block, self),
                    repetition: Repetition::of(&block),
                    assigned: HashSet::default(),
                    block,
                };
                call.assigned = call.arguments().map(|it| it.name.to_string()).collect();
                self.calls.insert(call.name.clone(), call);
            }
            (kind @ ("resource" | "data"), [type_name, name]) => {
                let mode = if kind == "data" {
                    ResourceMode::Data
                } else {
                    ResourceMode::Managed
                };
                let (type_name, name) = (type_name.clone(), name.clone());
                let of_type = self
                    .resources
                    .entry((mode, type_name.to_string()))
                    .or_default();
                of_type.insert(
                    name.to_string(),
                    Resource {
                        mode,
                        type_name,
                        name,
                        block,
                        scope,
                    },
                );
            }
            ("locals", _) => {
                for Attribute { name, .. } in &block.body.attributes {
                    let first = *self.locals.entry(name.to_string()).or_insert(name.span);
                    if first != name.span {
                        self.duplicates.push(Duplicate {
                            what: format!("local value `{name}`"),
                            first,
                            second: name.span,
                        });
                    }
                }
            }
            _ => {}
        }
    }
}
