//! Finds the outputs, resource attributes and instance keys whose values come from a secret.
//!
//! An engine cannot tell this. It does not know `NoEcho`, it loses its sensitive marks inside a
//! provider, and Terraform 0.12 has no marks. So this module follows the references of the template.
//! It evaluates each expression to a [`SecrecyTree`] instead of a value.
//!
//! Only the flow of data is followed. A secret that only selects a branch of a condition, or whose
//! length is counted, does not make the result secret.

mod expression;
mod places;
mod resource;
#[cfg(test)]
mod tests;
mod tracer;
mod tree;

pub use self::places::SecretPlaces;
pub use self::resource::{ResourceObject, ResourceObjects};
pub use self::tree::{Secrecy, SecrecyTree};
