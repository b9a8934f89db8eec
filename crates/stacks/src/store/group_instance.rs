//! The `stack_instances` table.
//!
//! While a group has a live operation, only a transaction that has locked that operation writes the
//! group's instances. At other times, only one that has locked the group does.

use std::collections::HashSet;

use rostf_template::Values;

use crate::database::{Columns, Connection, Filter, Row, map_unique_violation, replace_nul};
use crate::model::{
    AccountName, EntityKind, Error, InstanceTarget, Page, Result, StackDriftStatus, StackGroupId,
    StackId, StackInstance, TargetAccount, Timestamp, cure,
};
use crate::secret::{SealLabel, Sealer};

/// The stack's own account can delete or change it at any time, so that is looked up on each read.
/// A drift detection from before the stack's current state is read as if there had been none.
const COLUMNS: &str = "account, region, account_id, stack_id, revision_id, drift_status, \
    CASE WHEN drift_checked_at IS NOT NULL AND drift_checked_at < ( \
        SELECT states.created_at \
        FROM stacks JOIN states ON states.stack_id = stacks.id AND version = state_version \
        WHERE stacks.id = stack_instances.stack_id \
    ) THEN NULL ELSE drift_checked_at END AS drift_checked_at, \
    COALESCE(outdated_reason, ( \
        SELECT CASE \
            WHEN status = 'DELETE_COMPLETE' THEN 'The stack was deleted outside the group.' \
            WHEN status LIKE 'DELETE%' OR stacks.revision_id <> stack_instances.revision_id \
                THEN 'The stack was changed outside the group.' END \
        FROM stacks WHERE id = stack_id)) AS outdated_reason";

/// A group's instances, in the order in which they were added.
pub(crate) async fn list(db: &mut Connection, group: StackGroupId) -> Result<Vec<StackInstance>> {
    let filter = of_group(group);
    let rows = filter.rows(db, COLUMNS, "sequence", Page::ALL).await?;
    rows.iter().map(from_row).collect()
}

/// The stacks, in any account, of all of `owner`'s groups. A damaged row is left out.
pub(crate) async fn stacks_of(
    db: &mut Connection,
    owner: &AccountName,
) -> Result<HashSet<StackId>> {
    let mut filter = Filter::on("stack_instances JOIN stack_groups ON id = group_id");
    let condition = "stack_groups.account = ? AND stack_id IS NOT NULL";
    filter.require(condition, &[owner.as_str()]);
    let rows = filter.rows(db, "stack_id", "stack_id", Page::ALL).await?;
    let id = |row: &Row| -> Option<StackId> { row.parsed("stack_id").ok() };
    Ok(rows.iter().filter_map(id).collect())
}

pub(crate) async fn load(
    db: &mut Connection,
    group: StackGroupId,
    target: &InstanceTarget,
) -> Result<StackInstance> {
    from_row(&row_at(db, group, target, COLUMNS).await?)
}

pub(crate) async fn overrides(
    db: &mut Connection,
    sealer: &Sealer,
    group: StackGroupId,
    target: &InstanceTarget,
) -> Result<Values> {
    let row = row_at(db, group, target, "overrides").await?;
    let record = format!("the overrides of {target}");
    row.sealed("overrides")
        .and_then(|sealed| sealer.open_json(&label(group, target), &sealed))
        .map_err(Error::in_record(record, cure::OVERRIDES))
}

async fn row_at(
    db: &mut Connection,
    group: StackGroupId,
    target: &InstanceTarget,
    columns: &'static str,
) -> Result<Row> {
    let row = at(group, target).row(db, columns).await?;
    row.ok_or_else(|| EntityKind::StackInstance.named(format!("of {target}")))
}

fn of_group(group: StackGroupId) -> Filter {
    let mut filter = Filter::on("stack_instances");
    filter.require("group_id = ?", &[&group.to_string()]);
    filter
}

fn at(group: StackGroupId, target: &InstanceTarget) -> Filter {
    let mut filter = of_group(group);
    let key = [target.account.name.as_str(), target.region.as_str()];
    filter.require("account = ? AND region = ?", &key);
    filter
}

/// Fails if the row does not say where the instance is or which stack it has.
fn from_row(row: &Row) -> Result<StackInstance> {
    let place = target_of(row).and_then(|target| Ok((target, row.optional("stack_id")?)));
    let (target, stack) = place.map_err(Error::in_record("a stack instance", cure::GROUP_ROW))?;
    let mut row = row.lenient();
    let (revision, reason) = (
        row.get("revision_id", Row::optional).flatten(),
        row.get("outdated_reason", Row::optional_text).flatten(),
    );
    let drift_status = row.parsed("drift_status");
    let drift_checked_at = row.optional_time("drift_checked_at");
    Ok(StackInstance {
        target,
        stack,
        revision,
        drift_status: (drift_checked_at.and(drift_status)).unwrap_or(StackDriftStatus::NotChecked),
        drift_checked_at,
        outdated_reason: Some(row.damaged.annotate(reason.unwrap_or_default()))
            .filter(|reason| !reason.is_empty()),
    })
}

/// Reads the columns `account`, `account_id` and `region`.
pub(super) fn target_of(row: &Row) -> Result<InstanceTarget> {
    Ok(InstanceTarget {
        account: TargetAccount {
            name: row.parsed("account")?,
            id: row.text("account_id")?,
        },
        region: row.parsed("region")?,
    })
}

/// Adds each instance after the group's others, or replaces the overrides of the one that is there.
pub(crate) async fn put_all(
    db: &mut Connection,
    sealer: &Sealer,
    group: StackGroupId,
    instances: &[(StackInstance, Values)],
) -> Result<()> {
    let first = of_group(group).next_number(db, "sequence").await?;
    for (sequence, (instance, overrides)) in (first..).zip(instances) {
        put(db, sealer, group, sequence, instance, overrides).await?;
    }
    Ok(())
}

async fn put(
    db: &mut Connection,
    sealer: &Sealer,
    group: StackGroupId,
    sequence: i64,
    instance: &StackInstance,
    overrides: &Values,
) -> Result<()> {
    let target = &instance.target;
    let taken = || Error::Invalid(format!("the stack of {target} belongs to a group already"));
    sqlx::query(
        "INSERT INTO stack_instances (group_id, account, region, account_id, sequence, stack_id,
                                      outdated_reason, drift_status, overrides)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
         ON CONFLICT (group_id, account, region) DO UPDATE SET overrides = $9, outdated_reason = $7",
    )
    .bind(group.to_string())
    .bind(target.account.name.as_str())
    .bind(target.region.as_str())
    .bind(replace_nul(&target.account.id))
    .bind(sequence)
    .bind(instance.stack.map(|id| id.to_string()))
    .bind(instance.outdated_reason.clone())
    .bind(instance.drift_status.to_string())
    .bind(sealer.seal_json(&label(group, target), overrides))
    .execute(db)
    .await
    .map_err(|error| map_unique_violation(error, taken))?;
    Ok(())
}

/// Writes an instance's stack, status and drift status.
pub(crate) async fn save(
    db: &mut Connection,
    group: StackGroupId,
    instance: &StackInstance,
) -> Result<()> {
    sqlx::query(
        "UPDATE stack_instances
         SET stack_id = $4, revision_id = $5, outdated_reason = $6, drift_status = $7,
             drift_checked_at = $8
         WHERE group_id = $1 AND account = $2 AND region = $3",
    )
    .bind(group.to_string())
    .bind(instance.target.account.name.as_str())
    .bind(instance.target.region.as_str())
    .bind(instance.stack.map(|id| id.to_string()))
    .bind(instance.revision.map(|id| id.to_string()))
    .bind(instance.outdated_reason.as_deref().map(replace_nul))
    .bind(instance.drift_status.to_string())
    .bind(instance.drift_checked_at.map(Timestamp::millis))
    .execute(db)
    .await?;
    Ok(())
}

/// Gives an instance its stack, and makes it outdated for `reason`.
pub(crate) async fn begin_change(
    db: &mut Connection,
    group: StackGroupId,
    target: &InstanceTarget,
    stack: StackId,
    reason: &str,
) -> Result<()> {
    sqlx::query(
        "UPDATE stack_instances SET stack_id = $4, outdated_reason = $5
         WHERE group_id = $1 AND account = $2 AND region = $3",
    )
    .bind(group.to_string())
    .bind(target.account.name.as_str())
    .bind(target.region.as_str())
    .bind(stack.to_string())
    .bind(reason)
    .execute(db)
    .await?;
    Ok(())
}

/// Makes every instance of a group that is up to date outdated, for `reason`.
pub(crate) async fn outdate_all(
    db: &mut Connection,
    group: StackGroupId,
    reason: &str,
) -> Result<()> {
    let update = sqlx::query(
        "UPDATE stack_instances SET outdated_reason = $2
         WHERE group_id = $1 AND outdated_reason IS NULL",
    );
    let update = update.bind(group.to_string()).bind(reason);
    update.execute(db).await?;
    Ok(())
}

pub(crate) async fn remove(
    db: &mut Connection,
    group: StackGroupId,
    target: &InstanceTarget,
) -> Result<()> {
    at(group, target).delete(db).await
}

fn label(group: StackGroupId, InstanceTarget { account, region }: &InstanceTarget) -> SealLabel {
    let row = format!("{group}/{}/{region}", account.name);
    SealLabel::new("stack_instances.overrides", row)
}
