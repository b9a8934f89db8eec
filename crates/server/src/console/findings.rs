//! Diagnostics, each with its line of the template.

use askama::Template;
use rostf_template::syntax::diagnostic::Record;
use rostf_template::{Diagnostic, Diagnostics};

use super::html::Html;
use super::words::Words;

/// The name of a template that is on the screen, and so needs none.
pub(super) const UNNAMED: &str = "template";

const LONGEST_EXCERPT: usize = 200;

#[derive(Template)]
#[template(path = "findings.html")]
struct Findings<'a> {
    w: &'static Words,
    list: Vec<(Record<'a>, String)>,
}

impl Findings<'_> {
    fn file_of<'r>(&self, record: &Record<'r>) -> Option<&'r str> {
        record.file.filter(|file| *file != UNNAMED)
    }
}

pub(super) fn findings(diagnostics: &Diagnostics, w: &'static Words) -> Html {
    // A location's text has asterisks for secret defaults.
    let excerpt = |diagnostic: &Diagnostic| {
        let place = diagnostics.location(diagnostic)?;
        let line = place.text.lines().nth(place.line - 1)?;
        let skipped = place.column.saturating_sub(LONGEST_EXCERPT / 2);
        let part: String = line.chars().skip(skipped).take(LONGEST_EXCERPT).collect();
        Some(part.trim().to_owned())
    };
    let excerpts = diagnostics.iter().map(|it| excerpt(it).unwrap_or_default());
    Html::of(&Findings {
        w,
        list: diagnostics.records().zip(excerpts).collect(),
    })
}
