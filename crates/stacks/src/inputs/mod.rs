//! Turns a revision into the inputs of an engine run: the compiled template, its values, the
//! simulation and the toolchain.

mod binding;
mod compile;
mod oos;
mod simulation;
mod toolchain;

pub(crate) use self::binding::{bind, cloud_access, replay, stack_identity};
pub(crate) use self::simulation::{check_simulation_mode, check_state_kind, resolve_simulation};
pub(crate) use self::toolchain::{install_toolchain, revision_toolchain};
