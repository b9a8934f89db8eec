//! Masks secrets in the source lines that are shown with a diagnostic.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::{SourceId, Sources, Span};

#[derive(Clone, Default)]
pub(super) struct Redaction {
    secrets: Vec<Span>,
    /// The masked text of each file that holds a secret. It is built on first use, because most
    /// checks show no source line.
    masked: OnceLock<Arc<HashMap<SourceId, String>>>,
}

impl Sources {
    /// Makes [`Sources::locate`] return asterisks in place of this span. No position changes.
    pub fn conceal(&mut self, secret: Span) {
        self.redaction.secrets.push(secret);
        self.redaction.masked.take();
    }

    /// The text of the file `name`, with asterisks for what [`Sources::conceal`] hides.
    pub fn shown_file(&self, name: &str) -> Option<&str> {
        let mut ids = (0..).map(SourceId).take(self.sources.len());
        let file = ids.find(|id| self.origin(*id).is_none() && self.name(*id) == Some(name))?;
        Some(self.shown_text(file))
    }

    pub(super) fn shown_text(&self, file: SourceId) -> &str {
        let masked = self.redaction.masked.get_or_init(|| Arc::new(self.mask()));
        masked.get(&file).map_or(self.text(file), String::as_str)
    }

    fn mask(&self) -> HashMap<SourceId, String> {
        let mut masked = HashMap::new();
        for &secret in &self.redaction.secrets {
            let span = self.outermost(secret);
            let text = masked.entry(span.source());
            let text: &mut String = text.or_insert_with(|| self.text(span.source()).to_owned());
            let star = |byte: u8| {
                if byte.is_ascii_whitespace() {
                    char::from(byte)
                } else {
                    '*'
                }
            };
            let stars: String = self.slice(span).bytes().map(star).collect();
            text.replace_range(span.range(), &stars);
        }
        masked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concealed_span_is_shown_as_asterisks_and_moves_nothing() {
        let mut sources = Sources::default();
        let file = sources.add_file("app.yml", "a: é1\n  b c");
        sources.conceal(Span::new(file, 3..10));
        let location = sources.locate(Span::new(file, 11..12));
        assert_eq!(location.text, "a: ***\n  * c");
        assert_eq!((location.line, location.column), (2, 5));
        assert_eq!(sources.text(file), "a: é1\n  b c");
    }
}
