//! The `stack_groups` table.

use crate::database::{
    Columns, Connection, Filter, Row, map_unique_violation, replace_nul, to_json,
};
use crate::model::{
    AccountName, EntityKind, Error, GroupDefinition, Page, Paged, Region, Result, StackGroup,
    StackGroupId, cure,
};
use crate::secret::{SealLabel, Sealer};

const COLUMNS: &str = "id, region, name, live_name, description, resource_group_id, tags, \
    simulated, created_at, updated_at";

/// One of `owner`'s groups, even if it is deleted.
pub(crate) async fn load(
    db: &mut Connection,
    owner: &AccountName,
    id: StackGroupId,
) -> Result<StackGroup> {
    select(db, owner, id, false).await
}

/// Like [`load`], and blocks all other writers of the group until `db` commits.
pub(crate) async fn lock(
    db: &mut Connection,
    owner: &AccountName,
    id: StackGroupId,
) -> Result<StackGroup> {
    select(db, owner, id, true).await
}

async fn select(
    db: &mut Connection,
    owner: &AccountName,
    id: StackGroupId,
    lock: bool,
) -> Result<StackGroup> {
    let mut filter = Filter::on("stack_groups");
    filter.require("account = ? AND id = ?", &[owner.as_str(), &id.to_string()]);
    let rows = filter.rows_with_lock(db, COLUMNS, lock).await?;
    (rows.first().map(from_row)).ok_or_else(|| EntityKind::StackGroup.named(id))
}

/// The group called `name` that is not deleted, if there is one.
pub(crate) async fn find_by_name(
    db: &mut Connection,
    owner: &AccountName,
    region: &Region,
    name: &str,
) -> Result<Option<StackGroup>> {
    let mut filter = in_region(owner, region);
    filter.require("live_name = ?", &[name]);
    Ok(filter.row(db, COLUMNS).await?.as_ref().map(from_row))
}

/// The groups that are deleted, or those that are not. The newest is first.
pub(crate) async fn list(
    db: &mut Connection,
    owner: &AccountName,
    region: &Region,
    deleted: bool,
) -> Result<Vec<StackGroup>> {
    let mut filter = in_region(owner, region);
    match deleted {
        true => filter.require("live_name IS NULL", &[]),
        false => filter.require("live_name IS NOT NULL", &[]),
    };
    let rows = filter.rows(db, COLUMNS, "created_at DESC, id", Page::ALL);
    Ok(rows.await?.iter().map(from_row).collect())
}

/// The groups of all regions that are not deleted, by name.
pub(crate) async fn page(
    db: &mut Connection,
    owner: &AccountName,
    page: Page,
) -> Result<Paged<StackGroup>> {
    let mut filter = Filter::on("stack_groups");
    filter.require("account = ? AND live_name IS NOT NULL", &[owner.as_str()]);
    let rows = filter.rows(db, COLUMNS, "name, region", page).await?;
    Ok(Paged {
        items: rows.iter().map(from_row).collect(),
        total: filter.total(db).await?,
    })
}

fn in_region(owner: &AccountName, region: &Region) -> Filter {
    let mut filter = Filter::on("stack_groups");
    let key = [owner.as_str(), region.as_str()];
    filter.require("account = ? AND region = ?", &key);
    filter
}

/// A damaged column gets a substitute value and is named in the description.
fn from_row(row: &Row) -> StackGroup {
    let is_deleted = matches!(row.optional_text("live_name"), Ok(None));
    let mut row = row.lenient();
    StackGroup {
        id: row.id("id"),
        name: row.id("name"),
        region: row.parsed("region").unwrap_or_default(),
        resource_group_id: row.text("resource_group_id"),
        tags: row.get("tags", Row::json).unwrap_or_default(),
        is_deleted,
        simulated: row.count("simulated") != 0,
        created_at: row.time("created_at"),
        updated_at: row.time("updated_at"),
        description: row.annotated("description"),
    }
}

pub(crate) async fn insert(
    db: &mut Connection,
    sealer: &Sealer,
    owner: &AccountName,
    group: &StackGroup,
    definition: &GroupDefinition,
) -> Result<()> {
    let exists = || Error::GroupExists(group.name.clone(), group.region.clone());
    sqlx::query(
        "INSERT INTO stack_groups (id, account, region, name, live_name, description,
                                   resource_group_id, tags, simulated, created_at, updated_at,
                                   definition)
         VALUES ($1, $2, $3, $4, $4, $5, $6, $7, $8, $9, $9, $10)",
    )
    .bind(group.id.to_string())
    .bind(owner.as_str())
    .bind(group.region.as_str())
    .bind(group.name.as_str())
    .bind(replace_nul(&group.description))
    .bind(replace_nul(&group.resource_group_id))
    .bind(to_json(&group.tags))
    .bind(i64::from(group.simulated))
    .bind(group.created_at.millis())
    .bind(sealer.seal_json(&label(group.id), definition))
    .execute(db)
    .await
    .map_err(|error| map_unique_violation(error, exists))?;
    Ok(())
}

/// Writes the fields of a locked group that can change.
pub(crate) async fn save(db: &mut Connection, group: &StackGroup) -> Result<()> {
    sqlx::query(
        "UPDATE stack_groups
         SET live_name = $2, description = $3, resource_group_id = $4, tags = $5, updated_at = $6
         WHERE id = $1",
    )
    .bind(group.id.to_string())
    .bind((!group.is_deleted).then_some(group.name.as_str()))
    .bind(replace_nul(&group.description))
    .bind(replace_nul(&group.resource_group_id))
    .bind(to_json(&group.tags))
    .bind(group.updated_at.millis())
    .execute(db)
    .await?;
    Ok(())
}

pub(crate) async fn definition(
    db: &mut Connection,
    sealer: &Sealer,
    id: StackGroupId,
) -> Result<GroupDefinition> {
    let mut filter = Filter::on("stack_groups");
    filter.require("id = ?", &[&id.to_string()]);
    let row = filter.row(db, "definition").await?;
    let row = row.ok_or_else(|| EntityKind::StackGroup.named(id))?;
    row.sealed("definition")
        .and_then(|sealed| sealer.open_json(&label(id), &sealed))
        .map_err(Error::in_record("the group's template", cure::GROUP))
}

pub(crate) async fn save_definition(
    db: &mut Connection,
    sealer: &Sealer,
    id: StackGroupId,
    definition: &GroupDefinition,
) -> Result<()> {
    sqlx::query("UPDATE stack_groups SET definition = $2 WHERE id = $1")
        .bind(id.to_string())
        .bind(sealer.seal_json(&label(id), definition))
        .execute(db)
        .await?;
    Ok(())
}

fn label(id: StackGroupId) -> SealLabel {
    SealLabel::new("stack_groups.definition", id)
}
