//! The dependency graph of a stack's resources. Each resource block is a node, placed to
//! the right of the blocks that it depends on.

mod layout;

use std::collections::{BTreeMap, BTreeSet};

use rostf_engine::Address;
use rostf_stacks::{ActionProgress, Resource, ResourceAction};

use self::layout::{Edge, Layout};
use crate::console::i18n::{Badge, Messages};

const MAX_NODES: usize = 300;
const MAX_CAPTION_CHARS: usize = 22;

pub(super) struct Graph {
    pub(super) width: i64,
    pub(super) height: i64,
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
}

pub(super) struct Node {
    pub(super) x: i64,
    pub(super) y: i64,
    pub(super) address: String,
    pub(super) name: String,
    pub(super) kind: String,
    pub(super) status: Badge,
    /// The node's lines in words, for a screen reader.
    pub(super) description: Option<String>,
}

impl Graph {
    pub(super) const WIDTH: i64 = layout::WIDTH;
    pub(super) const HEIGHT: i64 = layout::HEIGHT;

    /// Each pair in `dependencies` is a block and a block that it depends on. Returns `None` if
    /// there are more than `MAX_NODES` blocks.
    pub(super) fn new(
        resources: &[Resource],
        dependencies: &BTreeSet<(Address, Address)>,
        messages: &Messages,
    ) -> Option<Self> {
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for resource in resources {
            let instances = blocks.entry(resource.address.block()).or_default();
            instances.push(resource);
        }
        if blocks.len() > MAX_NODES {
            return None;
        }
        let index: BTreeMap<_, _> = blocks.keys().zip(0..).collect();
        let mut depends_on = vec![BTreeSet::new(); blocks.len()];
        for (block, dependency) in dependencies {
            if let (Some(&block), Some(&dependency)) = (index.get(block), index.get(dependency)) {
                depends_on[block].insert(dependency);
            }
        }
        let layout = Layout::new(&depends_on);
        let addresses: Vec<_> = blocks.keys().map(ToString::to_string).collect();
        let nodes = blocks.iter().zip(&layout.positions).enumerate();
        let nodes = nodes.filter_map(|(index, ((block, all), &position))| {
            let incoming = layout.edges.iter().filter(|edge| edge.to == index);
            let needed: Vec<_> = incoming.map(|edge| addresses[edge.from].as_str()).collect();
            Node::new(block, all, &needed, position, messages)
        });
        let nodes = nodes.collect();
        Some(Self {
            width: layout.width,
            height: layout.height,
            nodes,
            edges: layout.edges,
        })
    }
}

impl Node {
    fn new(
        block: &Address,
        instances: &[&Resource],
        dependencies: &[&str],
        (x, y): (i64, i64),
        messages: &Messages,
    ) -> Option<Self> {
        let most_urgent = instances.iter().min_by_key(|it| match it.status.1 {
            ActionProgress::Failed => 0,
            _ if it.status.0 == ResourceAction::Init => 2,
            ActionProgress::InProgress => 1,
            ActionProgress::Complete => 3,
        })?;
        let count = match instances.len() {
            1 => String::new(),
            count => format!(" ×{count}"),
        };
        Some(Self {
            x,
            y,
            address: block.to_string(),
            name: truncate(&block.logical_id(), MAX_CAPTION_CHARS - 3 - count.len()) + &count,
            kind: truncate(block.resource_type(), MAX_CAPTION_CHARS + 4),
            status: messages.resource_status(&most_urgent.status),
            description: (!dependencies.is_empty())
                .then(|| messages.depends_on(dependencies.join(", "))),
        })
    }
}

fn truncate(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
