//! The YAML or JSON file that contains the Workspace and the other sections.

mod detect;
mod load;
pub(crate) mod nested;
mod origins;
pub(crate) mod rules;
mod sections;

pub use self::detect::is_terraform_template;
pub(crate) use self::load::load;
pub(crate) use self::origins::OriginalSources;
pub use self::origins::Origins;
pub use self::sections::MAX_TEMPLATE_BYTES;
pub(crate) use self::sections::{
    SECTIONS, Sections, is_blank, is_terraform_root, replaceable_text, value_span,
};
