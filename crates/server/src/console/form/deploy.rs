//! The form that creates a stack, continues its creation or updates it.
//!
//! The query has `stack`, or `template` and perhaps `version`, or all of them.

use askama::Template;
use axum::extract::State;
use axum::response::IntoResponse;
use rostf_stacks::{Account, LibraryTemplate, NewChangeSet, Origin, Page, Proposal, Stack};
use rostf_stacks::{StackDetails, Target, TemplateFilter, Timestamp};
use rostf_template::form::{Entries, Form, Setting};

use super::Filled;
use super::outcome::Outcome;
use super::stack_fields::StackFields;
use crate::console::html::Html;
use crate::console::page::{Frame, Query, show};
use crate::console::problem::{Problem, Reply};
use crate::console::session::{Submission, Viewer};
use crate::console::words::Words;
use crate::router::Shared;

/// The most templates that an update offers in place of the stack's own.
const MOST_OFFERED: Page = Page {
    offset: 0,
    limit: 200,
};

#[derive(Template)]
#[template(path = "form/deploy.html")]
struct DeployPage<'a> {
    frame: Frame,
    title: &'static str,
    /// The library template's name and version.
    source: Option<String>,
    stack: Option<&'a Stack>,
    simulated: bool,
    library: Vec<LibraryTemplate>,
    query: Query,
    sheet: Html,
}

/// The part of the page that follows each edit.
#[derive(Template)]
#[template(path = "form/sheet.html")]
struct Sheet<'a> {
    w: &'static Words,
    is_new: bool,
    fields: &'a StackFields,
    regions: Vec<&'a String>,
    parameters: Html,
}

/// A form with its entries, and what it is for.
struct Draft {
    existing: Option<StackDetails>,
    template: rostf_stacks::Template,
    fields: StackFields,
    form: Form,
    sheet: Html,
}

impl Draft {
    async fn read(
        shared: &Shared,
        Viewer { account, frame }: &Viewer,
        query: &Query,
        entries: &Entries,
    ) -> Result<Self, Problem> {
        let existing = match query.parsed("stack")? {
            Some(id) => Some(account.stack_details(id).await?),
            None => None,
        };
        let stack = existing.as_ref().map(|details| &details.stack);
        let template = match (query.parsed("template")?, stack) {
            (Some(id), _) => account.template_text(id, query.parsed("version")?).await?,
            (None, Some(stack)) => account.stack_template(stack.id).await?,
            (None, None) => return Err(Problem::NotFound),
        };
        let compiled = account.check_template(&template).await?;

        let fields = StackFields::read(entries, stack, &shared.settings().region, frame.w);
        let region = fields.region.value.clone().unwrap_or_default();
        let mut identity = account.identity(&region, stack);
        identity.name.clone_from(&fields.name.text);
        let setting = Setting {
            language: frame.w.language,
            stack: &identity,
            pickers: &shared.settings().pickers,
            previous: existing.as_ref().map_or(&[], |it| &it.summary.parameters),
            preset: None,
        };
        let Filled { form, html } = Filled::new(&compiled, entries, setting, (query, frame.w))?;
        let sheet = Html::of(&Sheet {
            w: frame.w,
            is_new: stack.is_none(),
            fields: &fields,
            regions: identity.zones.keys().collect(),
            parameters: html,
        });
        Ok(Self {
            existing,
            template,
            fields,
            form,
            sheet,
        })
    }

    fn stack(&self) -> Option<&Stack> {
        self.existing.as_ref().map(|details| &details.stack)
    }

    /// What the form asks for, unless a field has a fault.
    fn proposal(&self) -> Option<(Target, Proposal)> {
        let (name, region, mut proposal) = self.fields.proposal()?;
        proposal.template = Some(self.template.clone());
        proposal.values = self.form.values.clone();
        proposal.keep_values = true;
        proposal.reset_values.clone_from(&self.form.reset);
        let target = match self.stack() {
            Some(stack) => Target::Existing(stack.id),
            None => Target::New { name, region },
        };
        self.form.is_sound().then_some((target, proposal))
    }
}

pub(in crate::console) async fn open(
    State(shared): State<Shared>,
    viewer: Viewer,
    query: Query,
) -> Reply {
    viewer.require_write()?;
    let draft = Draft::read(&shared, &viewer, &query, &Entries::default()).await?;
    let Viewer { account, frame } = viewer;
    let mut source = None;
    if let (Some(Origin::Library { id, version }), Some(_)) =
        (&draft.template.origin, query.get("template"))
    {
        // The form must not change under its reader when someone saves a version.
        if query.get("version").is_none() {
            let pinned = format!("/console/deploy{}", query.with("version", version));
            return Ok(axum::response::Redirect::to(&pinned).into_response());
        }
        let name = account.library_template(*id).await?.name;
        source = Some(format!("{name} · {version}"));
    }
    let all = TemplateFilter::default();
    let stack = draft.existing.as_ref().map(|details| &details.stack);
    show(&DeployPage {
        title: match stack {
            None => frame.w.create_stack,
            Some(stack) if stack.status.awaits_creation() => frame.w.continue_stack,
            Some(_) => frame.w.update_stack,
        },
        library: match stack {
            Some(_) => account.library_templates(&all, MOST_OFFERED).await?.items,
            None => Vec::new(),
        },
        simulated: match stack {
            Some(stack) => stack.simulated,
            None => account.service().settings().simulation.is_some(),
        },
        frame,
        source,
        stack,
        query,
        sheet: draft.sheet,
    })
}

/// Answers an edit, or one of the form's buttons.
pub(in crate::console) async fn submit(
    State(shared): State<Shared>,
    query: Query,
    submission: Submission,
) -> Reply {
    let (account, w) = (submission.account(), submission.viewer.frame.w);
    let draft = Draft::read(&shared, &submission.viewer, &query, &submission.entries).await?;
    let Some(intent) = submission.entries.get("intent") else {
        return Ok(draft.sheet.into_response());
    };
    let Some((target, proposal)) = draft.proposal() else {
        let outcome = Html::of(&Outcome::refused(w.fix_fields));
        return Ok(draft.sheet.followed_by(&outcome).into_response());
    };
    let begun = match intent {
        "preview" => match shared.preview(account, target, proposal).await {
            Ok(preview) => return Outcome::of_preview(&preview.changes, w).alone(),
            Err(error) => Err(error),
        },
        "change-set" => plan(account, target, proposal).await,
        "deploy" => deploy(account, draft.stack(), target, proposal).await,
        _ => return Err(Problem::NotFound),
    };
    match begun {
        Ok(page) => submission.then_show(&page),
        Err(error) => Outcome::of_error(error, w)?.alone(),
    }
}

/// Gives the path of the change set's page.
async fn plan(
    account: &Account,
    target: Target,
    proposal: Proposal,
) -> rostf_stacks::Result<String> {
    let time = Timestamp::now().to_string().replace(['-', ':'], "");
    let name = format!("console-{}", time.replace('T', "-")).parse()?;
    let planning = account.create_change_set(target, proposal, NewChangeSet::named(name));
    Ok(format!("/console/change-sets/{}", planning.await?.0))
}

/// Gives the path of the stack's page.
async fn deploy(
    account: &Account,
    stack: Option<&Stack>,
    target: Target,
    proposal: Proposal,
) -> rostf_stacks::Result<String> {
    let started = match stack.filter(|stack| !stack.status.awaits_creation()) {
        Some(stack) => account.update(stack.id, proposal).await?,
        None => account.create(target, proposal).await?,
    };
    Ok(format!("/console/stacks/{}", started.stack))
}
