//! Texts, the texts embedded in them, and positions in both.

mod concealment;
mod embedding;
mod encoding;
mod lines;
mod span;

use std::sync::{Arc, OnceLock};

use concealment::Concealment;
use embedding::Embedding;
pub use embedding::Quoting;
pub use encoding::{DecodeError, decode};
use lines::Lines;
pub use span::{SourceId, Span};

/// A set of texts. Each is a file, or is embedded in a span of an earlier one.
///
/// A clone shares the texts, and every id of the original holds in it.
///
/// # Panics
///
/// Methods panic on a [`SourceId`] that this set does not have.
#[derive(Clone, Default)]
pub struct Sources {
    sources: Vec<Arc<Source>>,
    concealment: Concealment,
}

struct Source {
    text: Arc<str>,
    home: Home,
}

enum Home {
    File {
        name: Arc<str>,
        lines: OnceLock<Lines>,
    },
    Embedded {
        name: Option<Arc<str>>,
        embedding: Embedding,
    },
}

/// Where a span stands in the file that the user wrote.
///
/// Lines and columns count from 1, columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location<'a> {
    /// The name of the file.
    pub file: &'a str,
    /// The whole text of the file, with asterisks for what [`Sources::conceal`] hides.
    pub text: &'a str,
    /// The bytes in `text`, always on character boundaries.
    pub span: Span,
    /// The line of the first character.
    pub line: usize,
    /// The column of the first character.
    pub column: usize,
    /// The line on which the span ends.
    pub end_line: usize,
    /// The column after the last character.
    pub end_column: usize,
    /// The name of the innermost named source embedded in the file.
    pub workspace_file: Option<&'a str>,
}

impl Sources {
    /// Adds a text that stands by itself.
    pub fn add_file(&mut self, name: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> SourceId {
        let home = Home::File {
            name: name.into(),
            lines: OnceLock::new(),
        };
        self.push(text.into(), home)
    }

    /// Adds `text`, which is what `origin` holds once its `quoting` is undone.
    ///
    /// `origin` leaves out the quotes or the header around the text.
    pub fn embed(
        &mut self,
        name: Option<&str>,
        text: impl Into<Arc<str>>,
        origin: Span,
        quoting: Quoting,
    ) -> SourceId {
        let home = Home::Embedded {
            name: name.map(Arc::from),
            embedding: Embedding::new(self.clamp(origin), quoting),
        };
        self.push(text.into(), home)
    }

    /// The whole text of a source.
    pub fn text(&self, id: SourceId) -> &str {
        &self.get(id).text
    }

    /// The whole text of a source, to keep.
    pub fn shared_text(&self, id: SourceId) -> Arc<str> {
        Arc::clone(&self.get(id).text)
    }

    /// The name that a source was added under.
    pub fn name(&self, id: SourceId) -> Option<&str> {
        match &self.get(id).home {
            Home::File { name, .. } => Some(name),
            Home::Embedded { name, .. } => name.as_deref(),
        }
    }

    /// The names of the sources that are files, in the order they were added.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().filter_map(|source| match &source.home {
            Home::File { name, .. } => Some(&**name),
            Home::Embedded { .. } => None,
        })
    }

    /// The span of a whole source.
    pub fn span(&self, id: SourceId) -> Span {
        Span::new(id, 0..self.text(id).len())
    }

    /// Where an embedded source stands in its parent.
    pub fn origin(&self, id: SourceId) -> Option<Span> {
        self.embedding(id).map(Embedding::origin)
    }

    /// The text of a span, cut to its source and widened to whole characters.
    pub fn slice(&self, span: Span) -> &str {
        &self.text(span.source())[self.clamp(span).range()]
    }

    /// Follows a span out to the file that holds it.
    pub fn outermost(&self, span: Span) -> Span {
        let mut span = self.clamp(span);
        while let Some(embedding) = self.embedding(span.source()) {
            let outer = self.slice(embedding.origin());
            span = embedding.outwards(self.text(span.source()), outer, span.range());
        }
        span
    }

    /// How the file must write one line of `text` for the source `id` to read it so.
    ///
    /// Gives `None` for a source that is computed, and so cannot be edited in part.
    pub fn spell(&self, mut id: SourceId, text: &str) -> Option<String> {
        let mut text = text.to_owned();
        while let Some(embedding) = self.embedding(id) {
            text = embedding.quote(&text)?;
            id = embedding.origin().source();
        }
        Some(text)
    }

    /// Follows an offset into the most deeply embedded source that covers it.
    pub fn innermost(&self, id: SourceId, offset: usize) -> (SourceId, usize) {
        let mut place = (id, offset);
        // A source comes after its parent, so one pass goes all the way down.
        for inner in (0..).map(SourceId).take(self.sources.len()) {
            let Some(embedding) = self.embedding(inner) else {
                continue;
            };
            let origin = embedding.origin();
            if origin.source() == place.0 && origin.contains(place.1) {
                let offset = embedding.inwards(self.text(inner), self.slice(origin), place.1);
                place = (inner, offset);
            }
        }
        place
    }

    /// Finds a span's file, line and column.
    pub fn locate(&self, span: Span) -> Location<'_> {
        let mut workspace_file = None;
        let mut id = span.source();
        let (file, lines) = loop {
            match &self.get(id).home {
                Home::File { name, lines } => break (name, lines),
                Home::Embedded { name, embedding } => {
                    workspace_file = workspace_file.or(name.as_deref());
                    id = embedding.origin().source();
                }
            }
        };
        let text = self.text(id);
        let span = self.outermost(span);
        let lines = lines.get_or_init(|| Lines::new(text));
        let (line, column) = lines.position(text, span.start());
        let (end_line, end_column) = lines.position(text, span.end());
        Location {
            file,
            text: self.shown_text(id),
            span,
            line,
            column,
            end_line,
            end_column,
            workspace_file,
        }
    }

    fn push(&mut self, text: Arc<str>, home: Home) -> SourceId {
        let id = u32::try_from(self.sources.len()).expect("memory ends before source ids do");
        self.sources.push(Arc::new(Source { text, home }));
        SourceId(id)
    }

    fn get(&self, id: SourceId) -> &Source {
        &self.sources[id.0 as usize]
    }

    fn embedding(&self, id: SourceId) -> Option<&Embedding> {
        match &self.get(id).home {
            Home::File { .. } => None,
            Home::Embedded { embedding, .. } => Some(embedding),
        }
    }

    /// Spans also come from engines, which may count in a slightly different text.
    fn clamp(&self, span: Span) -> Span {
        let text = self.text(span.source());
        let range = text.floor_char_boundary(span.start())..text.ceil_char_boundary(span.end());
        Span::new(span.source(), range)
    }
}

/// Shows names only: a text may hold secrets.
impl std::fmt::Debug for Sources {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ids = (0..).map(SourceId).take(self.sources.len());
        let names = ids.map(|id| self.name(id));
        formatter.debug_list().entries(names).finish()
    }
}
