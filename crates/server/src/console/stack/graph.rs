//! A stack's resources as a drawing: each block is a box, to the right of what it depends on.

use std::collections::{BTreeMap, BTreeSet};

use rostf_engine::Address;
use rostf_stacks::{Progress, Resource, ResourceAction};

use crate::console::words::{Badge, Words};

const MOST_NODES: usize = 300;
const LONGEST_CAPTION: usize = 22;
const WIDTH: usize = 186;
const HEIGHT: usize = 48;
const COLUMN: usize = WIDTH + 42;
const ROW: usize = HEIGHT + 14;
/// How many boxes without any line stand side by side.
const LOOSE_COLUMNS: usize = 3;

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

    /// `dependencies` are pairs of a block and one that it needs. Too many blocks give `None`.
    pub(super) fn new(
        resources: &[Resource],
        dependencies: &BTreeSet<(Address, Address)>,
        w: &Words,
    ) -> Option<Self> {
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for resource in resources {
            let instances = blocks.entry(resource.address.block()).or_default();
            instances.push(resource);
        }
        if blocks.len() > MOST_NODES {
            return None;
        }
        let index: BTreeMap<_, _> = blocks.keys().zip(0..).collect();
        let mut needs = vec![BTreeSet::new(); blocks.len()];
        for (block, needed) in dependencies {
            if let (Some(&block), Some(&needed)) = (index.get(block), index.get(needed)) {
                needs[block].insert(needed);
            }
        }
        let needs = direct(&needs);
        let places = places(&needs);

        let edge = |(x1, y1): (usize, usize), (x2, y2): (usize, usize)| {
            let (x1, y1, y2) = (x1 + WIDTH, y1 + HEIGHT / 2, y2 + HEIGHT / 2);
            let (turn, bend) = (x2 - (COLUMN - WIDTH), x2 - (COLUMN - WIDTH) / 2);
            format!("M{x1} {y1}H{turn}C{bend} {y1} {bend} {y2} {x2} {y2}")
        };
        let mut edges = Vec::new();
        for (needed, &to) in needs.iter().zip(&places) {
            let from = needed.iter().map(|&needed| places[needed]);
            edges.extend(from.filter(|it| it.0 < to.0).map(|from| edge(from, to)));
        }
        let nodes = blocks.iter().zip(&places);
        let nodes = nodes.filter_map(|((block, all), &place)| Node::new(block, all, place, w));
        Some(Self {
            width: places.iter().map(|it| it.0).max().unwrap_or(0) + WIDTH + 2,
            height: places.iter().map(|it| it.1).max().unwrap_or(0) + HEIGHT + 2,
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
        w: &Words,
    ) -> Option<Self> {
        let most_pressing = instances.iter().min_by_key(|it| match it.status.1 {
            Progress::Failed => 0,
            _ if it.status.0 == ResourceAction::Init => 2,
            Progress::InProgress => 1,
            Progress::Complete => 3,
        })?;
        let count = match instances.len() {
            1 => String::new(),
            count => format!(" ×{count}"),
        };
        Some(Self {
            x,
            y,
            address: block.to_string(),
            name: shortened(&block.logical_id(), LONGEST_CAPTION - 3 - count.len()) + &count,
            kind: shortened(block.resource_type(), LONGEST_CAPTION + 4),
            status: w.resource_status(&most_pressing.status),
        })
    }
}

fn shortened(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The state lists all that a resource needs, also through others. Those lines would only clutter.
fn direct(needs: &[BTreeSet<usize>]) -> Vec<BTreeSet<usize>> {
    let of = |(node, all): (usize, &BTreeSet<usize>)| {
        let is_implied = |it: &usize| all.iter().any(|via| via != it && needs[*via].contains(it));
        let kept = all.iter().filter(|it| **it != node && !is_implied(it));
        kept.copied().collect()
    };
    needs.iter().enumerate().map(of).collect()
}

/// Columns by the longest chain of needs, each ordered to lie near them; loose boxes come below.
fn places(needs: &[BTreeSet<usize>]) -> Vec<(usize, usize)> {
    let mut columns = vec![0; needs.len()];
    // The bound on the rounds is for a circle, which a state that was edited by hand can have.
    for _ in 0..needs.len() {
        let before = columns.clone();
        for (node, needed) in needs.iter().enumerate() {
            columns[node] = needed.iter().map(|&it| before[it] + 1).max().unwrap_or(0);
        }
        if columns == before {
            break;
        }
    }
    let is_tied =
        |node: &usize| !needs[*node].is_empty() || needs.iter().any(|it| it.contains(node));
    let (tied, loose): (Vec<_>, Vec<_>) = (0..needs.len()).partition(is_tied);
    let mut layers = BTreeMap::<_, Vec<_>>::new();
    for node in tied {
        layers.entry(columns[node]).or_default().push(node);
    }
    let tallest = layers.values().map(Vec::len).max().unwrap_or(0);
    let mut places = vec![(0, 0); needs.len()];
    for (column, layer) in layers.values_mut().enumerate() {
        layer.sort_by_key(|&node| {
            let heights = needs[node].iter().map(|&needed| places[needed].1);
            heights.sum::<usize>().checked_div(needs[node].len())
        });
        let top = (tallest - layer.len()) * ROW / 2;
        for (row, &node) in layer.iter().enumerate() {
            places[node] = (1 + column * COLUMN, 1 + top + row * ROW);
        }
    }
    let across = layers.len().max(LOOSE_COLUMNS);
    for (count, node) in loose.into_iter().enumerate() {
        let (column, row) = (count % across, tallest + count / across);
        places[node] = (1 + column * COLUMN, 1 + row * ROW);
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_stands_right_of_what_it_needs_and_on_no_other() {
        let needs = [vec![2, 1], vec![2], vec![], vec![2], vec![]].map(BTreeSet::from_iter);
        let needs = direct(&needs);
        assert_eq!(needs[0], BTreeSet::from([1]));
        let places = places(&needs);
        assert!(places[2].0 < places[1].0 && places[1].0 < places[0].0);
        assert_eq!(BTreeSet::from_iter(&places).len(), 5);
    }

    #[test]
    fn a_circle_is_still_drawn() {
        let needs = [[1], [2], [0]].map(BTreeSet::from);
        assert_eq!(BTreeSet::from_iter(places(&direct(&needs))).len(), 3);
    }
}
