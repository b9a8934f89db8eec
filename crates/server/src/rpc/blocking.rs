//! Runs blocking code for a request.

use super::error::ApiError;

/// Runs `work` on a thread that may block, so that other requests are not delayed.
/// A panic in `work` becomes an internal error.
pub(crate) async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ApiError> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(ApiError::internal)
}
