//! ROS's two styles of paging: by page number, and by a token for the next page.

use rostf_stacks::{Page, Paged};
use serde::Serialize;
use serde_json::{Value, json};

use crate::rpc::{ApiError, Parameters};

/// `PageNumber` and `PageSize`.
pub(super) struct Numbered {
    number: u32,
    size: u32,
}

impl Numbered {
    pub(super) fn read(parameters: &Parameters) -> Result<Self, ApiError> {
        Ok(Self {
            number: parameters
                .number("PageNumber", 1..=10_000_000)?
                .unwrap_or(1),
            size: parameters.number("PageSize", 1..=50)?.unwrap_or(10),
        })
    }

    pub(super) fn page(&self) -> Page {
        Page {
            offset: (self.number - 1) * self.size,
            limit: self.size,
        }
    }

    /// The reply that has the items of this page under `name`.
    pub(super) fn reply<T, D: Serialize>(
        &self,
        name: &str,
        found: &Paged<T>,
        show: impl Fn(&T) -> D,
    ) -> Value {
        let items: Vec<_> = found.items.iter().map(show).collect();
        json!({
            name: items,
            "PageNumber": self.number,
            "PageSize": self.size,
            "TotalCount": found.total,
        })
    }
}

/// `NextToken` and `MaxResults`. A token is an offset, and the edition of the list it is into.
pub(super) struct Continued {
    edition: String,
    page: Page,
}

impl Continued {
    /// The page asked for, or `None` if the token is of another edition.
    pub(super) fn of_edition(
        parameters: &Parameters,
        edition: impl ToString,
    ) -> Result<Option<Self>, ApiError> {
        let edition = edition.to_string();
        let limit = parameters.number("MaxResults", 1..=100)?.unwrap_or(50);
        let (offset, given) = match parameters.text("NextToken") {
            None => (0, &*edition),
            Some(token) => {
                let halves = token
                    .split_once('-')
                    .and_then(|(n, rest)| Some((n.parse().ok()?, rest)));
                halves.ok_or_else(foreign_token)?
            }
        };
        Ok((given == edition).then_some(Self {
            edition,
            page: Page { offset, limit },
        }))
    }

    /// The page asked for of the list called `name`, which has one edition.
    pub(super) fn read(parameters: &Parameters, name: &str) -> Result<Self, ApiError> {
        Self::of_edition(parameters, name)?.ok_or_else(foreign_token)
    }

    pub(super) fn page(&self) -> Page {
        self.page
    }

    /// The reply that has the items of this page under `name`, and a token if more follow.
    pub(super) fn reply<T, D: Serialize>(
        &self,
        name: &str,
        found: &Paged<T>,
        show: impl Fn(&T) -> D,
    ) -> Value {
        let mut reply = json!({name: found.items.iter().map(show).collect::<Vec<_>>()});
        let next = u64::from(self.page.offset) + u64::from(self.page.limit);
        if next < found.total {
            reply["NextToken"] = format!("{next}-{}", self.edition).into();
        }
        reply
    }
}

fn foreign_token() -> ApiError {
    ApiError::invalid("NextToken is not one that this action gave.")
}

/// One page of a list that is held whole.
pub(super) fn window<T>(all: impl IntoIterator<Item = T>, page: Page) -> Paged<T> {
    let all: Vec<_> = all.into_iter().collect();
    let total = all.len() as u64;
    let items = all
        .into_iter()
        .skip(page.offset as usize)
        .take(page.limit as usize);
    Paged {
        items: items.collect(),
        total,
    }
}
