//! The summary of a stored revision, as it may be shown.

use crate::database::Connection;
use crate::model::{Result, RevisionId, RevisionSummary};
use crate::secret::Sealer;
use crate::store;

/// Loads the summary of a revision, with every secret masked.
pub(crate) async fn shown_summary(
    db: &mut Connection,
    sealer: &Sealer,
    id: RevisionId,
) -> Result<RevisionSummary> {
    let stored = store::revision::summary(db, sealer, id).await?;
    mask_stored_summary(db, sealer, id, stored).await
}

/// If rostf 0.1 stored `summary`, this compiles the template of the revision `id`, to mask the
/// secrets that 0.1 did not mask.
pub(crate) async fn mask_stored_summary(
    db: &mut Connection,
    sealer: &Sealer,
    id: RevisionId,
    mut summary: RevisionSummary,
) -> Result<RevisionSummary> {
    if !summary.masks_form_secrets && !summary.parameters.is_empty() {
        let definition = store::revision::load(db, sealer, id).await?.definition;
        summary.mask_form_secrets(&definition.compile().await?);
    }
    Ok(summary)
}
