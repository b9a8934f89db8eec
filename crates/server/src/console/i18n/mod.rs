//! The text of the console, in each supported language.

mod labels;
mod messages;
mod team_labels;

pub(super) use self::labels::Badge;
pub(super) use self::messages::Messages;
