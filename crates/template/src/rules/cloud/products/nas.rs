//! File Storage NAS.

use crate::rules::cloud::constraint::Condition::Is;
use crate::rules::cloud::constraint::Requirement::{Format, Name, Range, Set};
use crate::rules::cloud::constraint::{Constraint, on};
use crate::rules::cloud::format::Format::Addresses;
use crate::rules::cloud::name;
use crate::rules::cloud::name::Characters::{Ascii, Letters};

const GROUP_NAME: name::Name = name::Name::of_length(3, 64)
    .starting_with(Letters)
    .made_of(Ascii("_-"))
    .other_than(&["DEFAULT_VPC_GROUP_NAME"]);

pub(super) static FILE_SYSTEM: &[Constraint] = &[on(
    "description",
    Name(&name::Name::of_length(2, 128).starting_with(Letters)),
    "CreateFileSystem.Description",
)];

pub(super) static MOUNT_TARGET: &[Constraint] =
    &[on("vswitch_id", Set, "CreateMountTarget.VSwitchId").when(&[Is("network_type", &["Vpc"])])];

pub(super) static ACCESS_GROUP: &[Constraint] = &[on(
    "access_group_name|name",
    Name(&GROUP_NAME),
    "CreateAccessGroup.AccessGroupName",
)];

pub(super) static ACCESS_RULE: &[Constraint] = &[
    on(
        "source_cidr_ip",
        Format(Addresses),
        "CreateAccessRule.SourceCidrIp",
    ),
    on("priority", Range(1, 100), "CreateAccessRule.Priority"),
];
