//! The `journal` table: the created resources that no stored state contains yet.
//!
//! A stack's whole journal is one sealed value, because an address can contain a secret and can be
//! too long for an index. Version 0.1 stored one row for each address, and such rows are still read.

use std::collections::BTreeMap;

use rostf_engine::Address;

use crate::database::{Columns, Connection};
use crate::model::{Creation, Journal, Result, StackId};
use crate::secret::{SealLabel, Sealer};

/// The `address` of the row that has the whole journal in its column `physical_id`.
const ALL_ADDRESSES: &str = "*";

pub(crate) async fn load(db: &mut Connection, sealer: &Sealer, stack: StackId) -> Result<Journal> {
    let query = "SELECT address, physical_id, replaced_id FROM journal WHERE stack_id = $1";
    let mut journal = Journal::default();
    for row in sqlx::query(query)
        .bind(stack.to_string())
        .fetch_all(db)
        .await?
    {
        let address = row.text("address")?;
        if address == ALL_ADDRESSES {
            let label = label("physical_id", stack, &address);
            let all: BTreeMap<Address, Creation> =
                sealer.open_json(&label, &row.sealed("physical_id")?)?;
            journal.creations.extend(all);
            continue;
        }
        let open = |column| {
            let open = |sealed: Vec<u8>| sealer.open_json(&label(column, stack, &address), &sealed);
            row.bytes(column)?.map(open).transpose()
        };
        let creation = Creation {
            id: open("physical_id")?,
            replaced: open("replaced_id")?,
        };
        journal.creations.insert(row.parsed("address")?, creation);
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
    if journal.creations.is_empty() {
        return Ok(());
    }
    let label = label("physical_id", stack, ALL_ADDRESSES);
    sqlx::query("INSERT INTO journal (stack_id, address, physical_id) VALUES ($1, $2, $3)")
        .bind(stack.to_string())
        .bind(ALL_ADDRESSES)
        .bind(sealer.seal_json(&label, &journal.creations))
        .execute(db)
        .await?;
    Ok(())
}

fn label(column: &str, stack: StackId, address: &str) -> SealLabel {
    SealLabel::new(&format!("journal.{column}"), format!("{stack}/{address}"))
}
