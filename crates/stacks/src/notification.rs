//! The outbox of messages to stacks' notification URLs.
//!
//! A message is delivered at least once, or given up on after a few attempts. One URL gets one
//! stack's messages in order.

use std::time::Duration;

use serde_json::json;
use sqlx::AssertSqlSafe;

use crate::database::{Columns, Connection, Dialect, storable};
use crate::document::OutputDocument;
use crate::secret::Place;
use crate::{Account, Result, Service, Stack, StackId, Timestamp};

/// The seconds to wait after each failed attempt but the last.
const PAUSES: [u64; 6] = [1, 5, 30, 120, 600, 1800];

/// A message that this process has claimed, and must now try to deliver.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Notification {
    pub stack: StackId,
    pub url: String,
    /// JSON, with secrets masked.
    pub body: String,
    id: String,
    earlier_attempts: usize,
}

impl Notification {
    /// Whether the message is dropped if this attempt fails.
    pub fn is_last_attempt(&self) -> bool {
        self.earlier_attempts >= PAUSES.len()
    }
}

impl Account {
    /// Queues word of the status that a locked stack has just settled in.
    pub(crate) async fn announce(&self, db: &mut Connection, stack: &Stack) -> Result<()> {
        let Some(urls) = &stack.options.notification_urls else {
            return Ok(());
        };
        let outputs = self.outputs(db, stack.id).await?;
        let body = json!({
            "StackId": stack.id,
            "StackName": stack.name,
            "Status": stack.status,
            "StatusReason": stack.status_reason,
            "Outputs": outputs.iter().map(OutputDocument::from).collect::<Vec<_>>(),
        });
        for url in urls {
            let id = uuid::Uuid::new_v4().to_string();
            sqlx::query(
                "INSERT INTO notifications (id, stack_id, url, body, due_at, attempts, sequence)
                 SELECT $1, $2, $3, $4, $5, 0, COALESCE(MAX(sequence), 0) + 1
                 FROM notifications WHERE stack_id = $2",
            )
            .bind(&id)
            .bind(stack.id.to_string())
            .bind(storable(url))
            .bind(self.sealer().seal_json(&place(&id), &body))
            .bind(Timestamp::now().millis())
            .execute(&mut *db)
            .await?;
        }
        Ok(())
    }
}

impl Service {
    /// Takes the message that has been due longest. Nobody else gets it for `term`.
    pub async fn claim_notification(&self, term: Duration) -> Result<Option<Notification>> {
        let (db, now) = (
            &mut *self.database().read().await?,
            Timestamp::now().millis(),
        );
        // Most looks find nothing, and should not take SQLite's write lock to learn it.
        let any = sqlx::query("SELECT id FROM notifications WHERE due_at <= $1 LIMIT 1").bind(now);
        if any.fetch_optional(&mut *db).await?.is_none() {
            return Ok(None);
        }
        let sql = format!(
            "UPDATE notifications SET due_at = $2, attempts = attempts + 1 WHERE id = (
                 SELECT id FROM notifications AS due WHERE due_at <= $1 AND NOT EXISTS (
                     SELECT 1 FROM notifications
                     WHERE stack_id = due.stack_id AND url = due.url AND sequence < due.sequence)
                 ORDER BY due_at LIMIT 1 {})
             RETURNING id, stack_id, url, body, attempts",
            Dialect::of(db).for_update_skip_locked()
        );
        let claim = sqlx::query(AssertSqlSafe(sql))
            .bind(now)
            .bind(Timestamp::after(term).millis());
        let Some(row) = claim.fetch_all(db).await?.pop() else {
            return Ok(None);
        };
        let id = row.text("id")?;
        let body = self.sealer().open(&place(&id), &row.sealed("body")?)?;
        Ok(Some(Notification {
            stack: row.parsed("stack_id")?,
            url: row.text("url")?,
            body: String::from_utf8_lossy(&body).into_owned(),
            earlier_attempts: usize::try_from(row.integer("attempts")? - 1).unwrap_or(usize::MAX),
            id,
        }))
    }

    /// Removes a message from the outbox.
    pub async fn notification_delivered(&self, message: &Notification) -> Result<()> {
        let delete = sqlx::query("DELETE FROM notifications WHERE id = $1").bind(&message.id);
        delete.execute(&mut *self.database().read().await?).await?;
        Ok(())
    }

    /// Sets a message's next attempt, or removes it after its last.
    pub async fn notification_failed(&self, message: &Notification) -> Result<()> {
        let Some(&pause) = PAUSES.get(message.earlier_attempts) else {
            return self.notification_delivered(message).await;
        };
        let due = Timestamp::after(Duration::from_secs(pause));
        let update = sqlx::query("UPDATE notifications SET due_at = $2 WHERE id = $1");
        update
            .bind(&message.id)
            .bind(due.millis())
            .execute(&mut *self.database().read().await?)
            .await?;
        Ok(())
    }
}

fn place(id: &str) -> Place {
    Place::new("notifications.body", id)
}
