//! The ROS API, version 2019-09-10.
//!
//! - `handler` authenticates a request, and passes a `call::Call` to its action.
//! - `actions` has the table of actions and their handlers. Start there to add an action.
//! - `input` parses the parameters that several actions share.
//! - `output` and `paging` build the parts of responses that several actions share.

mod actions;
mod call;
mod handler;
mod input;
mod output;
mod paging;

pub(crate) use self::handler::routes;
