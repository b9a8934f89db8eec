//! Elastic Compute Service (ECS).

use crate::rules::cloud::constraint::Condition::{Is, IsOrUnset};
use crate::rules::cloud::constraint::Requirement::{
    Count, Format, Name, OneOf, Password, Range, SameAs, Set, Tags, UniquePer, Unset,
    UsableAddressOf,
};
use crate::rules::cloud::constraint::{Condition, Constraint, on};
use crate::rules::cloud::format::Format::{Addresses, Base64, HostName, Ipv4Address, PortRange};
use crate::rules::cloud::name::Characters::{Letters, Words};
use crate::rules::cloud::{name, password};

pub(super) const PASSWORD: password::Password = password::Password {
    max_length: 30,
    signs: "()`~!@#$%^&*-_+=|{}[]:;'\"<>,.?/\\",
};
const DESCRIPTION: name::Name = name::Name::of_length(2, 256);
const NAME: name::Name = name::Name::of_length(2, 128).made_of(Words(":_.-"));
const GROUP_NAME: name::Name = NAME.starting_with(Letters);
const INSTANCE_NAME: name::Name = NAME.made_of(Words(":_.-[],"));
const PROTOCOLS_WITH_PORTS: Condition = Is("ip_protocol", &["tcp", "udp"]);

pub(super) static INSTANCE: &[Constraint] = &[
    on(
        "instance_name",
        Name(&INSTANCE_NAME),
        "RunInstances.InstanceName",
    ),
    on(
        "description",
        Name(&DESCRIPTION),
        "RunInstances.Description",
    ),
    on("host_name", Format(HostName), "RunInstances.HostName"),
    on("password", Password(&PASSWORD), "RunInstances.Password"),
    on("password", Unset, "RunInstances.PasswordInherit")
        .when(&[Is("password_inherit", &["true"])]),
    on(
        "internet_max_bandwidth_out",
        Range(0, 100),
        "RunInstances.InternetMaxBandwidthOut",
    ),
    on(
        "availability_zone",
        SameAs("vswitch_id>zone_id|availability_zone"),
        "RunInstances.ZoneId",
    ),
    on(
        "security_groups>vpc_id",
        SameAs("vswitch_id>vpc_id"),
        "RunInstances.VSwitchId",
    ),
    on(
        "private_ip",
        Format(Ipv4Address),
        "RunInstances.PrivateIpAddress",
    ),
    on(
        "private_ip",
        UsableAddressOf("vswitch_id>cidr_block"),
        "RunInstances.PrivateIpAddress",
    ),
    on(
        "private_ip",
        UniquePer(&["vswitch_id"]),
        "RunInstances.PrivateIpAddress",
    ),
    on(
        "system_disk_name",
        Name(&NAME),
        "RunInstances.SystemDisk.DiskName",
    ),
    on(
        "system_disk_size",
        Range(20, 2048),
        "RunInstances.SystemDisk.Size",
    )
    .when(&[IsOrUnset(
        "system_disk_category",
        &["cloud_efficiency", "cloud_ssd"],
    )]),
    on(
        "system_disk_size",
        Range(20, 2048),
        "RunInstances.SystemDisk.Size",
    )
    .when(&[
        Is("system_disk_category", &["cloud_essd"]),
        IsOrUnset("system_disk_performance_level", &["PL1"]),
    ]),
    on(
        "system_disk_size",
        Range(461, 2048),
        "RunInstances.SystemDisk.Size",
    )
    .when(&[
        Is("system_disk_category", &["cloud_essd"]),
        Is("system_disk_performance_level", &["PL2"]),
    ]),
    on(
        "system_disk_size",
        Range(1261, 2048),
        "RunInstances.SystemDisk.Size",
    )
    .when(&[
        Is("system_disk_category", &["cloud_essd"]),
        Is("system_disk_performance_level", &["PL3"]),
    ]),
    on(
        "system_disk_size",
        Range(1, 2048),
        "RunInstances.SystemDisk.Size",
    ),
    on("name", Name(&NAME), "RunInstances.DataDisk.DiskName").in_each("data_disks"),
    on("size", Range(20, 32768), "RunInstances.DataDisk.Size")
        .when(&[IsOrUnset("category", &["cloud_efficiency", "cloud_ssd"])])
        .in_each("data_disks"),
    on("size", Range(20, 65536), "RunInstances.DataDisk.Size")
        .when(&[
            Is("category", &["cloud_essd"]),
            IsOrUnset("performance_level", &["PL1"]),
        ])
        .in_each("data_disks"),
    on("size", Range(461, 65536), "RunInstances.DataDisk.Size")
        .when(&[
            Is("category", &["cloud_essd"]),
            Is("performance_level", &["PL2"]),
        ])
        .in_each("data_disks"),
    on("size", Range(1261, 65536), "RunInstances.DataDisk.Size")
        .when(&[
            Is("category", &["cloud_essd"]),
            Is("performance_level", &["PL3"]),
        ])
        .in_each("data_disks"),
    on("size", Range(1, 65536), "RunInstances.DataDisk.Size").in_each("data_disks"),
    on("data_disks", Count(0, 16), "RunInstances.DataDisk"),
    on("tags", Tags, "RunInstances.Tag"),
];

pub(super) static INSTANCE_SET: &[Constraint] = &[
    on("password", Password(&PASSWORD), "RunInstances.Password"),
    on(
        "zone_id",
        SameAs("vswitch_id>zone_id|availability_zone"),
        "RunInstances.ZoneId",
    ),
    on(
        "security_group_ids>vpc_id",
        SameAs("vswitch_id>vpc_id"),
        "RunInstances.VSwitchId",
    ),
    on("tags", Tags, "RunInstances.Tag"),
];

pub(super) static NETWORK_INTERFACE: &[Constraint] = &[
    on(
        "network_interface_name|name",
        Name(&NAME),
        "CreateNetworkInterface.NetworkInterfaceName",
    ),
    on(
        "description",
        Name(&DESCRIPTION),
        "CreateNetworkInterface.Description",
    ),
    on(
        "primary_ip_address|private_ip",
        UsableAddressOf("vswitch_id>cidr_block"),
        "CreateNetworkInterface.PrimaryIpAddress",
    ),
    on(
        "security_group_ids|security_groups>vpc_id",
        SameAs("vswitch_id>vpc_id"),
        "CreateNetworkInterface.SecurityGroupIds",
    ),
];

pub(super) static NETWORK_INTERFACE_ATTACHMENT: &[Constraint] = &[
    on(
        "network_interface_id",
        UniquePer(&[]),
        "AttachNetworkInterface",
    ),
    on(
        "network_interface_id>vswitch_id>vpc_id",
        SameAs("instance_id>vswitch_id>vpc_id"),
        "AttachNetworkInterface",
    ),
    on(
        "network_interface_id>vswitch_id>zone_id|availability_zone",
        SameAs("instance_id>vswitch_id>zone_id|availability_zone"),
        "AttachNetworkInterface",
    ),
];

pub(super) static SNAPSHOT: &[Constraint] = &[
    on(
        "snapshot_name|name",
        Name(&GROUP_NAME),
        "CreateSnapshot.SnapshotName",
    ),
    on(
        "retention_days",
        Range(1, 65536),
        "CreateSnapshot.RetentionDays",
    ),
];

pub(super) static DISK: &[Constraint] = &[
    on("disk_name|name", Name(&GROUP_NAME), "CreateDisk.DiskName"),
    on("description", Name(&DESCRIPTION), "CreateDisk.Description"),
    on("size", Range(20, 32768), "CreateDisk.Size")
        .when(&[Is("category", &["cloud_efficiency", "cloud_ssd"])]),
    on("size", Range(20, 65536), "CreateDisk.Size").when(&[
        Is("category", &["cloud_essd"]),
        IsOrUnset("performance_level", &["PL1"]),
    ]),
    on("size", Range(461, 65536), "CreateDisk.Size").when(&[
        Is("category", &["cloud_essd"]),
        Is("performance_level", &["PL2"]),
    ]),
    on("size", Range(1261, 65536), "CreateDisk.Size").when(&[
        Is("category", &["cloud_essd"]),
        Is("performance_level", &["PL3"]),
    ]),
    on("size", Range(1, 65536), "CreateDisk.Size"),
    on("tags", Tags, "CreateDisk.Tag"),
];

pub(super) static DISK_ATTACHMENT: &[Constraint] = &[on(
    "disk_id>zone_id|availability_zone",
    SameAs("instance_id>vswitch_id>zone_id|availability_zone"),
    "AttachDisk.DiskId",
)];

pub(super) static SECURITY_GROUP: &[Constraint] = &[
    on(
        "security_group_name|name",
        Name(&GROUP_NAME),
        "CreateSecurityGroup.SecurityGroupName",
    ),
    on(
        "description",
        Name(&DESCRIPTION),
        "CreateSecurityGroup.Description",
    ),
    on("tags", Tags, "CreateSecurityGroup.Tag"),
];

pub(super) static SECURITY_GROUP_RULE: &[Constraint] = &[
    on(
        "port_range",
        Format(PortRange),
        "AuthorizeSecurityGroup.PortRange",
    )
    .when(&[PROTOCOLS_WITH_PORTS]),
    // The protocol `all` is left out: working templates give it ports, which the provider drops.
    on(
        "port_range",
        OneOf(&["-1/-1"]),
        "AuthorizeSecurityGroup.PortRange",
    )
    .when(&[Is("ip_protocol", &["icmp", "gre"])]),
    on("port_range", Set, "AuthorizeSecurityGroup.PortRange").when(&[PROTOCOLS_WITH_PORTS]),
    on(
        "cidr_ip|ipv6_cidr_ip",
        Format(Addresses),
        "AuthorizeSecurityGroup.SourceCidrIp",
    ),
    on("priority", Range(1, 100), "AuthorizeSecurityGroup.Priority"),
    on(
        "nic_type",
        OneOf(&["intranet"]),
        "AuthorizeSecurityGroup.NicType",
    )
    .when(&[Condition::Refers("security_group_id>vpc_id")]),
    on("source_security_group_id", Unset, "AuthorizeSecurityGroup")
        .when(&[Is("security_group_id>security_group_type", &["enterprise"])]),
    on(
        "description",
        Name(&name::Name::of_length(1, 512)),
        "AuthorizeSecurityGroup.Description",
    ),
];

pub(super) static KEY_PAIR: &[Constraint] = &[on(
    "key_pair_name|key_name",
    Name(&GROUP_NAME),
    "CreateKeyPair.KeyPairName",
)];

pub(super) static COMMAND: &[Constraint] = &[
    on(
        "command_content",
        Format(Base64(24 * 1024)),
        "CreateCommand.CommandContent",
    ),
    on(
        "name",
        Name(&name::Name::of_length(1, 128)),
        "CreateCommand.Name",
    ),
    on(
        "description",
        Name(&name::Name::of_length(1, 512)),
        "CreateCommand.Description",
    ),
    on(
        "working_dir",
        Name(&name::Name::of_length(1, 200)),
        "CreateCommand.WorkingDir",
    ),
];

pub(super) static INVOCATION: &[Constraint] = &[
    on(
        "username",
        Name(&name::Name::of_length(1, 255)),
        "InvokeCommand.Username",
    ),
    on("frequency", Set, "InvokeCommand.RepeatMode").when(&[Is("repeat_mode", &["Period"])]),
];
