//! Functions for networks, time and availability zones.

use ipnet::Ipv4Net;
use jiff::Timestamp;
use jiff::tz::{self, TimeZone};
use serde_json::Value;

use super::{CallError, CallResult, Context, bounded, check_result_size, items, text};

pub(super) fn cidr(arguments: &Value, _: Context<'_>) -> CallResult {
    let block: Ipv4Net = text(&arguments[0])
        .parse()
        .map_err(|_| "the block must be an IPv4 network such as 10.0.0.0/16")?;
    let count = bounded(&arguments[1], "the count", 1, 256)? as usize;
    let bits = bounded(&arguments[2], "the number of bits", 0, 32)? as u8;
    let subnets = block.subnets(32 - bits).into_iter().flatten().take(count);
    let subnets: Vec<_> = subnets.map(|subnet| subnet.to_string()).collect();
    if subnets.len() < count {
        return Err("the subnets do not fit in the block".into());
    }
    Ok(subnets.into())
}

pub(super) fn format_time(argument: &Value, context: Context<'_>) -> CallResult {
    let (format, zone) = match (argument, items(argument)) {
        (Value::String(format), _) | (_, [Value::String(format)]) => (format, TimeZone::UTC),
        (_, [Value::String(format), Value::String(zone)]) => (format, time_zone(zone, context)?),
        _ => return Err("it takes a format, or a list of a format and a time zone".into()),
    };
    // No directive is padded to more than 255 characters.
    check_result_size(format.matches('%').count() * usize::from(u8::MAX))?;
    // In ROS, `%f` is always six digits.
    let format: Vec<_> = format
        .split("%%")
        .map(|part| part.replace("%f", "%6f"))
        .collect();
    jiff::fmt::strtime::format(format.join("%%"), &Timestamp::now().to_zoned_datetime(zone))
        .map(Value::from)
        .map_err(|error| CallError::detailed("the format is not valid", error))
}

fn time_zone(name: &str, context: Context<'_>) -> Result<TimeZone, CallError> {
    TimeZone::get(name).map_err(
        |_| match (tz::db().is_definitively_empty(), context.stack) {
            (false, _) => CallError::detailed("the time zone is unknown", name),
            // Leave the result unknown, so that a check gives the same result on every machine.
            (true, None) => CallError::Unknown,
            (true, Some(_)) => "this machine has no time zone database".into(),
        },
    )
}

pub(super) fn zones(region: &Value, context: Context<'_>) -> CallResult {
    let stack = context.stack.ok_or(CallError::Unknown)?;
    let region = match text(region) {
        "" => &stack.region,
        region => region,
    };
    let zones = stack.zones.get(region).ok_or_else(|| {
        let cause =
            "rostf does not ask the cloud for zones, and none are configured for the region";
        CallError::detailed(cause, region)
    })?;
    Ok(zones.clone().into())
}

/// ROS accepts this function in a template, but it applies only to the modules of native templates.
/// So a check passes and an evaluation fails.
pub(super) fn transform_namespace(_: &Value, context: Context<'_>) -> CallResult {
    context.stack.ok_or(CallError::Unknown)?;
    Err("it applies only to the modules of native ROS templates".into())
}
