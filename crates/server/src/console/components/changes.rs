//! Shows the differences in a preview, a change set or a drift detection. Secret values are already
//! masked.

use askama::Template;
use rostf_engine::{ChangeAction, Difference, ResourceChange};
use rostf_stacks::document::{StackChangeDocument, WarningDocument};
use rostf_stacks::{Changes, Mask, ResourceDrift, StackChange};
use serde_json::Value;

use super::line_diff::{render_base64, render_multiline};
use crate::console::html::Html;
use crate::console::i18n::{Badge, Messages};

/// A list of more resources or properties than this is collapsed at first.
const MAX_EXPANDED: usize = 6;

#[derive(Template)]
#[template(path = "changes.html")]
pub(super) struct Diff {
    messages: &'static Messages,
    /// The headings of the two value columns.
    sides: [&'static str; 2],
    /// Whether the first value column is shown even if it is empty.
    has_both_sides: bool,
    items: Vec<Item>,
    pub(super) warnings: Vec<WarningDocument>,
    /// The number of objects that are destroyed, including those that are replaced.
    pub(super) destroyed: usize,
    are_open: bool,
}

impl Diff {
    pub(super) fn new(items: Vec<Item>, messages: &'static Messages) -> Self {
        Self {
            messages,
            sides: [messages.before, messages.after],
            has_both_sides: false,
            are_open: items.iter().filter(|it| !it.lines.is_empty()).count() <= MAX_EXPANDED,
            items,
            warnings: Vec::new(),
            destroyed: 0,
        }
    }
}

pub(super) struct Item {
    pub(super) badge: Option<Badge>,
    pub(super) title: String,
    /// What the badge alone does not say about the object.
    pub(super) notes: Vec<&'static str>,
    pub(super) lines: Vec<Line>,
}

impl Item {
    /// An item that is not about a resource, or `None` if it would be empty.
    pub(super) fn section(title: &str, lines: Vec<Line>) -> Option<Self> {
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
        (self.lines.iter()).any(|line| line.diff.is_none() && !line.before.is_empty())
    }
}

pub(super) struct Line {
    name: String,
    before: String,
    after: String,
    /// Replaces `before` and `after` for a text of several lines, such as a script.
    diff: Option<Html>,
    /// Whether `diff` compares the texts that the values are the base64 of.
    is_decoded: bool,
    pub(super) forces_replacement: bool,
}

impl Line {
    pub(super) fn new(name: String, before: &Value, after: &Value, messages: &Messages) -> Self {
        fn text(value: &Value) -> Option<&str> {
            match value.as_str() {
                Some(rostf_engine::UNKNOWN | Mask::HIDDEN) => None,
                text => text.or(value.is_null().then_some("")),
            }
        }
        let texts = text(before).zip(text(after));
        let decoded = texts.and_then(|(before, after)| render_base64(before, after));
        Self {
            name,
            before: format_value(before, messages),
            after: format_value(after, messages),
            is_decoded: decoded.is_some(),
            diff: decoded.or_else(|| texts.and_then(|(old, new)| render_multiline(old, new))),
            forces_replacement: false,
        }
    }
}

pub(crate) fn render_plan(changes: &Changes, messages: &'static Messages) -> Html {
    let mut resources: Vec<_> = changes.affected().collect();
    resources.sort_by_key(|it| (!destroys(it), it.action != ChangeAction::Delete));
    let destroyed = resources.iter().filter(|it| destroys(it)).count();
    let resources = resources.into_iter().map(|it| resource_item(it, messages));
    let outputs = (changes.outputs.iter())
        .map(|it| Line::new(it.name.clone(), &it.before, &it.after, messages));
    let outputs = Item::section(messages.outputs, outputs.collect());
    let stack = stack_items(&changes.stack, messages);
    let items = resources.chain(outputs).chain(stack).collect();
    Html::render(&Diff {
        warnings: changes.warnings.iter().map(Into::into).collect(),
        destroyed,
        ..Diff::new(items, messages)
    })
}

pub(crate) fn render_stack_changes(changes: &[StackChange], messages: &'static Messages) -> Html {
    Html::render(&Diff::new(stack_items(changes, messages), messages))
}

fn destroys(change: &ResourceChange) -> bool {
    matches!(change.action, ChangeAction::Delete | ChangeAction::Replace) && !change.forgets()
}

fn stack_items(changes: &[StackChange], messages: &Messages) -> Vec<Item> {
    let documents: Vec<_> = changes.iter().map(StackChangeDocument::from).collect();
    stack_sections(&documents, messages)
}

pub(super) fn stack_sections(changes: &[StackChangeDocument], messages: &Messages) -> Vec<Item> {
    let kinds = changes.chunk_by(|a, b| a.r#type == b.r#type);
    kinds.filter_map(|it| stack_item(it, messages)).collect()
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
fn stack_item(changes: &[StackChangeDocument], messages: &Messages) -> Option<Item> {
    let title = match changes.first()?.r#type.as_str() {
        "Template" => messages.template,
        "Parameter" => messages.parameters,
        "Tag" => messages.tags,
        "Option" => messages.options,
        "Version" => messages.versions,
        other => other,
    };
    let lines = changes.iter().map(|change| {
        let [before, after] = [&change.before, &change.after].map(|it| Value::from(it.clone()));
        Line::new(change.name.clone(), &before, &after, messages)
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
    Html::render(&Diff {
        sides: [messages.expected, messages.actual],
        has_both_sides: true,
        ..Diff::new(items.collect(), messages)
    })
}

fn line(difference: &Difference, messages: &Messages) -> Line {
    let name = Difference::dotted(&difference.path);
    Line {
        forces_replacement: difference.forces_replacement,
        ..Line::new(name, &difference.before, &difference.after, messages)
    }
}

fn format_value(value: &Value, messages: &Messages) -> String {
    match value.as_str() {
        Some(rostf_engine::UNKNOWN) => messages.known_after_apply.to_owned(),
        Some(Mask::HIDDEN) => Mask::HIDDEN.to_owned(),
        _ if value.is_null() => String::new(),
        _ => (value.to_string()).replace(rostf_engine::UNKNOWN, messages.known_after_apply),
    }
}
