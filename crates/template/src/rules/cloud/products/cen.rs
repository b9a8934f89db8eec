//! Cloud Enterprise Network (CEN).

use crate::rules::cloud::constraint::Condition::Is;
use crate::rules::cloud::constraint::Requirement::{Count, Format, Name, SameAs, Set, UniquePer};
use crate::rules::cloud::constraint::{Constraint, on};
use crate::rules::cloud::format::Format::Addresses;
use crate::rules::cloud::name;

const NAME: name::Name = name::Name::of_length(1, 128);
const DESCRIPTION: name::Name = name::Name::of_length(1, 256);

pub(super) static INSTANCE: &[Constraint] = &[
    on("cen_instance_name|name", Name(&NAME), "CreateCen.Name"),
    on("description", Name(&DESCRIPTION), "CreateCen.Description"),
];

pub(super) static TRANSIT_ROUTER: &[Constraint] = &[
    on(
        "transit_router_name",
        Name(&NAME),
        "CreateTransitRouter.TransitRouterName",
    ),
    on(
        "transit_router_description",
        Name(&DESCRIPTION),
        "CreateTransitRouter.TransitRouterDescription",
    ),
];

pub(super) static ROUTE_TABLE: &[Constraint] = &[
    on(
        "transit_router_route_table_name",
        Name(&NAME),
        "CreateTransitRouterRouteTable.TransitRouterRouteTableName",
    ),
    on(
        "transit_router_route_table_description",
        Name(&DESCRIPTION),
        "CreateTransitRouterRouteTable.TransitRouterRouteTableDescription",
    ),
];

pub(super) static VPC_ATTACHMENT: &[Constraint] = &[
    on(
        "transit_router_vpc_attachment_name|transit_router_attachment_name",
        Name(&NAME),
        "CreateTransitRouterVpcAttachment.TransitRouterAttachmentName",
    ),
    on(
        "transit_router_attachment_description",
        Name(&DESCRIPTION),
        "CreateTransitRouterVpcAttachment.TransitRouterAttachmentDescription",
    ),
    on(
        "zone_mappings",
        Count(0, 10),
        "CreateTransitRouterVpcAttachment.ZoneMappings",
    ),
    on(
        "zone_id",
        SameAs("vswitch_id>zone_id|availability_zone"),
        "CreateTransitRouterVpcAttachment.ZoneMappings.VSwitchId",
    )
    .in_each("zone_mappings"),
    on(
        "vpc_id",
        SameAs("zone_mappings.vswitch_id>vpc_id"),
        "CreateTransitRouterVpcAttachment.VpcId",
    ),
];

pub(super) static PEER_ATTACHMENT: &[Constraint] = &[on(
    "transit_router_peer_attachment_name|transit_router_attachment_name",
    Name(&NAME),
    "CreateTransitRouterPeerAttachment.TransitRouterAttachmentName",
)];

pub(super) static ROUTE_ENTRY: &[Constraint] = &[
    on(
        "transit_router_route_entry_destination_cidr_block",
        Format(Addresses),
        "CreateTransitRouterRouteEntry.TransitRouterRouteEntryDestinationCidrBlock",
    ),
    on(
        "transit_router_route_entry_next_hop_id",
        Set,
        "CreateTransitRouterRouteEntry.TransitRouterRouteEntryNextHopType",
    )
    .when(&[Is(
        "transit_router_route_entry_next_hop_type",
        &["Attachment"],
    )]),
    on(
        "transit_router_route_entry_name",
        Name(&NAME),
        "CreateTransitRouterRouteEntry.TransitRouterRouteEntryName",
    ),
    on(
        "transit_router_route_entry_description",
        Name(&DESCRIPTION),
        "CreateTransitRouterRouteEntry.TransitRouterRouteEntryDescription",
    ),
];

pub(super) static ASSOCIATION: &[Constraint] = &[
    // A peer attachment joins two transit routers, and has one association on each.
    on(
        "transit_router_attachment_id",
        UniquePer(&["transit_router_route_table_id>transit_router_id"]),
        "AssociateTransitRouterAttachmentWithRouteTable",
    ),
];

pub(super) static PROPAGATION: &[Constraint] = &[on(
    "transit_router_attachment_id",
    UniquePer(&["transit_router_route_table_id"]),
    "EnableTransitRouterRouteTablePropagation",
)];
