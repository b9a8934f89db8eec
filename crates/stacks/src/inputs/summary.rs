//! The summary of a stored revision, as it may be shown.

use crate::database::Connection;
use crate::model::{Result, RevisionId, RevisionSummary};
use crate::secret::Sealer;
use crate::store;

/// Loads the summary of a revision. If rostf 0.1 stored it, this also compiles the template, to mask
/// the secrets that 0.1 did not mask.
pub(crate) async fn shown_summary(
    db: &mut Connection,
    sealer: &Sealer,
    id: RevisionId,
) -> Result<RevisionSummary> {
    let mut summary = store::revision::summary(db, sealer, id).await?;
    if !summary.masks_form_secrets && !summary.parameters.is_empty() {
        let definition = store::revision::load(db, sealer, id).await?.definition;
        summary.mask_form_secrets(&definition.compile().await?);
    }
    Ok(summary)
}
