//! A lease: the right of one worker to run an operation and to write to its stack.
//!
//! Each claim of an operation increments its epoch. Every write of a worker renews the lease in the
//! same transaction. So the write of a worker that has been replaced fails, and cannot corrupt the
//! stack.

use std::fmt;
use std::str::FromStr;

use super::id::OperationId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lease {
    pub(crate) operation: OperationId,
    pub(crate) epoch: i64,
}

impl fmt::Display for Lease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.operation, self.epoch)
    }
}

impl FromStr for Lease {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (operation, epoch) = text.split_once('.').ok_or(())?;
        Ok(Self {
            operation: operation.parse().map_err(drop)?,
            epoch: epoch.parse().map_err(drop)?,
        })
    }
}
