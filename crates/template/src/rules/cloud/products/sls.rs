//! Simple Log Service (SLS).

use crate::rules::cloud::constraint::Requirement::{Name, Range};
use crate::rules::cloud::constraint::{Constraint, on};
use crate::rules::cloud::name;
use crate::rules::cloud::name::Characters::Lowercase;

const PROJECT_NAME: name::Name = name::Name::of_length(3, 63)
    .starting_with(Lowercase(""))
    .made_of(Lowercase("-"))
    .ending_with(Lowercase(""));
const STORE_NAME: name::Name = name::Name::of_length(2, 63)
    .starting_with(Lowercase(""))
    .made_of(Lowercase("-_"))
    .ending_with(Lowercase(""));

pub(super) static PROJECT: &[Constraint] = &[on(
    "project_name|name",
    Name(&PROJECT_NAME),
    "CreateProject.projectName",
)];

pub(super) static STORE: &[Constraint] = &[
    on(
        "logstore_name|name",
        Name(&STORE_NAME),
        "CreateLogStore.logstoreName",
    ),
    on("retention_period", Range(1, 3650), "CreateLogStore.ttl"),
];
