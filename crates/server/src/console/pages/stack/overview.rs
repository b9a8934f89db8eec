//! The overview tab of a stack: its resource graph, outputs and parameters.

use std::collections::BTreeSet;

use askama::Template;
use rostf_stacks::{
    Account, ActionProgress, Error, Event, EventFilter, Page, Result, StackDetails, TemplateId,
    TemplateVersion,
};
use rostf_template::{Compiled, ShownParameter, StackOutput, Text};
use serde_json::Value;
use url::Url;

use super::graph::Graph;
use super::tabs;
use crate::console::extract::Query;
use crate::console::html::Html;
use crate::console::i18n::Messages;

const LATEST_EVENTS: Page = Page {
    offset: 0,
    limit: 6,
};

#[derive(Template)]
#[template(path = "stack/overview.html")]
struct Overview<'a> {
    messages: &'static Messages,
    details: &'a StackDetails,
    kept: Option<Html>,
    graph: Option<Graph>,
    events: Vec<Event>,
    outputs: Vec<NamedValue>,
    parameters: Vec<NamedValue>,
}

impl Overview<'_> {
    fn library_version(&self) -> Option<(TemplateId, TemplateVersion)> {
        self.details.summary.origin.as_ref()?.library_version()
    }
}

struct NamedValue {
    label: String,
    name: String,
    description: Option<Html>,
    /// The value, split into segments. The flag is true for a segment that is a link.
    value: Vec<(String, bool)>,
}

impl NamedValue {
    /// A value with a masked part is of no use elsewhere.
    fn is_copyable(&self) -> bool {
        let texts = || self.value.iter().map(|(text, _)| text);
        texts().any(|it| !it.is_empty()) && !texts().any(|it| it.contains(rostf_template::MASK))
    }
}

pub(super) async fn render(
    account: &Account,
    details: &StackDetails,
    query: &Query,
    messages: &'static Messages,
) -> Result<Html> {
    let id = details.stack.id;
    // A stack with a damaged state or template still has a page, from which it can be deleted.
    let dependencies = match account.dependencies(id).await {
        Err(Error::DamagedRecord { .. }) => BTreeSet::new(),
        dependencies => dependencies?,
    };
    let events = match details.stack.status.progress() {
        Some(ActionProgress::InProgress | ActionProgress::Failed) => {
            let all = EventFilter::default();
            account.events(id, &all, LATEST_EVENTS).await?.items
        }
        _ => Vec::new(),
    };
    let kept = tabs::kept(account, &details.stack, query, messages).await?;
    // The template supplies only labels and the order of the outputs. The page is therefore still
    // shown if the current policy rejects the template.
    let template = match account.stack_template(id).await {
        Err(Error::DamagedRecord { .. }) => None,
        template => account.check_template(&template?).await.ok(),
    };

    let mut leading = vec!["Console.Url"];
    leading.extend(template.iter().flat_map(Compiled::leading_outputs));
    let mut outputs: Vec<_> = details.outputs.iter().collect();
    outputs.sort_by_key(|it| leading.iter().position(|name| *name == it.name).ok_or(()));
    let label = |text: Option<&Text>, name: &str| {
        let label = text.map(|text| text.get(messages.language.tag()));
        label.filter(|it| !it.is_empty()).unwrap_or(name).to_owned()
    };
    let output = |output: &StackOutput| NamedValue {
        label: label(output.label.as_ref(), &output.name),
        name: output.name.clone(),
        description: (output.description.as_ref())
            .map(|text| Html::sanitize(text.get(messages.language.tag()))),
        value: match (&output.error, &output.value) {
            (Some(error), _) => split_links(&messages.translate(error)),
            (None, Value::String(text)) => split_links(text),
            (None, value) => split_links(&format!("{value:#}")),
        },
    };
    let parameter = |shown: &ShownParameter| {
        let parameter = template.as_ref().and_then(|it| it.parameter(&shown.name));
        NamedValue {
            label: label(parameter.and_then(|it| it.label()).as_ref(), &shown.name),
            name: shown.name.clone(),
            description: None,
            value: vec![(shown.value.clone(), false)],
        }
    };
    Ok(Html::render(&Overview {
        messages,
        details,
        kept,
        graph: Graph::new(&details.resources, &dependencies, messages),
        events,
        outputs: outputs.into_iter().map(output).collect(),
        parameters: details.summary.parameters.iter().map(parameter).collect(),
    }))
}

/// Splits `text` into links and plain text. A URL that contains a masked secret would not work, so
/// it stays plain text.
fn split_links(mut text: &str) -> Vec<(String, bool)> {
    let mut segments = Vec::new();
    while let Some(start) = text.find("http") {
        let rest = &text[start..];
        let ends = |it: char| it.is_whitespace() || "\"'<>\\，。；）".contains(it);
        let address = rest.split(ends).next().unwrap_or(rest);
        let address = address.trim_end_matches(['.', ',', ';', ')']);
        let is_link = (address.starts_with("http://") || address.starts_with("https://"))
            && Url::parse(address).is_ok()
            && !address.contains(rostf_template::MASK);
        segments.push((text[..start].to_owned(), false));
        segments.push((address.to_owned(), is_link));
        text = &rest[address.len()..];
    }
    segments.push((text.to_owned(), false));
    segments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_addresses_become_links_and_no_text_is_lost() {
        let text = "see https://a.example/x?y=1, \"http://10.0.0.1:80\" httpd javascript:go() \
                    http://u:******@h 打开http://b.example。";
        let segments = split_links(text);
        let links = segments.iter().filter(|(_, is_link)| *is_link);
        assert_eq!(
            links.map(|(link, _)| link).collect::<Vec<_>>(),
            [
                "https://a.example/x?y=1",
                "http://10.0.0.1:80",
                "http://b.example"
            ]
        );
        assert_eq!(
            segments.into_iter().map(|it| it.0).collect::<String>(),
            text
        );
    }
}
