//! A template's form. The browser sends all of it after each edit and gets all of it back, and
//! merges the two, so a secret stays in its control and is never in a page.

pub(super) mod author;
pub(super) mod deploy;
pub(super) mod outcome;
mod stack_fields;

use askama::Template;
use rostf_template::form::{Choice, Control, Entries, Fallback, Fault, Field, Form};
use rostf_template::form::{Preset, Setting};
use rostf_template::{Compiled, Text};

use super::html::Html;
use super::page::Query;
use super::problem::Problem;
use super::words::Words;

/// The groups of fields.
#[derive(Template)]
#[template(path = "form/parameters.html")]
struct Parameters<'a> {
    w: &'static Words,
    about: Option<Html>,
    /// Each preset's name and link.
    presets: Vec<(String, String)>,
    form: &'a Form,
}

#[derive(Template)]
#[template(path = "form/field.html")]
struct FieldView<'a> {
    w: &'static Words,
    field: &'a Field,
}

impl askama::filters::HtmlSafe for FieldView<'_> {}

/// A template with the entries so far.
struct Filled {
    form: Form,
    html: Html,
}

impl Filled {
    /// The work is bounded, but a template can make it long.
    fn new(
        template: &Compiled,
        entries: &Entries,
        setting: Setting<'_>,
        (query, w): (&Query, &'static Words),
    ) -> Result<Self, Problem> {
        let presets = template.presets();
        let preset = query.parsed::<usize>("preset")?;
        let setting = Setting {
            preset: preset.and_then(|index| presets.get(index)),
            ..setting
        };
        let form = tokio::task::block_in_place(|| template.form(entries, setting));
        let about = template.description().and_then(Text::from_json);
        let link = |(index, preset): (usize, &Preset)| {
            let name = preset.name().get(w.language).to_owned();
            (name, query.with("preset", index))
        };
        let html = Html::of(&Parameters {
            w,
            about: about.map(|about| Html::prose(about.get(w.language))),
            presets: presets.iter().enumerate().map(link).collect(),
            form: &form,
        });
        Ok(Self { form, html })
    }
}

impl Words {
    fn field<'a>(&'static self, field: &'a Field) -> FieldView<'a> {
        FieldView { w: self, field }
    }
}

impl FieldView<'_> {
    fn description(&self) -> Option<Html> {
        self.field.description.as_deref().map(Html::prose)
    }

    /// Whether the field is several controls under one caption.
    fn is_group(&self) -> bool {
        let control = &self.field.control;
        matches!(
            control,
            Control::Several(_) | Control::Record(_) | Control::Rows(_)
        )
    }

    /// A field that is not filled in yet is no reason to complain before the form is submitted.
    fn is_quiet(&self, fault: &Fault) -> bool {
        matches!(fault, Fault::Missing | Fault::Unconfirmed)
    }

    fn is_invalid(&self) -> bool {
        self.field.faults.iter().any(|fault| !self.is_quiet(fault))
    }

    fn caption<'c>(&self, choice: &'c Choice) -> &'c str {
        match (choice.value == choice.label, choice.value.as_str()) {
            (true, "") if self.field.required => self.w.choose,
            (true, "") => "—",
            (true, "true") => self.w.yes,
            (true, "false") => self.w.no,
            _ => &choice.label,
        }
    }

    fn placeholder(&self) -> &str {
        match &self.field.control {
            Control::Secret { fallback, .. } if *fallback == Fallback::Kept => self.w.secret_kept,
            Control::Secret { fallback, .. } if *fallback == Fallback::Default => {
                self.w.secret_default
            }
            _ => &self.field.placeholder,
        }
    }

    fn bounds(&self) -> String {
        let Control::Number { min, max, .. } = &self.field.control else {
            return String::new();
        };
        match (min, max) {
            (Some(min), Some(max)) => format!("{min} – {max}"),
            (Some(min), None) => format!("≥ {min}"),
            (None, Some(max)) => format!("≤ {max}"),
            (None, None) => String::new(),
        }
    }
}
