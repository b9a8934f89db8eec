//! Timestamps, in the forms that the database stores and that ROS prints.

use std::fmt;
use std::str::FromStr;

use jiff::tz::TimeZone;
use serde::{Serialize, Serializer};

use super::error::Result;

/// A time with millisecond precision. It displays as in ROS: in UTC, without a `Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(i64);

impl Timestamp {
    /// The current time on this machine's clock.
    pub fn now() -> Self {
        Self(jiff::Timestamp::now().as_millisecond())
    }

    /// The current time plus `wait`.
    pub(crate) fn after(wait: std::time::Duration) -> Self {
        Self(
            Self::now()
                .0
                .saturating_add(wait.as_millis().try_into().unwrap_or(i64::MAX)),
        )
    }

    /// The time that is `millis` milliseconds after the Unix epoch.
    pub fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// The milliseconds since the Unix epoch.
    pub fn millis(self) -> i64 {
        self.0
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = jiff::Timestamp::from_millisecond(self.0).unwrap_or_default();
        time.strftime("%Y-%m-%dT%H:%M:%S").fmt(f)
    }
}

impl FromStr for Timestamp {
    type Err = jiff::Error;

    /// Parses RFC 3339. A time without a zone is read as UTC.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let time = text
            .parse()
            .or_else(|_| TimeZone::UTC.to_timestamp(text.parse()?))?;
        Ok(Self(time.as_millisecond()))
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_any_zone_and_writes_utc_without_one() {
        for text in [
            "2020-09-16T08:21:40",
            "2020-09-16T08:21:40Z",
            "2020-09-16T16:21:40+08:00",
        ] {
            assert_eq!(
                text.parse::<Timestamp>().unwrap().to_string(),
                "2020-09-16T08:21:40"
            );
        }
    }
}
