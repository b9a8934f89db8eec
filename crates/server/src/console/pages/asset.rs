//! Serves the styles, scripts and icon.

use axum::Router;
use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;

use crate::console::assets;
use crate::console::error::PageError;
use crate::console::response::PageResult;

const CACHE_FOREVER: &str = "public, max-age=31536000, immutable";

pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new().route("/console/assets/{name}", get(asset))
}

async fn asset(Path(name): Path<String>) -> PageResult {
    let (content_type, content) = assets::find(&name).ok_or(PageError::NotFound)?;
    let headers = [(CONTENT_TYPE, content_type), (CACHE_CONTROL, CACHE_FOREVER)];
    Ok((headers, content).into_response())
}
