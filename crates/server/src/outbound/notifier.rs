//! Posting the service's outbox to each stack's `NotificationURLs`.

use std::convert::Infallible;
use std::time::Duration;

use rostf_stacks::Notification;
use tokio::task::JoinSet;

use crate::router::Shared;

const LOOK: Duration = Duration::from_millis(500);
/// So that a few receivers that hang do not hold up the rest.
const AT_ONCE: usize = 8;
/// Longer than an attempt can take, redirects included.
const ATTEMPT: Duration = Duration::from_secs(90);

pub(crate) async fn deliver_notifications(shared: &Shared) -> Infallible {
    let mut deliveries = JoinSet::new();
    loop {
        while deliveries.len() < AT_ONCE {
            match shared.service().claim_notification(ATTEMPT).await {
                Ok(Some(due)) => drop(deliveries.spawn(deliver(shared.clone(), due))),
                Ok(None) => break,
                Err(error) => {
                    tracing::warn!(%error, "cannot read the notification outbox; trying again");
                    break;
                }
            }
        }
        tokio::select! {
            Some(_) = deliveries.join_next() => {}
            () = tokio::time::sleep(LOOK) => {}
        }
    }
}

async fn deliver(shared: Shared, notification: Notification) {
    let (hosts, due) = (
        shared.settings().notification_hosts.clone(),
        notification.clone(),
    );
    let post = move || super::request(&hosts, &due.url, Some(&due.body)).map(drop);
    let Ok(outcome) = crate::blocking(post).await else {
        return;
    };
    let recorded = match outcome {
        Ok(()) => shared.service().notification_delivered(&notification).await,
        Err(fault) => {
            let (stack, is_last) = (notification.stack, notification.is_last_attempt());
            tracing::warn!(%stack, fault, giving_up = is_last, "a notification was not delivered");
            shared.service().notification_failed(&notification).await
        }
    };
    if let Err(error) = recorded {
        tracing::warn!(%error, "cannot record a delivery; the notification may be sent again");
    }
}
