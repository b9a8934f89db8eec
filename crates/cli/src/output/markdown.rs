//! Formats a template's parameters and outputs as Markdown. Text from the template is escaped, so
//! that it is never rendered as markup.

use rostf_template::{Compiled, Output, Parameter, Text};
use serde_json::Value;

use super::escape_control_chars;

pub(crate) fn page(template: &Compiled, language: &str) -> String {
    let translated = |text: Option<Text>| {
        text.map(|it| escape_markdown(it.get(language).trim()))
            .unwrap_or_default()
    };
    let parameters = template.parameters().iter().map(|parameter| {
        [
            code(parameter.name()),
            translated(parameter.label()),
            parameter.kind().name().to_owned(),
            default(parameter),
            limits(parameter).join("<br>"),
            translated(parameter.description()),
        ]
    });
    let output = |it: &Output| {
        [
            code(it.name()),
            translated(it.label()),
            translated(it.description()),
        ]
    };
    let columns = ["Name", "Label", "Type", "Default", "Allowed", "Description"];
    let parameters = table(columns, parameters.collect());
    let outputs = template.outputs().iter().map(output).collect();
    let outputs = table(["Name", "Label", "Description"], outputs);

    let mut description = translated(template.description().and_then(Text::from_json));
    if !description.is_empty() {
        description += "\n\n";
    }
    format!("{description}## Parameters\n\n{parameters}\n## Outputs\n\n{outputs}")
}

/// A Markdown table. Columns that are empty in every row are omitted.
pub(super) fn table<const N: usize>(columns: [&str; N], rows: Vec<[String; N]>) -> String {
    if rows.is_empty() {
        return "None.\n".to_owned();
    }
    let used = (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty()));
    let used: Vec<_> = used.collect();
    let line = |cells: [&str; N]| {
        let cells: Vec<_> = used.iter().map(|&column| cells[column]).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let body = rows
        .iter()
        .map(|row| line(row.each_ref().map(String::as_str)));
    line(columns) + &line(["---"; N]) + &body.collect::<String>()
}

fn default(parameter: &Parameter) -> String {
    match &parameter.shown_default() {
        None if parameter.is_required() => "**required**".to_owned(),
        None => String::new(),
        Some(default) => value(default),
    }
}

fn limits(parameter: &Parameter) -> Vec<String> {
    let limits = parameter.constraints();
    let choices = limits.allowed_values().filter(|_| !parameter.has_secret());
    let choices = choices.map(|all| all.iter().map(value).collect::<Vec<_>>().join(", "));
    let length = range(limits.min_length(), limits.max_length());
    let all = [
        choices,
        range(limits.min_value(), limits.max_value()),
        length.map(|length| format!("length {length}")),
        limits.pattern().map(|it| format!("matches {}", code(it))),
    ];
    all.into_iter().flatten().collect()
}

fn range<T: std::fmt::Display>(min: Option<T>, max: Option<T>) -> Option<String> {
    match (min, max) {
        (Some(min), Some(max)) => Some(format!("{min} to {max}")),
        (Some(min), None) => Some(format!("at least {min}")),
        (None, max) => max.map(|max| format!("at most {max}")),
    }
}

fn value(value: &Value) -> String {
    match value {
        Value::String(text) if !text.is_empty() && text.trim() == text && !text.contains('\n') => {
            code(text)
        }
        other => code(&other.to_string()),
    }
}

/// A code span that fits in a table's cell.
pub(super) fn code(text: &str) -> String {
    let text = escape_control_chars(text)
        .replace('\n', " ")
        .replace('|', "\\|");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

pub(super) fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in escape_control_chars(text).chars() {
        match character {
            '\n' => escaped += "<br>",
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '~' | '#' | '$' => {
                escaped.extend(['\\', character]);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
