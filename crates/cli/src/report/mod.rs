//! Everything that is printed: streams and formats, diagnostics, tables.

pub(crate) mod change;
pub(crate) mod doctor;
mod excerpt;
pub(crate) mod github;
pub(crate) mod human;
mod install_meter;
pub(crate) mod markdown;
mod output;
pub(crate) mod rehearsal;
pub(crate) mod sarif;
pub(crate) mod stack;
pub(crate) mod style;
mod table;
mod text;

pub(crate) use install_meter::InstallMeter;
pub(crate) use output::{Format, Output};
pub(crate) use table::{Cell, Table, table};
pub(crate) use text::{count, first_sentence, harmless, shortened};
