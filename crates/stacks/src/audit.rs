//! The audit log: who changed what, written by the transaction that makes each change.
//!
//! It is not sealed, so an entry names things and never holds a value.

use crate::database::{Columns, Connection, Filter, Row, storable};
use crate::{Account, AccountName, ClientToken, Page, Result, Service, Timestamp};

const COLUMNS: &str = "account, actor, request_id, action, subject, detail, created_at";

/// On whose behalf an [`Account`] acts.
#[derive(Clone)]
pub(crate) struct Caller {
    pub(crate) actor: String,
    pub(crate) request: Option<String>,
    pub(crate) token: Option<ClientToken>,
}

impl Caller {
    /// Whoever runs this process, by the number that the system knows them by.
    pub(crate) fn local() -> Self {
        let actor = format!("local:{}", rustix::process::getuid().as_raw());
        Self {
            actor,
            request: None,
            token: None,
        }
    }
}

/// One change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditEntry {
    pub account: AccountName,
    /// An access key's id, or `local:UID` for the command line.
    pub actor: String,
    pub request_id: Option<String>,
    /// Such as `stack.create`.
    pub action: String,
    /// The id of the stack, template or key, or the name of the stored parameter.
    pub subject: String,
    pub detail: String,
    pub created_at: Timestamp,
}

/// Which entries to list. An empty field lets every entry pass.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AuditFilter {
    pub account: Option<AccountName>,
    pub actor: Option<String>,
    pub subject: Option<String>,
    pub since: Option<Timestamp>,
}

impl Account {
    /// Records the change that `db` is about to commit.
    pub(crate) async fn audit(
        &self,
        db: &mut Connection,
        action: &str,
        subject: impl ToString,
        detail: impl ToString,
    ) -> Result<()> {
        // Ids sort by time, more finely than `created_at` does.
        let now = jiff::Timestamp::now();
        let id = format!(
            "{:020}-{}",
            now.as_nanosecond(),
            uuid::Uuid::new_v4().simple()
        );
        sqlx::query(
            "INSERT INTO audit_log (id, account, actor, request_id, action, subject, detail,
                                    created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        )
        .bind(id)
        .bind(self.name().as_str())
        .bind(&self.caller().actor)
        .bind(self.caller().request.clone())
        .bind(action)
        .bind(subject.to_string())
        .bind(storable(&detail.to_string()))
        .bind(now.as_millisecond())
        .execute(db)
        .await?;
        Ok(())
    }
}

impl Service {
    /// The entries of every account that pass `wanted`, newest first.
    pub async fn audit_log(&self, wanted: &AuditFilter, page: Page) -> Result<Vec<AuditEntry>> {
        let mut filter = Filter::on("audit_log");
        filter
            .any("account = ?", &wanted.account)
            .any("actor = ?", &wanted.actor)
            .any("subject = ?", &wanted.subject)
            .bound("created_at >= ?", wanted.since.map(Timestamp::millis));
        let db = &mut *self.database().read().await?;
        filter
            .rows(db, COLUMNS, "id DESC", page)
            .await?
            .iter()
            .map(from_row)
            .collect()
    }
}

fn from_row(row: &Row) -> Result<AuditEntry> {
    Ok(AuditEntry {
        account: row.parsed("account")?,
        actor: row.text("actor")?,
        request_id: row.optional("request_id")?,
        action: row.text("action")?,
        subject: row.text("subject")?,
        detail: row.text("detail")?,
        created_at: row.time("created_at")?,
    })
}
