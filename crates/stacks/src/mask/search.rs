//! Searches text for secrets, in memory that is a small multiple of their size.
//!
//! An automaton needs dozens of bytes for each byte of each spelling. This search instead cuts each
//! spelling into pieces, and keeps only their hashes. The pieces of one spelling cover it without a
//! gap, so hiding each piece hides all of it. A long secret that was cut off is hidden too.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::spellings::{lines, spellings};

/// Each possible length of a piece has one bit in a `u64`.
const MAX_PIECE_BYTES: usize = 64;

/// A shorter spelling is found only where it is a whole word, because such short text also occurs
/// inside ordinary words.
pub(super) const MIN_BYTES_INSIDE_WORD: usize = 4;

/// A set of secrets that can be searched for. The search ignores the case of ASCII letters.
#[derive(Clone, Default)]
pub(super) struct Search {
    /// The secrets, oldest first.
    secrets: IndexSet<String>,
    pieces: HashSet<u64>,
    /// For the first bytes of a piece, the lengths of all pieces that start with them.
    lengths: HashMap<[u8; MIN_BYTES_INSIDE_WORD], u64>,
    has_short_pieces: bool,
}

impl Extend<String> for Search {
    fn extend<I: IntoIterator<Item = String>>(&mut self, secrets: I) {
        for secret in secrets {
            if secret.trim().is_empty() || self.secrets.contains(&secret) {
                continue;
            }
            let spellings = spellings(&secret);
            for spelling in spellings.iter().map(String::as_str).chain(lines(&secret)) {
                pieces(&spelling.to_ascii_lowercase()).for_each(|piece| self.add_piece(piece));
            }
            self.secrets.insert(secret);
        }
    }
}

impl Search {
    pub(super) fn secrets(&self) -> impl Iterator<Item = &String> {
        self.secrets.iter()
    }

    pub(super) fn contains(&self, secret: &str) -> bool {
        self.secrets.contains(secret)
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&String) -> bool) {
        if !self.secrets.iter().all(&keep) {
            let secrets = std::mem::take(self).secrets;
            self.extend(secrets.into_iter().filter(keep));
        }
    }

    /// The ranges of `text` that hold a secret or a piece of one. The ranges can overlap.
    pub(super) fn hits(&self, text: &str) -> Vec<Range<usize>> {
        let mut hits = Vec::new();
        // A piece can start or end inside a character.
        self.scan(text, |hit, _| {
            hits.push(text.floor_char_boundary(hit.start)..text.ceil_char_boundary(hit.end));
        });
        hits
    }

    /// A test of whether `text` contains all of a given secret of this set, in any spelling.
    pub(super) fn whole_in(&self, text: &str) -> impl Fn(&str) -> bool + use<> {
        let mut found = HashSet::default();
        self.scan(text, |_, hash| _ = found.insert(hash));
        move |secret| {
            let is_whole = |spelling: &String| {
                let spelling = spelling.to_ascii_lowercase();
                pieces(&spelling).all(|piece| found.contains(&hash(piece)))
            };
            !found.is_empty() && spellings(secret).iter().any(is_whole)
        }
    }

    fn add_piece(&mut self, piece: &[u8]) {
        self.pieces.insert(hash(piece));
        match piece.first_chunk() {
            Some(&head) => *self.lengths.entry(head).or_default() |= 1 << (piece.len() - 1),
            None => self.has_short_pieces = true,
        }
    }

    /// Calls `visit` with the range and the hash of each piece that occurs in `text`.
    fn scan(&self, text: &str, mut visit: impl FnMut(Range<usize>, u64)) {
        if self.secrets.is_empty() {
            return;
        }
        let text = text.to_ascii_lowercase();
        let mut try_range = |range: Range<usize>| {
            let hash = text.as_bytes().get(range.clone()).map(hash);
            if let Some(hash) = hash.filter(|hash| self.pieces.contains(hash)) {
                visit(range, hash);
            }
        };
        for (start, head) in text.as_bytes().windows(MIN_BYTES_INSIDE_WORD).enumerate() {
            let mut lengths = self.lengths.get(head).copied().unwrap_or_default();
            while lengths != 0 {
                try_range(start..start + lengths.trailing_zeros() as usize + 1);
                lengths &= lengths - 1;
            }
        }
        if self.has_short_pieces {
            let starts = text.char_indices().map(|(start, _)| start);
            for start in starts.filter(|&at| !text[..at].ends_with(char::is_alphanumeric)) {
                for end in start + 1..start + MIN_BYTES_INSIDE_WORD {
                    let rest = text.get(end..);
                    if rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric)) {
                        try_range(start..end);
                    }
                }
            }
        }
    }
}

/// Cuts `spelling` into pieces of equal length. The last piece may overlap the one before it.
fn pieces(spelling: &str) -> impl Iterator<Item = &[u8]> {
    let bytes = spelling.as_bytes();
    (0..bytes.len()).step_by(MAX_PIECE_BYTES).map(|start| {
        let end = bytes.len().min(start + MAX_PIECE_BYTES);
        &bytes[end.saturating_sub(MAX_PIECE_BYTES)..end]
    })
}

fn hash(piece: &[u8]) -> u64 {
    FixedState::default().hash_one(piece)
}
