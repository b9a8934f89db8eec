//! The `logs` table: what the engine printed during each operation, masked and then sealed.

use crate::database::{Columns, Connection, Filter};
use crate::model::{LogLine, LogStream, OperationId, Page, Result};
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
    let mut filter = Filter::on("logs");
    filter.require("operation_id = ?", &[&operation.to_string()]);
    let mut lines = Vec::new();
    for row in filter
        .rows(db, "sequence, lines", "sequence", Page::ALL)
        .await?
    {
        let open = |sequence| sealer.open_json(&label(operation, sequence), &row.sealed("lines")?);
        let part = row.integer("sequence").and_then(open);
        lines.extend(part.unwrap_or_else(|_| vec![damaged_part()]));
    }
    Ok(lines)
}

fn damaged_part() -> LogLine {
    LogLine {
        command: "rostf".into(),
        stream: LogStream::Stderr,
        text: "Warning: this part of the stored log is damaged.".into(),
    }
}

fn label(operation: OperationId, sequence: i64) -> SealLabel {
    SealLabel::new("logs.lines", format!("{operation}/{sequence}"))
}
