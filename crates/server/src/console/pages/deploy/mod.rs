//! The form that creates a stack, continues its creation or updates it.
//!
//! The query parameter `stack` selects an existing stack. `template` and the optional `version`
//! select a template from the library. At least one of `stack` and `template` is required.

mod stack_fields;

use askama::Template;
use axum::extract::State;
use axum::response::IntoResponse;
use rostf_stacks::{ChoiceLookup, StackDetails, StackTarget};
use rostf_stacks::{DeployAction, DeployRequest, Seen, Stack, StackId};
use rostf_template::form::{Entries, Form, FormContext, Unlisted};

use self::stack_fields::StackFields;
use super::change_set;
use crate::console::components::form_result::FormResult;
use crate::console::components::parameter_form::ParameterForm;
use crate::console::components::template_choice::{self, TemplateChoice};
use crate::console::error::PageError;
use crate::console::extract::Query;
use crate::console::html::Html;
use crate::console::i18n::Messages;
use crate::console::layout::Layout;
use crate::console::paths;
use crate::console::response::{PageResult, render};
use crate::console::session::{Session, Submission};
use crate::state::ServerState;

#[derive(Template)]
#[template(path = "form/deploy.html")]
struct DeployPage<'a> {
    layout: Layout,
    title: &'static str,
    /// The library template's name and version.
    source: Option<String>,
    stack: Option<&'a Stack>,
    simulated: bool,
    /// Whether the account's requirement of approval leaves only a change set.
    needs_change_set: bool,
    choices: Vec<TemplateChoice>,
    seen: Option<Seen>,
    sheet: Html,
}

/// The fields of the form. This part of the page is rendered again after each edit.
#[derive(Template)]
#[template(path = "form/sheet.html")]
struct Sheet<'a> {
    messages: &'static Messages,
    is_new: bool,
    fields: &'a StackFields,
    regions: Vec<&'a String>,
    parameters: Html,
}

/// The current state of the form, with the stack and the template that it belongs to.
struct DeployForm {
    existing: Option<StackDetails>,
    template: rostf_stacks::Template,
    fields: StackFields,
    form: Form,
    sheet: Html,
}

impl DeployForm {
    async fn read(
        state: &ServerState,
        Session { account, layout }: &Session,
        query: &Query,
        entries: &Entries,
    ) -> Result<Self, PageError> {
        let existing = match query.parsed("stack")? {
            Some(id) => Some(account.stack_details(id).await?),
            None => None,
        };
        let stack = existing.as_ref().map(|details| &details.stack);
        let template = match (query.parsed("template")?, stack) {
            (Some(id), _) => account.template_text(id, query.parsed("version")?).await?,
            (None, Some(stack)) => account.stack_template(stack.id).await?,
            (None, None) => return Err(PageError::NotFound),
        };
        let compiled = account.check_template(&template).await?;

        let fields = StackFields::read(entries, stack, &state.settings().region, layout.messages);
        let region = fields.region.value.clone().unwrap_or_default();
        let mut identity = account.identity(&region, stack);
        identity.name.clone_from(&fields.name.text);
        let previous = match &existing {
            Some(details) => account.exact_parameters(details).await?,
            None => Vec::new(),
        };
        let context = FormContext {
            language: layout.messages.language.tag(),
            stack: &identity,
            pickers: &state.settings().pickers,
            previous: &previous,
            preset: None,
        };
        let lookup = match fields.region.value {
            Ok(_) => account.choice_lookup(&compiled, stack),
            Err(_) => ChoiceLookup::refusing(Unlisted::Needs("RegionId".into())),
        };
        let ParameterForm { form, html } =
            ParameterForm::new(&compiled, entries, context, &lookup, query, layout.messages)
                .await?;
        let sheet = Html::render(&Sheet {
            messages: layout.messages,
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

    /// The deployment that the form describes, or `None` if a field has an error.
    fn request(&self) -> Option<(StackTarget, DeployRequest)> {
        let (name, region, mut proposal) = self.fields.request()?;
        proposal.template = Some(self.template.clone());
        proposal.values = self.form.values.clone();
        proposal.keep_values = true;
        proposal.reset_values.clone_from(&self.form.reset);
        let target = match self.stack() {
            Some(stack) => StackTarget::Existing(stack.id),
            None => StackTarget::New { name, region },
        };
        self.form.is_valid().then_some((target, proposal))
    }
}

pub(crate) async fn form(
    State(state): State<ServerState>,
    session: Session,
    query: Query,
) -> PageResult {
    session.require_write()?;
    let seen = match query.parsed::<StackId>("stack")? {
        Some(id) => Some(session.account.see(id).await?),
        None => None,
    };
    let draft = DeployForm::read(&state, &session, &query, &Entries::default()).await?;
    let Session { account, layout } = session;
    if let Some(redirect) = template_choice::pin("/console/deploy", &draft.template, &query) {
        return Ok(redirect);
    }
    let source = template_choice::label(&draft.template, &query);
    let requirement = account.approval_requirement().await?;
    let stack = draft.existing.as_ref().map(|details| &details.stack);
    render(&DeployPage {
        title: match DeployAction::for_status(stack.map(|stack| stack.status)) {
            DeployAction::Create => layout.messages.create_stack,
            DeployAction::ContinueCreate => layout.messages.continue_stack,
            DeployAction::Update => layout.messages.update_stack,
        },
        choices: match stack {
            Some(_) => template_choice::list(&account, &query, source.as_deref()).await?,
            None => Vec::new(),
        },
        simulated: match stack {
            Some(stack) => stack.simulated,
            None => account.service().settings().simulation.is_some(),
        },
        needs_change_set: requirement.needs_change_set(stack.is_some()),
        layout,
        source,
        stack,
        seen,
        sheet: draft.sheet,
    })
}

/// Handles an edit of a field, or a click on one of the buttons. Only a button sends `intent`.
pub(crate) async fn submit(
    State(state): State<ServerState>,
    mut query: Query,
    submission: Submission,
) -> PageResult {
    template_choice::apply(&submission.entries, &mut query);
    let (account, messages) = (submission.account(), submission.session.layout.messages);
    let draft = DeployForm::read(&state, &submission.session, &query, &submission.entries).await?;
    let Some(intent) = submission.entries.get("intent") else {
        return Ok(draft.sheet.into_response());
    };
    let Some((target, proposal)) = draft.request() else {
        let result = Html::render(&FormResult::error(messages.fix_fields));
        return Ok(draft.sheet.concat(&result).into_response());
    };
    match intent {
        "preview" => match state.preview(account, target, proposal).await {
            Ok(preview) => FormResult::from_preview(&preview.changes, messages).respond(),
            Err(error) => FormResult::from_error(error, messages)?.respond(),
        },
        "change-set" => {
            let create = change_set::create(account, target, proposal);
            submission.act_in_place(create).await
        }
        "deploy" => {
            let deploy = async { Ok(paths::stack(account.deploy(target, proposal).await?.stack)) };
            submission.act_in_place(deploy).await
        }
        _ => Err(PageError::NotFound),
    }
}
