//! The entry points that check a template, and the [`Compiled`] template that a check produces.
//!
//! `parsed` has the steps of one check, in order.

mod analysis;
mod compiled;
mod fetched;
mod file_analysis;
mod ignore;
mod interface;
mod parsed;
mod provider_config;
mod reported_diagnostic;

pub use self::analysis::{Analysis, check, check_packed};
pub use self::compiled::Compiled;
pub use self::fetched::{FetchedModule, check_fetched_module};
pub use self::file_analysis::FileAnalysis;
pub use self::ignore::without_ignored;
pub use self::reported_diagnostic::ReportedDiagnostic;
