//! Keeping secrets: sealed where they rest, masked where they would show.

mod key;
mod mask;
mod seal;

pub(crate) use self::key::check_key;
pub use self::mask::Mask;
pub(crate) use self::seal::{Place, Sealer};
