//! Checks a request for a group's operation, and commits the operation.

use indexmap::IndexSet;
use rostf_template::Values;

use super::definition::updated_definition;
use super::lifecycle::{lock_group, require_idle, store_token};
use super::selection::{existing_targets, find_account, new_targets};
use crate::context::AccountContext;
use crate::database::{Connection, Signal};
use crate::inputs::instance_values;
use crate::model::{
    EntityKind, Error, GroupDefinition, GroupOperation, GroupOperationId, GroupOperationOptions,
    GroupOperationStatus, GroupRequest, GroupTask, GroupUpdate, InstanceResult, InstanceSelection,
    InstanceTarget, MAX_VALUES, Result, StackArn, StackGroup, StackGroupId, StackInstance,
    Timestamp, check_description, check_limit, unless_damaged,
};
use crate::store;

const MAX_INSTANCES: usize = 2000;
const MAX_IMPORTS: usize = 10;

/// Starts an operation on a group. If it has no instance to work on, it has ended at once.
pub(crate) async fn start_operation(
    account: &AccountContext,
    id: StackGroupId,
    request: GroupRequest,
    options: GroupOperationOptions,
) -> Result<GroupOperationId> {
    options.check()?;
    let seen = Snapshot::read(account, id).await?;
    let checked = seen.check(request).await?;

    let mut db = account.database().write().await?;
    let mut group = lock_group(account, &mut db, id).await?;
    // Only an operation changes the definition or the instances, so the snapshot is still true
    // unless there has been another one.
    if require_idle(&mut db, &group).await? != seen.last_operation {
        return Err(Error::GroupBusy(group.name));
    }
    let (now, settings) = (Timestamp::now(), account.service().settings());
    let is_empty = checked.targets.is_empty();
    let operation = GroupOperation {
        id: GroupOperationId::random(),
        group: id,
        task: checked.task,
        options,
        status: match is_empty {
            true => GroupOperationStatus::Succeeded,
            false => GroupOperationStatus::Running,
        },
        created_at: now,
        finished_at: is_empty.then_some(now),
        group_name: group.name.clone(),
        owner: account.name().clone(),
        actor: account.caller().actor.clone(),
        dispatch: settings.dispatch,
        simulated: group.simulated,
    };
    checked.change_group(account, &mut db, &mut group).await?;
    store::group_operation::insert(&mut db, &operation).await?;
    let results = checked.targets.into_iter().zip(1..);
    let results = Vec::from_iter(results.map(|(it, number)| InstanceResult::pending(it, number)));
    store::instance_result::insert(&mut db, operation.id, &results).await?;
    store::group_operation::prune(&mut db, id, settings.retention.operations.count()).await?;

    let detail = format!("{} operation {}", group.name, operation.id);
    (account.audit(&mut db, checked.audit_action, id, detail)).await?;
    store_token(account, &mut db, &operation.id.to_string()).await?;
    account.database().commit(db, Signal::Group).await?;
    Ok(operation.id)
}

/// A request that has passed all checks, as the writes that it needs.
struct CheckedRequest {
    task: GroupTask,
    audit_action: &'static str,
    /// The instances to work on, one region after another.
    targets: Vec<InstanceTarget>,
    /// The instances that are new or have new overrides.
    instances: Vec<(StackInstance, Values)>,
    definition: Option<GroupDefinition>,
    /// Whether `definition` deploys something other than the group's present one.
    outdates_instances: bool,
    description: Option<String>,
}

impl CheckedRequest {
    fn new(task: GroupTask, audit_action: &'static str, targets: Vec<InstanceTarget>) -> Self {
        Self {
            task,
            audit_action,
            targets,
            instances: Vec::new(),
            definition: None,
            outdates_instances: false,
            description: None,
        }
    }

    async fn change_group(
        &self,
        account: &AccountContext,
        db: &mut Connection,
        group: &mut StackGroup,
    ) -> Result<()> {
        if let Some(definition) = &self.definition {
            store::group::save_definition(db, account.sealer(), group.id, definition).await?;
            if let Some(description) = &self.description {
                group.description.clone_from(description);
            }
            group.updated_at = Timestamp::now();
            store::group::save(db, group).await?;
        }
        if self.outdates_instances {
            let reason = "The group has changed since the instance was deployed.";
            store::group_instance::outdate_all(db, group.id, reason).await?;
        }
        store::group_instance::put_all(db, account.sealer(), group.id, &self.instances).await
    }
}

/// An idle group as it was before the request. Checking a template takes too long to do under a
/// lock.
struct Snapshot<'a> {
    account: &'a AccountContext,
    group: StackGroupId,
    last_operation: Option<GroupOperationId>,
    instances: Vec<StackInstance>,
}

impl<'a> Snapshot<'a> {
    async fn read(account: &'a AccountContext, id: StackGroupId) -> Result<Self> {
        let db = &mut *account.database().read().await?;
        let group = store::group::load(db, account.name(), id).await?;
        Ok(Self {
            account,
            group: id,
            last_operation: require_idle(db, &group).await?,
            instances: store::group_instance::list(db, id).await?,
        })
    }

    async fn check(&self, request: GroupRequest) -> Result<CheckedRequest> {
        match request {
            GroupRequest::UpdateGroup(update, selection) => self.update(*update, &selection).await,
            GroupRequest::CreateInstances(selection, overrides) => {
                selection.check_explicit()?;
                let granting = (self.account)
                    .target_accounts(&mut *self.account.database().read().await?)
                    .await?;
                let targets = new_targets(&granting, &selection)?;
                let checked = CheckedRequest::new(GroupTask::Create, "instances.create", targets);
                self.with_overrides(checked, &overrides).await
            }
            GroupRequest::UpdateInstances(selection, overrides) => {
                selection.check_explicit()?;
                let targets = existing_targets(&self.instances, &selection)?;
                let checked = CheckedRequest::new(GroupTask::Update, "instances.update", targets);
                self.with_overrides(checked, &overrides).await
            }
            GroupRequest::DeleteInstances {
                selection,
                retain_stacks,
            } => {
                selection.check_explicit()?;
                let targets = existing_targets(&self.instances, &selection)?;
                Ok(match retain_stacks {
                    true => CheckedRequest::new(GroupTask::Detach, "instances.detach", targets),
                    false => CheckedRequest::new(GroupTask::Delete, "instances.delete", targets),
                })
            }
            GroupRequest::ImportStacks(stacks) => self.import(&stacks).await,
            GroupRequest::DetectDrift => {
                let all = existing_targets(&self.instances, &InstanceSelection::default())?;
                Ok(CheckedRequest::new(GroupTask::Drift, "group.drift", all))
            }
        }
    }

    async fn update(
        &self,
        mut update: GroupUpdate,
        selection: &InstanceSelection,
    ) -> Result<CheckedRequest> {
        selection.check()?;
        let targets = existing_targets(&self.instances, selection)?;
        let description = update.description.take();
        check_description(description.as_deref().unwrap_or_default())?;
        let earlier = self.definition().await;
        let before = earlier.as_ref().ok().cloned();
        let definition = updated_definition(self.account, earlier, update).await?;
        Ok(CheckedRequest {
            outdates_instances: !before.is_some_and(|it| deploys_the_same(&it, &definition)),
            definition: Some(definition),
            description,
            ..CheckedRequest::new(GroupTask::Update, "group.update", targets)
        })
    }

    /// Gives each target of `checked` the overrides `given`, and adds the instances that are new.
    async fn with_overrides(
        &self,
        mut checked: CheckedRequest,
        given: &Values,
    ) -> Result<CheckedRequest> {
        check_limit(MAX_VALUES, given.len(), "overrides")?;
        let definition = self.definition().await?;
        let template = definition.compile().await?;
        let mut accepted = None;
        for target in &checked.targets {
            let existing = self.instance_at(target);
            if existing.is_some() && checked.task == GroupTask::Create && given.is_empty() {
                continue;
            }
            let earlier = match existing {
                Some(_) => unless_damaged(self.overrides(target).await)?,
                None => None,
            };
            let mut overrides = given.clone();
            if let Some(earlier) = &earlier {
                overrides.keep_secrets(&template, &template, earlier);
            }
            // All targets have the same overrides, unless each keeps a secret of its own.
            if accepted.as_ref() != Some(&overrides) {
                template.check_partial_values(&overrides)?;
                let values = instance_values(&template, &definition.values, &overrides);
                template.check_complete_values(&values)?;
                accepted = Some(overrides.clone());
            }
            if earlier.as_ref() != Some(&overrides) {
                let mut instance = StackInstance::new(target.clone(), None);
                if existing.is_some() {
                    let reason = "The overrides have changed since the instance was deployed.";
                    instance.outdated_reason = Some(reason.into());
                }
                checked.instances.push((instance, overrides));
            }
        }
        self.check_instance_limit(&checked.targets)?;
        Ok(checked)
    }

    async fn import(&self, stacks: &[StackArn]) -> Result<CheckedRequest> {
        check_limit(MAX_IMPORTS, stacks.len(), "stacks to import")?;
        if stacks.is_empty() {
            return Err(Error::Invalid("name at least one stack to import".into()));
        }
        let db = &mut *self.account.database().read().await?;
        let granting = self.account.target_accounts(db).await?;
        let mut checked = CheckedRequest::new(GroupTask::Import, "instances.import", Vec::new());
        for arn in stacks {
            let target = InstanceTarget {
                account: find_account(&granting, &arn.account)?.clone(),
                region: arn.region.clone(),
            };
            let stack = store::stack::load(db, &target.account.name, arn.stack).await?;
            if stack.region != arn.region {
                return Err(EntityKind::Stack.named(arn));
            }
            stack.require_not_deleted("imported into a group")?;
            if self.instance_at(&target).is_some() || checked.targets.contains(&target) {
                return Err(Error::Invalid(format!(
                    "a group has only one instance of {target}"
                )));
            }
            let mut instance = StackInstance::new(target.clone(), Some(stack.id));
            instance.outdated_reason = Some("The stack has not been compared yet.".into());
            checked.instances.push((instance, Values::new()));
            checked.targets.push(target);
        }
        let regions: IndexSet<_> = stacks.iter().map(|arn| &arn.region).collect();
        (checked.targets).sort_by_key(|it| regions.get_index_of(&it.region));
        self.check_instance_limit(&checked.targets)?;
        Ok(checked)
    }

    fn check_instance_limit(&self, targets: &[InstanceTarget]) -> Result<()> {
        let added = targets.iter().filter(|it| self.instance_at(it).is_none());
        if self.instances.len() + added.count() > MAX_INSTANCES {
            return Err(Error::Quota(format!(
                "a stack group has at most {MAX_INSTANCES} instances"
            )));
        }
        Ok(())
    }

    fn instance_at(&self, wanted: &InstanceTarget) -> Option<&StackInstance> {
        self.instances.iter().find(|StackInstance { target, .. }| {
            (&target.account.name, &target.region) == (&wanted.account.name, &wanted.region)
        })
    }

    async fn definition(&self) -> Result<GroupDefinition> {
        let db = &mut *self.account.database().read().await?;
        store::group::definition(db, self.account.sealer(), self.group).await
    }

    async fn overrides(&self, target: &InstanceTarget) -> Result<Values> {
        let db = &mut *self.account.database().read().await?;
        store::group_instance::overrides(db, self.account.sealer(), self.group, target).await
    }
}

fn deploys_the_same(a: &GroupDefinition, b: &GroupDefinition) -> bool {
    a.template.text == b.template.text
        && a.template.library_version() == b.template.library_version()
        && a.values == b.values
}
