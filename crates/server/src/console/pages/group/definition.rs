//! The form that creates a group, or changes its template and values and deploys them.
//!
//! The query parameter `group` selects an existing group. `template` and the optional `version`
//! select a template from the library.

use askama::Template;
use axum::extract::State;
use axum::response::IntoResponse;
use rostf_stacks::{GroupRequest, GroupSource, GroupUpdate, InstanceSelection, NewStackGroup};
use rostf_stacks::{Region, Seen, StackGroup, StackGroupId};
use rostf_template::form::{Entries, FormContext};

use super::rollout::{self, PURPOSE};
use crate::console::components::form_result::FormResult;
use crate::console::components::parameter_form::ParameterForm;
use crate::console::components::template_choice::{self, TemplateChoice};
use crate::console::error::PageError;
use crate::console::extract::Query;
use crate::console::html::Html;
use crate::console::layout::Layout;
use crate::console::paths;
use crate::console::response::{PageResult, render};
use crate::console::session::{Session, Submission};
use crate::state::ServerState;

#[derive(Template)]
#[template(path = "group/edit.html")]
struct EditPage {
    layout: Layout,
    title: &'static str,
    seen: Option<Seen>,
    group: Option<StackGroup>,
    /// The library template's name and version.
    source: Option<String>,
    choices: Vec<TemplateChoice>,
    sheet: Html,
}

/// The first step of a new group.
#[derive(Template)]
#[template(path = "group/choose_template.html")]
struct ChoosePage {
    layout: Layout,
    choices: Vec<TemplateChoice>,
}

impl ChoosePage {
    fn link(&self, choice: &TemplateChoice) -> String {
        format!("?template={}", choice.value.replace('/', "&version="))
    }
}

/// The current state of the form, with the group and the template that it belongs to.
struct GroupForm {
    group: Option<StackGroup>,
    region: Region,
    template: rostf_stacks::Template,
    parameters: ParameterForm,
}

impl GroupForm {
    async fn read(
        state: &ServerState,
        Session { account, layout }: &Session,
        query: &Query,
        entries: &Entries,
    ) -> Result<Self, PageError> {
        let (mut group, mut template, mut previous) = (None, None, Vec::new());
        if let Some(id) = query.parsed("group")? {
            group = Some(account.group(id).await?);
            let (current, values) = account.group_inputs(id).await?;
            (template, previous) = (Some(current), values);
        }
        if let Some(id) = query.parsed("template")? {
            template = Some(account.template_text(id, query.parsed("version")?).await?);
        }
        let template = template.ok_or(PageError::NotFound)?;
        let compiled = account.check_template(&template).await?;

        let region = group
            .as_ref()
            .map_or(&state.settings().region, |it| &it.region);
        let region = region.clone();
        let identity = account.identity(&region, None);
        let context = FormContext {
            language: layout.messages.language.tag(),
            stack: &identity,
            pickers: &state.settings().pickers,
            previous: &previous,
            preset: None,
        };
        let (lookup, messages) = (account.choice_lookup(&compiled, None), layout.messages);
        let parameters =
            ParameterForm::new(&compiled, entries, context, &lookup, query, messages).await?;
        Ok(Self {
            group,
            region,
            template,
            parameters,
        })
    }
}

pub(crate) async fn form(
    State(state): State<ServerState>,
    session: Session,
    query: Query,
) -> PageResult {
    session.require_administrator(PURPOSE)?;
    let (account, layout) = (&session.account, session.layout.clone());
    let seen = match query.parsed::<StackGroupId>("group")? {
        Some(id) => Some(account.see(id).await?),
        None if query.get("template").is_some() => None,
        None => {
            let choices = template_choice::list(account, &query, None).await?;
            return render(&ChoosePage { layout, choices });
        }
    };
    let draft = GroupForm::read(&state, &session, &query, &Entries::default()).await?;
    if let Some(redirect) = template_choice::pin("/console/groups/edit", &draft.template, &query) {
        return Ok(redirect);
    }
    let source = template_choice::label(&draft.template, &query);
    let (title, choices) = match draft.group {
        Some(_) => (
            layout.messages.update_group,
            template_choice::list(account, &query, source.as_deref()).await?,
        ),
        None => (layout.messages.create_group, Vec::new()),
    };
    render(&EditPage {
        layout,
        title,
        seen,
        group: draft.group,
        source,
        choices,
        sheet: draft.parameters.html,
    })
}

/// Handles an edit of a field, or a click on the button. Only the button sends `intent`.
pub(crate) async fn submit(
    State(state): State<ServerState>,
    mut query: Query,
    submission: Submission,
) -> PageResult {
    let (session, entries) = (&submission.session, &submission.entries);
    session.require_administrator(PURPOSE)?;
    template_choice::apply(entries, &mut query);
    let GroupForm {
        group,
        region,
        template,
        parameters: ParameterForm { form, html },
    } = GroupForm::read(&state, session, &query, entries).await?;
    if entries.get("intent").is_none() {
        return Ok(html.into_response());
    }
    if !form.is_valid() {
        let result = FormResult::error(session.layout.messages.fix_fields);
        return Ok(html.concat(&Html::render(&result)).into_response());
    }
    let (values, reset) = (form.values, form.reset);
    let description = submission.text("description").trim().to_owned();
    let save = async {
        let Some(group) = group else {
            let source = GroupSource::Given(Box::new(template), values);
            let name = submission.text("name").trim().parse()?;
            let mut new = NewStackGroup::new(name, region, source);
            new.description = description;
            return Ok(paths::group(session.account.create_group(new).await?));
        };
        let mut update = GroupUpdate::default();
        (update.template, update.description) = (Some(template), Some(description));
        (update.values, update.keep_values, update.reset_values) = (Some(values), true, reset);
        let request = GroupRequest::UpdateGroup(Box::new(update), InstanceSelection::default());
        rollout::start(&submission, group.id, request).await
    };
    submission.act_in_place(save).await
}
