//! What the test knows about each stack and each object, independently of the service's database.

use std::collections::BTreeMap;

use rostf_engine::Address;

use super::engine::StateContent;
use super::step::Request;
use super::template::TemplateModel;
use crate::model::{ChangeSetId, Changes, StackId, StackStatus};

#[derive(Default)]
pub(super) struct Model {
    /// The stacks that are not deleted, by name.
    pub(super) stacks: BTreeMap<&'static str, StackModel>,
    /// The objects that a stack has created or was asked to import, by id. A claim lasts until its
    /// stack is deleted. The user imports only objects that have no claim.
    pub(super) claims: BTreeMap<String, Claim>,
}

pub(super) struct StackModel {
    pub(super) id: StackId,
    pub(super) status: StackStatus,
    pub(super) inputs: Inputs,
    pub(super) state: StateContent,
    pub(super) change_sets: Vec<ChangeSetModel>,
}

/// The template, the values and the tags of a stack.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Inputs {
    pub(super) template: TemplateModel,
    pub(super) release: u32,
    pub(super) tag: Option<u32>,
}

#[derive(Clone)]
pub(super) struct ChangeSetModel {
    pub(super) id: ChangeSetId,
    pub(super) request: Request,
    pub(super) inputs: Inputs,
    /// What the user saw. `None` if the plan failed.
    pub(super) shown: Option<Changes>,
    /// Whether the stack's state or inputs have changed since the plan.
    pub(super) is_stale: bool,
}

pub(super) struct Claim {
    pub(super) stack: &'static str,
    pub(super) address: Address,
    pub(super) custody: Custody,
}

/// How a stack holds an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Custody {
    /// The object must be in the stack's state.
    Managed,
    /// The stack created the object, and has told the user that its state lacks it. The stack may
    /// still import it.
    Reported,
    /// The object is not the stack's: it is not imported yet, or the user has taken it back.
    Outside,
}

impl Model {
    /// Returns the model of the stack `name`, after adding it if the stack is new.
    pub(super) fn add_stack(
        &mut self,
        name: &'static str,
        id: StackId,
        inputs: &Inputs,
    ) -> &mut StackModel {
        self.stacks.entry(name).or_insert_with(|| StackModel {
            id,
            status: StackStatus::Review,
            inputs: inputs.clone(),
            state: StateContent::default(),
            change_sets: Vec::new(),
        })
    }

    /// Records what the stack `name` has after a step.
    pub(super) fn update_stack(
        &mut self,
        name: &str,
        status: StackStatus,
        inputs: Inputs,
        state: StateContent,
    ) {
        if status == StackStatus::DELETED {
            self.stacks.remove(name);
            self.claims.retain(|_, claim| claim.stack != name);
            return;
        }
        let stack = self.stacks.get_mut(name).unwrap();
        if (&stack.inputs, &stack.state) != (&inputs, &state) {
            for set in &mut stack.change_sets {
                set.is_stale = true;
            }
        }
        (stack.status, stack.inputs, stack.state) = (status, inputs, state);
    }

    /// The name of the stack that has the object `id`, in its state or only as a report.
    pub(super) fn owner(&self, id: &str) -> Option<&'static str> {
        let claim = self.claims.get(id)?;
        (claim.custody != Custody::Outside).then_some(claim.stack)
    }
}

impl Inputs {
    /// The inputs that `request` gives a stack that has the inputs `earlier`.
    pub(super) fn after(request: &Request, earlier: Option<&Self>) -> Self {
        let kept = || earlier.expect("the request for a new stack has a template and values");
        Self {
            template: (request.template.clone()).unwrap_or_else(|| kept().template.clone()),
            release: request.release.unwrap_or_else(|| kept().release),
            tag: request.tag.or_else(|| earlier?.tag),
        }
    }
}
