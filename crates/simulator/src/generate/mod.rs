//! Generates the values that a real cloud would compute. The same input gives the same values.

mod object;
mod seed;
mod text;

pub(crate) use self::object::ObjectGenerator;
pub(crate) use self::seed::Seed;
pub(crate) use self::text::Cloud;
pub use self::text::suggest_parameter;
