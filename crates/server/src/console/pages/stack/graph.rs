//! Lays out the dependency graph of a stack's resources. Each resource block is a node, placed to
//! the right of the blocks that it depends on.

use std::collections::{BTreeMap, BTreeSet};

use rostf_engine::Address;
use rostf_stacks::{ActionProgress, Resource, ResourceAction};

use crate::console::i18n::{Badge, Messages};

const MAX_NODES: usize = 300;
const MAX_CAPTION_CHARS: usize = 22;
const WIDTH: usize = 186;
const HEIGHT: usize = 48;
const COLUMN_WIDTH: usize = WIDTH + 42;
const ROW_HEIGHT: usize = HEIGHT + 14;
/// The minimum number of columns for nodes that have no edges.
const ISOLATED_COLUMNS: usize = 3;

pub(super) struct Graph {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) nodes: Vec<Node>,
    /// SVG path data.
    pub(super) edges: Vec<String>,
}

pub(super) struct Node {
    pub(super) x: usize,
    pub(super) y: usize,
    pub(super) address: String,
    pub(super) name: String,
    pub(super) kind: String,
    pub(super) status: Badge,
}

impl Graph {
    pub(super) const WIDTH: usize = WIDTH;
    pub(super) const HEIGHT: usize = HEIGHT;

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
        let depends_on = direct_dependencies(&depends_on);
        let positions = positions(&depends_on);

        let edge = |(x1, y1): (usize, usize), (x2, y2): (usize, usize)| {
            let (x1, y1, y2) = (x1 + WIDTH, y1 + HEIGHT / 2, y2 + HEIGHT / 2);
            let (turn, bend) = (x2 - (COLUMN_WIDTH - WIDTH), x2 - (COLUMN_WIDTH - WIDTH) / 2);
            format!("M{x1} {y1}H{turn}C{bend} {y1} {bend} {y2} {x2} {y2}")
        };
        let mut edges = Vec::new();
        for (direct, &to) in depends_on.iter().zip(&positions) {
            let from = direct.iter().map(|&dependency| positions[dependency]);
            edges.extend(from.filter(|it| it.0 < to.0).map(|from| edge(from, to)));
        }
        let nodes = blocks.iter().zip(&positions);
        let nodes =
            nodes.filter_map(|((block, all), &position)| Node::new(block, all, position, messages));
        Some(Self {
            width: positions.iter().map(|it| it.0).max().unwrap_or(0) + WIDTH + 2,
            height: positions.iter().map(|it| it.1).max().unwrap_or(0) + HEIGHT + 2,
            nodes: nodes.collect(),
            edges,
        })
    }
}

impl Node {
    fn new(
        block: &Address,
        instances: &[&Resource],
        (x, y): (usize, usize),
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
        })
    }
}

fn truncate(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Removes indirect dependencies. The state lists them too, but their edges would only clutter the
/// graph.
fn direct_dependencies(depends_on: &[BTreeSet<usize>]) -> Vec<BTreeSet<usize>> {
    let of = |(node, all): (usize, &BTreeSet<usize>)| {
        let is_implied = |it: &usize| {
            all.iter()
                .any(|via| via != it && depends_on[*via].contains(it))
        };
        let kept = all.iter().filter(|it| **it != node && !is_implied(it));
        kept.copied().collect()
    };
    depends_on.iter().enumerate().map(of).collect()
}

/// Computes the position of each node.
///
/// The column of a node is the length of its longest chain of dependencies. Within a column, nodes
/// are sorted by the average vertical position of their dependencies. Nodes without edges go below
/// all others.
fn positions(depends_on: &[BTreeSet<usize>]) -> Vec<(usize, usize)> {
    let mut columns = vec![0; depends_on.len()];
    // The number of rounds is limited, because a manually edited state can contain a cycle.
    for _ in 0..depends_on.len() {
        let before = columns.clone();
        for (node, direct) in depends_on.iter().enumerate() {
            columns[node] = direct.iter().map(|&it| before[it] + 1).max().unwrap_or(0);
        }
        if columns == before {
            break;
        }
    }
    let is_connected = |node: &usize| {
        !depends_on[*node].is_empty() || depends_on.iter().any(|it| it.contains(node))
    };
    let (connected, isolated): (Vec<_>, Vec<_>) = (0..depends_on.len()).partition(is_connected);
    let mut layers = BTreeMap::<_, Vec<_>>::new();
    for node in connected {
        layers.entry(columns[node]).or_default().push(node);
    }
    let tallest = layers.values().map(Vec::len).max().unwrap_or(0);
    let mut positions = vec![(0, 0); depends_on.len()];
    for (column, layer) in layers.values_mut().enumerate() {
        layer.sort_by_key(|&node| {
            let heights = depends_on[node]
                .iter()
                .map(|&dependency| positions[dependency].1);
            heights.sum::<usize>().checked_div(depends_on[node].len())
        });
        let top = (tallest - layer.len()) * ROW_HEIGHT / 2;
        for (row, &node) in layer.iter().enumerate() {
            positions[node] = (1 + column * COLUMN_WIDTH, 1 + top + row * ROW_HEIGHT);
        }
    }
    let across = layers.len().max(ISOLATED_COLUMNS);
    for (count, node) in isolated.into_iter().enumerate() {
        let (column, row) = (count % across, tallest + count / across);
        positions[node] = (1 + column * COLUMN_WIDTH, 1 + row * ROW_HEIGHT);
    }
    positions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_is_right_of_its_dependencies_and_overlaps_no_other() {
        let depends_on = [vec![2, 1], vec![2], vec![], vec![2], vec![]].map(BTreeSet::from_iter);
        let depends_on = direct_dependencies(&depends_on);
        assert_eq!(depends_on[0], BTreeSet::from([1]));
        let positions = positions(&depends_on);
        assert!(positions[2].0 < positions[1].0 && positions[1].0 < positions[0].0);
        assert_eq!(BTreeSet::from_iter(&positions).len(), 5);
    }

    #[test]
    fn a_cycle_is_still_drawn() {
        let depends_on = [[1], [2], [0]].map(BTreeSet::from);
        assert_eq!(
            BTreeSet::from_iter(positions(&direct_dependencies(&depends_on))).len(),
            3
        );
    }
}
