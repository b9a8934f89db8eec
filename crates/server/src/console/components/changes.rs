//! Shows the differences in a preview, a change set or a drift detection. Secret values are already
//! masked.

use askama::Template;
use rostf_engine::{ChangeAction, Difference, ResourceChange};
use rostf_stacks::{Changes, Mask, ResourceDrift, StackChange, StackChangeKind, Warning};
use serde_json::Value;

use crate::console::html::Html;
use crate::console::i18n::{Badge, Messages};

/// A list of more resources or properties than this is collapsed at first.
const MAX_EXPANDED: usize = 6;

#[derive(Template)]
#[template(path = "changes.html")]
struct Diff<'a> {
    messages: &'static Messages,
    /// The headings of the two value columns.
    sides: [&'static str; 2],
    items: Vec<Item>,
    warnings: &'a [Warning],
    are_open: bool,
}

struct Item {
    badge: Option<Badge>,
    title: String,
    /// What the badge alone does not say about the object.
    notes: Vec<&'static str>,
    lines: Vec<Line>,
}

impl Item {
    /// An item that is not about a resource, or `None` if it would be empty.
    fn section(title: &str, lines: Vec<Line>) -> Option<Self> {
        (!lines.is_empty()).then(|| Self {
            badge: None,
            title: title.to_owned(),
            notes: Vec::new(),
            lines,
        })
    }

    fn is_short(&self) -> bool {
        self.lines.len() <= MAX_EXPANDED
    }

    fn has_before(&self) -> bool {
        self.lines.iter().any(|line| !line.before.is_empty())
    }
}

struct Line {
    name: String,
    before: String,
    after: String,
    forces_replacement: bool,
}

pub(crate) fn render_plan(changes: &Changes, messages: &'static Messages) -> Html {
    let resources = changes.affected().map(|it| resource_item(it, messages));
    let outputs = changes.outputs.iter().map(|output| Line {
        name: output.name.clone(),
        before: format_value(&output.before, messages),
        after: format_value(&output.after, messages),
        forces_replacement: false,
    });
    let outputs = Item::section(messages.outputs, outputs.collect());
    let stack = (changes.stack.chunk_by(|a, b| a.kind == b.kind))
        .filter_map(|same_kind| stack_item(same_kind, messages));
    let items = resources.chain(outputs).chain(stack).collect();
    diff(
        items,
        &changes.warnings,
        [messages.before, messages.after],
        messages,
    )
}

fn resource_item(change: &ResourceChange, messages: &Messages) -> Item {
    // A deleted resource lists no attributes. A new resource omits the attributes that are unknown
    // until apply.
    let is_shown = |it: &&Difference| match change.action {
        ChangeAction::Delete | ChangeAction::Forget => false,
        ChangeAction::Update => true,
        _ => it.forces_replacement || !it.unknown,
    };
    let from = change.moved_from.as_ref().map(|from| format!("{from} → "));
    let differences = change.differences.iter().filter(is_shown);
    let is_replaced = change.action == ChangeAction::Replace;
    let notes = [
        change.deposed.as_ref().map(|_| messages.deposed_object),
        (is_replaced && change.imports()).then_some(messages.imported_first),
        change.forgets().then_some(messages.not_destroyed),
    ];
    Item {
        badge: Some(messages.change(change.action)),
        title: format!("{}{}", from.unwrap_or_default(), change.address),
        notes: notes.into_iter().flatten().collect(),
        lines: differences.map(|it| line(it, messages)).collect(),
    }
}

/// One section for `changes`, which all have the same kind.
fn stack_item(changes: &[StackChange], messages: &Messages) -> Option<Item> {
    let title = match changes.first()?.kind {
        StackChangeKind::Template => messages.template,
        StackChangeKind::Parameter => messages.parameters,
        StackChangeKind::Tag => messages.tags,
        StackChangeKind::Option => messages.options,
        StackChangeKind::Version => messages.versions,
    };
    let text = |value: &Option<String>| format_value(&value.clone().into(), messages);
    let lines = changes.iter().map(|change| Line {
        name: change.name.clone(),
        before: text(&change.before),
        after: text(&change.after),
        forces_replacement: false,
    });
    Item::section(title, lines.collect())
}

pub(crate) fn render_drift(resources: &[ResourceDrift], messages: &'static Messages) -> Html {
    let item = |resource: &ResourceDrift| Item {
        badge: Some(messages.resource_drift(&resource.status)),
        title: resource.address.to_string(),
        notes: Vec::new(),
        lines: resource
            .differences
            .iter()
            .map(|it| line(it, messages))
            .collect(),
    };
    let (drifted, rest): (Vec<_>, _) = resources.iter().partition(|it| it.has_drifted());
    let items = drifted.into_iter().chain(rest).map(item);
    diff(
        items.collect(),
        &[],
        [messages.expected, messages.actual],
        messages,
    )
}

fn diff(
    items: Vec<Item>,
    warnings: &[Warning],
    sides: [&'static str; 2],
    messages: &'static Messages,
) -> Html {
    Html::render(&Diff {
        messages,
        sides,
        are_open: items.iter().filter(|it| !it.lines.is_empty()).count() <= MAX_EXPANDED,
        items,
        warnings,
    })
}

fn line(difference: &Difference, messages: &Messages) -> Line {
    Line {
        name: Difference::dotted(&difference.path),
        before: format_value(&difference.before, messages),
        after: format_value(&difference.after, messages),
        forces_replacement: difference.forces_replacement,
    }
}

fn format_value(value: &Value, messages: &Messages) -> String {
    match value.as_str() {
        Some(rostf_engine::UNKNOWN) => messages.known_after_apply.to_owned(),
        Some(Mask::HIDDEN) => Mask::HIDDEN.to_owned(),
        _ if value.is_null() => String::new(),
        _ => value.to_string(),
    }
}
