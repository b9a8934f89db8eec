//! The form for a template's parameters.
//!
//! After each edit, the browser posts the whole form, receives new HTML for it, and merges that
//! into the page. A secret therefore stays in its input element, and the server never writes it
//! into HTML.

use askama::Template;
use rostf_stacks::ChoiceLookup;
use rostf_template::form::{Choice, Control, Entries, Fallback, Field, FieldError, Form};
use rostf_template::form::{FormContext, Listings, Preset, Suggestion, Unlisted};
use rostf_template::{Compiled, Text};

use crate::console::error::PageError;
use crate::console::extract::Query;
use crate::console::html::Html;
use crate::console::i18n::Messages;

/// How often one form asks for choices. A choice that `AutoSelectFirst` selects can change the
/// queries of other pickers, such as a zone that of an instance type.
const MAX_LOOKUPS: usize = 4;

/// A field with more choices than this gets a search box.
const MAX_UNSEARCHED_CHOICES: usize = 12;

/// All parameter fields of a form, in their groups.
#[derive(Template)]
#[template(path = "form/parameters.html")]
struct Parameters<'a> {
    messages: &'static Messages,
    about: Option<Html>,
    /// The name and the link of each preset.
    presets: Vec<(String, String)>,
    form: &'a Form,
}

#[derive(Template)]
#[template(path = "form/field.html")]
struct FieldView<'a> {
    messages: &'static Messages,
    field: &'a Field,
}

impl askama::filters::HtmlSafe for FieldView<'_> {}

/// The text of an error.
#[derive(Template)]
#[template(path = "form/fault.html")]
struct FaultView {
    text: String,
    markup: Option<Html>,
}

impl askama::filters::HtmlSafe for FaultView {}

impl FaultView {
    fn plain(text: String) -> Self {
        Self { text, markup: None }
    }

    /// A `ConstraintDescription` or an `AssertDescription`, which is never translated. Some have
    /// HTML. In the others, angle brackets are text, as in `<name>-prod`.
    fn authored(text: &str) -> Self {
        let has_markup = text.contains("</") || text.contains("<br");
        Self {
            text: text.to_owned(),
            markup: has_markup.then(|| Html::sanitize(text)),
        }
    }
}

impl Parameters<'_> {
    fn faults(&self) -> Vec<FaultView> {
        let view = |text: &String| match self.form.authored_faults.contains(text) {
            true => FaultView::authored(text),
            false => FaultView::plain(self.messages.translate(text)),
        };
        self.form.faults.iter().map(view).collect()
    }
}

/// A template's form with the user's current entries, and its HTML.
pub(crate) struct ParameterForm {
    pub(crate) form: Form,
    pub(crate) html: Html,
}

impl ParameterForm {
    /// Evaluates the form. The amount of work is limited, but a large template can still make the
    /// evaluation slow, so it runs in `block_in_place`.
    pub(crate) async fn new(
        template: &Compiled,
        entries: &Entries,
        context: FormContext<'_>,
        lookup: &ChoiceLookup,
        query: &Query,
        messages: &'static Messages,
    ) -> Result<Self, PageError> {
        let presets = template.presets();
        let preset = query.parsed::<usize>("preset")?;
        let context = FormContext {
            preset: preset.and_then(|index| presets.get(index)),
            ..context
        };
        let evaluate = |listings: &Listings| {
            tokio::task::block_in_place(|| template.form_with_listings(entries, context, listings))
        };
        let mut listings = Listings::new();
        let mut form = evaluate(&listings);
        for _ in 0..MAX_LOOKUPS {
            if form.queries.is_empty() {
                break;
            }
            listings.extend(lookup.list(form.queries).await);
            form = evaluate(&listings);
        }
        let about = template.description().and_then(Text::from_json);
        let link = |(index, preset): (usize, &Preset)| {
            let name = preset.name().get(messages.language.tag()).to_owned();
            (name, query.with("preset", index))
        };
        let html = Html::render(&Parameters {
            messages,
            about: about.map(|about| Html::sanitize(about.get(messages.language.tag()))),
            presets: presets.iter().enumerate().map(link).collect(),
            form: &form,
        });
        Ok(Self { form, html })
    }
}

impl Messages {
    fn field<'a>(&'static self, field: &'a Field) -> FieldView<'a> {
        FieldView {
            messages: self,
            field,
        }
    }
}

impl FieldView<'_> {
    fn description(&self) -> Option<Html> {
        self.field.description.as_deref().map(Html::sanitize)
    }

    /// Whether the field has several controls under one label.
    fn is_group(&self) -> bool {
        let control = &self.field.control;
        matches!(
            control,
            Control::Several(_) | Control::Record(_) | Control::Rows(_)
        )
    }

    /// Whether an error only means that the field is not filled in yet. Such an error is hidden
    /// until the form is submitted.
    fn is_pending(&self, error: &FieldError) -> bool {
        matches!(error, FieldError::Missing | FieldError::Unconfirmed)
    }

    fn is_invalid(&self) -> bool {
        self.field
            .faults
            .iter()
            .any(|error| !self.is_pending(error))
    }

    fn fault(&self, error: &FieldError) -> FaultView {
        match error {
            FieldError::Refused(text) if self.field.authored_faults.contains(text) => {
                FaultView::authored(text)
            }
            _ => FaultView::plain(self.messages.field_error(error)),
        }
    }

    /// The template's caption for `value`, or else the built-in one.
    fn caption(&self, value: &str) -> Option<String> {
        let own = self.field.captions.get(value).cloned();
        own.or_else(|| self.messages.caption(&self.field.locale_key, value))
    }

    /// The text of an option. A built-in caption is followed by the value.
    fn option(&self, choice: &Choice) -> String {
        let (messages, value) = (self.messages, choice.value.as_str());
        let is_labelled = choice.label != value || self.field.captions.contains_key(value);
        match value {
            _ if is_labelled => choice.label.clone(),
            "" if self.field.required => messages.choose.to_owned(),
            "" => "—".to_owned(),
            "true" => messages.yes.to_owned(),
            "false" => messages.no.to_owned(),
            _ => match self.caption(value) {
                Some(caption) => format!("{caption} · {value}"),
                None => value.to_owned(),
            },
        }
    }

    /// The text beside the value of a live choice.
    fn suggestion_label(&self, suggestion: &Suggestion) -> String {
        let caption = self.caption(&suggestion.value);
        caption.unwrap_or_else(|| self.messages.live_label(&suggestion.label))
    }

    fn placeholder(&self) -> &str {
        match &self.field.control {
            Control::Secret { .. } if self.field.is_fixed => rostf_template::MASK,
            Control::Secret { fallback, .. } if *fallback == Fallback::Kept => {
                self.messages.secret_kept
            }
            Control::Secret { fallback, .. } if *fallback == Fallback::Default => {
                self.messages.secret_default
            }
            _ => &self.field.placeholder,
        }
    }

    fn suggestions(&self) -> &[Suggestion] {
        match &self.field.listing {
            Some(Ok(choices)) => &choices.items,
            _ => &[],
        }
    }

    /// The field's default, if the cloud does not list it.
    fn unlisted_default(&self) -> Option<&str> {
        let default = self.field.default_choice.as_deref()?;
        let is_listed = self.suggestions().iter().any(|it| it.value == default);
        (!is_listed).then_some(default)
    }

    fn is_searchable(&self) -> bool {
        let count = match &self.field.control {
            Control::Select(choices) | Control::Several(choices) => choices.len(),
            _ => self.suggestions().len(),
        };
        count > MAX_UNSEARCHED_CHOICES && !self.field.locked
    }

    /// What a picker says about its list, or about the value `text`.
    fn listing_note(&self, text: &str) -> String {
        let messages = self.messages;
        let choices = match &self.field.listing {
            None | Some(Err(Unlisted::Disabled)) => return String::new(),
            Some(Err(reason)) => return messages.unlisted(reason),
            Some(Ok(choices)) => choices,
        };
        let count = choices.items.len();
        match choices.items.iter().find(|it| it.value == text) {
            Some(_) if self.caption(text).is_some() => String::new(),
            Some(chosen) => messages.live_label(&chosen.label),
            None if choices.is_truncated => messages.choices_truncated(count),
            None if choices.items.is_empty() => messages.choices_none.to_owned(),
            None if text.is_empty() => messages.choices_count(count),
            None => messages.choices_other.to_owned(),
        }
    }

    /// Whether the browser should ask again for a list that the cloud has not sent yet.
    fn awaits_listing(&self) -> bool {
        self.field.listing == Some(Err(Unlisted::Pending))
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
