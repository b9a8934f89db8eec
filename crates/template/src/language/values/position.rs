//! Locates diagnostics in a parameter file without showing the file's content.
//!
//! Any line of a parameter file may contain a secret, even under a misspelled name, and a
//! diagnostic is printed with its source line. So diagnostics point into a synthetic source. It has
//! the file's name, and is blank except for captions such as parameter names.

use std::iter::repeat_n;
use std::ops::Range;
use std::sync::Arc;

use rostf_syntax::source::{SourceId, Sources, Span};

/// A caption in a synthetic source, at the same line and column as an item of the real file.
#[derive(Clone, Debug)]
pub(crate) struct FilePosition {
    file: Arc<str>,
    synthetic_text: Arc<str>,
    range: Range<usize>,
}

impl FilePosition {
    /// Builds one synthetic source for all `captions`. Returns their positions in the same order.
    pub(super) fn all(file: &str, captions: &[(Span, &str)], sources: &Sources) -> Vec<Self> {
        let mut order: Vec<_> = (0..captions.len()).collect();
        order.sort_by_key(|&index| captions[index].0);
        let mut ranges = vec![0..0; captions.len()];
        let mut text = String::new();
        let (mut line, mut column) = (1, 1);
        for index in order {
            let (span, caption) = captions[index];
            let target = sources.locate(span);
            if target.line > line {
                text.extend(repeat_n('\n', target.line - line));
                (line, column) = (target.line, 1);
            }
            text.extend(repeat_n(' ', target.column.saturating_sub(column)));
            let start = text.len();
            text.extend(
                caption
                    .chars()
                    .map(|it| if it.is_control() { ' ' } else { it }),
            );
            ranges[index] = start..text.len();
            column = column.max(target.column) + caption.chars().count();
        }
        let (file, synthetic_text) = (Arc::from(file), Arc::from(text));
        let position = |range| Self {
            file: Arc::clone(&file),
            synthetic_text: Arc::clone(&synthetic_text),
            range,
        };
        ranges.into_iter().map(position).collect()
    }
}

/// The synthetic sources that have been added to one [`Sources`].
#[derive(Default)]
pub(crate) struct SyntheticSources(Vec<(Arc<str>, SourceId)>);

impl SyntheticSources {
    pub(crate) fn span(&mut self, position: &FilePosition, sources: &mut Sources) -> Span {
        let known = self
            .0
            .iter()
            .find(|(text, _)| Arc::ptr_eq(text, &position.synthetic_text));
        let source = known.map(|(_, source)| *source).unwrap_or_else(|| {
            let source = sources.add_file(position.file.clone(), position.synthetic_text.clone());
            self.0.push((position.synthetic_text.clone(), source));
            source
        });
        Span::new(source, position.range.clone())
    }
}
