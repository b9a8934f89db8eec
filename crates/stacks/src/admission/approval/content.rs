//! Describes a change set or a deletion to the approver.

use std::collections::BTreeMap;

use rostf_engine::{Address, ChangeAction};

use crate::admission::dependency::users_of;
use crate::context::AccountContext;
use crate::database::Connection;
use crate::document::{AffectedObject, ApprovalContent, ChangeSetDetails};
use crate::inputs::shown_summary;
use crate::model::{
    ChangeSet, ChangeSetKind, ChangeSetStage, Changes, Result, SavedState, Stack, Task,
    TemplateOrigin, short_digest, unless_damaged,
};
use crate::store;

pub(super) struct Shown {
    pub(super) content: ApprovalContent,
    pub(super) summary: String,
    /// Whether it is certain that no object is affected.
    pub(super) is_empty: bool,
}

impl Shown {
    /// `actions` has one item for each affected object.
    fn new<'a>(
        title: &str,
        actions: impl IntoIterator<Item = &'a str>,
        content: ApprovalContent,
    ) -> Self {
        let mut counts = BTreeMap::<_, usize>::new();
        for action in actions {
            *counts.entry(action.to_lowercase()).or_default() += 1;
        }
        let parts = Vec::from_iter(
            counts
                .iter()
                .map(|(verb, count)| format!("{count} to {verb}")),
        );
        Self {
            content,
            summary: match &*parts {
                [] => title.into(),
                parts => format!("{title} ({})", parts.join(", ")),
            },
            is_empty: parts.is_empty(),
        }
    }

    pub(super) fn of_objects(
        title: &str,
        objects: Vec<AffectedObject>,
        settings: BTreeMap<String, String>,
    ) -> Self {
        let actions = objects.iter().map(|it| it.action.as_str());
        let mut shown = Self::new(title, actions, ApprovalContent::default());
        (shown.content.objects, shown.content.settings) = (objects, settings);
        shown
    }
}

/// `stack` has the options that the change set gives it.
pub(super) async fn of_change_set(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    mut set: ChangeSet,
    changes: &Changes,
) -> Result<Shown> {
    let revision = store::revision::load(db, account.sealer(), set.revision).await?;
    let summary = shown_summary(db, account.sealer(), set.revision).await?;
    let template = &revision.definition.template;
    let source = match &template.origin {
        Some(TemplateOrigin::Library { id, version }) => format!("library template {id} {version}"),
        _ => "not from a library".into(),
    };
    let digest = short_digest(&template.text);
    let mut settings = identity_settings(stack);
    settings.insert("template".into(), format!("{source}, sha256 {digest}"));
    if set.kind == ChangeSetKind::Create && stack.options.abandon_when_created {
        settings.insert("abandon-when-created".into(), "true".into());
    }
    // The transaction has already marked it as executing.
    set.stage = ChangeSetStage::Available;
    let content = ApprovalContent {
        settings,
        change_set: Some(ChangeSetDetails::new(&set, stack, &summary, changes)),
        objects: Vec::new(),
    };
    let verbs = changes.affected().map(|change| match change.action {
        ChangeAction::None => "move",
        ChangeAction::Create => "add",
        ChangeAction::Update => "change",
        ChangeAction::Replace => "replace",
        ChangeAction::Delete => "destroy",
        ChangeAction::Import => "import",
        ChangeAction::Forget => "forget",
    });
    Ok(Shown::new(
        &format!("change set {}", set.name),
        verbs,
        content,
    ))
}

/// This also works for a stack whose state or journal is damaged, because such a stack can still be
/// abandoned.
pub(super) async fn of_deletion(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    task: &Task,
    is_forced: bool,
) -> Result<Shown> {
    let abandons = matches!(task, Task::Abandon);
    let object = |real: &Address, shown: &Address, id: String| AffectedObject {
        action: match abandons || task.retained().contains(real) {
            true => "Retain".into(),
            false => "Destroy".into(),
        },
        address: shown.to_string(),
        physical_resource_id: id,
        property_changes: Vec::new(),
    };
    let saved = unless_damaged(store::state::current(db, account.sealer(), stack).await)?;
    let (mut journal, damage) =
        store::journal::load_readable(db, account.sealer(), stack.id).await?;
    let objects = match &saved {
        Some(saved) => {
            let mut mask = saved.as_ref().map(SavedState::mask).unwrap_or_default();
            mask.add_salt(account.sealer().salt(stack.id));
            if let Some(saved) = saved {
                journal.confirm(&saved.state);
            }
            let in_state = saved
                .iter()
                .flat_map(|saved| saved.state.objects())
                .map(|it| {
                    let id = mask.id(&it.address, it.id.as_deref().unwrap_or_default());
                    object(&it.address, &mask.address(&it.address), id)
                });
            // The mask may not know the secrets in the keys and ids that no state has yet.
            let journaled = journal.importable().into_iter();
            let journaled = journaled.map(|(it, _)| object(&it, &it.block(), String::new()));
            in_state.chain(journaled).collect()
        }
        None => (store::resource::list(db, stack.id).await?.into_iter())
            .map(|it| object(&it.address, &it.address, it.physical_id))
            .collect(),
    };
    let title = if abandons { "abandonment" } else { "deletion" };
    let mut settings = identity_settings(stack);
    settings.insert("destroys-resources".into(), (!abandons).to_string());
    // A plain deletion has neither setting, so the digests of stored requests stay valid.
    if is_forced {
        settings.insert("force".into(), "true".into());
        let mut users = users_of(account, db, stack).await?;
        users.sort();
        if !users.is_empty() {
            settings.insert("outputs-used-by".into(), users.join(", "));
        }
    }
    let mut shown = Shown::of_objects(title, objects, settings);
    shown.is_empty &= saved.is_some() && damage.is_none();
    Ok(shown)
}

fn identity_settings(stack: &Stack) -> BTreeMap<String, String> {
    let role = stack.options.ram_role_name.iter();
    role.map(|role| ("ram-role".into(), role.to_string()))
        .collect()
}
