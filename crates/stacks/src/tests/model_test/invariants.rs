//! What must be true after every step. These checks use only the user's request, the calls that the
//! cloud received and what the service shows.

use std::collections::BTreeSet;

use rostf_engine::{Address, ChangeAction};

use super::client::StackView;
use super::cloud::{Call, Cloud, Object};
use super::coverage::Coverage;
use super::engine::{RecordStatus, StateContent};
use super::model::{Claim, Custody, Inputs, Model, StackModel};
use super::step::{Action, Request, Step};
use crate::model::{Changes, StackStatus};

/// What a step's request allows the service to do to a stack.
pub(super) enum Intent {
    /// Change nothing. A request that was refused has this intent too.
    Read,
    Deploy(Box<DeployIntent>),
    /// Destroy the stack's objects, except those at these addresses.
    Destroy {
        retain: Vec<Address>,
    },
    /// Destroy nothing, and give up all objects.
    RetainAll,
    /// Destroy nothing, and give up the object with this id.
    Forget(String),
}

pub(super) struct DeployIntent {
    pub(super) request: Request,
    pub(super) inputs: Inputs,
    /// The plan that the user approved, if the step executes a change set.
    pub(super) shown: Option<Changes>,
}

/// A step that has ended.
pub(super) struct StepResult<'a> {
    pub(super) name: &'static str,
    pub(super) intent: &'a Intent,
    pub(super) has_completed: bool,
    /// The text in which the operation can report an object that the state lacks.
    pub(super) report: &'a str,
    pub(super) view: &'a StackView,
    /// The content of the state in `view`.
    pub(super) state: &'a StateContent,
    pub(super) cloud: &'a Cloud,
}

impl StepResult<'_> {
    /// Checks that the cloud received only calls that the user asked for. `model` must still
    /// describe the time before the step.
    pub(super) fn check_calls(&self, model: &Model) {
        for call in &self.cloud.calls {
            let is_asked = match (self.intent, call) {
                (Intent::Deploy(deploy), _) => {
                    deploy.allows(call, model, self.name) && deploy.has_shown(call)
                }
                (Intent::Destroy { retain }, Call::Delete(address, object)) => {
                    model.owner(&object.id) == Some(self.name) && !contains(retain, address)
                }
                _ => false,
            };
            assert!(is_asked, "a change was not asked for: {call:?}");
        }
    }

    /// Checks that the template, the values and the tags are all from before the step or all from
    /// its request, and that they describe the state. Returns them.
    pub(super) fn check_inputs(&self, model: &Model) -> Inputs {
        let before = &model.stacks[self.name];
        let Intent::Deploy(deploy) = self.intent else {
            assert!(self.view.has(&before.inputs), "the stack's inputs changed");
            return before.inputs.clone();
        };
        if self.view.has(&deploy.inputs) {
            if self.has_completed {
                self.check_state_matches(&deploy.inputs);
            }
            return deploy.inputs.clone();
        }
        assert!(
            self.view.has(&before.inputs),
            "the template, the values and the tags did not move together"
        );
        assert!(!self.has_completed, "a deployment left the old inputs");
        let calls = &self.cloud.calls;
        assert!(calls.is_empty(), "objects changed under the old inputs");
        for id in self.state.records.iter().map(|record| &record.object.id) {
            let was_owned = model.owner(id) == Some(self.name);
            assert!(
                was_owned,
                "an object was imported under the old inputs: {id}"
            );
        }
        before.inputs.clone()
    }

    /// Checks that a deployment completes if nothing prevents it, whatever earlier steps have left.
    pub(super) fn check_progress(&self, step: &Step) {
        if let (Action::Deploy(_), Intent::Deploy(deploy)) = (&step.action, self.intent) {
            let template = &deploy.inputs.template;
            let may_fail = !step.faults.is_empty()
                || step.cancel_in_queue
                || !template.imports.is_empty()
                || template
                    .instances()
                    .keys()
                    .any(|it| template.prevents_destroy(it));
            assert!(
                self.has_completed || may_fail,
                "a deployment failed without a cause"
            );
        }
    }

    fn check_state_matches(&self, inputs: &Inputs) {
        let (records, release) = (&self.state.records, inputs.release.to_string());
        let mut addresses: Vec<_> = records.iter().map(|it| it.address.clone()).collect();
        addresses.sort();
        let declared: Vec<_> = inputs.template.instances().into_keys().collect();
        assert_eq!(addresses, declared, "the state differs from the template");
        for record in records {
            let has_value = record.object.input.split(' ').next() == Some(&release);
            assert!(has_value, "the state has old values: {record:?}");
        }
        let mut outputs = self.view.details.outputs.iter();
        assert!(
            outputs.any(|it| it.value == *release),
            "the outputs are old"
        );
    }

    /// Checks that each object is in exactly one state, or was reported, or was given up on request.
    /// Updates the claims, and counts their changes.
    pub(super) fn account_for_objects(&self, model: &mut Model, coverage: &mut Coverage) {
        for call in &self.cloud.calls {
            if let Call::Create(address, object) = call {
                let claim = Claim {
                    stack: self.name,
                    address: address.clone(),
                    custody: Custody::Managed,
                };
                model.claims.insert(object.id.clone(), claim);
            }
        }
        let is_deleted = self.view.details.stack.status == StackStatus::DELETED;
        let mut stored = BTreeSet::new();
        for record in self.state.records.iter().filter(|_| !is_deleted) {
            let id = &record.object.id;
            assert!(stored.insert(id), "the state has an object twice: {id}");
            let claim = model.claims.get(id).filter(|it| it.stack == self.name);
            let Some(claim) = claim else {
                panic!("the state has an object of another stack: {id}");
            };
            let was_asked = claim.custody != Custody::Outside
                || matches!(self.intent, Intent::Deploy(deploy) if deploy.imports(id));
            assert!(was_asked, "an import was not asked for: {id}");
        }
        for (id, claim) in (model.claims.iter_mut()).filter(|(_, it)| it.stack == self.name) {
            let custody = if stored.contains(id) {
                Custody::Managed
            } else if !self.cloud.objects.contains_key(id) {
                continue;
            } else if self.gives_up(id, claim) {
                Custody::Outside
            } else if claim.custody == Custody::Managed {
                assert!(
                    self.reports(id, &claim.address),
                    "an object is in no state and was not reported: {id} of {}",
                    claim.address
                );
                Custody::Reported
            } else {
                claim.custody
            };
            if custody != claim.custody {
                coverage.count(format!("object: {:?} to {custody:?}", claim.custody));
                claim.custody = custody;
            }
        }
    }

    fn gives_up(&self, id: &str, claim: &Claim) -> bool {
        match self.intent {
            Intent::Read | Intent::Deploy(_) => false,
            Intent::Destroy { retain } => self.has_completed && contains(retain, &claim.address),
            Intent::RetainAll => self.has_completed,
            Intent::Forget(forgotten) => forgotten == id,
        }
    }

    /// An object is reported by its id, or by its address if the engine has printed no id.
    fn reports(&self, id: &str, address: &Address) -> bool {
        let unfinished = self.report.split_once("may exist: ").unwrap_or_default().1;
        self.report.contains(id) || unfinished.contains(&address.to_string())
    }
}

impl Intent {
    pub(super) fn deploy(request: &Request, inputs: Inputs, shown: Option<Changes>) -> Self {
        Self::Deploy(Box::new(DeployIntent {
            request: request.clone(),
            inputs,
            shown,
        }))
    }
}

impl DeployIntent {
    fn allows(&self, call: &Call, model: &Model, name: &str) -> bool {
        let instances = self.inputs.template.instances();
        let import = self.request.import.as_ref();
        match call {
            Call::Create(address, _) if import.is_some_and(|it| it.address == *address) => false,
            Call::Create(address, _) | Call::Update(address) => instances.contains_key(address),
            Call::Delete(..) if import.is_some() => false,
            Call::Delete(address, object) => {
                let is_outdated = instances
                    .get(address)
                    .is_none_or(|it| it.zone != object.zone)
                    || self.request.replace.as_ref() == Some(address)
                    || is_left_from_failure(&model.stacks[name], object);
                // Terraform replaces the object of an `import` block if the configuration requires that.
                let is_replaced_import =
                    self.imports(&object.id) && instances.contains_key(address);
                is_outdated && (model.owner(&object.id) == Some(name) || is_replaced_import)
            }
        }
    }

    fn has_shown(&self, call: &Call) -> bool {
        use ChangeAction::{Create, Delete, Import, Replace, Update};
        let Some(shown) = &self.shown else {
            return true;
        };
        shown.resources.iter().any(|it| match (call, it.action) {
            (Call::Create(address, _), Create | Replace)
            | (Call::Update(address), Update | Import) => it.address == *address,
            (Call::Delete(_, object), Delete | Replace) => it.id.as_ref() == Some(&object.id),
            _ => false,
        })
    }

    fn imports(&self, id: &str) -> bool {
        let requested = self.request.import.iter().map(|import| &import.id);
        (requested.chain(self.inputs.template.imports.values())).any(|it| it == id)
    }
}

impl StackView {
    fn has(&self, inputs: &Inputs) -> bool {
        let mut parameters = self.details.summary.parameters.iter();
        let tag = self.details.stack.tags.as_map().get("release");
        self.template == inputs.template.text()
            && parameters.any(|it| it.value == inputs.release.to_string())
            && tag.map(|tag| tag.parse().unwrap()) == inputs.tag
    }
}

fn is_left_from_failure(stack: &StackModel, object: &Object) -> bool {
    let record = stack.state.with_id(&object.id);
    record.is_some_and(|it| it.status != RecordStatus::Ready)
}

fn contains(addresses: &[Address], address: &Address) -> bool {
    addresses.iter().any(|it| it.contains(address))
}
