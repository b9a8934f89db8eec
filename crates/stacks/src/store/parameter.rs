//! The `stored_parameters` table.

use secrecy::ExposeSecret;

use crate::database::{Columns, Connection, Filter, Row, map_unique_violation};
use crate::model::{
    AccountName, DAMAGED_TEXT, Error, Page, ParameterKind, Region, Result, StoredParameter, cure,
};
use crate::secret::{SealLabel, Sealer};

/// Fails with [`Error::Stale`] if another request has just stored the same version.
pub(crate) async fn insert(
    db: &mut Connection,
    sealer: &Sealer,
    owner: &AccountName,
    region: &Region,
    parameter: &StoredParameter,
) -> Result<()> {
    let StoredParameter {
        name,
        version,
        kind,
        value,
        created_at,
    } = parameter;
    let label = label(owner, region, name, *version);
    sqlx::query(
        "INSERT INTO stored_parameters (account, region, name, version, kind, value, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
    )
    .bind(owner.as_str())
    .bind(region.as_str())
    .bind(name)
    .bind(version.cast_signed())
    .bind(kind.to_string())
    .bind(sealer.seal(&label, value.expose_secret().as_bytes()))
    .bind(created_at.millis())
    .execute(&mut *db)
    .await
    .map_err(|e| {
        map_unique_violation(e, || {
            Error::Stale(format!("{name} was just changed; retry"))
        })
    })?;
    Ok(())
}

pub(crate) async fn find(
    db: &mut Connection,
    sealer: &Sealer,
    owner: &AccountName,
    region: &Region,
    name: &str,
    version: Option<u64>,
) -> Result<Option<StoredParameter>> {
    let row = sqlx::query(
        "SELECT name, version, kind, value, created_at FROM stored_parameters
             WHERE account = $1 AND region = $2 AND name = $3 AND version = COALESCE($4, version)
             ORDER BY version DESC LIMIT 1",
    )
    .bind(owner.as_str())
    .bind(region.as_str())
    .bind(name)
    .bind(version.map(u64::cast_signed))
    .fetch_optional(db)
    .await?;
    row.map(|row| from_row(sealer, owner, region, &row))
        .transpose()
        .map_err(Error::in_record(
            format!("stored parameter {name}"),
            cure::PARAMETER,
        ))
}

/// The latest version of every parameter in `region`, sorted by name.
pub(crate) async fn list(
    db: &mut Connection,
    sealer: &Sealer,
    owner: &AccountName,
    region: &Region,
) -> Result<Vec<StoredParameter>> {
    let mut filter = Filter::on("stored_parameters AS latest");
    filter.require(
        "account = ? AND region = ? AND version = (
             SELECT MAX(version) FROM stored_parameters
             WHERE account = latest.account AND region = latest.region AND name = latest.name)",
        &[owner.as_str(), region.as_str()],
    );
    let columns = "name, version, kind, value, created_at";
    let rows = filter.rows(db, columns, "name", Page::ALL).await?;
    let read = |row| from_row(sealer, owner, region, row).unwrap_or_else(|_| substitute(row));
    Ok(rows.iter().map(read).collect())
}

/// What a list shows for a damaged parameter. No template ever gets this value.
fn substitute(row: &Row) -> StoredParameter {
    let mut row = row.lenient();
    StoredParameter {
        name: row.text("name"),
        version: row.count("version"),
        kind: ParameterKind::String,
        value: DAMAGED_TEXT.into(),
        created_at: row.time("created_at"),
    }
}

/// Deletes every version of a parameter.
pub(crate) async fn delete(
    db: &mut Connection,
    owner: &AccountName,
    region: &Region,
    name: &str,
) -> Result<()> {
    sqlx::query("DELETE FROM stored_parameters WHERE account = $1 AND region = $2 AND name = $3")
        .bind(owner.as_str())
        .bind(region.as_str())
        .bind(name)
        .execute(&mut *db)
        .await?;
    Ok(())
}

fn from_row(
    sealer: &Sealer,
    owner: &AccountName,
    region: &Region,
    row: &Row,
) -> Result<StoredParameter> {
    let (name, version) = (row.text("name")?, row.count("version")?);
    let label = label(owner, region, &name, version);
    let value = sealer.open(&label, &row.sealed("value")?)?;
    Ok(StoredParameter {
        name,
        version,
        kind: row.parsed("kind")?,
        value: String::from_utf8_lossy(&value).into_owned().into(),
        created_at: row.time("created_at")?,
    })
}

fn label(owner: &AccountName, region: &Region, name: &str, version: u64) -> SealLabel {
    SealLabel::new(
        "stored_parameters.value",
        format!("{owner}/{region}/{name}/{version}"),
    )
}
