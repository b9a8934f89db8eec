//! The styles and scripts, which are part of the binary.

use std::sync::LazyLock;

use axum::Router;
use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::html::digest;
use super::problem::Problem;

const STYLES: &str = concat!(
    include_str!("../../assets/page.css"),
    include_str!("../../assets/form.css"),
);
const SCRIPTS: &str = concat!(
    include_str!("../../assets/morph.js"),
    include_str!("../../assets/page.js"),
    include_str!("../../assets/form.js"),
);
const HTMX: &str = include_str!("../../assets/htmx/htmx.min.js");
const ICON: &str = include_str!("../../assets/icon.svg");

/// Part of each asset's address, so that a browser may keep it for ever.
pub(super) fn version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| digest([STYLES, SCRIPTS, HTMX, ICON]));
    &VERSION[..12]
}

pub(super) fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new().route("/console/assets/{name}", get(asset))
}

async fn asset(Path(name): Path<String>) -> Result<Response, Problem> {
    let (kind, content) = match name.as_str() {
        "console.css" => ("text/css; charset=utf-8", STYLES),
        "console.js" => ("text/javascript; charset=utf-8", SCRIPTS),
        "htmx.js" => ("text/javascript; charset=utf-8", HTMX),
        "icon.svg" => ("image/svg+xml", ICON),
        _ => return Err(Problem::NotFound),
    };
    let keep = "public, max-age=31536000, immutable";
    Ok(([(CONTENT_TYPE, kind), (CACHE_CONTROL, keep)], content).into_response())
}
