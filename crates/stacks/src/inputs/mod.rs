//! Turns a revision into the inputs of an engine run: the compiled template, its values, the
//! simulation and the toolchain.
//!
//! `binding` checks the values of a new request. `replay` binds a stored revision without checks.

mod binding;
mod compile;
mod oos;
mod replay;
mod simulation;
mod summary;
#[cfg(test)]
mod tests;
mod toolchain;
mod values;

pub(crate) use self::binding::{bind, cloud_access, stack_identity};
pub(crate) use self::replay::{Purpose, rebind, replay};
pub(crate) use self::simulation::{
    check_simulation_mode, check_state_kind, load_simulation, resolve_simulation,
};
pub(crate) use self::summary::{mask_stored_summary, shown_summary};
pub(crate) use self::toolchain::{install_toolchain, revision_toolchain};
pub(crate) use self::values::{instance_values, keep_values};
