//! The page of one stack group: the progress of an operation, its instances and its values.

use askama::Template;
use rostf_stacks::{Account, ApprovalId, GroupOperation, GroupOperationDetails, InstanceResult};
use rostf_stacks::{GroupOperationStatus, Page, Result, Seen, StackGroup, StackGroupId};
use rostf_stacks::{InstanceTarget, StackInstance, TemplateId, TemplateVersion};
use rostf_template::ShownParameter;

use crate::console::error::PageError;
use crate::console::extract::{Id, Query};
use crate::console::html::Html;
use crate::console::i18n::{Badge, Messages};
use crate::console::layout::Layout;
use crate::console::response::{PageResult, render};
use crate::console::session::Session;

#[derive(Template)]
#[template(path = "group/show.html")]
struct GroupPage<'a> {
    layout: &'a Layout,
    seen: Seen,
    group: StackGroup,
    latest: Option<GroupOperation>,
    has_instances: bool,
    /// The operation that the query names, or else the latest.
    progress: Option<Progress<'a>>,
    tab: &'a str,
    body: Html,
}

struct Progress<'a> {
    operation: &'a GroupOperation,
    ended: usize,
    failed: usize,
    total: usize,
}

#[derive(Template)]
#[template(path = "group/instances.html")]
struct Instances<'a> {
    messages: &'static Messages,
    group: StackGroupId,
    rows: Vec<Row<'a>>,
    can_remove: bool,
    pager: Html,
}

/// An instance, or its part in an operation.
struct Row<'a> {
    target: &'a InstanceTarget,
    /// `None` if the instance has been removed.
    instance: Option<&'a StackInstance>,
    status: Badge,
    reason: &'a str,
    /// Whether the instance is in the user's account, so that its stack has a page.
    is_own: bool,
    approval: Option<ApprovalId>,
}

#[derive(Template)]
#[template(path = "group/operations.html")]
struct Operations {
    messages: &'static Messages,
    operations: Vec<GroupOperation>,
    pager: Html,
}

#[derive(Template)]
#[template(path = "group/values.html")]
struct Values {
    messages: &'static Messages,
    template_name: String,
    library: Option<(TemplateId, TemplateVersion)>,
    values: Vec<ShownParameter>,
}

pub(super) async fn latest_operation(
    account: &Account,
    group: StackGroupId,
) -> Result<Option<GroupOperation>> {
    Ok(account
        .group_operations(group, Page::FIRST_ITEM)
        .await?
        .items
        .pop())
}

pub(crate) async fn show(session: Session, Id(id): Id<StackGroupId>, query: Query) -> PageResult {
    let Session { account, layout } = &session;
    let (seen, messages) = (account.see(id).await?, layout.messages);
    let group = account.group(id).await?;
    // The operation is read before the instances. If it has ended, they include its results.
    let latest = latest_operation(account, id).await?;
    let chosen = query.parsed("operation")?;
    let details = match chosen.or(latest.as_ref().map(|operation| operation.id)) {
        Some(operation) => Some(account.group_operation_details(operation).await?),
        None => None,
    };
    if details.as_ref().is_some_and(|it| it.operation.group != id) {
        return Err(PageError::NotFound);
    }
    let instances = account.group_instances(id).await?;
    let is_idle = latest.as_ref().is_none_or(|it| it.status.has_ended());

    let tab = query.get("tab").unwrap_or("instances");
    let table = |rows: Vec<Row<'_>>, total: usize| {
        Html::render(&Instances {
            messages,
            group: id,
            rows,
            can_remove: layout.can_administer() && is_idle,
            pager: query.pager(total as u64, messages),
        })
    };
    let body = match (tab, &details) {
        ("instances", _) => {
            let running = details
                .as_ref()
                .filter(|it| !it.operation.status.has_ended());
            let shown = query.page_of(&instances).into_iter();
            let rows = shown.map(|it| Row::of_instance(it, running, &session));
            table(rows.collect(), instances.len())
        }
        (
            "operations",
            Some(GroupOperationDetails {
                operation, results, ..
            }),
        ) if chosen.is_some() => {
            let rows = query.page_of(results).into_iter().map(|result| {
                let instance = instances.iter().find(|it| it.target == result.target);
                Row::of_result(result, operation, instance, &session)
            });
            table(rows.collect(), results.len())
        }
        ("operations", _) => {
            let found = account.group_operations(id, query.page()).await?;
            Html::render(&Operations {
                messages,
                pager: query.pager(found.total, messages),
                operations: found.items,
            })
        }
        ("parameters", _) => {
            let (template, values) = account.group_inputs(id).await?;
            Html::render(&Values {
                messages,
                library: template.library_version(),
                template_name: template.name,
                values,
            })
        }
        _ => return Err(PageError::NotFound),
    };
    render(&GroupPage {
        layout,
        seen,
        group,
        latest,
        has_instances: !instances.is_empty(),
        progress: details.as_ref().map(Progress::of),
        tab,
        body,
    })
}

impl<'a> Progress<'a> {
    fn of(details: &'a GroupOperationDetails) -> Self {
        let operation = &details.operation;
        let statuses = || details.results.iter().map(|it| it.status(operation));
        Self {
            operation,
            ended: statuses().filter(|it| it.has_ended()).count(),
            failed: (statuses().filter(|it| *it == GroupOperationStatus::Failed)).count(),
            total: details.results.len(),
        }
    }
}

impl<'a> Row<'a> {
    /// Shows the instance's progress if the `running` operation includes it.
    fn of_instance(
        instance: &'a StackInstance,
        running: Option<&'a GroupOperationDetails>,
        session: &Session,
    ) -> Self {
        if let Some(details) = running
            && let Some(result) = details
                .results
                .iter()
                .find(|it| it.target == instance.target)
        {
            return Self::of_result(result, &details.operation, Some(instance), session);
        }
        Self {
            target: &instance.target,
            instance: Some(instance),
            status: session.layout.messages.instance_status(instance),
            reason: instance.outdated_reason.as_deref().unwrap_or_default(),
            is_own: instance.target.account.name == *session.account.name(),
            approval: None,
        }
    }

    fn of_result(
        result: &'a InstanceResult,
        operation: &GroupOperation,
        instance: Option<&'a StackInstance>,
        session: &Session,
    ) -> Self {
        let is_own = result.target.account.name == *session.account.name();
        Self {
            target: &result.target,
            instance,
            status: session.layout.messages.instance_result(result, operation),
            reason: &result.reason,
            is_own,
            approval: result.awaited_approval().filter(|_| is_own),
        }
    }
}

impl GroupPage<'_> {
    fn tabs(&self) -> [(&str, &str); 3] {
        let messages = self.layout.messages;
        [
            ("instances", messages.instances),
            ("operations", messages.operations),
            ("parameters", messages.parameters),
        ]
    }

    fn running(&self) -> Option<&GroupOperation> {
        self.latest.as_ref().filter(|it| !it.status.has_ended())
    }

    /// The page of an earlier operation does not offer to stop the one that is running.
    fn can_stop(&self) -> bool {
        let shown = self.progress.as_ref().map(|it| it.operation.id);
        (self.running())
            .is_some_and(|it| it.status == GroupOperationStatus::Running && shown == Some(it.id))
    }
}
