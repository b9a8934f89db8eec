//! Checks many templates at once.
//!
//! `search` finds the templates, and `project` reads the `.rostf.toml` that applies to each one.
//! `providers` has the optional checks that need provider schemas or an engine. `run` combines
//! these steps, and uses `parallel` to check on all cores. `fixes` changes the files before a
//! check.

mod fixes;
mod parallel;
mod project;
mod providers;
mod run;
mod search;

pub use self::fixes::{FixMode, FixReport, fix};
pub(crate) use self::project::ProjectConfigs;
pub use self::project::{CheckConfig, IgnoredRule, RuleNameError, find_rule};
pub use self::providers::{EngineAccess, ProviderChecker};
pub use self::run::{CheckReport, run};
pub use self::search::is_non_template_file;
