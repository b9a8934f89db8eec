//! The description of a backup file.

use rostf_stacks::Backup;
use serde_json::{Value, json};

use super::text::count;

pub(crate) fn document(backup: &Backup) -> Value {
    json!({
        "CreateTime": backup.created_at,
        "KeyId": backup.key_id,
        "HasKey": backup.has_key,
        "Stacks": backup.stacks,
        "BusyStacks": backup.busy_stacks,
    })
}

/// The number of stacks, such as `2 stacks`.
pub(crate) fn stacks(backup: &Backup) -> String {
    count(backup.stacks, "stack")
}
