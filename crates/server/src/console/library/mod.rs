//! The template library.

pub(super) mod editor;

use askama::Template;
use rostf_stacks::{LibraryTemplate, TemplateFilter, TemplateId, TemplateVersion, Timestamp};
use rostf_template::{Analysis, Policy, Text};

use super::findings::{UNNAMED, findings};
use super::html::Html;
use super::page::{Frame, Id, Query, show as render};
use super::problem::{Problem, Reply};
use super::session::{Submission, Viewer};

#[derive(Template)]
#[template(path = "library/list.html")]
struct ListPage {
    frame: Frame,
    query: Query,
    templates: Vec<LibraryTemplate>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "library/show.html")]
struct TemplatePage<'a> {
    frame: Frame,
    template: LibraryTemplate,
    version: TemplateVersion,
    versions: Vec<(TemplateVersion, Timestamp)>,
    about: Option<Html>,
    /// Each line, and whether a diagnostic points at it.
    lines: Vec<(&'a str, bool)>,
    findings: Html,
}

pub(super) async fn list(Viewer { account, frame }: Viewer, query: Query) -> Reply {
    let mut filter = TemplateFilter::default();
    filter.names = query.names();
    let found = account.library_templates(&filter, query.page()).await?;
    render(&ListPage {
        pager: query.pager(found.total, frame.w),
        templates: found.items,
        frame,
        query,
    })
}

pub(super) async fn show(viewer: Viewer, Id(id): Id<TemplateId>, query: Query) -> Reply {
    let Viewer { account, frame } = &viewer;
    let template = account.library_template(id).await?;
    let version = query.parsed("version")?.unwrap_or(template.latest);
    let versions = account.template_versions(id).await?;
    let content = account.template_text(id, Some(version)).await?;
    let analysis = analyse(content.text.into(), viewer.policy()).await?;

    let diagnostics = analysis.diagnostics().clone();
    let marked: Vec<_> = diagnostics.records().filter_map(|it| it.line).collect();
    let text = analysis.shown_text().unwrap_or_default().to_owned();
    let lines = text.lines().zip(1..);
    let compiled = analysis.compile().ok();
    let about = compiled.and_then(|compiled| Text::from_json(compiled.description()?));
    render(&TemplatePage {
        frame: frame.clone(),
        template,
        version,
        versions,
        about: about.map(|about| Html::prose(about.get(frame.w.language))),
        lines: lines
            .map(|(it, line)| (it, marked.contains(&line)))
            .collect(),
        findings: findings(&diagnostics, frame.w),
    })
}

pub(super) async fn delete(Id(id): Id<TemplateId>, submission: Submission) -> Reply {
    submission.account().delete_template(id).await?;
    submission.then_show("/console/templates")
}

/// Checks a template off the threads that serve requests.
async fn analyse(text: Vec<u8>, policy: Policy) -> Result<Analysis, Problem> {
    let check = move || rostf_template::check(UNNAMED, &text, &policy);
    let checked = tokio::task::spawn_blocking(check).await;
    checked.map_err(Problem::internal)
}

impl Viewer {
    fn policy(&self) -> Policy {
        self.account.service().settings().install.policy.clone()
    }
}
