//! Running blocking work from async code.

/// Runs `work` on a thread that may block, so that the runtime can serve other requests meanwhile.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(error) => match error.try_into_panic() {
            Ok(panic) => std::panic::resume_unwind(panic),
            // The runtime is shutting down, and will soon drop this task too.
            Err(_) => std::future::pending().await,
        },
    }
}
