//! Pagination of lists.

/// A range of the items of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    /// How many items to skip.
    pub offset: u32,
    /// How many items to return at most.
    pub limit: u32,
}

impl Page {
    /// The whole list.
    pub const ALL: Self = Self {
        offset: 0,
        limit: u32::MAX,
    };

    /// Only the first item of the list.
    pub const FIRST_ITEM: Self = Self {
        offset: 0,
        limit: 1,
    };
}

/// The items in a [`Page`], and the length of the whole list.
#[derive(Clone, Debug)]
pub struct Paged<T> {
    pub items: Vec<T>,
    pub total: u64,
}
