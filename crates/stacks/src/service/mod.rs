//! The public methods of [`Service`] and [`Account`], in one file for each kind of record.
//!
//! A request that runs an engine or changes a state goes to `admission`. Any other method opens a
//! connection or a transaction and calls `store`.

mod access_key;
mod approval;
mod audit;
mod authenticator;
mod change_set;
mod choices;
mod client_token;
mod dependency;
mod deploy;
mod drift;
mod drift_schedule;
mod group;
mod group_grant;
mod group_operation;
mod guard;
mod handles;
mod health;
mod history;
mod library;
mod maintenance;
mod operation;
mod outline;
mod parameter;
mod resource_group;
mod session;
mod sharing;
mod stack;
mod state;
mod tag;
mod webhook;
mod worker;

pub use self::authenticator::{Authenticator, NonceOutcome};
pub use self::choices::ChoiceRequest;
pub use self::handles::{Account, Service};
pub use self::health::check_database;
pub use self::maintenance::rotate_key;
pub use self::operation::Follower;
pub use self::worker::Worker;
