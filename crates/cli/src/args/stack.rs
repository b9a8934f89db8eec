//! The arguments of commands that act on an existing stack.

use rostf_stacks::{Region, StackName};

#[derive(Debug, clap::Args)]
pub(crate) struct StackArgs {
    /// The stack's name, or the id of a deleted stack
    #[arg(value_name = "NAME")]
    pub(crate) stack: StackName,

    /// The stack's region; needed only if several regions have a stack with this name
    #[arg(long)]
    pub(crate) region: Option<Region>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ApprovalArgs {
    /// Do not ask for approval
    #[arg(long, short)]
    pub(crate) yes: bool,
}
