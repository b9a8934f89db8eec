//! The web console: pages rendered here, and brought to life by htmx and three small scripts.
//!
//! A handler takes a [`session::Viewer`] to read, or a [`session::Submission`] to change anything,
//! and then makes the same calls as the API. Markup is in the crate's `templates` folder, and what
//! browsers load is in `assets`.

mod assets;
mod changes;
mod findings;
mod form;
mod guard;
mod html;
mod library;
mod page;
mod paging;
mod problem;
mod session;
mod stack;
mod words;

use axum::Router;
use axum::middleware::from_fn;
use axum::response::Redirect;
use axum::routing::{any, get, post};

pub use self::form::author::FormServer;
use self::form::deploy;
use self::library::editor;
use self::problem::Problem;
use self::stack::{action, change_set};
use crate::router::Shared;

const HOME: &str = "/console/stacks";

pub(crate) fn router() -> Router<Shared> {
    let home = get(async || Redirect::to(HOME));
    let pages = Router::new()
        .route("/sign-in", get(session::ask).post(session::sign_in))
        .route("/sign-out", post(session::sign_out))
        .route("/templates", get(library::list))
        .route("/templates/new", get(editor::blank).post(editor::create))
        .route("/templates/check", post(editor::check))
        .route("/templates/{id}", get(library::show))
        .route("/templates/{id}/edit", get(editor::open).post(editor::save))
        .route("/templates/{id}/delete", post(library::delete))
        .route("/deploy", get(deploy::open).post(deploy::submit))
        .route("/stacks", get(stack::list))
        .route("/stacks/{id}", get(stack::show))
        .route("/stacks/{id}/cancel", post(action::cancel))
        .route("/stacks/{id}/drift", post(action::detect_drift))
        .route("/stacks/{id}/protect", post(action::protect))
        .route("/stacks/{id}/delete", get(action::ask).post(action::delete))
        .route("/change-sets/{id}", get(change_set::show))
        .route("/change-sets/{id}/execute", post(change_set::execute))
        .route("/change-sets/{id}/delete", post(change_set::delete))
        .route("/{*unknown}", any(async || Problem::NotFound));
    Router::new()
        .route("/console", home.clone())
        .route("/console/", home)
        .merge(assets::router())
        .nest("/console", pages)
        .route_layer(from_fn(guard::guard))
}
