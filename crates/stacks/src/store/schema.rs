//! The `schemas` table: the provider schemas of simulated stacks, by digest.

use rostf_template::schema::Schemas;

use crate::database::{Columns, Connection};
use crate::model::{Error, Result, StoredSchema};
use crate::secret::{SealLabel, Sealer};

pub(crate) async fn insert(
    db: &mut Connection,
    sealer: &Sealer,
    schema: &StoredSchema,
) -> Result<()> {
    sqlx::query("INSERT INTO schemas (digest, content) VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(&schema.digest)
        .bind(sealer.seal(&label(&schema.digest), &schema.packed))
        .execute(db)
        .await?;
    Ok(())
}

pub(crate) async fn load(db: &mut Connection, sealer: &Sealer, digest: &str) -> Result<Schemas> {
    let query = sqlx::query("SELECT content FROM schemas WHERE digest = $1").bind(digest);
    let sealed = query.fetch_one(db).await?.sealed("content")?;
    let packed = sealer.open(&label(digest), &sealed)?;
    Schemas::unpack(packed).map_err(Error::StoredSchema)
}

fn label(digest: &str) -> SealLabel {
    SealLabel::new("schemas.content", digest)
}
