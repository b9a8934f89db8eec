//! The results of `rostf doctor` as a table.

use super::style::{BAD, GOOD, WARNING};
use super::{Cell, Table};
use crate::doctor::{Check, Verdict};

pub(crate) fn checks(checks: &[Check]) -> String {
    let mut table = Table::new(["CHECK", "STATUS", "DETAIL"]);
    for check in checks {
        let status = match check.status {
            Verdict::Ok => Cell::styled("ok", GOOD),
            Verdict::Warning => Cell::styled("warning", WARNING),
            Verdict::Error => Cell::styled("error", BAD),
        };
        let mut detail = check.message.clone();
        detail.extend(check.help.iter().map(|help| format!("\nhelp: {help}")));
        table.row([check.name.into(), status, detail.into()]);
    }
    table.to_string()
}
