//! Checks the sandbox, the database and what is stored in it.

use rostf_engine::{Confinement, SandboxMode};
use rostf_stacks::{Finding, Service, Settings, check_database};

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

/// Checks that the database can be opened, and then everything that is stored in it.
pub(crate) async fn database(settings: &Settings) -> Vec<Check> {
    let mut checks = match check_database(settings).await {
        Ok(description) => vec![Check::ok("database", description)],
        Err(error) => return vec![Check::error("database", error.full_message())],
    };
    match Service::check_store(settings).await {
        Ok(None) => {}
        Ok(Some(report)) if report.findings.is_empty() => {
            checks.push(Check::ok(
                "store",
                format!("no damage in {} rows", report.rows),
            ));
        }
        Ok(Some(report)) => checks.extend(report.findings.into_iter().map(store_finding)),
        Err(error) => checks.push(Check::error("store", error.full_message())),
    }
    checks
}

fn store_finding(finding: Finding) -> Check {
    let check = match finding.is_error {
        true => Check::error("store", finding.problem),
        false => Check::warning("store", finding.problem),
    };
    check.with_help(Some(finding.cure))
}
