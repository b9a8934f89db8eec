//! The list of templates in the library, and the page of one template.

use askama::Template;
use rostf_stacks::{
    Account, LibraryTemplate, Page, Seen, SeenScope, TemplateFilter, TemplateId, TemplateShare,
    TemplateVersion, Timestamp,
};
use rostf_template::{Analysis, Text};

use super::sharing;
use crate::console::components::diagnostics::{UNNAMED, render_diagnostics};
use crate::console::error::PageError;
use crate::console::extract::{Id, Query};
use crate::console::html::Html;
use crate::console::layout::Layout;
use crate::console::paths;
use crate::console::response::{PageResult, render};
use crate::console::session::{Session, Submission};

#[derive(Template)]
#[template(path = "library/list.html")]
struct ListPage {
    layout: Layout,
    query: Query,
    is_shared: bool,
    /// The number of templates that other accounts share with this one.
    shared_count: u64,
    /// Each template, and whether the user may deploy it.
    templates: Vec<(LibraryTemplate, bool)>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "library/show.html")]
struct TemplatePage<'a> {
    layout: Layout,
    template: LibraryTemplate,
    seen: Seen,
    version: TemplateVersion,
    versions: Vec<(TemplateVersion, Timestamp)>,
    about: Option<Html>,
    /// Each line of the template, and whether it has a diagnostic.
    lines: Vec<(&'a str, bool)>,
    diagnostics: Html,
    can_deploy: bool,
    stacks: Html,
    /// Empty for a template of another account.
    shares: Vec<TemplateShare>,
}

impl TemplatePage<'_> {
    fn can_edit(&self) -> bool {
        self.layout.can_administer() && self.template.shared.is_none()
    }
}

pub(crate) async fn list(Session { account, layout }: Session, query: Query) -> PageResult {
    let mut filter = TemplateFilter::default();
    filter.shared = true;
    let none = Page {
        offset: 0,
        limit: 0,
    };
    let shared_count = account.library_templates(&filter, none).await?.total;
    filter.shared = query.get("shared").is_some();
    filter.names = query.name_patterns();
    let found = account.library_templates(&filter, query.page()).await?;
    let with_right = |template: LibraryTemplate| {
        let can_deploy = account.can_deploy_template(&template);
        (template, can_deploy)
    };
    render(&ListPage {
        is_shared: filter.shared,
        shared_count,
        pager: query.pager(found.total, layout.messages),
        templates: found.items.into_iter().map(with_right).collect(),
        layout,
        query,
    })
}

pub(crate) async fn show(session: Session, Id(id): Id<TemplateId>, query: Query) -> PageResult {
    let Session { account, layout } = &session;
    let seen = account.see_scope(id, SeenScope::ContentAndShares).await?;
    let template = account.library_template(id).await?;
    let version = query.parsed("version")?.unwrap_or(template.latest);
    let versions = account.template_versions(id).await?;
    let content = account.template_text(id, Some(version)).await?;
    let analysis = check_text(account, content.text.into()).await?;

    let diagnostics = analysis.diagnostics().clone();
    let marked: Vec<_> = diagnostics.records().filter_map(|it| it.line).collect();
    let text = analysis.shown_text().unwrap_or_default().to_owned();
    let lines = text.lines().zip(1..);
    let compiled = analysis.compile().ok();
    let about = compiled.and_then(|compiled| Text::from_json(compiled.description()?));
    render(&TemplatePage {
        layout: layout.clone(),
        can_deploy: account.can_deploy_template(&template),
        stacks: sharing::stacks(&session, &template, &query).await?,
        shares: match template.shared {
            Some(_) => Vec::new(),
            None => account.template_shares(id).await?,
        },
        template,
        seen,
        version,
        versions,
        about: about.map(|about| Html::sanitize(about.get(layout.messages.language.tag()))),
        lines: lines
            .map(|(it, line)| (it, marked.contains(&line)))
            .collect(),
        diagnostics: render_diagnostics(&diagnostics, layout.messages),
    })
}

pub(crate) async fn delete(Id(id): Id<TemplateId>, submission: Submission) -> PageResult {
    let delete = async {
        submission.account().delete_template(id).await?;
        Ok(paths::LIBRARY.to_owned())
    };
    submission.act_or_fail(delete).await
}

/// Checks a template against the server's policy, on a thread that may block.
pub(super) async fn check_text(account: &Account, text: Vec<u8>) -> Result<Analysis, PageError> {
    let policy = account.service().settings().install.policy.clone();
    let check = move || rostf_template::check(UNNAMED, &text, &policy);
    let checked = tokio::task::spawn_blocking(check).await;
    checked.map_err(PageError::internal)
}
