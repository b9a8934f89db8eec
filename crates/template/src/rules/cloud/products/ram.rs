//! Resource Access Management (RAM).

use crate::rules::cloud::constraint::Requirement::{Name, Range};
use crate::rules::cloud::constraint::{Constraint, on};
use crate::rules::cloud::name;
use crate::rules::cloud::name::Characters::Ascii;

pub(super) static USER: &[Constraint] = &[
    on(
        "name",
        Name(&name::Name::of_length(1, 64).made_of(Ascii(".-_"))),
        "CreateUser.UserName",
    ),
    on(
        "display_name",
        Name(&name::Name::of_length(1, 128)),
        "CreateUser.DisplayName",
    ),
];

pub(super) static GROUP: &[Constraint] = &[on(
    "group_name|name",
    Name(&name::Name::of_length(1, 64).made_of(Ascii(".-_"))),
    "CreateGroup.GroupName",
)];

pub(super) static ROLE: &[Constraint] = &[
    on(
        "role_name|name",
        Name(&name::Name::of_length(1, 64).made_of(Ascii(".-"))),
        "CreateRole.RoleName",
    ),
    on(
        "max_session_duration",
        Range(3600, 43200),
        "CreateRole.MaxSessionDuration",
    ),
];

pub(super) static POLICY: &[Constraint] = &[
    on(
        "policy_name|name",
        Name(&name::Name::of_length(1, 128).made_of(Ascii("-"))),
        "CreatePolicy.PolicyName",
    ),
    on(
        "description",
        Name(&name::Name::of_length(1, 1024)),
        "CreatePolicy.Description",
    ),
];
