//! Alibaba Cloud DNS.

use crate::rules::cloud::constraint::Condition::Is;
use crate::rules::cloud::constraint::Requirement::{Range, Set};
use crate::rules::cloud::constraint::{Condition, Constraint, on};

const IS_MX: &[Condition] = &[Is("type", &["MX"])];

pub(super) static RECORD: &[Constraint] = &[
    on("priority", Set, "AddDomainRecord.Priority").when(IS_MX),
    on("priority", Range(1, 50), "AddDomainRecord.Priority").when(IS_MX),
];
