//! The alicloud provider: how its errors are shown.

mod errors;
