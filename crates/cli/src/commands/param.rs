//! `rostf param`.

use std::path::Path;

use rostf_authoring::input;
use rostf_stacks::{Mask, ParameterKind, Region, StoredParameter};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{Error, ExitStatus};

use crate::output::table;
use crate::session::with_session;

/// This is more than the store accepts, so the error about a long value comes from the store.
const MAX_INPUT_BYTES: usize = 1 << 16;

/// Manage the encrypted local store for CloudOps Orchestration Service (OOS) parameters
///
/// Template parameters with an ALIYUN::OOS type read their values from this store.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf param put db-password --secret < password.txt
  rostf deploy app.yml --name web -p password=db-password")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: ParamCommand,

    /// The region; it must be the same as the stack's [default: the configured region, else
    /// cn-hangzhou]
    #[arg(long, global = true)]
    region: Option<Region>,
}

#[derive(Debug, clap::Subcommand)]
enum ParamCommand {
    /// Store a new version of a parameter
    #[command(after_help = "Examples:\n  rostf param put zones cn-hangzhou-h,cn-hangzhou-i --list")]
    Put {
        /// The parameter's name: letters, digits, - and _
        name: String,

        /// The value [default: standard input, without its final line break]
        value: Option<String>,

        /// Store a secret, for the type ALIYUN::OOS::SecretParameter::Value
        #[arg(long)]
        secret: bool,

        /// The value is a list, with commas between its items
        #[arg(long, conflicts_with = "secret")]
        list: bool,
    },
    /// Print a parameter's value
    #[command(after_help = "Examples:\n  rostf param get db-password:2 --reveal")]
    Get {
        /// The parameter, and the version if it is not the latest
        #[arg(value_name = "NAME[:VERSION]")]
        reference: String,

        /// Print a secret value without masking it
        #[arg(long)]
        reveal: bool,
    },
    /// List the parameters
    #[command(after_help = "Examples:\n  rostf param list --region cn-beijing")]
    List,
    /// Delete every version of a parameter
    #[command(after_help = "Examples:\n  rostf param delete db-password")]
    Delete {
        /// The parameter
        name: String,
    },
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    with_session(context, async |session| {
        let (account, output) = (session.account()?, session.output);
        let region = context.settings.region(args.region)?;
        match args.command {
            ParamCommand::Put {
                name,
                value,
                secret,
                list,
            } => {
                let kind = match (secret, list) {
                    (true, _) => ParameterKind::Secret,
                    (_, true) => ParameterKind::StringList,
                    _ => ParameterKind::String,
                };
                let value = value.map_or_else(value_from_input, Ok)?;
                let stored = account
                    .put_parameter(&region, &name, kind, value.into())
                    .await?;
                let text = || format!("Stored {name}:{} in {region}.\n", stored.version);
                output.result(&document(&stored, false), text)?;
            }
            ParamCommand::Get { reference, reveal } => {
                let versioned = reference.split_once(':');
                let versioned = versioned.and_then(|(name, n)| Some((name, Some(n.parse().ok()?))));
                let (name, version) = versioned.unwrap_or((&reference, None));
                let found = account.parameter(&region, name, version).await?;
                match output.is_json() {
                    true => output.json(&document(&found, reveal))?,
                    false => output.print_value(shown(&found, reveal))?,
                }
            }
            ParamCommand::List => {
                let all = account.parameters(&region).await?;
                let documents: Vec<_> = all.iter().map(|found| document(found, false)).collect();
                output.result(&json!({"Parameters": documents}), || listing(&all, &region))?;
            }
            ParamCommand::Delete { name } => {
                account.delete_parameter(&region, &name).await?;
                output.result(&json!({"Name": name}), || {
                    format!("Deleted {name} in {region}.\n")
                })?;
            }
        }
        Ok(ExitStatus::Success)
    })
}

fn value_from_input() -> Result<String, Error> {
    let bytes = input::read(Path::new("-"), MAX_INPUT_BYTES)?.bytes;
    let text = String::from_utf8(bytes).map_err(|_| Error::usage("the value is not UTF-8 text"))?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
    Ok(text
        .strip_suffix("\r\n")
        .or(text.strip_suffix('\n'))
        .unwrap_or(text)
        .to_owned())
}

fn shown(parameter: &StoredParameter, reveal: bool) -> &str {
    match parameter.kind {
        ParameterKind::Secret if !reveal => Mask::HIDDEN,
        _ => parameter.value.expose_secret(),
    }
}

fn document(parameter: &StoredParameter, reveal: bool) -> Value {
    json!({
        "Name": parameter.name,
        "Type": parameter.kind.to_string(),
        "ParameterVersion": parameter.version,
        "Value": shown(parameter, reveal),
        "CreateTime": parameter.created_at,
    })
}

fn listing(parameters: &[StoredParameter], region: &Region) -> String {
    let rows = parameters.iter().map(|found| {
        let (version, kind) = (found.version.to_string(), found.kind.to_string());
        [&found.name, &version, &kind, shown(found, false)].map(Into::into)
    });
    table(["Name", "Version", "Type", "Value"], rows)
        .unwrap_or_else(|| format!("No parameters in {region}.\n"))
}
