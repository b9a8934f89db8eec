//! `rostf rehearse`.

use rostf_stacks::{Region, StackName};

use super::Context;
use crate::error::{Error, Status};
use crate::input::{Loaded, TemplateArgs};
use crate::rehearsal::Rehearsal;
use crate::report;
use crate::simulation::SimulationArgs;
use crate::stacks::ValueArgs;

/// Create, plan again and destroy a throw-away stack on simulated cloud providers
///
/// It needs no account, and invents a value for each parameter that has none. A pass shows that
/// the template's logic holds together, not that the cloud will accept it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf rehearse app.yml
  rostf rehearse app.yml --schema alicloud-1.246.0.json.gz -p size=3
  rostf rehearse app.yml --fix 'data.alicloud_zones.ids=[\"cn-hangzhou-k\"]'")]
pub(crate) struct Args {
    #[command(flatten)]
    template: TemplateArgs,

    /// The value of ALIYUN__StackName
    #[arg(long, short, default_value = "rehearsal")]
    name: StackName,

    /// The region [default: the configured one, else cn-hangzhou]
    #[arg(long)]
    region: Option<Region>,

    #[command(flatten)]
    values: ValueArgs,

    #[command(flatten)]
    simulation: SimulationArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let Loaded { compiled, template } = args.template.load(context)?;
    let rehearsal = Rehearsal {
        proposal: args.values.proposal(template)?,
        simulation: args.simulation.simulation(context)?,
        template: compiled,
        name: args.name,
        region: args.region.map_or_else(|| context.settings.region(), Ok)?,
    };
    let review = rehearsal.perform(context)?;
    (context.output).result(&review.document()?, || report::rehearsal::outcome(&review))?;
    Ok(match review.failure {
        None => Status::Success,
        Some(_) => Status::Failure,
    })
}
