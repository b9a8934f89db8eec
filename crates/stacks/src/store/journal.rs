//! The `journal` table: the created resources that no stored state contains yet.

use rostf_engine::Address;

use crate::database::{Columns, Connection, insert_rows};
use crate::model::{Creation, Journal, Result, StackId};
use crate::secret::{SealLabel, Sealer};

const PHYSICAL_ID: &str = "journal.physical_id";

const REPLACED_ID: &str = "journal.replaced_id";

pub(crate) async fn load(db: &mut Connection, sealer: &Sealer, stack: StackId) -> Result<Journal> {
    let query = "SELECT address, physical_id, replaced_id FROM journal WHERE stack_id = $1";
    let mut journal = Journal::default();
    for row in sqlx::query(query)
        .bind(stack.to_string())
        .fetch_all(db)
        .await?
    {
        let address = row.parsed("address")?;
        let open = |column, name| {
            let open = |sealed: Vec<u8>| sealer.open_json(&label(name, stack, &address), &sealed);
            row.bytes(column)?.map(open).transpose()
        };
        let creation = Creation {
            id: open("physical_id", PHYSICAL_ID)?,
            replaced: open("replaced_id", REPLACED_ID)?,
        };
        journal.creations.insert(address, creation);
    }
    Ok(journal)
}

/// Replaces the stored journal of a locked stack.
pub(crate) async fn save(
    db: &mut Connection,
    sealer: &Sealer,
    stack: StackId,
    journal: &Journal,
) -> Result<()> {
    let clear = sqlx::query("DELETE FROM journal WHERE stack_id = $1").bind(stack.to_string());
    clear.execute(&mut *db).await?;
    let rows = journal.creations.iter().map(|(address, made)| {
        let seal = |name, id: &Option<String>| {
            id.as_ref()
                .map(|id| sealer.seal_json(&label(name, stack, address), id))
        };
        [
            stack.to_string().into(),
            address.to_string().into(),
            seal(PHYSICAL_ID, &made.id).into(),
            seal(REPLACED_ID, &made.replaced).into(),
        ]
    });
    let insert = "INSERT INTO journal (stack_id, address, physical_id, replaced_id)";
    insert_rows(db, insert, rows.collect(), "").await
}

fn label(column: &'static str, stack: StackId, address: &Address) -> SealLabel {
    SealLabel::new(column, format!("{stack}/{address}"))
}
