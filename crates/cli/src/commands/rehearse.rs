//! `rostf rehearse`.

use async_trait::async_trait;
use rostf_api::{OperationHandle, OperationResult};
use rostf_authoring::check::{CheckConfig, IgnoredRule};
use rostf_rehearsal::{Observer, Rehearsal, RehearsalEvent};

use crate::args::{LoadedTemplate, SimulationArgs, TemplateArgs, TemporaryStackArgs, ValueArgs};
use crate::context::{Context, runtime};
use crate::error::{Error, ExitStatus};
use crate::output::rehearsal::{self, RehearsalSummary};
use crate::output::{Output, escape_control_chars, stack};
use crate::session;

/// Create, plan again and destroy a temporary stack on simulated cloud providers
///
/// No cloud account is needed. Each parameter without a value gets a sample value. The real
/// providers validate and plan, with made-up keys and no network. The real cloud may still refuse
/// a template that passes.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf rehearse app.yml
  rostf rehearse app.yml --schema alicloud-1.246.0.json.gz -p size=3
  rostf rehearse app.yml --fix 'data.alicloud_zones.ids=[\"cn-hangzhou-k\"]'")]
pub(crate) struct Args {
    #[command(flatten)]
    template: TemplateArgs,

    #[command(flatten)]
    stack: TemporaryStackArgs,

    #[command(flatten)]
    values: ValueArgs,

    #[command(flatten)]
    simulation: SimulationArgs,

    /// Do not apply these rules of the cloud, such as cloud-name
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<IgnoredRule>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let LoadedTemplate { compiled, template } = args.template.load(context)?;
    let flags = CheckConfig {
        ignore: args.ignore,
        ..CheckConfig::default()
    };
    let config = flags.with_project_file(args.template.path())?;
    let rehearsal = Rehearsal {
        ignored_rules: config.ignored_rules(),
        request: args.values.to_request(template)?,
        simulation: args.simulation.simulation(context)?,
        template: compiled,
        name: args.stack.name,
        region: context.settings.region(args.stack.region)?,
    };
    let output = &context.output;
    let settings = context.settings.local_service(output)?;
    let report = runtime()?.block_on(rehearsal.run(settings, output))?;
    let summary = RehearsalSummary::from(report);
    if let Some((_, error)) = &summary.failure {
        output.error_diagnostics(error);
    }
    let document = rehearsal::document(&summary)?;
    output.result(&document, || rehearsal::text(&summary))?;
    Ok(summary
        .failure
        .map_or(ExitStatus::Success, |_| ExitStatus::Failure))
}

#[async_trait(?Send)]
impl Observer for Output {
    fn notify(&self, event: RehearsalEvent<'_>) {
        match event {
            RehearsalEvent::SchemaWarnings(diagnostics) => self.diagnostics(diagnostics),
            RehearsalEvent::Unchecked(part) => self.warn(part),
            RehearsalEvent::SampleValues(names) => {
                let names = names.join(", ");
                self.note(format!(
                    "Invented values for: {}",
                    escape_control_chars(&names)
                ));
            }
            RehearsalEvent::Engine(engine) => stack::warn_if_fallback_engine(self, engine),
            RehearsalEvent::UnstableOutput(name) => {
                self.warn(format!("output `{name}` changes at every deployment"));
            }
        }
    }

    async fn follow(
        &self,
        operation: &mut dyn OperationHandle,
    ) -> rostf_api::Result<OperationResult> {
        Ok(session::follow(self, operation).await?.result)
    }
}
