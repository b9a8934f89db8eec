//! Turns the plan of an update into findings: one for each block and kind of effect.

use std::collections::{BTreeMap, BTreeSet};

use rostf_engine::simulation::{
    Depth, FALLBACK_SUMMARY, SELECTORS_ATTRIBUTE, Simulation, is_simulated,
};
use rostf_engine::{Address, ChangeAction, Difference, ResourceChange};
use rostf_stacks::Changes;
use rostf_template::upgrade::{ArgumentChange, Finding, FindingKind, resource_position};
use rostf_template::{Compiled, ResourceMode};

use super::moves::MoveTrial;

pub(super) struct Effects<'a> {
    /// The old version and the new one.
    pub(super) versions: [&'a Compiled; 2],
    pub(super) simulation: &'a Simulation,
    pub(super) plan: &'a Changes,
    /// The plan of the old version on its own stack. It has the changes that every deployment
    /// makes, for example because of `timestamp()`.
    pub(super) baseline: &'a Changes,
    pub(super) trial: MoveTrial,
}

/// Whether `change` loses an object, or may do so.
pub(super) fn is_alarming(
    change: &ResourceChange,
    plan: &Changes,
    simulation: &Simulation,
) -> bool {
    change.destroys() || change.forgets() || may_replace(change, plan, simulation)
}

/// Whether `change` is an update that was planned without the real provider.
fn may_replace(change: &ResourceChange, plan: &Changes, simulation: &Simulation) -> bool {
    let address = &change.address;
    let has_simulated_type = || {
        let mut simulated = (simulation.schemas.iter()).filter(|it| is_simulated(it.source()));
        simulated.any(|it| {
            matches!(
                it.get(ResourceMode::Managed, address.resource_type()),
                Ok(Some(_))
            )
        })
    };
    // A warning of Terraform 0.12 has no address.
    let has_fallback = || {
        let mut fallbacks = (plan.warnings.iter()).filter(|it| it.summary == FALLBACK_SUMMARY);
        fallbacks.any(|it| it.address.as_ref().is_none_or(|it| it.contains(address)))
    };
    change.action == ChangeAction::Update
        && (simulation.depth() == Depth::Schema || has_fallback())
        && has_simulated_type()
}

impl Effects<'_> {
    pub(super) fn findings(&self) -> Vec<Finding> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for change in &self.plan.resources {
            if let Some(kind) = self.kind_of(change) {
                let block = change.address.block();
                groups.entry((block, kind)).or_default().push(change);
            }
        }
        let findings = groups
            .iter()
            .map(|((block, kind), changes)| self.finding(block, *kind, changes));
        findings.collect()
    }

    fn kind_of(&self, change: &ResourceChange) -> Option<FindingKind> {
        let usual = self.usual_change(change);
        if usual.is_some_and(|usual| usual.destroys() && usual.action == change.action) {
            return None;
        }
        match change.action {
            _ if change.forgets() => Some(FindingKind::ResourceForgotten),
            ChangeAction::Delete => Some(FindingKind::ResourceDestroyed),
            ChangeAction::Replace => Some(FindingKind::ResourceReplaced),
            _ => (may_replace(change, self.plan, self.simulation)
                && !self.causes(change).is_empty())
            .then_some(FindingKind::ReplacementUnknown),
        }
    }

    /// What every deployment of the old version does to the same object.
    fn usual_change(&self, change: &ResourceChange) -> Option<&ResourceChange> {
        find(
            self.baseline,
            change.moved_from.as_ref().unwrap_or(&change.address),
        )
    }

    /// The differences that force a replacement. If the plan names none, those that may.
    fn causes<'a>(&self, change: &'a ResourceChange) -> Vec<&'a Difference> {
        let differences = change.differences.iter();
        let forcing: Vec<_> = differences
            .clone()
            .filter(|it| it.forces_replacement)
            .collect();
        if !forcing.is_empty() {
            return forcing;
        }
        let usual = self
            .usual_change(change)
            .map_or(&[][..], |it| &it.differences);
        let is_cause = |it: &&Difference| {
            // A replacement makes every computed attribute unknown.
            let is_result = it.unknown && change.action == ChangeAction::Replace;
            !is_result
                && argument_of(it) != SELECTORS_ATTRIBUTE
                && usual.iter().all(|usual| usual.path != it.path)
        };
        differences.filter(is_cause).collect()
    }

    fn finding(&self, block: &Address, kind: FindingKind, changes: &[&ResourceChange]) -> Finding {
        let subject = match changes {
            [only] => format!("`{}` is", only.address),
            all => format!("{} instances of `{block}` are", all.len()),
        };
        let effect = match kind {
            FindingKind::ResourceDestroyed => "destroyed",
            FindingKind::ResourceReplaced => "destroyed and created again",
            FindingKind::ResourceForgotten => "removed from the stack, but not destroyed",
            _ => "changed, and only the real provider knows whether that forces a replacement",
        };
        let mut finding = Finding::new(kind, block.to_string(), format!("{subject} {effect}"));
        finding.instances = changes.iter().map(|it| it.address.to_string()).collect();

        let stays = changes.iter().filter(|it| !it.after.is_null());
        let causes: Vec<_> = stays.flat_map(|it| self.causes(it)).collect();
        let argument = causes.first().map_or("", |it| argument_of(it));
        let (module, resource) = (block.module_key(), (block.resource_type(), block.name()));
        let mut newest_first = self.versions.iter().rev();
        finding.position =
            newest_first.find_map(|it| resource_position(it, &module, resource, argument));
        finding.arguments = argument_changes(causes);

        match kind {
            FindingKind::ResourceDestroyed => self.with_moves(finding, changes),
            _ if changes.iter().all(|it| self.is_settled_by_moves(it)) => finding
                .with_help("it refers to a renamed resource, whose `moved` block avoids this too"),
            _ => finding,
        }
    }

    /// Whether the proposed `moved` blocks of other objects remove the danger from `change`.
    fn is_settled_by_moves(&self, change: &ResourceChange) -> bool {
        self.trial.plan.as_ref().is_some_and(|plan| {
            find(plan, &change.address).is_some_and(|it| !is_alarming(it, plan, self.simulation))
        })
    }

    /// Adds the `moved` blocks that keep the `destroyed` objects, or the reason why none does.
    fn with_moves(&self, mut finding: Finding, destroyed: &[&ResourceChange]) -> Finding {
        let moves = destroyed
            .iter()
            .filter_map(|it| self.trial.moves.get(&it.address));
        let planned = self.trial.plan.as_ref();
        let outcome = |to| find(planned?, to);
        let (lost, kept): (Vec<_>, Vec<_>) =
            moves.partition(|it| outcome(&it.to).is_some_and(ResourceChange::creates));

        let Some(first) = kept.first() else {
            let Some(change) = lost.first().and_then(|it| outcome(&it.to)) else {
                return finding;
            };
            finding.arguments = argument_changes(self.causes(change));
            let to = &change.address;
            return finding.with_help(format!("a `moved` block to `{to}` would not keep it"));
        };
        let to = if kept.len() == 1 {
            first.to.clone()
        } else {
            first.to.block()
        };
        let blocks: BTreeSet<_> = kept.iter().map(|it| it.block.clone()).collect();
        finding = finding.with_move(self.versions[1], &to.to_string(), Vec::from_iter(blocks));
        let Some(plan) = planned else {
            return finding;
        };

        let outcomes = kept.iter().filter_map(|it| outcome(&it.to));
        let unsure = outcomes.filter(|it| may_replace(it, plan, self.simulation));
        finding.arguments = argument_changes(unsure.flat_map(|it| self.causes(it)).collect());
        finding.moved_verified = finding.arguments.is_empty();
        let result = match kept.len() {
            _ if !finding.moved_verified => {
                "a changed argument may still force a replacement".into()
            }
            count if count < destroyed.len() => format!("a plan with it keeps {count} of them"),
            1 => "a plan with it keeps the object".into(),
            _ => "a plan with it keeps the objects".into(),
        };
        finding.help = finding.help.map(|advice| format!("{advice}; {result}"));
        finding
    }
}

fn find<'a>(plan: &'a Changes, address: &Address) -> Option<&'a ResourceChange> {
    plan.resources.iter().find(|it| it.address == *address)
}

/// The top-level argument that contains `difference`.
fn argument_of(difference: &Difference) -> &str {
    difference.path.split('/').nth(1).unwrap_or_default()
}

/// Keeps the first of the differences that several instances have at the same path.
fn argument_changes(differences: Vec<&Difference>) -> Vec<ArgumentChange> {
    let mut seen = BTreeSet::new();
    let distinct = differences.into_iter().filter(|it| seen.insert(&it.path));
    let changes = distinct.map(|it| ArgumentChange {
        name: Difference::dotted(&it.path),
        before: it.before.clone(),
        after: it.after.clone(),
        forces_replacement: it.forces_replacement,
    });
    changes.collect()
}
