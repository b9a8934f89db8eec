//! The `schemas` table: the provider schemas of simulated stacks, by digest.

use rostf_template::schema::Schemas;

use crate::database::{Columns, Connection, Dialect};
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

/// All digests. No operation that stores a schema can be admitted until `db` ends.
pub(crate) async fn lock_all(db: &mut Connection) -> Result<Vec<String>> {
    if Dialect::of(db) == Dialect::Postgres {
        let lock = sqlx::query("LOCK TABLE schemas IN EXCLUSIVE MODE");
        lock.execute(&mut *db).await?;
    }
    let query = sqlx::query_scalar("SELECT digest FROM schemas");
    Ok(query.fetch_all(db).await?)
}

/// The ids of the revisions that can refer to a schema, newest first.
pub(crate) async fn simulated_revisions(db: &mut Connection) -> Result<Vec<String>> {
    let query = sqlx::query_scalar(
        "SELECT revisions.id FROM revisions JOIN stacks ON stacks.id = stack_id
         WHERE simulated <> 0 ORDER BY revisions.created_at DESC",
    );
    Ok(query.fetch_all(db).await?)
}

pub(crate) async fn delete(db: &mut Connection, digest: &str) -> Result<()> {
    let delete = sqlx::query("DELETE FROM schemas WHERE digest = $1").bind(digest);
    delete.execute(db).await?;
    Ok(())
}

fn label(digest: &str) -> SealLabel {
    SealLabel::new("schemas.content", digest)
}
