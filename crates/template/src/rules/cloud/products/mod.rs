//! The constraints, in one file for each product.
//!
//! Each one comes from the documentation of the API field that it names, as the official Python
//! SDKs carry it. Where releases of that documentation disagree, the table has the looser rule,
//! because a false error in a rehearsal costs more trust than a missed one.

mod ack;
mod cen;
mod database;
mod ecs;
mod ess;
mod load_balancer;
mod oss;
mod ram;
mod sls;
#[cfg(test)]
pub(super) mod testing;
mod vpc;

use super::constraint::Constraint;

/// The constraints of a resource type.
pub(super) fn constraints(type_name: &str) -> &'static [Constraint] {
    match type_name.strip_prefix("alicloud_").unwrap_or_default() {
        "alb_listener" => load_balancer::ALB_LISTENER,
        "alb_load_balancer" => load_balancer::ALB,
        "alb_server_group" => load_balancer::ALB_SERVER_GROUP,
        "cen_instance" => cen::INSTANCE,
        "cen_transit_router" => cen::TRANSIT_ROUTER,
        "cen_transit_router_peer_attachment" => cen::PEER_ATTACHMENT,
        "cen_transit_router_route_entry" => cen::ROUTE_ENTRY,
        "cen_transit_router_route_table" => cen::ROUTE_TABLE,
        "cen_transit_router_route_table_association" => cen::ASSOCIATION,
        "cen_transit_router_route_table_propagation" => cen::PROPAGATION,
        "cen_transit_router_vpc_attachment" => cen::VPC_ATTACHMENT,
        "cs_managed_kubernetes" => ack::CLUSTER,
        "db_account" | "rds_account" => database::RDS_ACCOUNT,
        "db_connection" => database::RDS_CONNECTION,
        "db_database" => database::RDS_DATABASE,
        "db_instance" => database::RDS_INSTANCE,
        "disk" | "ecs_disk" => ecs::DISK,
        "disk_attachment" | "ecs_disk_attachment" => ecs::DISK_ATTACHMENT,
        "ecs_command" => ecs::COMMAND,
        "ecs_invocation" => ecs::INVOCATION,
        "ecs_key_pair" | "key_pair" => ecs::KEY_PAIR,
        "eip" | "eip_address" => vpc::EIP,
        "ess_scaling_configuration" => ess::CONFIGURATION,
        "ess_scaling_group" => ess::GROUP,
        "ess_scaling_rule" => ess::RULE,
        "ess_scheduled_task" => ess::SCHEDULED_TASK,
        "forward_entry" => vpc::DNAT_ENTRY,
        "instance" => ecs::INSTANCE,
        "kvstore_instance" => database::REDIS_INSTANCE,
        "log_project" => sls::PROJECT,
        "log_store" => sls::STORE,
        "nat_gateway" => vpc::NAT_GATEWAY,
        "oss_bucket" => oss::BUCKET,
        "polardb_account" => database::POLARDB_ACCOUNT,
        "polardb_cluster" => database::POLARDB_CLUSTER,
        "polardb_database" => database::POLARDB_DATABASE,
        "ram_policy" => ram::POLICY,
        "ram_role" => ram::ROLE,
        "ram_user" => ram::USER,
        "route_entry" => vpc::ROUTE_ENTRY,
        "route_table" => vpc::ROUTE_TABLE,
        "route_table_attachment" => vpc::ROUTE_TABLE_ATTACHMENT,
        "security_group" => ecs::SECURITY_GROUP,
        "security_group_rule" => ecs::SECURITY_GROUP_RULE,
        "slb" | "slb_load_balancer" => load_balancer::CLB,
        "snat_entry" => vpc::SNAT_ENTRY,
        "vpc" => vpc::VPC,
        "vswitch" => vpc::VSWITCH,
        _ => &[],
    }
}
