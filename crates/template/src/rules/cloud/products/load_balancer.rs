//! Application, Network and Classic Load Balancer (ALB, NLB and CLB).

use crate::rules::cloud::constraint::Condition::{Is, IsOrUnset};
use crate::rules::cloud::constraint::Requirement::{
    Count, Distinct, Name, Range, SameAs, Set, UniquePer, UsableAddressOf,
};
use crate::rules::cloud::constraint::{Constraint, on};
use crate::rules::cloud::name;
use crate::rules::cloud::name::Characters::{Letters, Words};

const ALB_NAME: name::Name = name::Name::of_length(2, 128)
    .starting_with(Words(""))
    .made_of(Words("._- "));
const NLB_NAME: name::Name = name::Name::of_length(2, 128)
    .starting_with(Letters)
    .made_of(Words("._-"));
const CLB_NAME: name::Name = name::Name::of_length(1, 80).starting_with(Letters);
const HEALTH_CHECK_PATH: name::Name =
    name::Name::of_length(1, 80).starting_with(name::Characters::Only("/"));

/// The few regions with a single zone accept one mapping. There the rule must be ignored.
const TWO_ZONES: Constraint = on(
    "zone_mappings",
    Count(2, 10),
    "CreateLoadBalancer.ZoneMappings",
);
const DISTINCT_ZONES: Constraint = on(
    "zone_mappings.zone_id",
    Distinct,
    "CreateLoadBalancer.ZoneMappings.VSwitchId",
);
const ZONE_OF_VSWITCH: Constraint = on(
    "zone_id",
    SameAs("vswitch_id>zone_id|availability_zone"),
    "CreateLoadBalancer.ZoneMappings.VSwitchId",
)
.in_each("zone_mappings");
const VPC_OF_VSWITCHES: Constraint = on(
    "vpc_id",
    SameAs("zone_mappings.vswitch_id>vpc_id"),
    "CreateLoadBalancer.VpcId",
);

pub(super) static ALB: &[Constraint] = &[
    on(
        "load_balancer_name",
        Name(&ALB_NAME),
        "CreateLoadBalancer.LoadBalancerName",
    ),
    TWO_ZONES,
    DISTINCT_ZONES,
    ZONE_OF_VSWITCH,
    VPC_OF_VSWITCHES,
];

pub(super) static ALB_SERVER_GROUP: &[Constraint] = &[
    on(
        "server_group_name",
        Name(&ALB_NAME),
        "CreateServerGroup.ServerGroupName",
    ),
    on(
        "health_check_config.health_check_path",
        Name(&HEALTH_CHECK_PATH),
        "CreateServerGroup.HealthCheckConfig.HealthCheckPath",
    ),
    on(
        "health_check_config.health_check_interval",
        Range(1, 50),
        "CreateServerGroup.HealthCheckConfig.HealthCheckInterval",
    ),
    on(
        "health_check_config.health_check_timeout",
        Range(1, 300),
        "CreateServerGroup.HealthCheckConfig.HealthCheckTimeout",
    ),
    on(
        "health_check_config.healthy_threshold",
        Range(2, 10),
        "CreateServerGroup.HealthCheckConfig.HealthyThreshold",
    ),
    on(
        "servers.port",
        Range(1, 65535),
        "AddServersToServerGroup.Servers.Port",
    ),
    on(
        "servers.weight",
        Range(0, 100),
        "AddServersToServerGroup.Servers.Weight",
    ),
    on(
        "vpc_id",
        SameAs("servers.server_id>vswitch_id>vpc_id"),
        "CreateServerGroup.VpcId",
    ),
];

pub(super) static ALB_LISTENER: &[Constraint] = &[
    on(
        "listener_port",
        Range(1, 65535),
        "CreateListener.ListenerPort",
    ),
    on(
        "listener_port",
        UniquePer(&["load_balancer_id", "listener_protocol"]),
        "CreateListener.ListenerPort",
    ),
    on(
        "listener_description",
        Name(&name::Name::of_length(2, 256)),
        "CreateListener.ListenerDescription",
    ),
    on(
        "certificates.certificate_id",
        Set,
        "CreateListener.Certificates",
    )
    .when(&[Is("listener_protocol", &["HTTPS", "QUIC"])]),
    on("idle_timeout", Range(1, 3600), "CreateListener.IdleTimeout"),
    on(
        "request_timeout",
        Range(1, 3600),
        "CreateListener.RequestTimeout",
    ),
];

pub(super) static NLB: &[Constraint] = &[
    on(
        "load_balancer_name",
        Name(&NLB_NAME),
        "CreateLoadBalancer.LoadBalancerName",
    ),
    TWO_ZONES,
    DISTINCT_ZONES,
    ZONE_OF_VSWITCH,
    VPC_OF_VSWITCHES,
];

pub(super) static NLB_SERVER_GROUP: &[Constraint] = &[on(
    "server_group_name",
    Name(&NLB_NAME),
    "CreateServerGroup.ServerGroupName",
)];

pub(super) static CLB: &[Constraint] = &[
    on(
        "load_balancer_name|name",
        Name(&CLB_NAME),
        "CreateLoadBalancer.LoadBalancerName",
    ),
    on(
        "address",
        UsableAddressOf("vswitch_id>cidr_block"),
        "CreateLoadBalancer.Address",
    ),
];

pub(super) static CLB_LISTENER: &[Constraint] = &[
    on(
        "frontend_port",
        UniquePer(&["load_balancer_id", "protocol"]),
        "CreateLoadBalancerHTTPListener.ListenerPort",
    ),
    on(
        "health_check_uri",
        Name(&HEALTH_CHECK_PATH),
        "CreateLoadBalancerHTTPListener.HealthCheckURI",
    )
    .when(&[
        Is("protocol", &["http", "https"]),
        IsOrUnset("health_check", &["on"]),
    ]),
    on(
        "cookie_timeout",
        Set,
        "CreateLoadBalancerHTTPListener.CookieTimeout",
    )
    .when(&[
        Is("protocol", &["http", "https"]),
        Is("sticky_session", &["on"]),
        Is("sticky_session_type", &["insert"]),
    ]),
];
