//! Runs a template with simulated cloud providers.
//!
//! [`Simulation::prepare`] returns a toolchain in which the simulator replaces every provider that
//! could reach a cloud. A [`Workdir`](crate::Workdir) with such a toolchain writes a
//! [`SimulatorInput`] for each of those providers. Its engine gets no credentials and cannot open
//! TCP connections, whatever the [`RunSettings`](crate::RunSettings) say.

mod objects;
mod toolchain;

pub use self::objects::{PRIVATE_MARK, ResourceCounts, simulated_objects};
pub use self::toolchain::Simulation;
#[doc(hidden)]
pub use crate::compat::simulation::*;
pub use crate::simulator::{
    Delay, FixedValue, InjectedFailure, ProviderCall, SELECTORS_ATTRIBUTE, Selector,
    SimulatedBehaviour, SimulatedProvider, SimulatorConfig, SimulatorInput, is_simulated,
};
