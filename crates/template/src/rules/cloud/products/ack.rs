//! Container Service for Kubernetes (ACK).

use crate::rules::cloud::constraint::Requirement::{Format, Name, Outside};
use crate::rules::cloud::constraint::{Constraint, on};
use crate::rules::cloud::format::Format::Network;
use crate::rules::cloud::name;
use crate::rules::cloud::name::Characters::Words;

pub(super) static CLUSTER: &[Constraint] = &[
    on(
        "name",
        Name(&name::Name::of_length(1, 63).starting_with(Words(""))),
        "CreateCluster.name",
    ),
    on(
        "service_cidr",
        Format(Network(16, 24)),
        "CreateCluster.service_cidr",
    ),
    on(
        "service_cidr",
        Outside("vswitch_ids|worker_vswitch_ids>vpc_id>cidr_block"),
        "CreateCluster.service_cidr",
    ),
    on(
        "pod_cidr",
        Outside("vswitch_ids|worker_vswitch_ids>vpc_id>cidr_block"),
        "CreateCluster.container_cidr",
    ),
];
