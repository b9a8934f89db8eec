//! The constraints, in one file for each product.
//!
//! Each one comes from the documentation of the API field that it names, as the official Python
//! SDKs carry it. Where releases of that documentation disagree, the table has the looser rule,
//! because a false error in a rehearsal costs more trust than a missed one.

mod ack;
mod cen;
mod database;
mod dns;
mod ecs;
mod ess;
mod load_balancer;
mod nas;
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
        "alidns_record" | "dns_record" => dns::RECORD,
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
        "ecs_instance_set" => ecs::INSTANCE_SET,
        "ecs_invocation" => ecs::INVOCATION,
        "ecs_key_pair" | "key_pair" => ecs::KEY_PAIR,
        "ecs_network_interface" | "network_interface" => ecs::NETWORK_INTERFACE,
        "ecs_network_interface_attachment" | "network_interface_attachment" => {
            ecs::NETWORK_INTERFACE_ATTACHMENT
        }
        "ecs_snapshot" | "snapshot" => ecs::SNAPSHOT,
        "eip" | "eip_address" => vpc::EIP,
        "eip_association" => vpc::EIP_ASSOCIATION,
        "ess_scaling_configuration" => ess::CONFIGURATION,
        "ess_scaling_group" => ess::GROUP,
        "ess_scaling_rule" => ess::RULE,
        "ess_scheduled_task" => ess::SCHEDULED_TASK,
        "forward_entry" => vpc::DNAT_ENTRY,
        "instance" => ecs::INSTANCE,
        "kvstore_account" => database::REDIS_ACCOUNT,
        "kvstore_instance" => database::REDIS_INSTANCE,
        "log_project" => sls::PROJECT,
        "log_store" => sls::STORE,
        "mongodb_instance" => database::MONGODB_INSTANCE,
        "nas_access_group" => nas::ACCESS_GROUP,
        "nas_access_rule" => nas::ACCESS_RULE,
        "nas_file_system" => nas::FILE_SYSTEM,
        "nas_mount_target" => nas::MOUNT_TARGET,
        "nat_gateway" => vpc::NAT_GATEWAY,
        "nlb_load_balancer" => load_balancer::NLB,
        "nlb_server_group" => load_balancer::NLB_SERVER_GROUP,
        "oss_bucket" => oss::BUCKET,
        "polardb_account" => database::POLARDB_ACCOUNT,
        "polardb_cluster" => database::POLARDB_CLUSTER,
        "polardb_database" => database::POLARDB_DATABASE,
        "ram_group" => ram::GROUP,
        "ram_policy" => ram::POLICY,
        "ram_role" => ram::ROLE,
        "ram_user" => ram::USER,
        "route_entry" => vpc::ROUTE_ENTRY,
        "route_table" => vpc::ROUTE_TABLE,
        "route_table_attachment" => vpc::ROUTE_TABLE_ATTACHMENT,
        "security_group" => ecs::SECURITY_GROUP,
        "security_group_rule" => ecs::SECURITY_GROUP_RULE,
        "slb" | "slb_load_balancer" => load_balancer::CLB,
        "slb_listener" => load_balancer::CLB_LISTENER,
        "snat_entry" => vpc::SNAT_ENTRY,
        "vpc" => vpc::VPC,
        "vswitch" => vpc::VSWITCH,
        _ => &[],
    }
}
