//! The JSON that the API and the command line print, in ROS's shapes and spellings.
//!
//! These are apart from the stored records so that either can change without the other. A field
//! that ROS lacks, such as `Address`, is one that its clients pass over.

mod change;
mod drift;
mod stack;
mod state;

pub use self::change::{
    ChangeDocument, ChangeSetDocument, OutputChangeDocument, PreviewDocument, PropertyChange,
    ResourceChangeDocument,
};
pub use self::drift::{DriftDocument, PropertyDifference, ResourceDriftDocument};
pub use self::stack::{
    EngineDocument, EventDocument, LogDocument, OutputDocument, ParameterDocument,
    ResourceDocument, StackDocument, TagDocument, TerraformLog,
};
pub use self::state::StateVersionDocument;
