//! Compares a stack's stored record with the record that a deployment would leave.

use std::collections::{BTreeMap, BTreeSet};

use crate::context::AccountContext;
use crate::database::to_json;
use crate::mask::Mask;
use crate::model::{
    Result, Revision, Stack, StackChange, StackChangeKind, StackPatch, StackStatus, short_digest,
};
use crate::store;

const RESOURCE_GROUP: &str = "resource-group";

/// The items of one kind, by name, each with the text that is shown for it.
type Items = BTreeMap<String, String>;

/// How `stack` would change if `revision` were deployed with `patch`.
pub(crate) async fn stack_changes(
    account: &AccountContext,
    stack: &Stack,
    patch: &StackPatch,
    revision: &Revision,
) -> Result<Vec<StackChange>> {
    if stack.status == StackStatus::Review {
        return Ok(Vec::new());
    }
    let db = &mut *account.database().read().await?;
    let before = account.read_stack(db, stack.id).await?;
    let current = store::revision::load(db, account.sealer(), before.revision).await?;
    let mut after = before.clone();
    patch.apply_to(&mut after);
    // A timeout applies to one deployment only, so leaving it out is not a change.
    after.options.timeout_seconds =
        (after.options.timeout_seconds).or(before.options.timeout_seconds);

    let tags = [before.tags.as_map(), after.tags.as_map()];
    let options = [&options(&before, &current), &options(&after, revision)];
    Ok(changes([&current, revision], tags, options))
}

/// How the revision `new` differs from `old`. Of the options, a revision records only the resource
/// group and the outputs that it takes.
pub(crate) fn revision_changes(old: &Revision, new: &Revision) -> Vec<StackChange> {
    let revisions = [old, new];
    let tags = revisions.map(|it| it.definition.tags.as_map());
    let options = revisions.map(|it| {
        let group = Some(it.definition.resource_group_id.clone()).filter(|id| !id.is_empty());
        let group = group.map(|id| (RESOURCE_GROUP.to_owned(), id));
        Items::from_iter(references(it).chain(group))
    });
    changes(revisions, tags, options.each_ref())
}

/// Whether `old` and `new` differ in anything that a rollback restores. It leaves the tags and the
/// resource group as they are.
pub(crate) fn differ_for_rollback(old: &Revision, new: &Revision) -> bool {
    let no_tags = Items::new();
    let options = [old, new].map(|it| Items::from_iter(references(it)));
    !changes([old, new], [&no_tags; 2], options.each_ref()).is_empty()
}

/// Each argument has the old item, and then the new one.
fn changes(
    [old, new]: [&Revision; 2],
    tags: [&Items; 2],
    options: [&Items; 2],
) -> Vec<StackChange> {
    let mut changes = Vec::from_iter(template_change(old, new));
    changes.extend(parameter_changes(old, new));
    for (kind, [old, new]) in [
        (StackChangeKind::Tag, tags),
        (StackChangeKind::Option, options),
        (StackChangeKind::Version, [&versions(old), &versions(new)]),
    ] {
        changes.extend(compare(kind, old, new).filter(|it| it.before != it.after));
    }
    changes
}

/// One entry for each name in `old` or `new`, even if its value is the same in both.
fn compare<'a>(
    kind: StackChangeKind,
    old: &'a Items,
    new: &'a Items,
) -> impl Iterator<Item = StackChange> {
    let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    names.into_iter().map(move |name| StackChange {
        kind,
        name: name.clone(),
        before: old.get(name).cloned(),
        after: new.get(name).cloned(),
    })
}

fn template_change(old: &Revision, new: &Revision) -> Option<StackChange> {
    let (old, new) = (&old.definition.template, &new.definition.template);
    (old.text != new.text).then(|| StackChange {
        kind: StackChangeKind::Template,
        name: new.name.clone(),
        before: Some(short_digest(&old.text)),
        after: Some(short_digest(&new.text)),
    })
}

/// A parameter that is secret in one revision is masked in both, because the other value could
/// reveal the secret. A parameter with a secret, or a secret part, has changed if the user gave it
/// another value.
fn parameter_changes(old: &Revision, new: &Revision) -> Vec<StackChange> {
    let all = old.summary.parameters.iter().chain(&new.summary.parameters);
    let secret: BTreeSet<_> = all.filter(|it| it.masked).map(|it| &it.name).collect();
    let [old_values, new_values] = [old, new].map(|revision| {
        let shown = revision.summary.parameters.iter().map(|parameter| {
            let value = match secret.contains(&parameter.name) {
                true => Mask::HIDDEN,
                false => &parameter.value,
            };
            (parameter.name.clone(), value.to_owned())
        });
        shown.collect::<Items>()
    });
    let [old_given, new_given] = [old, new].map(|revision| revision.definition.all_values());
    let is_new_secret = |name: &String| {
        let has_secret = new_values
            .get(name)
            .is_some_and(|it| it.contains(Mask::HIDDEN));
        has_secret && old_given.get(name) != new_given.get(name)
    };
    compare(StackChangeKind::Parameter, &old_values, &new_values)
        .filter(|it| it.before != it.after || is_new_secret(&it.name))
        .collect()
}

fn options(stack: &Stack, revision: &Revision) -> Items {
    let options = &stack.options;
    let protection = if stack.protected {
        "Enabled"
    } else {
        "Disabled"
    };
    let simulation = revision.definition.simulation.as_ref();
    let library = revision.definition.template.library_version();
    let all = [
        ("deletion-protection", Some(protection.to_owned())),
        (
            "library-template",
            library.map(|(id, version)| format!("{id}@{version}")),
        ),
        (
            "notification-urls",
            options
                .notification_urls
                .as_ref()
                .map(|urls| urls.join(" ")),
        ),
        ("parallelism", options.parallelism.map(|it| it.to_string())),
        (
            "propagate-tags",
            Some(revision.definition.propagates.to_string()),
        ),
        (
            "ram-role",
            options.ram_role_name.as_ref().map(ToString::to_string),
        ),
        (RESOURCE_GROUP, options.resource_group_id.clone()),
        (
            "simulation",
            simulation.map(|it| short_digest(&to_json(it))),
        ),
        ("timeout", Some(format!("{}s", options.timeout().as_secs()))),
    ];
    all.into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value.filter(|it| !it.is_empty())?)))
        .chain(references(revision))
        .collect()
}

/// The id tells a stack from a deleted one that had the same name.
fn references(revision: &Revision) -> impl Iterator<Item = (String, String)> {
    let outputs = revision.definition.resolved_outputs.iter();
    outputs.map(|(parameter, output)| {
        let (reference, id) = (&output.reference, output.source.to_string());
        let source = format!("{reference} (stack {id:.8})");
        (format!("from-output {parameter}"), source)
    })
}

fn versions(Revision { summary, .. }: &Revision) -> Items {
    let providers = (summary.pins.providers()).map(|(name, it)| (format!("provider {name}"), it));
    let modules = (summary.pins.modules()).map(|(name, it)| (format!("module {name}"), it));
    let pinned = providers
        .chain(modules)
        .map(|(name, it)| (name, it.to_string()));
    pinned
        .chain([("engine".to_owned(), summary.engine.to_string())])
        .collect()
}
