//! The shared resources that `admission`, `worker` and `inputs` receive as their first argument.
//!
//! The contexts only give access to things. They contain no logic about stacks.

mod account;
mod log_cache;
mod running;
mod service;

pub(crate) use self::account::AccountContext;
pub(crate) use self::service::{ServiceContext, WORK_FOLDER};
