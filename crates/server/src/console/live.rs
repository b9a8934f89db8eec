//! Answers the poll of a stack's page with 304 Not Modified while nothing in the stack has changed.

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use rostf_stacks::StackId;

use super::assets;
use super::html::digest;
use super::http::header;
use super::response::PageResult;
use super::session::Session;

/// Responds with `page`, unless the request's `If-None-Match` shows that the browser has it already.
/// The page must show only what belongs to `stack`.
pub(super) async fn unless_unchanged(
    session: &Session,
    headers: &HeaderMap,
    stack: StackId,
    page: impl Future<Output = PageResult>,
) -> PageResult {
    // The change id is read before the page. So the page is never older than its tag.
    let change_id = session.account.stack_change_id(stack).await?.to_string();
    let layout = &session.layout;
    let inputs = [
        &change_id,
        layout.csrf(),
        layout.messages.language.tag(),
        layout.theme,
        assets::version(),
    ];
    let tag = format!("\"{}\"", digest(inputs));
    // A proxy that compresses the page adds `W/` to the tag.
    let is_unchanged = header(headers, "if-none-match").is_some_and(|sent| sent.contains(&tag));
    let response = match is_unchanged {
        true => StatusCode::NOT_MODIFIED.into_response(),
        false => page.await?,
    };
    Ok(([(header::ETAG, tag)], response).into_response())
}
