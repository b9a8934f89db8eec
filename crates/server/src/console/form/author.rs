//! `rostf form`: the form of one file, for its author. It has no database and runs nothing.

use std::net::Ipv4Addr;
use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use rostf_template::form::{Control, Entries, Form, Pickers, Setting};
use rostf_template::{Analysis, Given, StackIdentity};
use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::Filled;
use super::outcome::Outcome;
use crate::console::html::{Html, digest};
use crate::console::page::{Frame, Posted, Query, header, show};
use crate::console::problem::{Problem, Reply};
use crate::console::words::{Words, sentence};
use crate::console::{assets, guard};
use crate::transport::Listener;
use crate::{ServerSettings, StartError};

/// Under `/console`, where the language and the theme are remembered.
const PAGE: &str = "/console/form";

/// Serves the form of a template file on the loopback interface.
pub struct FormServer {
    listener: Listener,
    subject: Subject,
}

struct Subject {
    name: String,
    check: Box<dyn Fn() -> Result<Analysis, String> + Send + Sync>,
    stack: StackIdentity,
    pickers: Pickers,
}

#[derive(Template)]
#[template(path = "form/author.html")]
struct AuthorPage {
    frame: Frame,
    file: String,
    revision: String,
    sheet: Html,
    outcome: Html,
}

impl FormServer {
    /// Takes `port`, or any free one for 0. `check` reads the template as it is now, or says why
    /// it cannot. `stack` supplies the pseudo parameters.
    pub async fn bind(
        port: u16,
        name: String,
        check: impl Fn() -> Result<Analysis, String> + Send + Sync + 'static,
        stack: StackIdentity,
        pickers: Pickers,
    ) -> Result<Self, StartError> {
        let settings = ServerSettings {
            listen: (Ipv4Addr::LOCALHOST, port).into(),
            ..ServerSettings::default()
        };
        let subject = Subject {
            name,
            check: Box::new(check),
            stack,
            pickers,
        };
        let listener = Listener::bind(&settings).await?;
        Ok(Self { listener, subject })
    }

    /// The address to open.
    pub fn url(&self) -> String {
        format!("http://{}/", self.listener.address())
    }

    /// Serves until `shutdown`.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let router = Router::new()
            .route("/", get(async || Redirect::temporary(PAGE)))
            .route("/console", get(async || Redirect::temporary(PAGE)))
            .route(PAGE, get(open).post(submit))
            .route("/console/form/revision", get(revision))
            .merge(assets::router())
            .fallback(async || Problem::NotFound)
            .layer(from_fn(require_loopback_name))
            .layer(from_fn(guard::guard))
            .with_state(Arc::new(self.subject));
        self.listener.serve(router, shutdown).await;
    }
}

/// Another site can point a name of its own at this address, and would then be the same origin.
async fn require_loopback_name(request: Request, next: Next) -> Response {
    let host = header(request.headers(), "host").unwrap_or_default();
    match host.rsplit_once(':').map_or(host, |(name, _port)| name) {
        "127.0.0.1" | "localhost" => next.run(request).await,
        _ => Problem::Foreign.into_response(),
    }
}

impl Subject {
    /// Changes whenever the page would.
    fn revision(&self) -> String {
        let state = match block_in_place(&self.check) {
            Ok(analysis) => json!([analysis.shown_text(), analysis.diagnostics()]),
            Err(cause) => cause.into(),
        };
        digest([state.to_string()])
    }

    /// The form, unless the template has errors, and what the check has to say.
    fn fill(
        &self,
        entries: &Entries,
        query: &Query,
        w: &'static Words,
    ) -> Result<(Option<Filled>, Outcome), Problem> {
        let analysis = match block_in_place(&self.check) {
            Ok(analysis) => analysis,
            Err(cause) => return Ok((None, Outcome::refused(&sentence(&cause)))),
        };
        let outcome = Outcome::of_diagnostics(analysis.diagnostics(), w);
        let setting = Setting {
            language: w.language,
            stack: &self.stack,
            pickers: &self.pickers,
            previous: &[],
            preset: None,
        };
        let compiled = analysis.compile().ok();
        let filled = compiled.map(|it| Filled::new(&it, entries, setting, (query, w)));
        Ok((filled.transpose()?, outcome))
    }
}

async fn revision(State(subject): State<Arc<Subject>>) -> String {
    subject.revision()
}

async fn open(State(subject): State<Arc<Subject>>, frame: Frame, query: Query) -> Reply {
    let revision = subject.revision();
    let (filled, outcome) = subject.fill(&Entries::default(), &query, frame.w)?;
    show(&AuthorPage {
        frame,
        file: subject.name.clone(),
        revision,
        sheet: filled.map(|filled| filled.html).unwrap_or_default(),
        outcome: Html::of(&outcome),
    })
}

async fn submit(
    State(subject): State<Arc<Subject>>,
    Frame { w, .. }: Frame,
    query: Query,
    Posted(entries): Posted,
) -> Reply {
    let (filled, mut outcome) = subject.fill(&entries, &query, w)?;
    // While the file is broken, the last good form stays with all that was typed into it.
    let Some(Filled { form, html }) = filled else {
        return outcome.alone();
    };
    if entries.get("intent").is_some() {
        if form.is_sound() {
            let headers = [
                (CONTENT_TYPE, "application/json"),
                (CONTENT_DISPOSITION, r#"attachment; filename="values.json""#),
            ];
            let file = parameter_file(&form, entries.get("secrets").is_some());
            return Ok((StatusCode::OK, headers, file).into_response());
        }
        outcome = Outcome::refused(w.fix_fields);
    }
    Ok(html.followed_by(&Html::of(&outcome)).into_response())
}

fn parameter_file(form: &Form, with_secrets: bool) -> String {
    let fields = form.groups.iter().flat_map(|group| &group.fields);
    let wanted = fields.filter(|field| with_secrets || !holds_secret(&field.control));
    let values = wanted.filter_map(|field| {
        let value = match form.values.get(&field.name)? {
            Given::Text(text) => text.as_str().into(),
            Given::Json(value) => value.clone(),
            _ => return None,
        };
        Some((field.name.as_str(), value))
    });
    format!("{:#}\n", values.collect::<Value>())
}

fn holds_secret(control: &Control) -> bool {
    match control {
        Control::Record(fields) => fields.iter().any(|field| holds_secret(&field.control)),
        Control::Rows(rows) => rows.iter().any(|row| holds_secret(&row.field.control)),
        other => matches!(other, Control::Secret { .. }),
    }
}
