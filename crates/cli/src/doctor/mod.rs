//! The checks of `rostf doctor`. None of them installs a package or changes the database.

mod check;
pub(crate) mod credentials;
pub(crate) mod system;
mod table;
pub(crate) mod toolchain;

pub(crate) use self::check::{Check, CheckStatus};
pub(crate) use self::table::table;
