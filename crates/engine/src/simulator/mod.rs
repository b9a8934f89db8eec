//! The settings of the simulator, which is the program that replaces cloud providers.
//!
//! The simulator itself is in the crate `rostf-simulator`. Other crates import these types from
//! [`simulation`](crate::simulation). They are defined here because `install`, `run` and `workdir`
//! need them, and `simulation` depends on those three modules.

mod behaviour;
mod config;
mod forwarding;
mod input;
mod overrides;

pub use self::behaviour::{
    Delay, FixedValue, InjectedFailure, ProviderCall, Selector, SimulatedBehaviour,
};
pub use self::config::{SimulatedProvider, SimulatorConfig, is_simulated};
pub use self::forwarding::{Depth, FALLBACK_SUMMARY, Forwarding};
pub(crate) use self::forwarding::{OFFLINE_VARIABLES, provider_timeout};
pub(crate) use self::input::{FOLDER_VARIABLE, PROGRAM_PREFIX};
pub use self::input::{SELECTORS_ATTRIBUTE, SimulatorInput};
pub(crate) use self::overrides::{OVERRIDES_FILE, module_overrides};
