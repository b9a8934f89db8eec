//! Real providers that are started once, for several simulated runs of one template.
//!
//! A large provider takes longer to start than a small stack takes to simulate. The pool only saves
//! that time: if its provider does not answer, a run starts one of its own, and reports that one's
//! errors.
//!
//! Each provider has a working folder with the template's files, a sandbox, a watchdog and no
//! network. Its socket and its handshake are in the folder that the runs share.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

use rostf_template::Compiled;
use tempfile::TempDir;

use super::process_group::ProcessGroup;
use super::settings::RunSettings;
use crate::error::RunError;
use crate::files::{create_file, create_folder, write_file};
use crate::layout::{Layout, relative};
use crate::sandbox::{Confinement, Sandbox, SandboxMode, SandboxRules, with_filter};
use crate::simulator::{OFFLINE_VARIABLES, SimulatorConfig, provider_timeout};

/// A provider refuses to start without the variables that an engine gives it.
const PLUGIN_VARIABLES: [(&str, &str); 2] = [
    ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
    (
        "TF_PLUGIN_MAGIC_COOKIE",
        "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    ),
];

const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Running providers. Dropping this value kills them, and removes their files.
pub struct ProviderPool {
    // Fields are dropped in this order.
    processes: Vec<ProcessGroup>,
    root: TempDir,
}

impl ProviderPool {
    /// Starts the real providers of `simulator`, and blocks until they accept calls. Returns `None`
    /// if there are none, or if they cannot be started without a network.
    pub fn start(
        simulator: &SimulatorConfig,
        template: &Compiled,
        sandbox: SandboxMode,
    ) -> Option<Self> {
        let confinement = sandbox.confinement(Confinement::available()).ok()?;
        let mut pool = Self {
            processes: Vec::new(),
            root: TempDir::with_prefix("rostf-").ok()?,
        };
        create_folder(&pool.folder()).ok()?;
        let mut handshakes = Vec::new();
        for provider in &simulator.providers {
            let handshake = provider.pool_files(&pool.folder()).with_extension("stdout");
            if let Some(program) = provider.program.as_ref().filter(|_| !handshake.exists()) {
                let process = pool.spawn(program, &handshake, template, confinement);
                pool.processes.push(process.ok()?);
                handshakes.push(handshake);
            }
        }
        let deadline = Instant::now() + provider_timeout();
        for (process, handshake) in pool.processes.iter().zip(&handshakes) {
            while !fs::read(handshake).ok()?.contains(&b'\n') {
                if process.exits_within(POLL_INTERVAL) || Instant::now() > deadline {
                    return None;
                }
            }
        }
        (!handshakes.is_empty()).then_some(pool)
    }

    /// The value for [`Simulation::provider_pool`](crate::simulation::Simulation::provider_pool).
    pub fn folder(&self) -> PathBuf {
        self.root.path().join("pool")
    }

    fn spawn(
        &self,
        program: &Path,
        handshake: &Path,
        template: &Compiled,
        confinement: Confinement,
    ) -> Result<ProcessGroup, RunError> {
        let layout = Layout::new(&self.root.path().join(self.processes.len().to_string()))?;
        // The folder of a simulation tells the watchdog to kill the whole group if rostf crashes.
        let simulation = layout.resolve(relative::SIMULATION);
        for folder in layout.writable().into_iter().chain([simulation]) {
            create_folder(&folder)?;
        }
        for (name, text) in template.files() {
            let path = layout.workspace().join(name.as_str());
            path.parent().map_or(Ok(()), create_folder)?;
            write_file(&path, text)?;
        }
        let rules = SandboxRules {
            readable: Vec::new(),
            executable: vec![program.to_owned()],
            writable: [layout.writable(), vec![self.folder()]].concat(),
            tcp: false,
        };
        let sandbox = (confinement != Confinement::Unconfined).then(|| Sandbox::new(&rules));
        let sandbox = sandbox.transpose()?;
        let mut command = Command::new(program);
        command
            .current_dir(layout.workspace())
            .env_clear()
            .envs(RunSettings::default().variables(&layout))
            .envs(OFFLINE_VARIABLES)
            .envs(PLUGIN_VARIABLES)
            .env("TMPDIR", self.folder())
            .stdin(Stdio::null())
            .stdout(create_file(handshake)?)
            .stderr(Stdio::null());
        let spawn = || ProcessGroup::spawn(command, sandbox, &layout).map_err(io::Error::other);
        with_filter(spawn).map_err(RunError::io("run", program))
    }
}
