//! The simulated provider, which answers the engine's calls.

mod calls;
mod overrides;
mod planning;
mod private_data;
mod validation;

pub(crate) use self::calls::Provider;
