//! Object Storage Service (OSS).

use crate::rules::cloud::constraint::Requirement::{Name, UniquePer};
use crate::rules::cloud::constraint::{Constraint, on};
use crate::rules::cloud::name;
use crate::rules::cloud::name::Characters::Lowercase;

const BUCKET_NAME: name::Name = name::Name::of_length(3, 63)
    .starting_with(Lowercase(""))
    .made_of(Lowercase("-"))
    .ending_with(Lowercase(""));

pub(super) static BUCKET: &[Constraint] = &[
    on("bucket", Name(&BUCKET_NAME), "PutBucket.Bucket"),
    on("bucket", UniquePer(&[]), "PutBucket.Bucket"),
];
