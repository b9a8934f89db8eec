//! Storing, listing, testing and deleting webhooks, and delivering their messages.

use super::handles::{Account, Service};
use crate::alert::{deliver, transport};
use crate::context::AccountContext;
use crate::model::{Alert, Error, NewWebhook, Notification, Result, Role, Webhook, WebhookName};
use crate::store;

const MAX_WEBHOOKS: usize = 10;

impl Account {
    /// Stores a webhook, in place of one with the same name. Messages that are still waiting go to
    /// the new URL.
    pub async fn put_webhook(&self, new: NewWebhook) -> Result<Webhook> {
        self.context().require(Role::Administer)?;
        let (webhook, target) = new.check(&*transport(self.context())?)?;
        let mut db = self.database().write().await?;
        store::webhook::put(&mut db, self.sealer(), self.name(), (&webhook, &target)).await?;
        if store::webhook::list(&mut db, self.name()).await?.len() > MAX_WEBHOOKS {
            return Err(Error::Quota(format!(
                "an account has at most {MAX_WEBHOOKS} webhooks"
            )));
        }
        let detail = format!("{} at {}", webhook.kind, webhook.host);
        self.context()
            .audit(&mut db, "webhook.put", &webhook.name, detail)
            .await?;
        db.commit().await?;
        Ok(webhook)
    }

    /// The account's webhooks, by name.
    pub async fn webhooks(&self) -> Result<Vec<Webhook>> {
        store::webhook::list(&mut *self.database().read().await?, self.name()).await
    }

    /// Deletes a webhook, and the messages that wait for it.
    pub async fn delete_webhook(&self, name: &WebhookName) -> Result<()> {
        self.context().require(Role::Administer)?;
        let mut db = self.database().write().await?;
        store::webhook::delete(&mut db, self.name(), name).await?;
        (self.context().audit(&mut db, "webhook.delete", name, "")).await?;
        Ok(db.commit().await?)
    }

    /// Sends a test message from this process, and waits for the receiver's answer.
    pub async fn test_webhook(&self, name: &WebhookName) -> Result<()> {
        self.context().require(Role::Administer)?;
        deliver(self.context(), name, &Alert::test(self.name())).await
    }
}

impl Service {
    /// Makes one attempt to deliver a claimed message that [is for a
    /// webhook](Notification::is_for_webhook). A webhook that has been deleted is not an error.
    pub async fn deliver_to_webhook(&self, message: &Notification) -> Result<()> {
        let Some(name) = message.webhook() else {
            return Err(Error::Invalid("the message is not for a webhook".into()));
        };
        let alert: Alert =
            serde_json::from_str(&message.body).map_err(Error::unreadable("the message"))?;
        let account = AccountContext::new(self.context(), alert.account.clone());
        match deliver(&account, &name, &alert).await {
            Err(Error::NotFound(..)) => Ok(()),
            result => result,
        }
    }
}
