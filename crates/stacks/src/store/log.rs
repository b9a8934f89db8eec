//! The `logs` table: what the engine printed during each operation, masked and then sealed.

use crate::database::{Columns, Connection, Filter};
use crate::model::{LogLine, OperationId, Result};
use crate::secret::{SealLabel, Sealer};

/// Appends lines to an operation whose stack `db` has locked.
pub(crate) async fn append(
    db: &mut Connection,
    sealer: &Sealer,
    operation: OperationId,
    lines: &[LogLine],
) -> Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    let mut earlier = Filter::on("logs");
    earlier.require("operation_id = ?", &[&operation.to_string()]);
    let sequence = earlier.next_number(db, "sequence").await?;
    sqlx::query("INSERT INTO logs (operation_id, sequence, lines) VALUES ($1, $2, $3)")
        .bind(operation.to_string())
        .bind(sequence)
        .bind(sealer.seal_json(&label(operation, sequence), &lines))
        .execute(db)
        .await?;
    Ok(())
}

/// What the engine has printed so far during an operation.
pub(crate) async fn list(
    db: &mut Connection,
    sealer: &Sealer,
    operation: OperationId,
) -> Result<Vec<LogLine>> {
    let rows = sqlx::query("SELECT sequence, lines FROM logs WHERE operation_id = $1 ORDER BY 1")
        .bind(operation.to_string())
        .fetch_all(db)
        .await?;
    let mut lines = Vec::new();
    for row in rows {
        let label = label(operation, row.integer("sequence")?);
        lines.extend(sealer.open_json::<Vec<LogLine>>(&label, &row.sealed("lines")?)?);
    }
    Ok(lines)
}

fn label(operation: OperationId, sequence: i64) -> SealLabel {
    SealLabel::new("logs.lines", format!("{operation}/{sequence}"))
}
