//! The database work of authenticating signed requests, arranged for many requests a second.
//!
//! A request is accepted only after its nonce is committed, so no restart allows a replay. The
//! nonces of concurrent requests share one commit. The same statement checks that each key is not
//! revoked, so keys can be cached and a revocation still takes effect at once in every process.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::oneshot;

use super::handles::Service;
use crate::model::{AccessKey, Error, Result};
use crate::store;
use crate::store::nonce::{MAX_BATCH, Nonce};

/// Whether a request with a valid signature may proceed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NonceOutcome {
    Accepted,
    Replayed,
    KeyRevoked,
}

/// Finds access keys and records nonces for a server. Clones share one cache and one queue.
#[derive(Clone)]
pub struct Authenticator(Arc<Shared>);

struct Shared {
    service: Service,
    /// Nothing in a key ever changes, except that it can be revoked.
    keys: Mutex<HashMap<String, AccessKey>>,
    waiting: Mutex<Vec<(Nonce, Reply)>>,
    /// Held while a batch is written. The next batch grows meanwhile.
    writing: tokio::sync::Mutex<()>,
}

/// Tells a request whether its nonce was recorded.
type Reply = oneshot::Sender<Result<bool, Arc<Error>>>;

impl Authenticator {
    /// An authenticator for the keys in the database of `service`.
    pub fn new(service: Service) -> Self {
        Self(Arc::new(Shared {
            service,
            keys: Mutex::default(),
            waiting: Mutex::default(),
            writing: tokio::sync::Mutex::default(),
        }))
    }

    /// The key with this id. Its `revoked_at` may be outdated, so a request must also pass
    /// [`Self::use_nonce`].
    pub async fn key(&self, id: &str) -> Result<Option<AccessKey>> {
        if let Some(key) = lock(&self.0.keys).get(id) {
            return Ok(Some(key.clone()));
        }
        let found = self.0.service.access_key(id).await?;
        lock(&self.0.keys).extend(found.clone().map(|key| (key.id.clone(), key)));
        Ok(found)
    }

    /// Records `nonce` for at least `retention`, unless `key` has used it before or is revoked.
    pub async fn use_nonce(
        &self,
        key: &AccessKey,
        nonce: &str,
        retention: Duration,
    ) -> Result<NonceOutcome> {
        let written = self.enqueue(Nonce::new(key, nonce, retention)).await;
        let written = written.map_err(|_| Error::Database(sqlx::Error::WorkerCrashed))?;
        // All requests of a batch get the same error, and an `Error` cannot be cloned.
        if written.map_err(|shared| sqlx::Error::Io(io::Error::other(shared)))? {
            return Ok(NonceOutcome::Accepted);
        }
        Ok(match self.0.service.access_key(&key.id).await? {
            Some(key) if key.revoked_at.is_none() => NonceOutcome::Replayed,
            _ => NonceOutcome::KeyRevoked,
        })
    }

    /// Adds `nonce` to the next batch. The first nonce of a batch starts the task that writes it,
    /// so the batch does not depend on any one request.
    fn enqueue(&self, nonce: Nonce) -> oneshot::Receiver<Result<bool, Arc<Error>>> {
        let (reply, written) = oneshot::channel();
        let mut waiting = lock(&self.0.waiting);
        waiting.push((nonce, reply));
        let is_first = waiting.len() == 1;
        drop(waiting);
        if is_first {
            tokio::spawn(Arc::clone(&self.0).write_waiting());
        }
        written
    }
}

impl Shared {
    async fn write_waiting(self: Arc<Self>) {
        let _writing = self.writing.lock().await;
        // Requests that have already arrived run first, and join this batch.
        tokio::task::yield_now().await;
        let waiting = std::mem::take(&mut *lock(&self.waiting));
        let (nonces, replies): (Vec<_>, Vec<_>) = waiting.into_iter().unzip();
        let written = self.write(&nonces).await.map_err(Arc::new);
        for (index, reply) in replies.into_iter().enumerate() {
            let result = written.as_ref().map(|recorded| recorded[index]);
            // The request may have been dropped.
            let _ = reply.send(result.map_err(Arc::clone));
        }
    }

    async fn write(&self, nonces: &[Nonce]) -> Result<Vec<bool>> {
        let db = &mut *self.service.database().read().await?;
        let mut recorded = Vec::new();
        for batch in nonces.chunks(MAX_BATCH) {
            recorded.extend(store::nonce::insert_batch(db, batch).await?);
        }
        Ok(recorded)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use tokio::task::JoinSet;

    use super::*;
    use crate::model::AccessLevel;
    use crate::tests::{Fixture, on_both_databases};

    on_both_databases!(
        each_nonce_is_accepted_once_by_all_servers_together,
        a_cached_key_is_refused_as_soon_as_it_is_revoked,
    );

    const HOUR: Duration = Duration::from_secs(3600);

    async fn new_key(fixture: &Fixture) -> AccessKey {
        let created = fixture.account.create_key(AccessLevel::ReadOnly, "");
        created.await.unwrap()
    }

    async fn each_nonce_is_accepted_once_by_all_servers_together(fixture: &Fixture) {
        let key = new_key(fixture).await;
        let servers = [(); 2].map(|()| Authenticator::new(fixture.service.clone()));
        let mut requests = JoinSet::new();
        for nonce in 0..50 {
            for server in [0, 0, 1] {
                let (server, key) = (servers[server].clone(), key.clone());
                requests.spawn(async move {
                    (
                        nonce,
                        server
                            .use_nonce(&key, &nonce.to_string(), HOUR)
                            .await
                            .unwrap(),
                    )
                });
            }
        }

        let mut outcomes = requests.join_all().await;

        outcomes.retain(|&(_, outcome)| outcome != NonceOutcome::Replayed);
        outcomes.sort_by_key(|&(nonce, _)| nonce);
        let once: Vec<_> = (0..50).map(|it| (it, NonceOutcome::Accepted)).collect();
        assert_eq!(outcomes, once);
    }

    async fn a_cached_key_is_refused_as_soon_as_it_is_revoked(fixture: &Fixture) {
        let (revoked, other) = (new_key(fixture).await, new_key(fixture).await);
        let server = Authenticator::new(fixture.service.clone());
        let cached = server.key(&revoked.id).await.unwrap().unwrap();

        fixture.service.revoke_key(&revoked.id).await.unwrap();

        let outcomes = tokio::try_join!(
            server.use_nonce(&cached, "n", HOUR),
            server.use_nonce(&other, "n", HOUR)
        );
        let expected = (NonceOutcome::KeyRevoked, NonceOutcome::Accepted);
        assert_eq!(outcomes.unwrap(), expected);
    }
}
