//! Names from release 0.1 that have since moved. New code must not use them.

#[doc(hidden)]
pub use rostf_cloud::signing::sign_acs3 as sign;
