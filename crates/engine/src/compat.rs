//! The names that items had in release 0.1. Each group is re-exported from its old module.

pub(crate) mod root {
    #[doc(hidden)]
    pub use crate::ChangeAction as Action;
    #[doc(hidden)]
    pub use crate::RecoveredRun as Salvage;
    #[doc(hidden)]
    pub use crate::ResourcePhase as Phase;
    #[doc(hidden)]
    pub use crate::RunOutcome as Outcome;
    #[doc(hidden)]
    pub use crate::RunProgress as Progress;
}

pub(crate) mod schema {
    #[doc(hidden)]
    pub use crate::schema::SchemaLoadOptions as Inquiry;
}

pub(crate) mod simulation {
    #[doc(hidden)]
    pub use crate::simulation::InjectedFailure as Fault;
    #[doc(hidden)]
    pub use crate::simulation::ProviderCall as Step;
    #[doc(hidden)]
    pub use crate::simulation::ResourceCounts as Provenance;
    #[doc(hidden)]
    pub use crate::simulation::SimulatedBehaviour as Behaviour;
    #[doc(hidden)]
    pub use crate::simulation::SimulatorConfig as StandIn;
    #[doc(hidden)]
    pub use crate::simulation::SimulatorInput as Script;
}
