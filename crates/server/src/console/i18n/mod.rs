//! The text of the console, in each supported language.

mod captions;
mod labels;
mod messages;
mod team_labels;

pub(super) use self::labels::Badge;
pub(super) use self::messages::Messages;
