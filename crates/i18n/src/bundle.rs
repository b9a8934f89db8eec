//! Formats the Fluent messages of one language.

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

use crate::language::Language;

/// The parsed Fluent messages of one language.
pub struct Bundle(FluentBundle<FluentResource>);

impl Bundle {
    /// Parses `source`, which is Fluent text. An entry with a syntax error is left out; the tests
    /// ensure that rostf's own files have none.
    pub fn new(language: Language, source: &str) -> Self {
        let locale = language.tag().parse().unwrap_or_default();
        let mut bundle = FluentBundle::new_concurrent(vec![locale]);
        // The marks that isolate right-to-left text would be copied along with a name or an id.
        bundle.set_use_isolating(false);
        let resource = FluentResource::try_new(source.to_owned());
        bundle.add_resource_overriding(resource.unwrap_or_else(|(readable, _)| readable));
        Self(bundle)
    }

    /// Formats the message `id`, or returns `None` if there is no such message or it lacks an
    /// argument. The arguments are inserted unchanged.
    pub fn format(&self, id: &str, arguments: &[(&str, &str)]) -> Option<String> {
        let pattern = self.0.get_message(id)?.value()?;
        let arguments: FluentArgs = arguments.iter().copied().collect();
        let mut errors = Vec::new();
        let text = self
            .0
            .format_pattern(pattern, Some(&arguments), &mut errors);
        errors.is_empty().then(|| text.into_owned())
    }
}
