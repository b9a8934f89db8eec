//! The wire format of Alibaba Cloud's RPC-style APIs: requests, responses and error codes.
//!
//! Every request goes to the path `/`, and names its action in a parameter or a header.

mod blocking;
mod error;
mod parameters;
mod request;
mod response;

pub(crate) use self::blocking::run_blocking;
pub(crate) use self::error::ApiError;
pub(crate) use self::parameters::Parameters;
pub(crate) use self::request::Request;
pub(crate) use self::response::{ApiResult, Envelope, Fields, RequestId};
