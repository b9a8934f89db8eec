//! The private data of a simulated object, which the engine stores with it.
//!
//! The first line is [`PRIVATE_MARK`] and the names of the invented attributes. If a real provider
//! planned the object, the second line has the digests of its arguments, as JSON. In a plan, the
//! object's earlier private data follows, which is needed again if the apply fails.

use rostf_engine::simulation::PRIVATE_MARK;

use crate::forwarding::ArgumentDigests;

pub(super) fn planned(digests: &ArgumentDigests, earlier: &[u8]) -> Vec<u8> {
    let digests = serde_json::json!(digests).to_string();
    [PRIVATE_MARK, digests.as_bytes(), earlier].join(&b'\n')
}

/// The private data after the plan whose private data is `planned` has been applied.
pub(super) fn applied(planned: &[u8], invented: impl IntoIterator<Item = String>) -> Vec<u8> {
    let mut private = PRIVATE_MARK.to_vec();
    for name in invented {
        private.extend(format!(" {name}").bytes());
    }
    if let Some(digests) = parts(planned).nth(1) {
        private.push(b'\n');
        private.extend(digests);
    }
    private
}

/// The private data after the plan whose private data is `planned` has failed.
pub(super) fn restored(planned: &[u8]) -> Vec<u8> {
    let earlier = parts(planned).nth(2).unwrap_or(planned);
    match earlier.starts_with(PRIVATE_MARK) {
        true => earlier.to_vec(),
        false => PRIVATE_MARK.to_vec(),
    }
}

pub(super) fn digests(private: &[u8]) -> Option<ArgumentDigests> {
    serde_json::from_slice(parts(private).nth(1)?).ok()
}

fn parts(private: &[u8]) -> impl Iterator<Item = &[u8]> {
    private.splitn(3, |byte| *byte == b'\n')
}
