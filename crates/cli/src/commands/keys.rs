//! `rostf keys`.

use rostf_stacks::{AccessKey, AccessLevel, AccountName};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{Error, ExitStatus};
use crate::output::table;
use crate::session::with_session;

/// Manage the access keys that sign requests to `rostf serve`
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rostf keys create\n  rostf keys list")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: KeysCommand,
}

#[derive(Debug, clap::Subcommand)]
enum KeysCommand {
    /// Create a key, and print its secret; the secret is not shown again
    #[command(after_help = "Examples:\n  rostf keys create --account shop --read-only")]
    Create {
        /// The account whose stacks, templates and parameters the key can access
        #[arg(long, default_value_t)]
        account: AccountName,
        /// Refuse every action that changes something or uses cloud credentials
        #[arg(long)]
        read_only: bool,
        /// A note about who or what uses the key
        #[arg(long, value_name = "TEXT")]
        description: Option<String>,
    },
    /// List the keys, without their secrets
    #[command(after_help = "Examples:\n  rostf keys list --account shop")]
    List {
        /// Only this account's keys
        #[arg(long)]
        account: Option<AccountName>,
    },
    /// Revoke a key; running servers also refuse it from now on
    #[command(after_help = "Examples:\n  rostf keys revoke ROSTF0123456789ABCDEF0123")]
    Revoke {
        /// The key's id
        id: String,
    },
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    with_session(context, async |session| {
        let (service, output) = (session.account()?.service(), session.output);
        match args.command {
            KeysCommand::Create {
                account,
                read_only,
                description,
            } => {
                if !service.settings().accounts.contains_key(&account) {
                    output.warn(format!(
                        "the config file gives the account {account} no cloud credentials"
                    ));
                }
                let access = if read_only {
                    AccessLevel::ReadOnly
                } else {
                    AccessLevel::ReadWrite
                };
                let key = service
                    .account(account)
                    .create_key(access, &description.unwrap_or_default())
                    .await?;
                let (id, secret) = (&key.id, key.secret.expose_secret());
                let mut document = document(&key);
                document["AccessKeySecret"] = secret.into();
                output.result(&document, || {
                    format!("AccessKeyId:     {id}\nAccessKeySecret: {secret}\n")
                })?;
                output.note(format!(
                    "A {access} key of the account {}. Its secret is not shown again.",
                    key.account
                ));
            }
            KeysCommand::List { account } => {
                let keys = service.access_keys(account.as_ref()).await?;
                let documents: Vec<_> = keys.iter().map(document).collect();
                output.result(&json!({"AccessKeys": documents}), || listing(&keys))?;
            }
            KeysCommand::Revoke { id } => {
                let key = service.revoke_key(&id).await?;
                output.result(&document(&key), || format!("Revoked {}.\n", key.id))?;
            }
        }
        Ok(ExitStatus::Success)
    })
}

fn status(key: &AccessKey) -> &'static str {
    if key.revoked_at.is_some() {
        "Revoked"
    } else {
        "Active"
    }
}

fn document(key: &AccessKey) -> Value {
    json!({
        "AccessKeyId": key.id,
        "Account": key.account,
        "Access": key.access.to_string(),
        "Status": status(key),
        "Description": key.description,
        "CreateTime": key.created_at,
        "RevokeTime": key.revoked_at,
    })
}

fn listing(keys: &[AccessKey]) -> String {
    let rows = keys.iter().map(|key| {
        let (access, created) = (key.access.to_string(), key.created_at.to_string());
        [
            &key.id,
            key.account.as_str(),
            &access,
            status(key),
            &created,
            &key.description,
        ]
        .map(Into::into)
    });
    table(
        [
            "Id",
            "Account",
            "Access",
            "Status",
            "Created (UTC)",
            "Description",
        ],
        rows,
    )
    .unwrap_or_else(|| "No access keys.\n".into())
}
