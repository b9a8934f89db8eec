//! YAML, JSON and HCL with source positions, for rostf.
//!
//! Every node carries a [`source::Span`]. A source may be embedded in another, as HCL is in a YAML
//! scalar, and [`source::Sources::locate`] finds any span in the file that the user wrote.
//! Nothing here does I/O, and no input makes it panic or overflow the stack.
//!
//! Only what `rostf-template` documents of this crate is stable.

#![warn(missing_docs)]

pub mod diagnostic;
pub mod hcl;
mod limits;
pub mod number;
pub mod source;
pub mod yaml;

pub use crate::limits::MAX_DEPTH;
