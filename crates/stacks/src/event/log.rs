//! What the engine printed during an operation, masked and then sealed.

use serde::{Deserialize, Serialize};

use crate::database::{Columns, Connection};
use crate::secret::{Place, Sealer};
use crate::{Account, OperationId, Page, Result, StackId};

/// One line of an engine's output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogLine {
    /// The engine's subcommand, such as `apply`.
    pub command: String,
    pub stream: LogStream,
    pub text: String,
}

/// Where an engine printed a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LogStream {
    Stdout,
    Stderr,
}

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
    let sequence: i64 = sqlx::query_scalar("SELECT COUNT(*) + 1 FROM logs WHERE operation_id = $1")
        .bind(operation.to_string())
        .fetch_one(&mut *db)
        .await?;
    sqlx::query("INSERT INTO logs (operation_id, sequence, lines) VALUES ($1, $2, $3)")
        .bind(operation.to_string())
        .bind(sequence)
        .bind(sealer.seal_json(&place(operation, sequence), &lines))
        .execute(db)
        .await?;
    Ok(())
}

impl Account {
    /// The log of a stack's latest change or, with `all`, of every operation, oldest first.
    pub async fn stack_logs(&self, stack: StackId, all: bool) -> Result<Vec<LogLine>> {
        let operations = match all {
            true => self.operations(stack, Page::ALL).await?,
            false => self.latest_change(stack).await?.into_iter().collect(),
        };
        let mut lines = Vec::new();
        for operation in operations.iter().rev() {
            lines.extend(self.logs(operation.id).await?);
        }
        Ok(lines)
    }

    /// What the engine has printed so far during an operation.
    pub async fn logs(&self, operation: OperationId) -> Result<Vec<LogLine>> {
        self.operation(operation).await?;
        let rows =
            sqlx::query("SELECT sequence, lines FROM logs WHERE operation_id = $1 ORDER BY 1")
                .bind(operation.to_string())
                .fetch_all(&mut *self.database().read().await?)
                .await?;
        let mut lines = Vec::new();
        for row in rows {
            let place = place(operation, row.integer("sequence")?);
            lines.extend(
                self.sealer()
                    .open_json::<Vec<LogLine>>(&place, &row.sealed("lines")?)?,
            );
        }
        Ok(lines)
    }
}

fn place(operation: OperationId, sequence: i64) -> Place {
    Place::new("logs.lines", format!("{operation}/{sequence}"))
}
