//! Verifies the signatures of API requests. The algorithms are in `rostf_cloud::signing`.

mod acs3;
mod authenticate;
mod parsed;
mod v1;

pub(crate) use self::authenticate::authenticate;
