use std::ops::Range;

/// Identifies one text in a [`Sources`](super::Sources).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(pub(super) u32);

/// A range of bytes in one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    source: SourceId,
    start: u32,
    end: u32,
}

impl Span {
    /// The span of `range` in `source`. An offset above `u32::MAX` becomes `u32::MAX`. If the end
    /// is before the start, the span is empty.
    #[inline]
    pub fn new(source: SourceId, range: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        let start = narrow(range.start);
        Self {
            source,
            start,
            end: narrow(range.end).max(start),
        }
    }

    /// The source that the offsets refer to.
    #[inline]
    pub fn source(self) -> SourceId {
        self.source
    }

    /// The offset of the first byte.
    #[inline]
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// The offset after the last byte.
    #[inline]
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// Both offsets.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    /// The smallest span that covers both spans. If `other` is in another source, it is ignored.
    #[inline]
    pub fn to(self, other: Self) -> Self {
        if other.source != self.source {
            return self;
        }
        Self {
            source: self.source,
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }

    /// Whether a cursor at `offset` touches the span, at either end or inside.
    pub fn contains(self, offset: usize) -> bool {
        (self.start()..=self.end()).contains(&offset)
    }
}
