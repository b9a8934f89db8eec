//! The console's own text, from the Fluent files in `locales`, and the translation of the messages
//! of other crates.

use std::fmt::Display;
use std::sync::LazyLock;

use rostf_i18n::{Bundle, Language};

use crate::text::capitalize;

/// The build script writes the call of this macro, with every message of the English file.
macro_rules! messages {
    (
        fields { $($field:ident = $field_id:literal,)* }
        methods { $($method:ident($($variable:ident),*) = $method_id:literal,)* }
    ) => {
        /// The messages in one language. A message is a field, or a method if it has variables. So
        /// a page that uses an undefined message, or omits a variable, does not compile.
        pub(crate) struct Messages {
            pub(crate) language: Language,
            bundle: Bundle,
            $(pub(crate) $field: &'static str,)*
        }

        impl Messages {
            fn new(language: Language, source: &str) -> Self {
                let bundle = Bundle::new(language, source);
                Self {
                    // Each language is loaded once, and is used until the process ends.
                    $($field: format(&bundle, $field_id, &[]).leak(),)*
                    language,
                    bundle,
                }
            }

            $(pub(crate) fn $method(&self, $($variable: impl Display),*) -> String {
                format(&self.bundle, $method_id, &[$((stringify!($variable), &$variable.to_string())),*])
            })*
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/messages.rs"));

/// A message that is missing is shown as its id. The tests of `rostf-i18n` ensure that none is.
fn format(bundle: &Bundle, id: &str, arguments: &[(&str, &str)]) -> String {
    (bundle.format(id, arguments)).unwrap_or_else(|| id.to_owned())
}

/// English is first.
static ALL: LazyLock<[Messages; 3]> = LazyLock::new(|| {
    [
        (
            Language::English,
            include_str!("../../../locales/en/console.ftl"),
        ),
        (
            Language::Chinese,
            include_str!("../../../locales/zh-CN/console.ftl"),
        ),
        (
            Language::Japanese,
            include_str!("../../../locales/ja/console.ftl"),
        ),
    ]
    .map(|(language, source)| Messages::new(language, source))
});

impl Messages {
    pub(crate) fn all() -> &'static [Self] {
        &*ALL
    }

    pub(crate) fn of(language: Language) -> &'static Self {
        let found = ALL.iter().find(|messages| messages.language == language);
        found.unwrap_or(&ALL[0])
    }

    /// A diagnostic or a status reason in this language. The words of an engine, a provider or a
    /// user stay as they are.
    pub(crate) fn translate(&self, english: &str) -> String {
        rostf_i18n::translate(english, self.language).unwrap_or_else(|| english.to_owned())
    }

    /// Like [`Self::translate`], for an error that is shown alone, and so starts with a capital.
    pub(crate) fn sentence(&self, english: &str) -> String {
        rostf_i18n::translate(english, self.language).unwrap_or_else(|| capitalize(english))
    }
}
