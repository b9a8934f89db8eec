//! Handing an operation's credentials to its providers.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::SignedDuration;
use rostf_cloud::{Credential, provider};
use rostf_engine::{RunSettings, State};
use rostf_template::Version;

use super::access::{CloudAccess, ResolvedCredential};
use super::renewal::Renewal;
use super::variables::{ALICLOUD, RunVariables};
use crate::mask::Mask;
use crate::model::{Error, Result, Stack};
use crate::runner::{Toolchain, Workdir};

const PROFILE_FILE: &str = "aliyun-config.json";
const TOKEN_FILE: &str = "aliyun-token.json";

/// The credentials for the engine runs of one operation.
pub(crate) struct RunCredentials {
    variables: RunVariables,
    handover: Handover,
    warning: Option<String>,
}

/// How the alicloud provider gets its credential.
enum Handover {
    /// The provider is not used, or no credential is configured.
    None,
    /// In variables, which the provider reads once.
    Variables(Credential),
    /// In a file that rostf keeps up to date, and that the provider reads by running `cat`. The
    /// provider never gets the key that is used to obtain the tokens.
    File {
        first: Box<ResolvedCredential>,
        lifetime: Duration,
        cat: PathBuf,
    },
}

/// Keeps the token file of a working folder up to date.
pub(crate) struct RenewedToken(Renewal);

impl RunCredentials {
    /// Resolves the Alibaba Cloud credential if `toolchain` has a provider that needs it. Fails if
    /// the credential cannot see the resources in `state`.
    pub(crate) async fn new(
        access: &CloudAccess,
        stack: &Stack,
        state: Option<&State>,
        toolchain: &dyn Toolchain,
    ) -> Result<Self> {
        access.check_caller(stack, state).await?;
        let providers = toolchain.providers();
        let names: Vec<_> = providers.iter().map(|&(name, _)| name).collect();
        let keep_roles = access.self_authenticating.is_some();
        let mut run = Self {
            variables: (access.credentials).for_run(&names, &stack.region, keep_roles),
            handover: Handover::None,
            warning: None,
        };
        let alicloud = providers.iter().filter(|&&(name, _)| name == ALICLOUD);
        let oldest = alicloud.map(|&(_, version)| version).min();
        let Some(version) = oldest.filter(|_| !stack.simulated) else {
            return Ok(run);
        };
        let Some(resolved) = access.optional().await? else {
            return Ok(run);
        };
        run.variables.secrets.extend(resolved.credential.secrets());
        run.handover = Handover::Variables(resolved.credential.clone());
        if !resolved.credential.lasts(access.timeout) {
            match renewal_program(access, resolved, version) {
                Ok(cat) => {
                    run.handover = Handover::File {
                        first: Box::new(resolved.clone()),
                        lifetime: access.timeout,
                        cat,
                    };
                }
                Err(obstacle) => {
                    run.warning = Some(expiry_warning(resolved, access.timeout, &obstacle));
                }
            }
        }
        Ok(run)
    }

    /// A warning that the token can expire before the operation ends.
    pub(crate) fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Adds the secrets to `mask`, and gives the credentials to every later run in `workdir`.
    pub(crate) fn hand_over(
        self,
        workdir: &mut dyn Workdir,
        settings: &mut RunSettings,
        mask: &mut Mask,
    ) -> Result<Option<RenewedToken>> {
        mask.add_credentials(self.variables.secrets);
        settings.environment.extend(self.variables.values);
        settings.readable.extend(self.variables.files);
        match self.handover {
            Handover::None => Ok(None),
            Handover::Variables(credential) => {
                (settings.environment).extend(provider::key_variables(&credential));
                Ok(None)
            }
            Handover::File {
                first,
                lifetime,
                cat,
            } => {
                let token = write_token(workdir, &first.credential)?;
                let profile = provider::external_profile(&format!("{} {token}", cat.display()));
                let profile = workdir.write_input(PROFILE_FILE, &profile)?;
                (settings.environment).extend(provider::profile_variables(&profile));
                workdir.allow_program(cat)?;
                let renewal = Renewal::start(*first, lifetime).map_err(Error::io(
                    "start the renewal of the token in",
                    workdir.path(),
                ))?;
                Ok(Some(RenewedToken(renewal)))
            }
        }
    }
}

impl RenewedToken {
    /// Writes the token that has arrived since the last call, if one has. It does not block.
    ///
    /// After an error the provider keeps its current token, and the renewal is tried again.
    pub(crate) fn update(&self, workdir: &dyn Workdir, mask: &mut Mask) -> Result<()> {
        if let Some(credential) = self.0.poll().transpose()? {
            // The token is masked before the provider can read it, and so before it can print it.
            mask.add_credentials(credential.secrets());
            write_token(workdir, &credential)?;
        }
        Ok(())
    }
}

fn write_token(workdir: &dyn Workdir, credential: &Credential) -> Result<String> {
    workdir.write_input(TOKEN_FILE, &provider::external_output(credential))
}

/// The program with which the provider can read renewed tokens, or the reason why it cannot.
fn renewal_program(
    access: &CloudAccess,
    resolved: &ResolvedCredential,
    provider_version: &Version,
) -> Result<PathBuf, String> {
    let (major, minor, patch) = provider::EXTERNAL_PROFILE_SINCE;
    let minimum = Version::new(major, minor, patch);
    if !resolved.resolver.is_renewable() {
        return Err("its source cannot give a new one".into());
    }
    if *provider_version < minimum {
        return Err(format!(
            "alicloud {provider_version} cannot take a new one, as {minimum} and later can"
        ));
    }
    if access.self_authenticating.is_some() {
        return Err("the template's provider block has credential settings of its own".into());
    }
    (["/bin/cat", "/usr/bin/cat"].map(Path::new).into_iter())
        .find(|path| is_only_cat(path))
        .map(Path::to_owned)
        .ok_or_else(|| "renewing it needs a /bin/cat that is a program of its own".into())
}

/// Whether `path` is a separate `cat` program, and not a link to another program. BusyBox and
/// similar systems make `cat` a link to a program that is also a shell. The sandbox must not allow
/// that program.
fn is_only_cat(path: &Path) -> bool {
    fs::canonicalize(path).is_ok_and(|target| target.ends_with("cat"))
        && fs::metadata(path).is_ok_and(|metadata| metadata.nlink() == 1)
}

fn expiry_warning(resolved: &ResolvedCredential, timeout: Duration, obstacle: &str) -> String {
    let expiry = match resolved.credential.expires_at() {
        Some(time) => format!("expires at {time:.0}"),
        None => "does not say when it expires".to_owned(),
    };
    let timeout = SignedDuration::try_from(timeout).unwrap_or(SignedDuration::MAX);
    format!(
        "the operation may run for {timeout:#}, but the security token from {} {expiry}, and \
         {obstacle}. If it expires, the operation fails part of the way through. Use a shorter \
         timeout, or a token or role session that lasts longer",
        resolved.resolver.selection()
    )
}
