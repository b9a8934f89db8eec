//! The page of one stack.

mod buttons;
mod graph;
mod overview;
mod page;
mod tabs;

pub(crate) use self::buttons::{cancel, confirm_delete, delete, detect_drift, protect};
pub(crate) use self::page::show;
