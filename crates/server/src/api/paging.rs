//! The two kinds of paging in the ROS API: by page number, and by `NextToken`.

use rostf_stacks::{Page, Paged};
use serde::Serialize;
use serde_json::{Value, json};

use crate::rpc::{ApiError, Parameters};

/// Paging with the parameters `PageNumber` and `PageSize`.
pub(super) struct NumberPaging {
    number: u32,
    size: u32,
}

impl NumberPaging {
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

    /// Builds the response. The field `name` holds the items of this page.
    pub(super) fn response<T, D: Serialize>(
        &self,
        name: &str,
        found: &Paged<T>,
        to_document: impl Fn(&T) -> D,
    ) -> Value {
        let items: Vec<_> = found.items.iter().map(to_document).collect();
        json!({
            name: items,
            "PageNumber": self.number,
            "PageSize": self.size,
            "TotalCount": found.total,
        })
    }
}

/// Paging with the parameters `NextToken` and `MaxResults`.
///
/// A token has the form `OFFSET-LIST_ID`. The list id prevents the use of a token with another
/// list.
pub(super) struct TokenPaging {
    list_id: String,
    page: Page,
}

impl TokenPaging {
    /// Reads the paging parameters. Returns `None` if the token belongs to another list.
    pub(super) fn read_if_same_list(
        parameters: &Parameters,
        list_id: impl ToString,
    ) -> Result<Option<Self>, ApiError> {
        let list_id = list_id.to_string();
        let limit = parameters.number("MaxResults", 1..=100)?.unwrap_or(50);
        let (offset, given) = match parameters.text("NextToken") {
            None => (0, &*list_id),
            Some(token) => {
                let halves = token
                    .split_once('-')
                    .and_then(|(n, rest)| Some((n.parse().ok()?, rest)));
                halves.ok_or_else(invalid_token)?
            }
        };
        Ok((given == list_id).then_some(Self {
            list_id,
            page: Page { offset, limit },
        }))
    }

    /// Reads the paging parameters. A token that belongs to another list is an error.
    pub(super) fn read(parameters: &Parameters, list_id: &str) -> Result<Self, ApiError> {
        Self::read_if_same_list(parameters, list_id)?.ok_or_else(invalid_token)
    }

    pub(super) fn page(&self) -> Page {
        self.page
    }

    /// Builds the response. The field `name` holds the items of this page, and `NextToken` is set
    /// if there are more.
    pub(super) fn response<T, D: Serialize>(
        &self,
        name: &str,
        found: &Paged<T>,
        to_document: impl Fn(&T) -> D,
    ) -> Value {
        let mut response = json!({name: found.items.iter().map(to_document).collect::<Vec<_>>()});
        let next = u64::from(self.page.offset) + u64::from(self.page.limit);
        if next < found.total {
            response["NextToken"] = format!("{next}-{}", self.list_id).into();
        }
        response
    }
}

fn invalid_token() -> ApiError {
    ApiError::invalid("NextToken was not returned by this action.")
}

/// Takes one page from a list that is already in memory.
pub(super) fn page_of<T>(all: impl IntoIterator<Item = T>, page: Page) -> Paged<T> {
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

/// The result of a filter that nothing can match.
pub(super) fn empty_page<T>() -> Paged<T> {
    Paged {
        items: Vec::new(),
        total: 0,
    }
}
