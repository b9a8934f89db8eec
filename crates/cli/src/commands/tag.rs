//! `rostf tag`.

use rostf_stacks::{TagChange, Tags};
use serde_json::json;

use super::Context;
use crate::error::{Error, Status};
use crate::report::table;
use crate::stacks::{StackArgs, pairs, with_stacks};

/// Set, remove or show a stack's tags
///
/// The template sees them in ALIYUN__Tags from the next deployment on.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf tag web team=db stage=prod
  rostf tag web --remove stage")]
pub(crate) struct Args {
    #[command(flatten)]
    stack: StackArgs,

    /// Tags to add or change
    #[arg(value_name = "KEY=VALUE")]
    set: Vec<String>,

    /// A tag to remove
    #[arg(long, value_name = "KEY")]
    remove: Vec<String>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let set = Tags::new(pairs("`tag`", &args.set)?)?;
    with_stacks(context, async |stacks| {
        let stack = stacks.find(&args.stack).await?.stack_id;
        if !args.remove.is_empty() {
            stacks
                .backend
                .tag(&stack, TagChange::Remove(args.remove))
                .await?;
        }
        if !args.set.is_empty() {
            stacks.backend.tag(&stack, TagChange::Set(set)).await?;
        }
        let tags = stacks.backend.details(&stack).await?.tags;
        let rows = tags
            .iter()
            .map(|tag| [tag.key.as_str().into(), tag.value.as_str().into()]);
        let text = || table(["Tag", "Value"], rows).unwrap_or_else(|| "No tags.\n".into());
        stacks.output.result(&json!({"Tags": tags}), text)?;
        Ok(Status::Success)
    })
}
