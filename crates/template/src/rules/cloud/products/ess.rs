//! Auto Scaling (ESS).

use crate::rules::cloud::constraint::Condition::{Is, IsOrUnset};
use crate::rules::cloud::constraint::Requirement::{
    AtMost, Name, OneOf, Password, Range, SameAs, Set,
};
use crate::rules::cloud::constraint::{Constraint, on};
use crate::rules::cloud::name;
use crate::rules::cloud::name::Characters::Words;

const NAME: name::Name = name::Name::of_length(2, 64)
    .starting_with(Words(""))
    .made_of(Words("_-."));

pub(super) static GROUP: &[Constraint] = &[
    on(
        "scaling_group_name",
        Name(&NAME),
        "CreateScalingGroup.ScalingGroupName",
    ),
    on("min_size", AtMost("max_size"), "CreateScalingGroup.MinSize"),
    on(
        "min_size",
        AtMost("desired_capacity"),
        "CreateScalingGroup.DesiredCapacity",
    ),
    on(
        "desired_capacity",
        AtMost("max_size"),
        "CreateScalingGroup.DesiredCapacity",
    ),
    on(
        "default_cooldown",
        Range(0, 86400),
        "CreateScalingGroup.DefaultCooldown",
    ),
    on(
        "on_demand_percentage_above_base_capacity",
        Range(0, 100),
        "CreateScalingGroup.OnDemandPercentageAboveBaseCapacity",
    ),
    on(
        "removal_policies",
        OneOf(&[
            "OldestInstance",
            "NewestInstance",
            "OldestScalingConfiguration",
            "CustomPolicy",
        ]),
        "CreateScalingGroup.RemovalPolicies",
    ),
    on(
        "vswitch_ids>vpc_id",
        SameAs("vswitch_ids>vpc_id"),
        "CreateScalingGroup.VSwitchIds",
    ),
];

pub(super) static CONFIGURATION: &[Constraint] = &[
    on(
        "scaling_configuration_name",
        Name(&NAME),
        "CreateScalingConfiguration.ScalingConfigurationName",
    ),
    on(
        "password",
        Password(&super::ecs::PASSWORD),
        "CreateScalingConfiguration.Password",
    ),
    on(
        "internet_max_bandwidth_out",
        Range(0, 100),
        "CreateScalingConfiguration.InternetMaxBandwidthOut",
    ),
    on(
        "size",
        Range(20, 32768),
        "CreateScalingConfiguration.DataDisks.Size",
    )
    .when(&[IsOrUnset("category", &["cloud_efficiency", "cloud_ssd"])])
    .in_each("data_disk"),
];

pub(super) static RULE: &[Constraint] = &[
    on(
        "scaling_rule_name",
        Name(&NAME),
        "CreateScalingRule.ScalingRuleName",
    ),
    on(
        "adjustment_value",
        Range(-1000, 1000),
        "CreateScalingRule.AdjustmentValue",
    )
    .when(&[Is("adjustment_type", &["QuantityChangeInCapacity"])]),
    on(
        "adjustment_value",
        Range(-100, 10000),
        "CreateScalingRule.AdjustmentValue",
    )
    .when(&[Is("adjustment_type", &["PercentChangeInCapacity"])]),
    on(
        "adjustment_value",
        Range(0, 2000),
        "CreateScalingRule.AdjustmentValue",
    )
    .when(&[Is("adjustment_type", &["TotalCapacity"])]),
    on("cooldown", Range(0, 86400), "CreateScalingRule.Cooldown"),
];

pub(super) static SCHEDULED_TASK: &[Constraint] = &[
    on(
        "scheduled_task_name",
        Name(&NAME),
        "CreateScheduledTask.ScheduledTaskName",
    ),
    on(
        "description",
        Name(&name::Name::of_length(2, 200)),
        "CreateScheduledTask.Description",
    ),
    on(
        "launch_expiration_time",
        Range(0, 1800),
        "CreateScheduledTask.LaunchExpirationTime",
    ),
    on(
        "min_value",
        AtMost("max_value"),
        "CreateScheduledTask.MinValue",
    ),
    on(
        "recurrence_value",
        Set,
        "CreateScheduledTask.RecurrenceType",
    )
    .when(&[Is(
        "recurrence_type",
        &["Daily", "Weekly", "Monthly", "Cron"],
    )]),
];
