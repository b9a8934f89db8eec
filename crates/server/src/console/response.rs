//! What a page handler returns.

use askama::Template;
use axum::response::{IntoResponse, Response};

use super::error::PageError;
use super::html::Html;

pub(crate) type PageResult = Result<Response, PageError>;

/// Responds with the rendered `page` and the status 200.
pub(crate) fn render(page: &impl Template) -> PageResult {
    Ok(Html::render(page).into_response())
}
