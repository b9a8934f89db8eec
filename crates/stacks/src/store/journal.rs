//! The `journal` table: the created resources that no stored state contains yet.
//!
//! A stack's whole journal is one sealed value, because an address can contain a secret and can be
//! too long for an index. Version 0.1 stored one row for each address, and such rows are still read.

use std::collections::BTreeMap;

use rostf_engine::Address;

use crate::database::{Columns, Connection, Filter, Row};
use crate::model::{Creation, Error, Journal, Page, Result, StackId, cure};
use crate::secret::{SealLabel, Sealer};

/// The `address` of the row that has the whole journal in its column `physical_id`.
const ALL_ADDRESSES: &str = "*";

/// Fails if an entry is damaged, because an operation that ignored it could create its resource a
/// second time.
pub(crate) async fn load(db: &mut Connection, sealer: &Sealer, stack: StackId) -> Result<Journal> {
    let (journal, damage) = load_readable(db, sealer, stack).await?;
    damage.map_or(Ok(journal), Err)
}

/// The entries that can be read, and the error of an entry that cannot.
pub(crate) async fn load_readable(
    db: &mut Connection,
    sealer: &Sealer,
    stack: StackId,
) -> Result<(Journal, Option<Error>)> {
    let mut filter = Filter::on("journal");
    filter.require("stack_id = ?", &[&stack.to_string()]);
    let (mut journal, mut damage) = (Journal::default(), None);
    let columns = "address, physical_id, replaced_id";
    for row in filter.rows(db, columns, "address", Page::ALL).await? {
        match from_row(sealer, stack, &row) {
            Ok(creations) => journal.creations.extend(creations),
            Err(error) => {
                damage = Some(Error::in_record("the stack's journal", cure::JOURNAL)(
                    error,
                ))
            }
        }
    }
    Ok((journal, damage))
}

fn from_row(sealer: &Sealer, stack: StackId, row: &Row) -> Result<BTreeMap<Address, Creation>> {
    let address = row.text("address")?;
    if address == ALL_ADDRESSES {
        let label = label("physical_id", stack, &address);
        return sealer.open_json(&label, &row.sealed("physical_id")?);
    }
    let open = |column| {
        let open = |sealed: Vec<u8>| sealer.open_json(&label(column, stack, &address), &sealed);
        row.bytes(column)?.map(open).transpose()
    };
    let creation = Creation {
        id: open("physical_id")?,
        replaced: open("replaced_id")?,
    };
    Ok([(row.parsed("address")?, creation)].into())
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
