//! Rules for values that Alibaba Cloud's APIs refuse, although the provider passes them on.
//!
//! `products` has the constraints as data, and `constraint` defines their kinds. `evaluation`
//! applies them to [`Object`](object::Object)s, which come from `written` in a check and from
//! `computed` in a rehearsal. Each rule's file has the tests and the messages of its kinds.
//!
//! `origin` finds the values that a rehearsal invented. `invented` uses it for the simulator.

mod argument_conflict;
mod computed;
mod constraint;
mod evaluation;
mod format;
mod invented;
mod name;
mod object;
mod origin;
mod password;
mod products;
mod range;
mod resource_conflict;
mod written;

pub use self::computed::SimulatedObject;
pub(crate) use self::computed::check as check_computed;
pub(crate) use self::invented::argument_origins;
use super::Entry;

pub(super) static RULES: &[Entry] = &[
    // This one check reports all six rules.
    Entry::checked(&format::RULE, written::check),
    Entry::listed(&name::RULE),
    Entry::listed(&password::RULE),
    Entry::listed(&range::RULE),
    Entry::listed(&argument_conflict::RULE),
    Entry::listed(&resource_conflict::RULE),
];
