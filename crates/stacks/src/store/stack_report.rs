//! Reads a stack together with its values and outputs. Clients poll for these, and a statement costs
//! more than the rows that it reads, so one statement reads all of them.

use rostf_template::StackOutput;

use super::{revision, stack, tag};
use crate::database::{Columns, Connection, Filter};
use crate::model::{
    AccountName, EntityKind, OperationId, Result, RevisionSummary, Stack, StackId, TagSubject,
    Tags, unless_damaged,
};
use crate::secret::Sealer;

const COLUMNS: &str = "*,
    (SELECT summary FROM revisions WHERE revisions.id = stacks.revision_id) AS summary,
    (SELECT COUNT(*) FROM tags WHERE subject = 'stack' AND subject_id = stacks.id) AS tag_count,
    (SELECT CASE WHEN live_stack IS NULL THEN operations.id END FROM operations
        WHERE stack_id = stacks.id AND kind NOT IN ('plan', 'drift')
        ORDER BY sequence DESC LIMIT 1) AS ended_change";

pub(crate) struct StoredReport {
    pub(crate) stack: Stack,
    /// `None` if it is damaged.
    pub(crate) summary: Option<RevisionSummary>,
    /// `None` if they are damaged.
    pub(crate) outputs: Option<Vec<StackOutput>>,
    /// The latest creation, update, import or deletion, if it has ended.
    pub(crate) ended_change: Option<OperationId>,
}

pub(crate) async fn load(
    db: &mut Connection,
    sealer: &Sealer,
    owner: &AccountName,
    id: StackId,
) -> Result<StoredReport> {
    let mut filter = Filter::on("stacks");
    filter.require("id = ? AND account = ?", &[&id.to_string(), owner.as_str()]);
    let row = filter.row(db, COLUMNS).await?;
    let row = row.ok_or_else(|| EntityKind::Stack.named(id))?;
    let summary =
        (row.parsed("revision_id")).and_then(|id| revision::open_summary(sealer, id, &row));
    let outputs = stack::open_outputs(sealer, id, &row);
    let ended_change = unless_damaged(row.optional("ended_change"))?.flatten();
    let tags = match row.count("tag_count")? {
        0 => Tags::default(),
        _ => tag::load_one(db, TagSubject::Stack, id.to_string()).await?,
    };
    Ok(StoredReport {
        stack: stack::from_row(db, (row, tags)).await?,
        summary: unless_damaged(summary)?,
        outputs: unless_damaged(outputs)?,
        ended_change,
    })
}
