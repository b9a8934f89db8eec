//! Checks the source of the Alibaba Cloud credential, the region and, if requested, the identity.

use rostf_cloud::{CredentialError, Resolver};
use rostf_stacks::{AccountSettings, Region, StackOptions};
use rostf_template::Compiled;

use super::Check;
use crate::settings::profile_region;

/// `region` is the configured region. With `ask_identity`, the credential is obtained and used to
/// call the Security Token Service (STS).
pub(crate) fn checks(
    account: &AccountSettings,
    template: Option<&Compiled>,
    region: Option<Region>,
    ask_identity: bool,
) -> Vec<Check> {
    let is_needed = ask_identity || template.is_none_or(rostf_stacks::uses_alicloud);
    let resolver = match is_needed {
        true => account.credentials.resolver(template),
        false => Ok(None),
    };
    let source = match &resolver {
        Ok(Some(resolver)) => source(resolver),
        Ok(None) if !is_needed => Check::ok("credentials", "the template does not use alicloud"),
        Ok(None) => {
            let error = account.credentials.not_configured();
            match ask_identity {
                true => failure("credentials", &error),
                false => Check::warning("credentials", &error).with_help(error.help()),
            }
        }
        Err(error) => failure("credentials", error),
    };
    let resolver = resolver.ok().flatten();
    let mut checks = vec![new_stack_region(region, resolver.as_ref()), source];
    if let Some(resolver) = resolver.filter(|_| ask_identity) {
        checks.push(identity(account, &resolver).unwrap_or_else(|it| failure("identity", &it)));
    }
    checks
}

fn failure(name: &'static str, error: &CredentialError) -> Check {
    Check::error(name, error).with_help(error.help())
}

fn source(resolver: &Resolver) -> Check {
    let selection = resolver.selection();
    match selection.ignored() {
        [] => Check::ok("credentials", selection),
        ignored => {
            let message = format!("{selection}\nnot used: {}", ignored.join(", "));
            Check::warning("credentials", message)
                .with_help(Some("unset the source that you do not want to use"))
        }
    }
}

fn new_stack_region(configured: Option<Region>, resolver: Option<&Resolver>) -> Check {
    let of_profile = resolver.map_or(Ok(None), |it| profile_region(it.selection()));
    let (region, origin) = match (configured, of_profile) {
        (Some(region), _) => (region, "from a variable or the config file"),
        (None, Ok(Some(region))) => (region, "from the profile"),
        (None, Ok(None)) => (Region::default(), "by default"),
        (None, Err(error)) => return Check::error("region", error.message.unwrap_or_default()),
    };
    Check::ok("region", format!("{region} for a new stack, {origin}"))
}

fn identity(account: &AccountSettings, resolver: &Resolver) -> Result<Check, CredentialError> {
    let credential = resolver.resolve(StackOptions::default().timeout())?;
    let caller = resolver.caller_identity(&credential)?;
    let (id, key) = (&caller.account_id, credential.key_id());
    let mut message = format!("{} in account {id}, with key {key}", caller.arn);
    message.extend((credential.expires_at()).map(|time| format!(", valid until {time:.0}")));
    let problem = match &account.id {
        Some(configured) if configured == id => return Ok(Check::ok("identity", message)),
        Some(configured) => format!("the config file names account {configured}"),
        None => "templates get a made-up number as ALIYUN__AccountId".to_owned(),
    };
    let help = format!(
        "set `id = \"{id}\"` in the account's table of the config file; the next update of a \
         stack that uses ALIYUN__AccountId then sees the new value"
    );
    Ok(Check::warning("identity", format!("{message}\n{problem}")).with_help(Some(help)))
}
