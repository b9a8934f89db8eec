//! The server of `rostf form`, which lets an author preview the parameter form of one template
//! file. It has no database and deploys nothing.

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
use rostf_stacks::{ChoiceLookup, CloudChoices};
use rostf_template::form::{Entries, FormContext, Pickers, Unlisted};
use rostf_template::{Analysis, Compiled, Given, StackIdentity, Values};
use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::components::form_result::FormResult;
use super::components::parameter_form::ParameterForm;
use super::error::PageError;
use super::extract::{FormBody, Query};
use super::html::{Html, digest};
use super::http::header;
use super::i18n::Messages;
use super::layout::Layout;
use super::middleware;
use super::pages::asset;
use super::response::{PageResult, render};
use crate::settings::ServerSettings;
use crate::transport::{Listener, StartError};

/// The page is under `/console`, because that is the path of the language and theme cookies.
const FORM_PATH: &str = "/console/form";

/// Serves the form of a template file on the loopback interface.
pub struct FormServer {
    listener: Listener,
    template: TemplateFile,
}

struct TemplateFile {
    name: String,
    check: Box<dyn Fn() -> Result<Analysis, String> + Send + Sync>,
    stack: StackIdentity,
    pickers: Pickers,
    cloud: Option<CloudChoices>,
}

#[derive(Template)]
#[template(path = "form/author.html")]
struct AuthorPage {
    layout: Layout,
    file: String,
    revision: String,
    sheet: Html,
    result: Html,
}

impl FormServer {
    /// Binds `port`, or any free port if it is 0.
    ///
    /// `check` reads and checks the current content of the template, or returns why it cannot be
    /// read. `stack` supplies the pseudo parameters.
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
        let template = TemplateFile {
            name,
            check: Box::new(check),
            stack,
            pickers,
            cloud: None,
        };
        let listener = Listener::bind(&settings).await?;
        Ok(Self { listener, template })
    }

    /// Lists the choices of pickers from the cloud.
    pub fn with_live_choices(mut self, cloud: CloudChoices) -> Self {
        self.template.cloud = Some(cloud);
        self
    }

    /// The URL to open in a browser.
    pub fn url(&self) -> String {
        format!("http://{}/", self.listener.address())
    }

    /// Serves until `shutdown` completes.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let router = Router::new()
            .route("/", get(async || Redirect::temporary(FORM_PATH)))
            .route("/console", get(async || Redirect::temporary(FORM_PATH)))
            .route(FORM_PATH, get(show_form).post(submit))
            .route("/console/form/revision", get(revision))
            .merge(asset::routes())
            .fallback(async || PageError::NotFound)
            .layer(from_fn(require_loopback_host))
            .layer(from_fn(middleware::secure))
            .with_state(Arc::new(self.template));
        self.listener.serve(router, shutdown).await;
    }
}

/// Prevents DNS rebinding: another site could point its own host name at this address, and would
/// then count as the same origin.
async fn require_loopback_host(request: Request, next: Next) -> Response {
    let host = header(request.headers(), "host").unwrap_or_default();
    match host.rsplit_once(':').map_or(host, |(name, _port)| name) {
        "127.0.0.1" | "localhost" => next.run(request).await,
        _ => PageError::CrossSite.into_response(),
    }
}

impl TemplateFile {
    /// A hash that changes whenever the page would change. The browser polls it.
    fn revision(&self) -> String {
        let content = match block_in_place(&self.check) {
            Ok(analysis) => json!([analysis.shown_text(), analysis.diagnostics()]),
            Err(cause) => cause.into(),
        };
        digest([content.to_string()])
    }

    /// Returns the form, or `None` if the template has errors, together with the diagnostics.
    async fn evaluate(
        &self,
        entries: &Entries,
        query: &Query,
        messages: &'static Messages,
    ) -> Result<(Option<(Compiled, ParameterForm)>, FormResult), PageError> {
        let analysis = match block_in_place(&self.check) {
            Ok(analysis) => analysis,
            Err(cause) => return Ok((None, FormResult::error(&messages.sentence(&cause)))),
        };
        let result = FormResult::from_diagnostics(analysis.diagnostics(), messages);
        let context = FormContext {
            language: messages.language.tag(),
            stack: &self.stack,
            pickers: &self.pickers,
            previous: &[],
            preset: None,
        };
        let Ok(compiled) = analysis.compile() else {
            return Ok((None, result));
        };
        let lookup = match &self.cloud {
            Some(cloud) => cloud.lookup(&compiled, None),
            None => ChoiceLookup::refusing(Unlisted::Disabled),
        };
        let filled =
            ParameterForm::new(&compiled, entries, context, &lookup, query, messages).await?;
        Ok((Some((compiled, filled)), result))
    }
}

async fn revision(State(template): State<Arc<TemplateFile>>) -> String {
    template.revision()
}

async fn show_form(
    State(template): State<Arc<TemplateFile>>,
    layout: Layout,
    query: Query,
) -> PageResult {
    let revision = template.revision();
    let (filled, result) = template
        .evaluate(&Entries::default(), &query, layout.messages)
        .await?;
    render(&AuthorPage {
        layout,
        file: template.name.clone(),
        revision,
        sheet: filled.map(|(_, filled)| filled.html).unwrap_or_default(),
        result: Html::render(&result),
    })
}

async fn submit(
    State(template): State<Arc<TemplateFile>>,
    Layout { messages, .. }: Layout,
    query: Query,
    FormBody(entries): FormBody,
) -> PageResult {
    let (filled, mut result) = template.evaluate(&entries, &query, messages).await?;
    // While the template has errors, the browser keeps the last valid form and everything typed
    // into it.
    let Some((compiled, ParameterForm { form, html })) = filled else {
        return result.respond();
    };
    if entries.get("intent").is_some() {
        if form.is_valid() {
            let headers = [
                (CONTENT_TYPE, "application/json"),
                (CONTENT_DISPOSITION, r#"attachment; filename="values.json""#),
            ];
            let file = match entries.get("secrets") {
                Some(_) => parameter_file(&form.values),
                None => parameter_file(&compiled.without_secrets(&form.values)),
            };
            return Ok((StatusCode::OK, headers, file).into_response());
        }
        result = FormResult::error(messages.fix_fields);
    }
    Ok(html.concat(&Html::render(&result)).into_response())
}

fn parameter_file(values: &Values) -> String {
    let values = values.iter().filter_map(|(name, given)| match given {
        Given::Text(text) => Some((name, Value::from(text.as_str()))),
        Given::Json(value) => Some((name, value.clone())),
        _ => None,
    });
    format!("{:#}\n", values.collect::<Value>())
}
