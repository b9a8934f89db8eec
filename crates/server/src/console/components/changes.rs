//! Shows the differences in a preview, a change set or a drift detection. Secret values are already
//! masked.

use askama::Template;
use rostf_engine::{ChangeAction, Difference, ResourceChange};
use rostf_stacks::{Changes, Mask, ResourceDrift};
use serde_json::Value;

use crate::console::html::Html;
use crate::console::i18n::{Badge, Messages};

/// A list of more resources or properties than this is collapsed at first.
const MAX_EXPANDED: usize = 6;

#[derive(Template)]
#[template(path = "changes.html")]
struct Diff {
    messages: &'static Messages,
    /// The headings of the two value columns.
    sides: [&'static str; 2],
    items: Vec<Item>,
    are_open: bool,
}

struct Item {
    badge: Option<Badge>,
    title: String,
    lines: Vec<Line>,
}

impl Item {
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
    let resource = |change: &ResourceChange| {
        // A deleted resource lists no attributes. A new resource omits the attributes that are
        // unknown until apply.
        let is_shown = |it: &&Difference| match change.action {
            ChangeAction::Delete | ChangeAction::Forget => false,
            ChangeAction::Update => true,
            _ => it.forces_replacement || !it.unknown,
        };
        let from = change.moved_from.as_ref().map(|from| format!("{from} → "));
        let differences = change.differences.iter().filter(is_shown);
        Item {
            badge: Some(messages.change(change.action)),
            title: format!("{}{}", from.unwrap_or_default(), change.address),
            lines: differences.map(|it| line(it, messages)).collect(),
        }
    };
    let mut items: Vec<_> = changes.affected().map(resource).collect();
    let outputs = changes.outputs.iter().map(|output| Line {
        name: output.name.clone(),
        before: format_value(&output.before, messages),
        after: format_value(&output.after, messages),
        forces_replacement: false,
    });
    if !changes.outputs.is_empty() {
        items.push(Item {
            badge: None,
            title: messages.outputs.to_owned(),
            lines: outputs.collect(),
        });
    }
    diff(items, [messages.before, messages.after], messages)
}

pub(crate) fn render_drift(resources: &[ResourceDrift], messages: &'static Messages) -> Html {
    let item = |resource: &ResourceDrift| Item {
        badge: Some(messages.resource_drift(&resource.status)),
        title: resource.address.to_string(),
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
        [messages.expected, messages.actual],
        messages,
    )
}

fn diff(items: Vec<Item>, sides: [&'static str; 2], messages: &'static Messages) -> Html {
    Html::render(&Diff {
        messages,
        sides,
        are_open: items.iter().filter(|it| !it.lines.is_empty()).count() <= MAX_EXPANDED,
        items,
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
