//! `rostf prune`.

use rostf_stacks::PruneMode;
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output::table;
use crate::session::with_session;

/// Delete the history of all stacks that is past the limits in the config file's `retention` table
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rostf prune --dry-run\n  rostf prune --compact")]
pub(crate) struct Args {
    /// Only count what would be deleted
    #[arg(long)]
    dry_run: bool,
    /// Also shrink the SQLite file; other writers wait meanwhile
    #[arg(long, conflicts_with = "dry_run")]
    compact: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let (mode, heading) = match (args.dry_run, args.compact) {
        (true, _) => (PruneMode::DryRun, "To delete"),
        (false, false) => (PruneMode::Delete, "Deleted"),
        (false, true) => (PruneMode::DeleteAndCompact, "Deleted"),
    };
    with_session(context, async |session| {
        let pruned = session.account()?.service().prune(mode).await?;
        let document = json!({
            "DryRun": args.dry_run,
            "States": pruned.states,
            "Operations": pruned.operations,
            "AuditEntries": pruned.audit_entries,
            "Schemas": pruned.schemas,
        });
        session.output.result(&document, || {
            let rows = [
                ("State versions", pruned.states),
                ("Operations", pruned.operations),
                ("Audit entries", pruned.audit_entries),
                ("Provider schemas", pruned.schemas),
            ];
            let rows = rows.map(|(name, count)| [name, count.to_string().as_str()].map(Into::into));
            table(["Records", heading], rows).unwrap_or_default()
        })?;
        Ok(ExitStatus::Success)
    })
}
