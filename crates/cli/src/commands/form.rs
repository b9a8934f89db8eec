//! `rostf form`.

use rostf_server::FormServer;
use rostf_stacks::Region;
use rostf_template::StackIdentity;
use serde_json::json;

use super::Context;
use crate::error::{Error, Status};
use crate::input::{self, TemplateArgs};

/// Show a template's form in the browser, and follow the file as you save it
///
/// The form can export its values as a file for `deploy --params`. Nothing is deployed.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf form app.yml
  rostf form infra/ --port 8081")]
pub(crate) struct Args {
    #[command(flatten)]
    template: TemplateArgs,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// The value of ALIYUN::Region [default: that of a new stack]
    #[arg(long)]
    region: Option<Region>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    if input::is_stdin(args.template.path()) {
        return Err(Error::usage("`form` follows a file, so it cannot read `-`"));
    }
    // The page shows a template's faults, but a mistyped name is better told here.
    let (policy, notes) = (context.settings.policy().clone(), Some(&context.output));
    let (name, ..) = args.template.check(&policy, notes)?;
    let check = move || match args.template.check(&policy, None) {
        Ok((.., analysis)) => Ok(analysis),
        Err(error) => {
            let faults = error.diagnostics.iter().flat_map(|faults| faults.iter());
            let faults = faults.map(|fault| fault.summary.clone());
            Err(Vec::from_iter(error.message.into_iter().chain(faults)).join("\n"))
        }
    };

    let config = context.settings.config();
    let region = args.region.map_or_else(|| context.settings.region(), Ok)?;
    let mut stack = StackIdentity::new("", "", region.as_str());
    let zones = config.zones.iter();
    stack.zones = zones
        .map(|(region, it)| (region.to_string(), it.clone()))
        .collect();
    let pickers = config.server.pickers.clone();

    let runtime = tokio::runtime::Runtime::new().map_err(Error::failed)?;
    runtime.block_on(async {
        let server = FormServer::bind(args.port, name, check, stack, pickers).await;
        let server = server.map_err(Error::failed)?;
        let url = server.url();
        let human = || format!("The form is at {url} (Ctrl-C stops it)\n");
        context.output.result(&json!({"Url": url}), human)?;
        server
            .run(async { drop(tokio::signal::ctrl_c().await) })
            .await;
        Ok(Status::Success)
    })
}
