//! `rostf list`.

use rostf_stacks::{Region, StackFilter, StackStatus};
use serde_json::json;

use super::Context;
use crate::error::{Error, Status};
use crate::report;
use crate::stacks::with_stacks;

/// List stacks, newest first
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf list
  rostf list 'web-*' --tag team=db
  rostf list --status DELETE_COMPLETE")]
pub(crate) struct Args {
    /// Only stacks with one of these names, in which * is any text
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Only stacks in this region
    #[arg(long)]
    region: Option<Region>,

    /// Only stacks with one of these statuses; deleted stacks show only this way
    #[arg(long = "status", value_name = "STATUS")]
    statuses: Vec<StackStatus>,

    /// Only stacks with all of these tags
    #[arg(long = "tag", value_name = "KEY[=VALUE]")]
    tags: Vec<String>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let tag = |tag: &String| match tag.split_once('=') {
        Some((key, value)) => (key.to_owned(), Some(value.to_owned())),
        None => (tag.clone(), None),
    };
    let mut filter = StackFilter::default();
    filter.tags = args.tags.iter().map(tag).collect();
    (filter.names, filter.region, filter.statuses) = (args.names, args.region, args.statuses);
    with_stacks(context, async |stacks| {
        let found = stacks.backend.list(&filter).await?;
        stacks
            .output
            .result(&json!({"Stacks": found}), || report::stack::list(&found))?;
        Ok(Status::Success)
    })
}
