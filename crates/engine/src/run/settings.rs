//! What an engine is given besides its files: its environment and its rights.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fmt};

use super::context::RunContext;
use crate::layout::{Layout, relative};
use crate::sandbox::{SandboxMode, SandboxRules};
use crate::simulator::FOLDER_VARIABLE;

/// The only variables that the engine inherits. None is a cloud's credential.
const INHERITED_VARIABLES: [&str; 11] = [
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "TZ",
    "ALIBABA_CLOUD_ECS_METADATA_DISABLED",
    "AWS_EC2_METADATA_DISABLED",
];

const FIXED_VARIABLES: [(&str, &str); 11] = [
    ("CHECKPOINT_DISABLE", "1"),
    ("PATH", "/usr/bin:/bin"),
    ("TF_CLI_CONFIG_FILE", relative::CLI_SETTINGS),
    ("TF_INPUT", "0"),
    ("TF_IN_AUTOMATION", "1"),
    ("TMPDIR", relative::TEMPORARY),
    // A handshake costs 40 ms a launch, and the socket lies in a folder that only we can enter.
    ("TF_DISABLE_PLUGIN_TLS", "1"),
    // Terraform 0.12 would hash each provider, and refuse one that only the state names.
    ("TF_SKIP_PROVIDER_VERIFY", "1"),
    // Otherwise providers format log lines that the engine throws away.
    ("TF_LOG_PROVIDER", "off"),
    ("TF_LOG_SDK", "off"),
    // These processes are short-lived: trade memory for time.
    ("GOGC", "400"),
];

/// How to run a [`Command`](crate::Command).
#[derive(Clone, Default)]
pub struct RunSettings {
    /// How many resources to work on at once; by default the engine's own 10.
    pub parallelism: Option<NonZeroU32>,
    /// Further variables, such as the region and credentials. Those that steer the engine itself
    /// (`TF_*`, `TOFU_*`, `HOME`, `PATH`, `TMPDIR`) are ignored.
    pub environment: Vec<(String, String)>,
    /// Whether to confine the engine.
    pub sandbox: SandboxMode,
    /// Further files and folders that it may read.
    pub readable: Vec<PathBuf>,
    /// Deny it TCP connections. Needs the sandbox, on Linux 6.7 or later.
    pub deny_tcp: bool,
    /// How long an engine may take to stop once it has [expired](crate::Run::expire_in).
    pub expiry_grace: Duration,
}

impl RunSettings {
    /// These settings as they hold in `site`: a simulation has no credentials and no TCP.
    pub(super) fn effective(&self, context: &RunContext) -> Self {
        let mut settings = self.clone();
        if context.is_simulated {
            settings.environment =
                vec![(FOLDER_VARIABLE.to_owned(), relative::SIMULATION.to_owned())];
            settings.deny_tcp = true;
        }
        settings
    }

    pub(super) fn variables(&self, layout: &Layout) -> BTreeMap<String, OsString> {
        let mut variables = BTreeMap::new();
        for name in INHERITED_VARIABLES {
            variables.extend(env::var_os(name).map(|value| (name.to_owned(), value)));
        }
        for (name, value) in &self.environment {
            if !name.starts_with("TF_") && !name.starts_with("TOFU_") {
                variables.insert(name.clone(), value.into());
            }
        }
        variables.extend(FIXED_VARIABLES.map(|(name, value)| (name.to_owned(), value.into())));
        variables.insert("HOME".to_owned(), layout.home().into());
        variables
    }

    pub(super) fn sandbox_rules(&self, context: &RunContext) -> SandboxRules {
        let variables = self.variables(&context.layout);
        let certificates = ["SSL_CERT_DIR", "SSL_CERT_FILE"]
            .into_iter()
            .filter_map(|name| variables.get(name))
            .flat_map(env::split_paths);
        SandboxRules {
            readable: certificates
                .chain([context.layout.input()])
                .chain(self.readable.clone())
                .collect(),
            executable: context.programs.clone(),
            writable: context.layout.writable(),
            tcp: !self.deny_tcp,
        }
    }
}

impl fmt::Debug for RunSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunSettings")
            .field("parallelism", &self.parallelism)
            .field("sandbox", &self.sandbox)
            .finish_non_exhaustive()
    }
}
