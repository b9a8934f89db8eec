//! Virtual Private Cloud (VPC).

use crate::rules::cloud::constraint::Condition::{Is, Without};
use crate::rules::cloud::constraint::Requirement::{
    DisjointPer, Format, Inside, Name, OneOf, Outside, Range, SameAs, Tags, UniquePer,
};
use crate::rules::cloud::constraint::{Condition, Constraint, on};
use crate::rules::cloud::format::Format::{Addresses, Ipv4Address, Network, RouteDestination};
use crate::rules::cloud::name;
use crate::rules::cloud::name::Characters::Letters;

const NAME: name::Name = name::Name::of_length(1, 128);
const DESCRIPTION: name::Name = name::Name::of_length(1, 256);
const NAT_NAME: name::Name = name::Name::of_length(2, 128).starting_with(Letters);

pub(super) static VPC: &[Constraint] = &[
    on("cidr_block", Format(Network(8, 28)), "CreateVpc.CidrBlock"),
    on(
        "secondary_cidr_blocks",
        Format(Network(8, 28)),
        "AssociateVpcCidrBlock.SecondaryCidrBlock",
    ),
    on(
        "secondary_cidr_blocks",
        Outside("cidr_block"),
        "AssociateVpcCidrBlock.SecondaryCidrBlock",
    ),
    on("user_cidrs", Format(Addresses), "CreateVpc.UserCidr"),
    on("vpc_name|name", Name(&NAME), "CreateVpc.VpcName"),
    on("description", Name(&DESCRIPTION), "CreateVpc.Description"),
    on("tags", Tags, "CreateVpc.Tag"),
];

pub(super) static VSWITCH: &[Constraint] = &[
    on(
        "cidr_block",
        Format(Network(16, 29)),
        "CreateVSwitch.CidrBlock",
    ),
    on(
        "cidr_block",
        Inside("vpc_id>cidr_block"),
        "CreateVSwitch.CidrBlock",
    )
    .when(&[
        Condition::Unset("vpc_id>secondary_cidr_blocks|secondary_cidr_mask"),
        Without("alicloud_vpc_ipv4_cidr_block"),
    ]),
    on(
        "cidr_block",
        DisjointPer("vpc_id"),
        "CreateVSwitch.CidrBlock",
    ),
    on(
        "ipv6_cidr_block_mask",
        Range(0, 255),
        "CreateVSwitch.Ipv6CidrBlock",
    ),
    on(
        "vswitch_name|name",
        Name(&NAME),
        "CreateVSwitch.VSwitchName",
    ),
    on(
        "description",
        Name(&DESCRIPTION),
        "CreateVSwitch.Description",
    ),
    on("tags", Tags, "CreateVSwitch.Tag"),
];

pub(super) static ROUTE_TABLE: &[Constraint] = &[
    on(
        "route_table_name|name",
        Name(&NAME),
        "CreateRouteTable.RouteTableName",
    ),
    on(
        "description",
        Name(&DESCRIPTION),
        "CreateRouteTable.Description",
    ),
    on("tags", Tags, "CreateRouteTable.Tag"),
];

pub(super) static ROUTE_TABLE_ATTACHMENT: &[Constraint] = &[on(
    "vswitch_id>vpc_id",
    SameAs("route_table_id>vpc_id"),
    "AssociateRouteTable",
)];

pub(super) static ROUTE_ENTRY: &[Constraint] = &[
    on(
        "destination_cidrblock",
        Format(RouteDestination),
        "CreateRouteEntry.DestinationCidrBlock",
    ),
    on(
        "destination_cidrblock",
        UniquePer(&["route_table_id"]),
        "CreateRouteEntry.DestinationCidrBlock",
    ),
    on("name", Name(&NAME), "CreateRouteEntry.RouteEntryName"),
    on(
        "description",
        Name(&DESCRIPTION),
        "CreateRouteEntry.Description",
    ),
];

pub(super) static EIP: &[Constraint] = &[
    on("bandwidth", Range(1, 200), "AllocateEipAddress.Bandwidth")
        .when(&[Is("internet_charge_type", &["PayByTraffic"])]),
    on("bandwidth", Range(1, 1000), "AllocateEipAddress.Bandwidth"),
    on(
        "internet_charge_type",
        OneOf(&["PayByBandwidth"]),
        "AllocateEipAddress.InternetChargeType",
    )
    .when(&[Is(
        "payment_type|instance_charge_type",
        &["Subscription", "PrePaid"],
    )]),
    on("address_name|name", Name(&NAME), "AllocateEipAddress.Name"),
    on(
        "description",
        Name(&DESCRIPTION),
        "AllocateEipAddress.Description",
    ),
];

pub(super) static EIP_ASSOCIATION: &[Constraint] =
    &[on("allocation_id", UniquePer(&[]), "AssociateEipAddress")];

pub(super) static NAT_GATEWAY: &[Constraint] = &[
    on(
        "description",
        Name(&name::Name::of_length(2, 256)),
        "CreateNatGateway.Description",
    ),
    on(
        "nat_gateway_name|name",
        Name(&NAT_NAME),
        "CreateNatGateway.Name",
    ),
    on(
        "vpc_id",
        SameAs("vswitch_id>vpc_id"),
        "CreateNatGateway.VSwitchId",
    ),
    on("tags", Tags, "CreateNatGateway.Tag"),
];

pub(super) static SNAT_ENTRY: &[Constraint] = &[
    on(
        "source_cidr",
        Format(Addresses),
        "CreateSnatEntry.SourceCIDR",
    ),
    on(
        "snat_entry_name",
        Name(&NAT_NAME),
        "CreateSnatEntry.SnatEntryName",
    ),
];

pub(super) static DNAT_ENTRY: &[Constraint] = &[
    on(
        "internal_ip",
        Format(Ipv4Address),
        "CreateForwardEntry.InternalIp",
    ),
    on(
        "internal_port",
        Range(1, 65535),
        "CreateForwardEntry.InternalPort",
    ),
    on(
        "external_port",
        Range(1, 65535),
        "CreateForwardEntry.ExternalPort",
    ),
    on(
        "forward_entry_name|name",
        Name(&NAT_NAME),
        "CreateForwardEntry.ForwardEntryName",
    ),
];
