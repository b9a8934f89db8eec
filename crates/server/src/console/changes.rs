//! The differences of a preview, a change set or a drift check. Their values are already masked.

use askama::Template;
use rostf_engine::{Action, Difference, ResourceChange};
use rostf_stacks::{Changes, Mask, ResourceDrift};
use serde_json::Value;

use super::html::Html;
use super::words::{Badge, Words};

/// A longer list of resources starts folded, and so does a longer list of properties.
const MOST_UNFOLDED: usize = 6;

#[derive(Template)]
#[template(path = "changes.html")]
struct Diff {
    w: &'static Words,
    /// The headings of the two sides.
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
        self.lines.len() <= MOST_UNFOLDED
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

pub(super) fn of_plan(changes: &Changes, w: &'static Words) -> Html {
    let resource = |change: &ResourceChange| {
        // What only the provider will know is noise in a new resource, and a removal is whole.
        let matters = |it: &&Difference| match change.action {
            Action::Delete | Action::Forget => false,
            Action::Update => true,
            _ => it.forces_replacement || !it.unknown,
        };
        let from = change.moved_from.as_ref().map(|from| format!("{from} → "));
        let differences = change.differences.iter().filter(matters);
        Item {
            badge: Some(w.change(change.action)),
            title: format!("{}{}", from.unwrap_or_default(), change.address),
            lines: differences.map(|it| line(it, w)).collect(),
        }
    };
    let mut items: Vec<_> = changes.affected().map(resource).collect();
    let outputs = changes.outputs.iter().map(|output| Line {
        name: output.name.clone(),
        before: shown(&output.before, w),
        after: shown(&output.after, w),
        forces_replacement: false,
    });
    if !changes.outputs.is_empty() {
        items.push(Item {
            badge: None,
            title: w.outputs.to_owned(),
            lines: outputs.collect(),
        });
    }
    diff(items, [w.before, w.after], w)
}

pub(super) fn of_drift(resources: &[ResourceDrift], w: &'static Words) -> Html {
    let item = |resource: &ResourceDrift| Item {
        badge: Some(w.resource_drift(&resource.status)),
        title: resource.address.to_string(),
        lines: resource.differences.iter().map(|it| line(it, w)).collect(),
    };
    let (drifted, rest): (Vec<_>, _) = resources.iter().partition(|it| it.has_drifted());
    let items = drifted.into_iter().chain(rest).map(item);
    diff(items.collect(), [w.expected, w.actual], w)
}

fn diff(items: Vec<Item>, sides: [&'static str; 2], w: &'static Words) -> Html {
    Html::of(&Diff {
        w,
        sides,
        are_open: items.iter().filter(|it| !it.lines.is_empty()).count() <= MOST_UNFOLDED,
        items,
    })
}

fn line(difference: &Difference, w: &Words) -> Line {
    Line {
        name: Difference::dotted(&difference.path),
        before: shown(&difference.before, w),
        after: shown(&difference.after, w),
        forces_replacement: difference.forces_replacement,
    }
}

fn shown(value: &Value, w: &Words) -> String {
    match value.as_str() {
        Some(rostf_engine::UNKNOWN) => w.known_later.to_owned(),
        Some(Mask::HIDDEN) => Mask::HIDDEN.to_owned(),
        _ if value.is_null() => String::new(),
        _ => value.to_string(),
    }
}
