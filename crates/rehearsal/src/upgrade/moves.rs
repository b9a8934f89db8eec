//! Proposes `moved` blocks for the objects that a plan destroys, and plans again with them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rostf_engine::{Address, ChangeAction, ResourceChange, UNKNOWN};
use rostf_stacks::{Changes, Template};
use rostf_template::upgrade::{MovedBlock, has_moved_blocks, source_with_moved_blocks};

use crate::prepared::StackInputs;
use crate::stack::SimulatedStack;

/// The likely new address of each destroyed object that has one.
type Successors = BTreeMap<Address, Address>;

/// The proposed moves, and the plan with them.
pub(super) struct MoveTrial {
    /// By the object's old address.
    pub(super) moves: BTreeMap<Address, Move>,
    /// The plan of the new version with the blocks. `None` if there are no blocks, if the Transform
    /// does not allow them, or if planning failed.
    pub(super) plan: Option<Changes>,
}

pub(super) struct Move {
    pub(super) to: Address,
    /// May move other objects too.
    pub(super) block: MovedBlock,
}

impl MoveTrial {
    pub(super) async fn run(stack: &SimulatedStack, new: &StackInputs, plan: &Changes) -> Self {
        let successors = successors(&plan.resources);
        let existing = (plan.resources.iter()).filter(|it| it.action != ChangeAction::Create);
        let wide = Self::unplanned(wide_moves(&successors, existing.map(|it| &it.address)));
        if successors.is_empty() || !has_moved_blocks(&new.template) {
            return wide;
        }
        let wide = wide.planned(stack, new).await;
        if wide.plan.is_some() {
            return wide;
        }
        // An engine refuses to move a whole block or module that the new version still declares.
        let exact = successors.into_iter().map(|(from, to)| {
            let block = moved_block(&from.steps(), &to.steps());
            (from, Move { to, block })
        });
        (Self::unplanned(exact.collect()).planned(stack, new)).await
    }

    fn unplanned(moves: BTreeMap<Address, Move>) -> Self {
        Self { moves, plan: None }
    }

    async fn planned(mut self, stack: &SimulatedStack, new: &StackInputs) -> Self {
        let blocks: BTreeSet<_> = self.moves.values().map(|it| &it.block).collect();
        if let Some(text) = source_with_moved_blocks(&new.template, blocks) {
            let mut request = new.request.clone();
            request.template = Some(Template::new("template", text));
            self.plan = stack.plan_request(request).await.ok();
        }
        self
    }
}

/// Pairs the deleted objects with created ones of the same type, the most similar pairs first.
fn successors(plan: &[ResourceChange]) -> Successors {
    let with_action = |action| plan.iter().filter(move |it| it.action == action);
    let mut pairs = Vec::new();
    for old in with_action(ChangeAction::Delete) {
        let created = with_action(ChangeAction::Create)
            .filter(|new| new.address.resource_type() == old.address.resource_type());
        pairs
            .extend(created.map(|new| (Reverse(similarity(old, new)), &old.address, &new.address)));
    }
    // Equally similar objects are paired in the order of their addresses.
    pairs.sort_unstable();
    let (mut successors, mut taken) = (Successors::new(), BTreeSet::new());
    for (_, from, to) in pairs {
        if !successors.contains_key(from) && taken.insert(to) {
            successors.insert(from.clone(), to.clone());
        }
    }
    successors
}

/// The number of equal arguments less the number of different ones, and then whether the two blocks
/// have the same name.
fn similarity(old: &ResourceChange, new: &ResourceChange) -> (isize, bool) {
    let arguments = new.after.as_object().into_iter().flatten();
    let known = arguments.filter(|(_, value)| !value.is_null() && *value != UNKNOWN);
    let score = known.map(|(name, value)| if old.before[name] == *value { 1 } else { -1 });
    (score.sum(), old.address.name() == new.address.name())
}

/// Gives each move the block with the shortest addresses. A block for a whole resource or module
/// also serves the stacks whose values give other instances than the rehearsal has.
fn wide_moves<'a>(
    successors: &Successors,
    existing: impl Iterator<Item = &'a Address>,
) -> BTreeMap<Address, Move> {
    let successor = |address| successors.get(address).map(Address::steps);
    let existing: BTreeMap<_, _> = existing.map(|it| (it.steps(), successor(it))).collect();
    let inside = |prefix: &[String]| {
        let prefix = prefix.to_vec();
        (existing.range(prefix.clone()..)).take_while(move |(it, _)| it.starts_with(&prefix))
    };
    let moves_whole = |from: &[String], to: &[String]| {
        let keeps_rest =
            |old: &[String], new: &[String]| new.strip_prefix(to) == old.get(from.len()..);
        inside(to).next().is_none()
            && inside(from).all(|(old, new)| new.as_ref().is_some_and(|new| keeps_rest(old, new)))
    };
    let widest = |from: &[String], to: &[String]| {
        let cuts = (1..from.len().min(to.len())).rev();
        let mut prefixes = cuts.map(|cut| (&from[..from.len() - cut], &to[..to.len() - cut]));
        let (from, to) = (prefixes.find(|(from, to)| moves_whole(from, to))).unwrap_or((from, to));
        moved_block(from, to)
    };
    let moves = successors.iter().map(|(from, to)| {
        let (block, to) = (widest(&from.steps(), &to.steps()), to.clone());
        (from.clone(), Move { to, block })
    });
    moves.collect()
}

fn moved_block(from: &[String], to: &[String]) -> MovedBlock {
    let [from, to] = [from, to].map(|steps| steps.concat().trim_start_matches('.').to_owned());
    MovedBlock { from, to }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each of `objects` is an address, with ` > ` and its successor if it has one.
    fn blocks(objects: &[&str]) -> String {
        let parse = |text: &str| text.parse::<Address>().unwrap();
        let pairs = objects.iter().filter_map(|it| it.split_once(" > "));
        let successors = pairs.map(|(from, to)| (parse(from), parse(to))).collect();
        let existing = objects
            .iter()
            .map(|it| parse(it.split(' ').next().unwrap()));
        let moves = wide_moves(&successors, existing.collect::<Vec<_>>().iter());
        let blocks = moves
            .values()
            .map(|it| format!("{} > {}", it.block.from, it.block.to));
        Vec::from_iter(blocks.collect::<BTreeSet<_>>()).join(", ")
    }

    #[test]
    fn one_block_moves_a_resource_or_a_module_whose_objects_all_move_alike() {
        assert_eq!(blocks(&["t.a[0] > t.b[0]", "t.a[1] > t.b[1]"]), "t.a > t.b");
        assert_eq!(blocks(&["t.a[0] > module.m.t.a[0]"]), "t.a > module.m.t.a");
        assert_eq!(
            blocks(&[
                "module.m.t.a > module.n[0].t.a",
                "module.m.u.b[0] > module.n[0].u.b[0]"
            ]),
            "module.m > module.n[0]"
        );
    }

    #[test]
    fn other_objects_get_blocks_of_their_own() {
        assert_eq!(
            blocks(&[r#"t.a[0] > t.a["x.y"]"#]),
            r#"t.a[0] > t.a["x.y"]"#
        );
        assert_eq!(blocks(&["t.a[0]", "t.a[1] > t.b[1]"]), "t.a[1] > t.b[1]");
        assert_eq!(
            blocks(&["module.m.t.a > module.n.t.a", "module.n.t.b"]),
            "module.m.t.a > module.n.t.a"
        );
    }
}
