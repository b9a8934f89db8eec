//! Reading stacks, their resources and their events.

use std::collections::BTreeSet;
use std::sync::Arc;

use rostf_engine::Address;
use rostf_template::{Compiled, ShownParameter};
use serde_json::Value;

use super::handles::Account;
use crate::database::Connection;
use crate::inputs::mask_stored_summary;
use crate::model::{
    DAMAGED_TEXT, DamagedColumns, Definition, EngineInfo, EntityKind, Event, EventFilter,
    KeptResource, LogLine, OperationId, Page, Paged, Region, ReportParts, Resource, Result,
    RevisionSummary, Stack, StackDetails, StackFilter, StackId, StackName, StackReport,
    StackStatus, Template, ambiguous_name, unless_damaged,
};
use crate::store;
use crate::store::stack_report::StoredReport;

impl Account {
    /// The stack with this id, even if it is deleted.
    pub async fn stack(&self, id: StackId) -> Result<Stack> {
        self.context().stack(id).await
    }

    /// The stack called `name` that is not deleted, if there is one. Without `region`, it is an
    /// error if several regions have such a stack.
    pub async fn stack_named(
        &self,
        name: &StackName,
        region: Option<&Region>,
    ) -> Result<Option<Stack>> {
        let db = &mut *self.database().read().await?;
        store::stack::find_by_name(db, self.name(), name, region).await
    }

    /// The stacks that match `wanted`, newest first.
    pub async fn stacks(&self, wanted: &StackFilter, page: Page) -> Result<Paged<Stack>> {
        let db = &mut *self.database().read().await?;
        store::stack::list(db, self.name(), wanted, page).await
    }

    /// A stack with its values, outputs and resources. A part that is damaged is left empty, and is
    /// named in the status reason.
    pub async fn stack_details(&self, id: StackId) -> Result<StackDetails> {
        let parts = ReportParts {
            resources: true,
            log: false,
        };
        Ok(self.stack_report(id, parts).await?.details)
    }

    /// Like [`Self::stack_details`], but the caller chooses the large parts.
    pub async fn stack_report(&self, id: StackId, parts: ReportParts) -> Result<StackReport> {
        let (db, sealer) = (&mut *self.database().read().await?, self.sealer());
        let StoredReport {
            mut stack,
            summary,
            outputs,
            ended_change,
        } = store::stack_report::load(db, sealer, self.name(), id).await?;
        let summary = match summary {
            Some(stored) => {
                unless_damaged(mask_stored_summary(db, sealer, stack.revision, stored).await)?
            }
            None => None,
        };
        let mut damaged = DamagedColumns::default();
        for (part, is_damaged) in [
            ("parameters", summary.is_none()),
            ("outputs", outputs.is_none()),
        ] {
            if is_damaged {
                damaged.add(part);
                stack.damaged.add(part);
            }
        }
        stack.status_reason = damaged.annotate(stack.status_reason);
        let resources = match parts.resources {
            true => store::resource::list(db, id).await?,
            false => Vec::new(),
        };
        let log = match ended_change.filter(|_| parts.log) {
            Some(operation) => Some(self.ended_log(db, operation).await?),
            None => None,
        };
        let details = StackDetails {
            summary: summary.unwrap_or_else(substitute_summary),
            outputs: outputs.unwrap_or_default(),
            resources,
            stack,
        };
        Ok(StackReport { details, log })
    }

    async fn ended_log(&self, db: &mut Connection, ended: OperationId) -> Result<Arc<[LogLine]>> {
        let cache = self.context().service().log_cache();
        if let Some(log) = cache.get(ended) {
            return Ok(log);
        }
        let log = store::log::list(db, self.sealer(), ended).await?.into();
        cache.insert(ended, &log);
        Ok(log)
    }

    /// A number that changes whenever the stack, or a record that belongs to it, changes. Reading it
    /// costs the same for every stack.
    pub async fn stack_change_id(&self, id: StackId) -> Result<i64> {
        store::change_id::load(&mut *self.database().read().await?, self.name(), id).await
    }

    /// The resource with this address or logical id, and its attributes with secrets masked.
    pub async fn resource_attributes(&self, id: StackId, name: &str) -> Result<(Resource, Value)> {
        let db = &mut *self.database().read().await?;
        let stack = self.context().read_stack(db, id).await?;
        let resource = find_resource(store::resource::list(db, id).await?, name)?;
        let saved = store::state::current(db, self.sealer(), &stack).await?;
        let attributes = saved.and_then(|saved| saved.masked_attributes(&resource.address));
        Ok((resource, attributes.unwrap_or_default()))
    }

    /// The resources that a deleted stack has left behind. For any other stack there are none.
    pub async fn kept_resources(&self, stack: &Stack) -> Result<Vec<KeptResource>> {
        if stack.status != StackStatus::DELETED {
            return Ok(Vec::new());
        }
        let db = &mut *self.database().read().await?;
        let stack = self.context().read_stack(db, stack.id).await?;
        let saved = unless_damaged(store::state::current(db, self.sealer(), &stack).await)?;
        let Some(saved) = saved.flatten() else {
            return Ok(Vec::new());
        };
        let mask = saved.mask();
        let kept = saved.state.instances().iter().map(|it| KeptResource {
            address: mask.address(&it.address),
            physical_id: (it.id.as_deref()).map_or_else(String::new, |id| mask.id(&it.address, id)),
        });
        Ok(kept.collect())
    }

    /// Each resource block in the stack's state, paired with each block that it depends on.
    pub async fn dependencies(&self, id: StackId) -> Result<BTreeSet<(Address, Address)>> {
        let db = &mut *self.database().read().await?;
        let stack = self.context().read_stack(db, id).await?;
        let saved = store::state::current(db, self.sealer(), &stack).await?;
        let mut pairs = BTreeSet::new();
        for instance in saved.iter().flat_map(|saved| saved.state.instances()) {
            let needed = instance.dependencies.iter();
            pairs.extend(needed.map(|needed| (instance.address.block(), needed.block())));
        }
        Ok(pairs)
    }

    /// The definition of the stack's current revision.
    async fn current_definition(&self, id: StackId) -> Result<Definition> {
        let db = &mut *self.database().read().await?;
        let stack = self.context().read_stack(db, id).await?;
        let revision = store::revision::load(db, self.sealer(), stack.revision).await?;
        Ok(revision.definition)
    }

    /// The text of the stack's current template, as the user gave it.
    pub async fn stack_template(&self, id: StackId) -> Result<Template> {
        Ok(self.current_definition(id).await?.template)
    }

    /// The stack's current template, compiled with the policy under which it was accepted.
    pub async fn compiled_template(&self, stack: StackId) -> Result<Compiled> {
        self.current_definition(stack).await?.compile().await
    }

    /// The parameters of `details`, with their exact values. A form for an update starts from these.
    pub async fn exact_parameters(&self, details: &StackDetails) -> Result<Vec<ShownParameter>> {
        let stored = self.current_definition(details.stack.id).await;
        let mut shown = details.summary.parameters.clone();
        // An update is also how a template that can no longer be read is replaced.
        if let Some(definition) = unless_damaged(stored)?
            && let Ok(template) = definition.compile().await
        {
            template.add_exact_values(&mut shown, &definition.all_values());
        }
        Ok(shown)
    }

    /// A stack's events, newest first.
    pub async fn events(
        &self,
        stack: StackId,
        wanted: &EventFilter,
        page: Page,
    ) -> Result<Paged<Event>> {
        let db = &mut *self.database().read().await?;
        self.context().read_stack(db, stack).await?;
        store::event::list(db, stack, wanted, page).await
    }
}

/// What is shown in place of a summary that cannot be read.
fn substitute_summary() -> RevisionSummary {
    RevisionSummary {
        transform: DAMAGED_TEXT.into(),
        description: None,
        parameters: Vec::new(),
        engine: EngineInfo {
            product: DAMAGED_TEXT.into(),
            version: String::new(),
            stands_in: false,
            waives_required_version: false,
        },
        pins: <_>::default(),
        origin: None,
        interface: None,
        depth: None,
        restores: None,
        masks_form_secrets: true,
    }
}

/// The resource whose address is `name`, or else the only one whose logical id is `name`.
fn find_resource(mut resources: Vec<Resource>, name: &str) -> Result<Resource> {
    let by_address = resources.iter().any(|it| it.address.to_string() == name);
    resources.retain(|it| match by_address {
        true => it.address.to_string() == name,
        false => it.address.logical_id() == name,
    });
    if let [first, second, ..] = &*resources {
        return Err(ambiguous_name(name, &first.address, &second.address));
    }
    resources
        .pop()
        .ok_or_else(|| EntityKind::Resource.named(name))
}
