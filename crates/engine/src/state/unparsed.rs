//! A state file that an engine wrote and that rostf cannot parse.

use std::fmt;
use std::sync::Arc;

use super::{State, StateError};
use crate::json;

/// The content of a state file that cannot be parsed. It may be the only record of some resources,
/// so it must be kept. Cheap to clone.
#[derive(Clone)]
pub struct UnparsedState(Arc<(Vec<u8>, StateError)>);

impl UnparsedState {
    /// Returns `None` if `bytes` is a valid state, or is empty.
    pub fn new(bytes: Vec<u8>) -> Option<Self> {
        match State::parse(&*bytes) {
            Ok(_) | Err(StateError::Empty) => None,
            Err(error) => Some(Self(Arc::new((bytes, error)))),
        }
    }

    /// The content of the file, including unmasked secrets.
    pub fn bytes(&self) -> &[u8] {
        &self.0.0
    }

    /// Why the content cannot be parsed.
    pub fn error(&self) -> &StateError {
        &self.0.1
    }

    /// Whether the file was only partly written: it ends too early, or it ends with the zeros that a
    /// file system can leave after a power failure.
    pub fn is_truncated(&self) -> bool {
        self.bytes().ends_with(&[0])
            || json::check_syntax(self.bytes()).is_err_and(|it| it.is_eof())
    }
}

impl fmt::Debug for UnparsedState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("UnparsedState").field(self.error()).finish()
    }
}
