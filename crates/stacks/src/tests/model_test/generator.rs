//! Chooses the next step at random. The choice depends only on the seed and on the model.

use fastrand::Rng;
use rostf_engine::Address;

use super::cloud::Cloud;
use super::fault::{CallProgress, Fault, FaultKind};
use super::model::{Claim, Custody, Model, StackModel};
use super::step::{Action, Request, Step};
use super::template::{BLOCK_NAMES, Block, COUNTED_BLOCK, Lifecycle, TemplateModel, address};
use crate::model::{ActionProgress, CancelMode, Import, StackAction, StackStatus};

const STACK_NAMES: [&str; 2] = ["web", "data"];

const FAULT_KINDS: [FaultKind; 9] = [
    FaultKind::Error,
    FaultKind::Error,
    FaultKind::Error,
    FaultKind::Cancel(CancelMode::Safe),
    FaultKind::Cancel(CancelMode::Quick),
    FaultKind::KillEngine,
    FaultKind::KillWorker,
    FaultKind::KillWorkerAndEngine,
    FaultKind::Panic,
];

/// Chooses one step for one stack. It adds and claims the objects that the step imports.
pub(super) struct Generator<'a> {
    rng: &'a mut Rng,
    model: &'a mut Model,
    cloud: &'a mut Cloud,
    name: &'static str,
    /// The step's number. It is the value of the step's parameter and tag.
    number: u32,
}

impl<'a> Generator<'a> {
    pub(super) fn new(
        rng: &'a mut Rng,
        model: &'a mut Model,
        cloud: &'a mut Cloud,
        number: u32,
    ) -> Self {
        Self {
            name: rng.choice(STACK_NAMES).unwrap(),
            rng,
            model,
            cloud,
            number,
        }
    }

    pub(super) fn step(mut self) -> Step {
        let action = loop {
            if let Some(action) = self.action() {
                break action;
            }
        };
        let faults = self.rng.choice([0, 0, 1, 1, 2]).unwrap();
        let mut faults: Vec<_> = (0..faults).map(|_| self.fault()).collect();
        if matches!(action, Action::Preview(_)) {
            // A preview is not an operation, so it has no worker and cannot be cancelled.
            faults.retain(|it| matches!(it.kind, FaultKind::Error | FaultKind::KillEngine));
        }
        Step {
            number: self.number,
            stack: self.name,
            action,
            faults,
            cancel_in_queue: self.chance(4),
            calls_per_state_write: self.rng.choice([1, 2, u8::MAX]).unwrap(),
        }
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn stack(&self) -> Option<&StackModel> {
        self.model.stacks.get(self.name)
    }

    fn fault(&mut self) -> Fault {
        use CallProgress::{Done, Reported, Started};
        Fault {
            kind: self.rng.choice(FAULT_KINDS).unwrap(),
            after_points: self.rng.u8(..5),
            call: self.rng.choice([Started, Done, Reported]).unwrap(),
        }
    }

    /// Returns `None` if the chosen kind of action has nothing to act on.
    fn action(&mut self) -> Option<Action> {
        const DELETE_FAILED: StackStatus =
            StackStatus::Of(StackAction::Delete, ActionProgress::Failed);
        let Some(stack) = self.model.stacks.get(self.name) else {
            return Some(match self.rng.u8(..10) {
                ..6 => Action::Deploy(self.request()),
                6 => Action::Plan(self.request()),
                7.. => Action::Plan(self.import_request()),
            });
        };
        let newest = stack.change_sets.iter().enumerate().next_back();
        if let Some((index, set)) = newest
            && set.shown.is_some()
            && !set.is_stale
            && self.rng.u8(..10) < 6
        {
            return Some(Action::Execute(index));
        }
        let is_half_deleted = stack.status == DELETE_FAILED && self.rng.bool();
        let object = self.rng.choice(&stack.state.records);
        Some(
            match self.rng.u8(..if is_half_deleted { 13 } else { 100 }) {
                ..5 => Action::Destroy,
                5..12 => match self.chance(20) {
                    true => Action::Retain(vec![self.stored_address()?.block()]),
                    false => Action::Retain(vec![self.stored_address()?]),
                },
                12 => Action::RetainAll,
                13..53 => Action::Deploy(self.request()),
                53..57 => Action::Preview(self.request()),
                57..66 => Action::Plan(self.request()),
                66..76 => Action::Plan(self.import_request()),
                76..84 => Action::Execute(self.rng.choice(0..stack.change_sets.len())?),
                84..89 => Action::DetectDrift,
                89..92 => Action::PushStateWithout(object?.object.id.clone()),
                92..95 => Action::ChangeManually(object?.object.id.clone()),
                95.. => {
                    let claims = self.model.claims.iter();
                    let own = claims.filter(|(id, claim)| {
                        claim.stack == self.name && self.cloud.objects.contains_key(*id)
                    });
                    Action::DeleteManually(self.rng.choice(own.collect::<Vec<_>>())?.0.clone())
                }
            },
        )
    }

    /// The address of a resource in the stack's state.
    fn stored_address(&mut self) -> Option<Address> {
        let state = &self.model.stacks.get(self.name)?.state;
        let address = &self.rng.choice(&state.records)?.address;
        state.current(address).map(|_| address.clone())
    }

    fn request(&mut self) -> Request {
        let is_new = self.stack().is_none();
        Request {
            template: (is_new || self.chance(75)).then(|| self.template()),
            release: (is_new || self.chance(70)).then_some(self.number),
            tag: self.chance(70).then_some(self.number),
            replace: self.stored_address().filter(|_| self.chance(10)),
            import: None,
        }
    }

    fn import_request(&mut self) -> Request {
        let mut template = self.template();
        let mut import = self.add_resource_to_import(&mut template);
        if self.chance(5) {
            // The template does not have this instance.
            import.address = address(COUNTED_BLOCK, template.count);
        }
        Request {
            template: Some(template),
            import: Some(import),
            replace: None,
            ..self.request()
        }
    }

    /// The stack's template with a few changes.
    fn template(&mut self) -> TemplateModel {
        let current = self.stack().map(|stack| stack.inputs.template.clone());
        let changes = self.rng.u8(..3) + if current.is_some() { 0 } else { 3 };
        let mut template = current.unwrap_or_else(|| TemplateModel {
            count: 2,
            password_is_sensitive: self.rng.bool(),
            ..<_>::default()
        });
        for _ in 0..changes {
            self.change_template(&mut template);
        }
        // Terraform refuses an `import` block whose resource is not declared.
        let instances = template.instances();
        template.imports.retain(|to, _| instances.contains_key(to));
        template
    }

    fn change_template(&mut self, template: &mut TemplateModel) {
        let name = self.rng.choice(BLOCK_NAMES).unwrap();
        match self.rng.u8(..20) {
            ..9 => {
                let lifecycle = match self.rng.u8(..12) {
                    0 => Lifecycle::PreventDestroy,
                    1..5 => Lifecycle::CreateBeforeDestroy,
                    5.. => Lifecycle::Normal,
                };
                let zone = self.rng.u8(..3);
                template.blocks.insert(name, Block { zone, lifecycle });
            }
            9..13 => drop(template.blocks.remove(name)),
            13..15 => template.count = self.rng.u8(1..=3),
            15..19 => {
                let Import { address, id } = self.add_resource_to_import(template);
                template.imports.insert(address, id);
            }
            19.. => template.imports.clear(),
        }
    }

    /// Declares a resource in `template`, and claims an object for it. The resource is usually new,
    /// and usually matches the object, so that most imports can succeed.
    fn add_resource_to_import(&mut self, template: &mut TemplateModel) -> Import {
        let mut names = BLOCK_NAMES;
        self.rng.shuffle(&mut names);
        let unused = names.iter().find(|it| !template.blocks.contains_key(*it));
        let name = *unused.unwrap_or(&names[0]);
        let block = template.blocks.entry(name).or_default();
        let mut objects = self.cloud.objects.values();
        let object = match objects.find(|it| !self.model.claims.contains_key(&it.id)) {
            Some(left_by_a_deleted_stack) => left_by_a_deleted_stack.clone(),
            None => self.cloud.add(Cloud::MANUAL_INPUT, block.zone),
        };
        if self.chance(90) {
            block.zone = object.zone;
        }
        let address = address(name, template.count - 1);
        let claim = Claim {
            stack: self.name,
            address: address.clone(),
            custody: Custody::Outside,
        };
        self.model.claims.insert(object.id.clone(), claim);
        Import {
            address,
            id: object.id,
        }
    }
}
