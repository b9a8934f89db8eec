//! The names that items had in release 0.1. Each group is re-exported from its old module.

pub(crate) mod root {
    #[doc(hidden)]
    pub use crate::{
        ChangeAction as Action, RecoveredRun as Salvage, ResourcePhase as Phase,
        RunOutcome as Outcome, RunProgress as Progress,
    };
}

pub(crate) mod schema {
    #[doc(hidden)]
    pub use crate::schema::SchemaLoadOptions as Inquiry;
}

pub(crate) mod simulation {
    #[doc(hidden)]
    pub use crate::simulation::{
        InjectedFailure as Fault, ProviderCall as Step, ResourceCounts as Provenance,
        SimulatedBehaviour as Behaviour, SimulatorConfig as StandIn, SimulatorInput as Script,
    };
}

pub(crate) mod install {
    #[doc(hidden)]
    pub use crate::install::{
        InstallProgress as Progress, InstallRequest as Request, SourceKind as Source,
    };
}
