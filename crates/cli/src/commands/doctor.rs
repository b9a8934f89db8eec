//! `rostf doctor`.

use std::path::PathBuf;

use rostf_engine::SandboxMode;
use rostf_engine::install::Installer;
use rostf_stacks::AccountName;
use serde_json::json;

use super::Context;
use crate::doctor::{self, Verdict};
use crate::error::{Error, Status};
use crate::input::TemplateArgs;
use crate::report::{self, InstallMeter};

/// Show what a deployment would use, and how to mend what is missing
///
/// It asks mirrors and registries which versions they have. It installs nothing, changes no stack,
/// and calls Alibaba Cloud only with --identity. The exit status is 1 if a check finds an error.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf doctor
  rostf doctor app.yml --identity
  rostf doctor --account shop --config /etc/rostf/config.toml")]
pub(crate) struct Args {
    /// A template or a Terraform folder [default: one for Terraform 1.5 and alicloud]
    #[arg(value_name = "TEMPLATE")]
    template: Option<PathBuf>,

    /// Get the credential, and ask Alibaba Cloud whose it is
    #[arg(long)]
    identity: bool,

    /// Check this account as a server would run it: with credentials from the config file alone
    #[arg(long, value_name = "NAME")]
    account: Option<AccountName>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let Context {
        settings, output, ..
    } = context;
    if context.endpoint.is_some() {
        return Err(
            Error::usage("`doctor` checks this machine, and not a server")
                .with_help("run `rostf doctor --account NAME` on the server's machine".to_owned()),
        );
    }
    let load = |path| TemplateArgs::from(path).load(context);
    let template = args.template.map(load).transpose()?.map(|it| it.compiled);
    let service = match args.account {
        Some(_) => settings.service(SandboxMode::Required)?,
        None => settings.local_service(output)?,
    };
    let account = service.accounts.get(&args.account.unwrap_or_default());

    let (installer, meter) = (
        Installer::new(service.install.clone()),
        InstallMeter::new(output),
    );
    let mut checks =
        doctor::toolchain::checks(&installer, template.as_ref(), &|it| meter.show(&it));
    checks.push(doctor::system::sandbox(service.sandbox));
    checks.push(crate::stacks::runtime()?.block_on(doctor::system::database(&service)));
    checks.extend(doctor::credentials::checks(
        &account.cloned().unwrap_or_default(),
        template.as_ref(),
        settings.configured_region()?,
        args.identity,
    ));

    output.result(&json!({"checks": checks}), || {
        report::doctor::checks(&checks)
    })?;
    Ok(match checks.iter().any(|it| it.status == Verdict::Error) {
        true => Status::Failure,
        false => Status::Success,
    })
}
