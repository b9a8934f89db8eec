//! The results of `rostf doctor` as a table.

use super::check::{Check, CheckStatus};
use crate::output::style::{BAD, GOOD, WARNING};
use crate::output::{Cell, Table};

pub(crate) fn table(checks: &[Check]) -> String {
    let mut table = Table::new(["CHECK", "STATUS", "DETAIL"]);
    for check in checks {
        let status = match check.status {
            CheckStatus::Ok => Cell::styled("ok", GOOD),
            CheckStatus::Warning => Cell::styled("warning", WARNING),
            CheckStatus::Error => Cell::styled("error", BAD),
        };
        let mut detail = check.message.clone();
        detail.extend(check.help.iter().map(|help| format!("\nhelp: {help}")));
        table.row([check.name.into(), status, detail.into()]);
    }
    table.to_string()
}
