//! The environment variables and sandbox rules of an engine process.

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

/// The only variables that the engine inherits from rostf. None of them holds cloud credentials.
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
    // A TLS handshake adds 40 ms to each provider start. TLS is not needed, because the provider's
    // socket is in a folder that only the current user can access.
    ("TF_DISABLE_PLUGIN_TLS", "1"),
    // Without this, Terraform 0.12 hashes each provider, and rejects a provider that appears in the
    // state but not in the configuration.
    ("TF_SKIP_PROVIDER_VERIFY", "1"),
    // Without these, providers spend time formatting log lines that the engine discards.
    ("TF_LOG_PROVIDER", "off"),
    ("TF_LOG_SDK", "off"),
    // Run Go's garbage collector less often. The processes are short-lived, so speed matters more
    // than memory.
    ("GOGC", "400"),
];

/// How to run a [`Command`](crate::Command).
#[derive(Clone, Default)]
pub struct RunSettings {
    /// How many resources the engine changes at the same time. `None` uses the engine's default of
    /// 10.
    pub parallelism: Option<NonZeroU32>,
    /// Additional environment variables, such as the region and credentials. Variables that control
    /// the engine itself (`TF_*`, `TOFU_*`, `HOME`, `PATH`, `TMPDIR`) are ignored.
    pub environment: Vec<(String, String)>,
    /// Whether to run the engine in the sandbox.
    pub sandbox: SandboxMode,
    /// Additional files and folders that the engine may read.
    pub readable: Vec<PathBuf>,
    /// Whether to block TCP connections. This needs the sandbox and Linux 6.7 or later.
    pub deny_tcp: bool,
    /// How long the engine may take to stop after the [timer expires](crate::Run::expire_in). After
    /// that, the engine is killed.
    pub expiry_grace: Duration,
}

impl RunSettings {
    /// Returns the settings to use in `context`. A simulated run gets no credentials and cannot
    /// open TCP connections.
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
            writable: (context.layout.writable().into_iter())
                .chain(context.provider_pool.clone())
                .collect(),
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
