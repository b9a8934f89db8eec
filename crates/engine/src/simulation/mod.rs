//! Runs a template with simulated cloud providers.
//!
//! [`Simulation::prepare`] returns a toolchain in which the simulator replaces every provider that
//! could reach a cloud. A [`Workdir`](crate::Workdir) with such a toolchain writes a
//! [`SimulatorInput`] for each of those providers. Its engine gets no credentials and cannot open
//! TCP connections, whatever the [`RunSettings`](crate::RunSettings) say.
//!
//! At the [`Depth`] `provider`, the simulator starts the real provider without a network, and
//! forwards validation and planning to it.

mod objects;
mod toolchain;

pub use self::objects::{PRIVATE_MARK, ResourceCounts, simulated_objects};
pub use self::toolchain::Simulation;
#[doc(hidden)]
pub use crate::compat::simulation::*;
pub use crate::run::ProviderPool;
pub use crate::sandbox::spawn_without_network;
pub use crate::simulator::{
    Delay, Depth, FALLBACK_SUMMARY, FixedValue, Forwarding, InjectedFailure, ProviderCall,
    SELECTORS_ATTRIBUTE, Selector, SimulatedBehaviour, SimulatedProvider, SimulatorConfig,
    SimulatorInput, is_simulated,
};
