//! The names of release 0.1 that have since changed. New code must not use them.

use std::ops::Range;

use crate::form::{Field, Form};
use crate::schema::{ProviderSchema, Schemas};
use crate::{
    Compiled, ProviderRequirement, Rule, SampleValues, StackIdentity, TextGenerator, Values,
};

/// Re-exported from the crate root.
pub(crate) mod root {
    #[doc(hidden)]
    pub use crate::check::{FileAnalysis as Survey, ReportedDiagnostic as EngineFault};
    #[doc(hidden)]
    pub use crate::sample::{SampleValues as Invention, TextGenerator as Suggest};
}

/// Re-exported from `form`.
pub(crate) mod form {
    #[doc(hidden)]
    pub use crate::form::{FieldError as Fault, FormContext as Setting};
}

impl Compiled {
    #[doc(hidden)]
    pub fn invent_values(
        &self,
        given: &Values,
        stack: &StackIdentity,
        suggest: &TextGenerator,
    ) -> SampleValues {
        self.sample_values(given, stack, suggest)
    }

    #[doc(hidden)]
    pub fn place_of_argument(
        &self,
        module: &str,
        resource: (&str, &str),
        argument: &str,
    ) -> Option<(String, Range<usize>)> {
        self.argument_location(module, resource, argument)
    }
}

impl Field {
    #[doc(hidden)]
    pub fn is_sound(&self) -> bool {
        self.is_valid()
    }
}

impl Form {
    #[doc(hidden)]
    pub fn is_sound(&self) -> bool {
        self.is_valid()
    }
}

impl Rule {
    #[doc(hidden)]
    pub fn ends_check(&self) -> bool {
        self.is_fatal()
    }
}

impl Schemas {
    #[doc(hidden)]
    pub fn fitting(&self, required: &ProviderRequirement) -> Option<&ProviderSchema> {
        self.matching(required)
    }
}
