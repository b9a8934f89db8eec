//! Applies the automatic fixes of a template's diagnostics, in memory. This module does no I/O.
//!
//! `changes` makes edits in the texts of files. `passes` chooses the fixes, and checks the template
//! again after it has applied them.

mod changes;
mod passes;

pub(crate) use self::changes::{Change, Changes};
pub(crate) use self::passes::{Fixed, apply_automatic};
