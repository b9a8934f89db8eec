//! ApsaraDB RDS, PolarDB, Tair (Redis) and MongoDB.

use crate::rules::cloud::constraint::Condition::Is;
use crate::rules::cloud::constraint::Requirement::{
    Format, MultipleOf, Name, OneOf, Password, Range, SameAs, UniquePer, UsableAddressOf,
};
use crate::rules::cloud::constraint::{Constraint, on};
use crate::rules::cloud::format::Format::Addresses;
use crate::rules::cloud::name::Characters::{Ascii, Except, Letters, Lowercase};
use crate::rules::cloud::{name, password};

const PASSWORD: password::Password = password::Password {
    max_length: 32,
    signs: "!@#$%^&*()_+-=",
};
const DESCRIPTION: name::Name = name::Name::of_length(2, 256);
const RDS_ACCOUNT_NAME: name::Name = name::Name::of_length(2, 64)
    .starting_with(Letters)
    .made_of(Ascii("_"))
    .other_than(&["root", "admin"]);
const RDS_DATABASE_NAME: name::Name = name::Name::of_length(2, 64)
    .starting_with(Letters)
    .made_of(Ascii("_-"))
    .ending_with(Ascii(""))
    .other_than(&["mysql", "information_schema", "performance_schema"]);
const POLARDB_ACCOUNT_NAME: name::Name = name::Name::of_length(2, 16)
    .starting_with(Letters)
    .made_of(Lowercase("_"))
    .ending_with(Lowercase(""))
    .other_than(&["root", "admin"]);
const POLARDB_DATABASE_NAME: name::Name = name::Name::of_length(1, 64)
    .starting_with(Letters)
    .made_of(Lowercase("_-"))
    .ending_with(Lowercase(""))
    .other_than(&["mysql", "test"]);
const REDIS_ACCOUNT_NAME: name::Name = name::Name::of_length(1, 100)
    .starting_with(Letters)
    .made_of(Lowercase("_"));
const REDIS_NAME: name::Name = name::Name::of_length(2, 80)
    .starting_with(Letters)
    .made_of(Except("@/:=<>{}[] "));

pub(super) static RDS_INSTANCE: &[Constraint] = &[
    on(
        "instance_name",
        Name(&DESCRIPTION.starting_with(Letters)),
        "CreateDBInstance.DBInstanceDescription",
    ),
    on(
        "instance_storage",
        MultipleOf(5),
        "CreateDBInstance.DBInstanceStorage",
    ),
    on(
        "engine_version",
        OneOf(&["5.5", "5.6", "5.7", "8.0", "8.4"]),
        "CreateDBInstance.EngineVersion",
    )
    .when(&[Is("engine", &["MySQL"])]),
    on(
        "engine_version",
        OneOf(&[
            "9.4", "10.0", "11.0", "12.0", "13.0", "14.0", "15.0", "16.0", "17.0", "18.0",
        ]),
        "CreateDBInstance.EngineVersion",
    )
    .when(&[Is("engine", &["PostgreSQL"])]),
    on("port", Range(1000, 65534), "CreateDBInstance.Port"),
    on(
        "security_ips",
        Format(Addresses),
        "CreateDBInstance.SecurityIPList",
    ),
    on(
        "zone_id",
        SameAs("vswitch_id>zone_id|availability_zone"),
        "CreateDBInstance.ZoneId",
    ),
    on(
        "vpc_id",
        SameAs("vswitch_id>vpc_id"),
        "CreateDBInstance.VSwitchId",
    ),
    on(
        "private_ip_address",
        UsableAddressOf("vswitch_id>cidr_block"),
        "CreateDBInstance.PrivateIpAddress",
    ),
];

pub(super) static RDS_ACCOUNT: &[Constraint] = &[
    on(
        "account_name|name",
        Name(&RDS_ACCOUNT_NAME),
        "CreateAccount.AccountName",
    ),
    on(
        "account_name|name",
        UniquePer(&["db_instance_id|instance_id"]),
        "CreateAccount.AccountName",
    ),
    on(
        "account_password|password",
        Password(&PASSWORD),
        "CreateAccount.AccountPassword",
    ),
    on(
        "account_description|description",
        Name(&DESCRIPTION),
        "CreateAccount.AccountDescription",
    ),
];

pub(super) static RDS_DATABASE: &[Constraint] = &[
    on(
        "data_base_name|name",
        Name(&RDS_DATABASE_NAME),
        "CreateDatabase.DBName",
    ),
    on(
        "data_base_name|name",
        UniquePer(&["instance_id"]),
        "CreateDatabase.DBName",
    ),
    on(
        "description",
        Name(&DESCRIPTION),
        "CreateDatabase.DBDescription",
    ),
];

pub(super) static RDS_CONNECTION: &[Constraint] = &[on(
    "port",
    Range(1000, 65534),
    "AllocateInstancePublicConnection.Port",
)];

pub(super) static POLARDB_CLUSTER: &[Constraint] = &[
    on(
        "description",
        Name(&DESCRIPTION),
        "CreateDBCluster.DBClusterDescription",
    ),
    on(
        "db_version",
        OneOf(&["5.6", "5.7", "8.0"]),
        "CreateDBCluster.DBVersion",
    )
    .when(&[Is("db_type", &["MySQL"])]),
    on(
        "security_ips",
        Format(Addresses),
        "CreateDBCluster.SecurityIPList",
    ),
    on(
        "vpc_id",
        SameAs("vswitch_id>vpc_id"),
        "CreateDBCluster.VSwitchId",
    ),
];

pub(super) static POLARDB_ACCOUNT: &[Constraint] = &[
    on(
        "account_name",
        Name(&POLARDB_ACCOUNT_NAME),
        "CreateAccount.AccountName",
    ),
    on(
        "account_password",
        Password(&PASSWORD),
        "CreateAccount.AccountPassword",
    ),
    on(
        "account_description",
        Name(&DESCRIPTION),
        "CreateAccount.AccountDescription",
    ),
];

pub(super) static POLARDB_DATABASE: &[Constraint] = &[
    on(
        "db_name",
        Name(&POLARDB_DATABASE_NAME),
        "CreateDatabase.DBName",
    ),
    on(
        "db_description",
        Name(&DESCRIPTION),
        "CreateDatabase.DBDescription",
    ),
];

pub(super) static REDIS_INSTANCE: &[Constraint] = &[
    on(
        "db_instance_name|instance_name",
        Name(&REDIS_NAME),
        "CreateInstance.InstanceName",
    ),
    on("password", Password(&PASSWORD), "CreateInstance.Password"),
    on("port", Range(1, 65535), "CreateInstance.Port"),
    on(
        "security_ips",
        Format(Addresses),
        "ModifySecurityIps.SecurityIps",
    ),
    on(
        "private_ip",
        UsableAddressOf("vswitch_id>cidr_block"),
        "CreateInstance.PrivateIpAddress",
    ),
];

pub(super) static REDIS_ACCOUNT: &[Constraint] = &[
    on(
        "account_name",
        Name(&REDIS_ACCOUNT_NAME),
        "CreateAccount.AccountName",
    ),
    on(
        "account_password",
        Password(&PASSWORD),
        "CreateAccount.AccountPassword",
    ),
];

pub(super) static MONGODB_INSTANCE: &[Constraint] = &[
    on(
        "name",
        Name(&DESCRIPTION.starting_with(Letters)),
        "CreateDBInstance.DBInstanceDescription",
    ),
    on(
        "account_password",
        Password(&PASSWORD),
        "CreateDBInstance.AccountPassword",
    ),
    on(
        "security_ip_list",
        Format(Addresses),
        "CreateDBInstance.SecurityIPList",
    ),
];
