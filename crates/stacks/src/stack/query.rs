//! Reading stacks.

use std::collections::BTreeSet;

use rostf_engine::Address;
use rostf_template::StackOutput;
use serde_json::Value;

use super::revision::{self, Summary, Template};
use super::{Stack, store};
use crate::database::{Columns, Connection, Filter};
use crate::secret::Place;
use crate::{Account, Error, Missing, Page, Paged, Region, Resource, Result, StackId, StackName};
use crate::{StackStatus, TagSubject, Timestamp, state};

/// A stack with its values and outputs. Secrets in them are already masked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StackDetails {
    pub stack: Stack,
    pub summary: Summary,
    /// The outputs of the last operation that completed.
    pub outputs: Vec<StackOutput>,
    pub resources: Vec<Resource>,
}

/// Which stacks to list. An empty field lets every stack pass.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StackFilter {
    pub region: Option<Region>,
    pub ids: Vec<StackId>,
    /// Names, in which `*` is any text.
    pub names: Vec<String>,
    /// Deleted stacks are listed only when their status is asked for.
    pub statuses: Vec<StackStatus>,
    /// Keys that must all be there, each with the value if one is given.
    pub tags: Vec<(String, Option<String>)>,
    pub created_from: Option<Timestamp>,
    pub created_until: Option<Timestamp>,
}

impl Account {
    /// The stack with this id, deleted or not.
    pub async fn stack(&self, id: StackId) -> Result<Stack> {
        self.read_stack(&mut *self.database().read().await?, id)
            .await
    }

    /// The live stack called `name`, if there is one. Without a region, it must be the only one.
    pub async fn stack_named(
        &self,
        name: &StackName,
        region: Option<&Region>,
    ) -> Result<Option<Stack>> {
        let mut filter = Filter::on("stacks");
        filter.require(
            "account = ? AND live_name = ?",
            &[self.name().as_str(), name.as_str()],
        );
        filter.any("region = ?", region);
        let db = &mut *self.database().read().await?;
        let rows = filter.rows(db, store::COLUMNS, "region", Page::ALL).await?;
        let mut stacks = store::from_rows(db, &rows).await?;
        if stacks.len() > 1 {
            let regions: Vec<_> = stacks.iter().map(|stack| stack.region.as_str()).collect();
            return Err(Error::Invalid(format!(
                "there is a stack named {name} in each of {}; give the region",
                regions.join(", ")
            )));
        }
        Ok(stacks.pop())
    }

    /// The stacks that pass `wanted`, newest first.
    pub async fn stacks(&self, wanted: &StackFilter, page: Page) -> Result<Paged<Stack>> {
        let mut filter = Filter::on("stacks");
        filter
            .require("account = ?", &[self.name().as_str()])
            .any("region = ?", &wanted.region)
            .any("id = ?", &wanted.ids)
            .any("status = ?", &wanted.statuses)
            .name_like(&wanted.names)
            .bound(
                "created_at >= ?",
                wanted.created_from.map(Timestamp::millis),
            )
            .bound(
                "created_at <= ?",
                wanted.created_until.map(Timestamp::millis),
            );
        if !wanted.statuses.contains(&StackStatus::DELETED) {
            filter.require("live_name IS NOT NULL", &[]);
        }
        self.require_tags(&mut filter, TagSubject::Stack, &wanted.tags);
        let db = &mut *self.database().read().await?;
        let rows = filter
            .rows(db, store::COLUMNS, "created_at DESC, id DESC", page)
            .await?;
        Ok(Paged {
            items: store::from_rows(db, &rows).await?,
            total: filter.total(db).await?,
        })
    }

    /// A stack with its values, outputs and resources.
    pub async fn stack_details(&self, id: StackId) -> Result<StackDetails> {
        let db = &mut *self.database().read().await?;
        let stack = self.read_stack(db, id).await?;
        Ok(StackDetails {
            summary: revision::summary(db, self.sealer(), stack.revision).await?,
            outputs: self.outputs(db, id).await?,
            resources: super::resource::list(db, id).await?,
            stack,
        })
    }

    /// The resource with this address or logical id, and its attributes with secrets masked.
    pub async fn resource_attributes(&self, id: StackId, name: &str) -> Result<(Resource, Value)> {
        let db = &mut *self.database().read().await?;
        let stack = self.read_stack(db, id).await?;
        let mut found = super::resource::list(db, id).await?;
        let by_address = found.iter().any(|it| it.address.to_string() == name);
        found.retain(|it| {
            name == if by_address {
                it.address.to_string()
            } else {
                it.address.logical_id()
            }
        });
        if let [first, second, ..] = &*found {
            return Err(state::ambiguous(name, &first.address, &second.address));
        }
        let resource = found.pop().ok_or_else(|| Missing::Resource.named(name))?;
        let saved = state::current(db, self.sealer(), &stack).await?;
        let attributes = saved.and_then(|saved| {
            let instance = saved.state.instance(&resource.address)?;
            Some(saved.mask().value(&instance.masked_attributes()))
        });
        Ok((resource, attributes.unwrap_or_default()))
    }

    /// Each resource block in the stack's state, paired with each block that it depends on.
    pub async fn dependencies(&self, id: StackId) -> Result<BTreeSet<(Address, Address)>> {
        let db = &mut *self.database().read().await?;
        let stack = self.read_stack(db, id).await?;
        let saved = crate::state::current(db, self.sealer(), &stack).await?;
        let mut pairs = BTreeSet::new();
        for instance in saved.iter().flat_map(|saved| saved.state.instances()) {
            let needed = instance.dependencies.iter();
            pairs.extend(needed.map(|needed| (instance.address.block(), needed.block())));
        }
        Ok(pairs)
    }

    /// The template that a stack runs on, as it was given.
    pub async fn stack_template(&self, id: StackId) -> Result<Template> {
        let db = &mut *self.database().read().await?;
        let stack = self.read_stack(db, id).await?;
        Ok(revision::load(db, self.sealer(), stack.revision)
            .await?
            .definition
            .template)
    }

    pub(crate) async fn outputs(
        &self,
        db: &mut Connection,
        id: StackId,
    ) -> Result<Vec<StackOutput>> {
        let query = sqlx::query("SELECT outputs FROM stacks WHERE id = $1").bind(id.to_string());
        let row = query
            .fetch_optional(db)
            .await?
            .ok_or_else(|| Missing::Stack.named(id))?;
        let open = |sealed: Vec<u8>| self.sealer().open_json(&outputs_place(id), &sealed);
        row.bytes("outputs")?.map_or(Ok(Vec::new()), open)
    }

    pub(crate) async fn save_outputs(
        &self,
        db: &mut Connection,
        id: StackId,
        outputs: &[StackOutput],
    ) -> Result<()> {
        let sealed = self.sealer().seal_json(&outputs_place(id), &outputs);
        let update = sqlx::query("UPDATE stacks SET outputs = $2 WHERE id = $1");
        update.bind(id.to_string()).bind(sealed).execute(db).await?;
        Ok(())
    }
}

fn outputs_place(id: StackId) -> Place {
    Place::new("stacks.outputs", id)
}
