//! Checks the sandbox and the database.

use rostf_engine::{Confinement, SandboxMode};
use rostf_stacks::{Settings, check_database};

use super::Check;

pub(crate) fn sandbox(mode: SandboxMode) -> Check {
    let risk = "engines and providers can read and write whatever you can";
    let fix = "run rostf on Linux 5.13 or later, with Landlock enabled";
    match (mode, Confinement::available()) {
        (SandboxMode::Off, _) => Check::warning("sandbox", format!("off: {risk}"))
            .with_help(Some("remove `sandbox = \"off\"` from the config file")),
        (SandboxMode::BestEffort, Confinement::Unconfined) => {
            Check::warning("sandbox", format!("not available: {risk}")).with_help(Some(fix))
        }
        (SandboxMode::Required, Confinement::Unconfined) => {
            Check::error("sandbox", "required, and not available").with_help(Some(format!(
                "{fix}, or set `sandbox = \"best-effort\"` in the [stacks] table"
            )))
        }
        (_, confinement) => Check::ok("sandbox", format!("engines are {confinement}")),
    }
}

pub(crate) async fn database(settings: &Settings) -> Check {
    match check_database(settings).await {
        Ok(description) => Check::ok("database", description),
        Err(error) => Check::error("database", error.full_message()),
    }
}
