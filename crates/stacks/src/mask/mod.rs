//! Hides secrets before anything is shown, or is stored without sealing.
//!
//! A value is hidden because of where it came from, which `rostf_template::SecretPlaces` tells. A
//! log line or a message has no such structure, so it is searched for the secrets instead.
//!
//! `knowledge` has what a [`Mask`] knows and how it learns it. `values` hides secrets in values,
//! ids and addresses. `stored` is the part of a mask that is stored with a state.

mod knowledge;
mod search;
mod spellings;
mod stored;
#[cfg(test)]
mod tests;
mod values;

pub use self::knowledge::Mask;
pub(crate) use self::knowledge::deployment_secrets;
pub(crate) use self::stored::StoredMask;
