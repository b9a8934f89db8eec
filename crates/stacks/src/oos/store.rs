//! The built-in parameter store, with the names, limits and versions of OOS's own.

use secrecy::{ExposeSecret, SecretString};
use strum::{Display, EnumString};

use crate::database::{Columns, Row, or_conflict};
use crate::error::at_most;
use crate::secret::Place;
use crate::{Account, Error, Missing, Region, Result, Timestamp};

const LONGEST_VALUE: usize = 4096;
const RESERVED_PREFIXES: &[&str] = &["ALIYUN", "ACS", "ALIBABA", "ALICLOUD", "OOS"];

/// What a stored parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
pub enum ParameterKind {
    String,
    /// Items joined by commas.
    StringList,
    /// Read only through `ALIYUN::OOS::SecretParameter::Value`, and masked wherever it shows.
    Secret,
}

/// One version of a stored parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredParameter {
    pub name: String,
    pub version: u64,
    pub kind: ParameterKind,
    pub value: SecretString,
    pub created_at: Timestamp,
}

impl Account {
    /// Stores the next version of a parameter.
    pub async fn put_parameter(
        &self,
        region: &Region,
        name: &str,
        kind: ParameterKind,
        value: SecretString,
    ) -> Result<StoredParameter> {
        check_name(name, kind)?;
        at_most(
            LONGEST_VALUE,
            value.expose_secret().chars().count(),
            "characters in a value",
        )?;
        let latest = self.find_parameter(region, name, None).await?;
        let secret = |kind| kind == ParameterKind::Secret;
        if let Some(other) = latest
            .as_ref()
            .filter(|old| secret(old.kind) != secret(kind))
        {
            return Err(Error::NotApplicable(format!(
                "{name} is a {} parameter; delete it before storing it as {kind}",
                other.kind
            )));
        }
        let version = latest.map_or(1, |latest| latest.version + 1);
        let place = self.parameter_place(region, name, version);
        let created_at = Timestamp::now();
        let mut db = self.database().write().await?;
        sqlx::query(
            "INSERT INTO stored_parameters (account, region, name, version, kind, value, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        )
        .bind(self.name().as_str())
        .bind(region.as_str())
        .bind(name)
        .bind(version.cast_signed())
        .bind(kind.to_string())
        .bind(self.sealer().seal(&place, value.expose_secret().as_bytes()))
        .bind(created_at.millis())
        .execute(&mut *db)
        .await
        .map_err(|e| or_conflict(e, || Error::Stale(format!("{name} was just changed; retry"))))?;
        self.audit(
            &mut db,
            "parameter.put",
            name,
            format!("{region} version {version}"),
        )
        .await?;
        db.commit().await?;
        Ok(StoredParameter {
            name: name.into(),
            version,
            kind,
            value,
            created_at,
        })
    }

    /// A version of a parameter, by default the latest.
    pub async fn parameter(
        &self,
        region: &Region,
        name: &str,
        version: Option<u64>,
    ) -> Result<StoredParameter> {
        let found = self.find_parameter(region, name, version).await?;
        let suffix = version
            .map(|version| format!(":{version}"))
            .unwrap_or_default();
        found.ok_or_else(|| Missing::Parameter.named(format!("{name}{suffix} in {region}")))
    }

    /// The latest version of every parameter in `region`, by name.
    pub async fn parameters(&self, region: &Region) -> Result<Vec<StoredParameter>> {
        let rows = sqlx::query(
            "SELECT name, version, kind, value, created_at FROM stored_parameters AS latest
             WHERE account = $1 AND region = $2 AND version = (
                 SELECT MAX(version) FROM stored_parameters
                 WHERE account = $1 AND region = $2 AND name = latest.name)
             ORDER BY name",
        )
        .bind(self.name().as_str())
        .bind(region.as_str())
        .fetch_all(&mut *self.database().read().await?)
        .await?;
        rows.iter()
            .map(|row| self.read_parameter(region, row))
            .collect()
    }

    /// Deletes every version of a parameter.
    pub async fn delete_parameter(&self, region: &Region, name: &str) -> Result<()> {
        self.parameter(region, name, None).await?;
        let mut db = self.database().write().await?;
        sqlx::query(
            "DELETE FROM stored_parameters WHERE account = $1 AND region = $2 AND name = $3",
        )
        .bind(self.name().as_str())
        .bind(region.as_str())
        .bind(name)
        .execute(&mut *db)
        .await?;
        self.audit(&mut db, "parameter.delete", name, region)
            .await?;
        Ok(db.commit().await?)
    }

    pub(super) async fn find_parameter(
        &self,
        region: &Region,
        name: &str,
        version: Option<u64>,
    ) -> Result<Option<StoredParameter>> {
        let row = sqlx::query(
            "SELECT name, version, kind, value, created_at FROM stored_parameters
             WHERE account = $1 AND region = $2 AND name = $3 AND version = COALESCE($4, version)
             ORDER BY version DESC LIMIT 1",
        )
        .bind(self.name().as_str())
        .bind(region.as_str())
        .bind(name)
        .bind(version.map(u64::cast_signed))
        .fetch_optional(&mut *self.database().read().await?)
        .await?;
        row.map(|row| self.read_parameter(region, &row)).transpose()
    }

    fn read_parameter(&self, region: &Region, row: &Row) -> Result<StoredParameter> {
        let (name, version) = (row.text("name")?, row.count("version")?);
        let place = self.parameter_place(region, &name, version);
        let value = self.sealer().open(&place, &row.sealed("value")?)?;
        Ok(StoredParameter {
            name,
            version,
            kind: row.parsed("kind")?,
            value: String::from_utf8_lossy(&value).into_owned().into(),
            created_at: row.time("created_at")?,
        })
    }

    fn parameter_place(&self, region: &Region, name: &str, version: u64) -> Place {
        Place::new(
            "stored_parameters.value",
            format!("{}/{region}/{name}/{version}", self.name()),
        )
    }
}

fn check_name(name: &str, kind: ParameterKind) -> Result<()> {
    let longest = if kind == ParameterKind::Secret {
        180
    } else {
        200
    };
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if name.is_empty() || name.len() > longest || !name.chars().all(allowed) {
        return Err(Error::Invalid(format!(
            "a parameter's name has 1 to {longest} ASCII letters, digits, `-` and `_`"
        )));
    }
    match RESERVED_PREFIXES
        .iter()
        .find(|&prefix| name.starts_with(prefix))
    {
        Some(prefix) => Err(Error::Invalid(format!(
            "OOS reserves names that start with {prefix}"
        ))),
        None => Ok(()),
    }
}
