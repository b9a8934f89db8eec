//! The arguments that several stack commands have in common.

use std::num::NonZeroU32;
use std::path::PathBuf;

use jiff::SignedDuration;
use rostf_stacks::{Proposal, Region, RoleName, StackName, Tags, Template};
use rostf_template::{Compiled, MAX_TEMPLATE_BYTES, Values};

use super::{Stacks, Subject};
use crate::commands::Context;
use crate::error::Error;
use crate::input::{self, Loaded, TemplateArgs};
use crate::simulation::{self, SimulateArgs};

#[derive(Debug, clap::Args)]
pub(crate) struct StackArgs {
    /// The stack's name, or the id of a deleted one
    #[arg(value_name = "NAME")]
    pub(crate) stack: StackName,

    /// Its region, if stacks in several have that name
    #[arg(long)]
    pub(crate) region: Option<Region>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ProposalArgs {
    #[command(flatten)]
    template: TemplateArgs,

    /// The stack's name
    #[arg(long, short)]
    pub(crate) name: StackName,

    /// The stack's region [default for a new stack: the configured one, else the aliyun
    /// profile's, else cn-hangzhou]
    #[arg(long)]
    pub(crate) region: Option<Region>,

    #[command(flatten)]
    values: ValueArgs,

    /// Keep the stack's earlier values for the parameters that are not given
    #[arg(long)]
    keep_values: bool,

    /// Stop the operation after this long, such as 90s, 30m or 2h [default: 1h]
    #[arg(long, value_name = "DURATION", value_parser = seconds)]
    timeout: Option<u64>,

    /// How many resources to work on at once; remembered [default: 10]
    #[arg(long, value_name = "N")]
    parallelism: Option<NonZeroU32>,

    /// Replace this resource even if it has not changed (an address or a logical id)
    #[arg(long, value_name = "RESOURCE")]
    replace: Vec<String>,

    /// Refuse to run on a later engine than the Transform names
    #[arg(long)]
    exact_engine: bool,

    /// Choose provider and module versions afresh, rather than keep the stack's
    #[arg(long)]
    upgrade: bool,

    /// Protect the stack from deletion
    #[arg(long)]
    protect: bool,

    /// The value of ALIYUN__ResourceGroupId
    #[arg(long, value_name = "ID")]
    resource_group: Option<String>,

    /// Assume this RAM role for this operation and the stack's later ones
    #[arg(long, value_name = "NAME")]
    ram_role: Option<RoleName>,

    #[command(flatten)]
    simulation: SimulateArgs,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ValueArgs {
    /// A parameter's value; wins over --params
    #[arg(short = 'p', long = "param", value_name = "KEY=VALUE")]
    values: Vec<String>,

    /// A file of values: a YAML or JSON map, ROS's ParameterKey list, or .tfvars
    #[arg(long = "params", value_name = "FILE")]
    files: Vec<PathBuf>,

    /// A tag; if any is given, they replace the stack's tags
    #[arg(long = "tag", value_name = "KEY=VALUE")]
    tags: Vec<String>,
}

impl ValueArgs {
    /// A proposal of `template` with these values and tags.
    pub(crate) fn proposal(&self, template: Template) -> Result<Proposal, Error> {
        let given = pairs("-p", &self.values)?;
        let tags = pairs("--tag", &self.tags)?;
        let mut proposal = Proposal::default();
        proposal.template = Some(template);
        for file in &self.files {
            let file = input::read(file, MAX_TEMPLATE_BYTES)?;
            proposal
                .values
                .merge(Values::from_file(&file.name, &file.bytes)?);
        }
        proposal.values.merge(given.into_iter().collect());
        proposal.tags = (!tags.is_empty()).then(|| Tags::new(tags)).transpose()?;
        Ok(proposal)
    }
}

impl ProposalArgs {
    /// The stack that the proposal is for.
    pub(crate) async fn subject(
        &self,
        stacks: &Stacks<'_>,
        template: &Compiled,
    ) -> Result<Subject, Error> {
        // The API has no way to ask for a simulation, so a server would deploy for real.
        if self.simulation.simulate && stacks.account().is_err() {
            let help = "a server simulates if it is started with `rostf serve --simulate`";
            return Err(Error::usage("--simulate does not go through --endpoint")
                .with_help(help.to_owned()));
        }
        let real_template = (!self.simulation.simulate).then_some(template);
        stacks
            .subject(&self.name, self.region.as_ref(), real_template)
            .await
    }

    /// Reads the files and checks the template, before anything is opened or created.
    pub(crate) fn proposal(&self, context: &Context) -> Result<(Proposal, Compiled), Error> {
        let Loaded { compiled, template } = self.template.load(context)?;
        let mut proposal = self.values.proposal(template)?;
        proposal.simulation = self.simulation.simulation(context)?;
        if let Some(simulation) = &proposal.simulation {
            simulation::check(simulation, &compiled, &context.output)?;
        }
        proposal.keep_values = self.keep_values;
        proposal.options.timeout_seconds = self.timeout;
        proposal.options.parallelism = self.parallelism;
        proposal
            .options
            .resource_group_id
            .clone_from(&self.resource_group);
        proposal.options.ram_role_name.clone_from(&self.ram_role);
        proposal.replace.clone_from(&self.replace);
        proposal.exact_engine = self.exact_engine;
        proposal.upgrade = self.upgrade;
        proposal.protected = self.protect.then_some(true);
        Ok((proposal, compiled))
    }
}

/// Splits each `KEY=VALUE`. clap is not left to do it, since its error would quote a secret.
pub(crate) fn pairs(flag: &str, arguments: &[String]) -> Result<Vec<(String, String)>, Error> {
    let split = |(argument, number): (&String, usize)| match argument.split_once('=') {
        Some((key, value)) if !key.is_empty() => Ok((key.to_owned(), value.to_owned())),
        _ => Err(Error::usage(format!(
            "{flag} takes KEY=VALUE, and number {number} is not that"
        ))),
    };
    arguments.iter().zip(1..).map(split).collect()
}

fn seconds(text: &str) -> Result<u64, &'static str> {
    let duration = text.parse::<SignedDuration>().ok();
    let seconds = duration.and_then(|duration| u64::try_from(duration.as_secs()).ok());
    seconds
        .filter(|seconds| (1..=24 * 3600).contains(seconds))
        .ok_or("expected a duration from 1s to 24h, with its unit")
}
