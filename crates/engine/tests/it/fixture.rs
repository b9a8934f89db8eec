//! Runs a template on one real engine, in temporary working folders.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, process};

use rostf_engine::install::{InstallRequest, InstallSettings, Installer, Toolchain};
use rostf_engine::{
    Address, Artifact, Command, EngineDiagnostic, Event, Plan, PlanMode, ResourcePhase, Run,
    RunOutcome, RunSettings, SandboxMode, Severity, State, Workdir,
};
use rostf_template::{Compiled, Policy, StackIdentity, Values};
use rostf_testbed::{Engine, Provider, Unavailable, let_the_provider_begin, wait_until};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

/// Makes a module with one test for each engine, from a function that takes the engine.
macro_rules! on_every_engine {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            use rostf_testbed::{Engine, or_skip};

            #[test]
            fn terraform_0_12() {
                or_skip(super::$test(Engine::TERRAFORM_0_12));
            }
            #[test]
            fn terraform_1_3() {
                or_skip(super::$test(Engine::TERRAFORM_1_3));
            }
            #[test]
            fn terraform_1_5() {
                or_skip(super::$test(Engine::TERRAFORM_1_5));
            }
            #[test]
            fn tofu() {
                or_skip(super::$test(Engine::TOFU_1_9));
            }
        }
    )+};
}
pub(crate) use on_every_engine;

/// The result of a test that is skipped if an engine or provider cannot be installed.
pub(crate) type TestResult = Result<(), Unavailable>;

pub(crate) const APPLY: Command = Command::Apply {
    replace: Vec::new(),
};

/// Files under this path go to the module mirror instead of the template.
const MODULE_MIRROR: &str = "mirror/";

pub(crate) struct Fixture {
    pub(crate) folder: TempDir,
    pub(crate) values: Values,
    pub(crate) settings: RunSettings,
    pub(crate) state: Option<State>,
    template: Compiled,
    toolchain: Toolchain,
    folders_made: usize,
}

pub(crate) struct FinishedRun {
    pub(crate) events: Vec<Event>,
    pub(crate) outcome: RunOutcome,
    pub(crate) artifact: Option<Artifact>,
}

pub(crate) fn is_legacy(engine: Engine) -> bool {
    engine.version.starts_with("0.12")
}

pub(crate) fn address(text: &str) -> Address {
    text.parse().expect("an address")
}

impl Fixture {
    pub(crate) fn new(engine: Engine, main: &str) -> Result<Self, Unavailable> {
        Self::with_files(engine, &[("main.tf", main)])
    }

    pub(crate) fn with_files(engine: Engine, files: &[(&str, &str)]) -> Result<Self, Unavailable> {
        let transform = match (engine.program, engine.version.rsplit_once('.')) {
            ("terraform", Some((minor, _))) => format!("Aliyun::Terraform-v{minor}"),
            _ => "Aliyun::OpenTofu-v1.8".to_owned(),
        };
        Self::with_transform(&transform, engine, files)
    }

    pub(crate) fn with_transform(
        transform: &str,
        engine: Engine,
        files: &[(&str, &str)],
    ) -> Result<Self, Unavailable> {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let (mirrored, files): (Vec<&(&str, &str)>, Vec<_>) = files
            .iter()
            .partition(|(path, _)| path.starts_with(MODULE_MIRROR));
        let mirror = folder.path().join("registry.terraform.io");
        for &&(path, text) in &mirrored {
            let path = mirror.join(&path[MODULE_MIRROR.len()..]);
            fs::create_dir_all(path.parent().expect("a folder")).expect("the folder is writable");
            fs::write(path, text).expect("the folder is writable");
        }
        let workspace: Map<_, _> = files
            .iter()
            .map(|(path, text)| ((*path).to_owned(), Value::from(*text)))
            .collect();
        let document = json!({
            "ROSTemplateFormatVersion": "2015-09-01",
            "Transform": transform,
            "Workspace": workspace,
        });
        let text = document.to_string();
        let template = rostf_template::check("test.json", text.as_bytes(), &Policy::default())
            .compile()
            .unwrap_or_else(|diagnostics| panic!("{diagnostics}"));

        let mut install = InstallSettings::new(folder.path().join("cache"));
        install.downloads = rostf_engine::install::Downloads::NONE;
        install.search_path = None;
        install.config.module_mirror = Some(folder.path().to_owned());
        install.config.engines.push(engine.binary()?);
        for provider in [Provider::RANDOM, Provider::TIME, Provider::TEMPLATE] {
            install
                .config
                .provider_mirrors
                .push(provider.package()?.mirror);
        }
        let toolchain = Installer::new(install)
            .prepare(&template, &InstallRequest::default(), &|_| {})
            .unwrap_or_else(|error| panic!("{error}"));
        let settings = RunSettings {
            sandbox: SandboxMode::BestEffort,
            ..RunSettings::default()
        };
        let values = Values::new();
        Ok(Self {
            folder,
            values,
            settings,
            state: None,
            template,
            toolchain,
            folders_made: 0,
        })
    }

    /// Creates a new working folder. Its path is deliberately too long for a Unix socket.
    pub(crate) fn workdir(&mut self) -> Workdir {
        self.folders_made += 1;
        let path = self
            .folder
            .path()
            .join("deep ".repeat(30))
            .join(self.folders_made.to_string());
        let identity = StackIdentity::new("id", "test", "cn-hangzhou");
        let deployment = self
            .template
            .bind(&self.values, &identity)
            .expect("the values fit");
        Workdir::create(&path, &deployment, &self.toolchain, self.state.as_ref()).expect("a folder")
    }

    /// Runs a command in a folder of its own, and keeps the state.
    pub(crate) fn run(&mut self, command: Command) -> FinishedRun {
        let mut workdir = self.workdir();
        let finished = FinishedRun::of(workdir.start(command, &self.settings).expect("it starts"));
        self.state = workdir.state_if_changed().or(self.state.take());
        assert_eq!(processes_in(&workdir), []);
        workdir.remove().expect("nothing runs there");
        finished
    }

    #[track_caller]
    pub(crate) fn succeed(&mut self, command: Command) -> FinishedRun {
        let finished = self.run(command);
        assert_eq!(
            finished.outcome,
            RunOutcome::Succeeded,
            "{:#?}",
            finished.events
        );
        finished
    }

    #[track_caller]
    pub(crate) fn plan(&mut self, mode: PlanMode, replace: &[&str]) -> Plan {
        let replace = replace.iter().copied().map(address).collect();
        match self.succeed(Command::Plan { mode, replace }).artifact {
            Some(Artifact::Plan(plan)) => plan,
            other => panic!("no plan: {other:?}"),
        }
    }

    pub(crate) fn state(&self) -> &State {
        self.state.as_ref().expect("something was applied")
    }

    pub(crate) fn id(&self, instance: &str) -> String {
        let instance = self
            .state()
            .instance(&address(instance))
            .expect("it is in the state");
        instance.id.clone().expect("it has an id")
    }
}

impl FinishedRun {
    pub(crate) fn of(run: Run) -> Self {
        let (events, exit) = run.finish();
        Self {
            events,
            outcome: exit.outcome,
            artifact: exit.artifact,
        }
    }

    pub(crate) fn errors(&self) -> Vec<&EngineDiagnostic> {
        let errors = self.events.iter().filter_map(|event| match event {
            Event::Diagnostic(each) if each.severity == Severity::Error => Some(each),
            _ => None,
        });
        errors.collect()
    }

    /// Returns all events as one string, for substring checks.
    pub(crate) fn text(&self) -> String {
        format!("{:?}", self.events)
    }
}

/// `Create random_pet.a` for each resource that reached `phase`, sorted.
pub(crate) fn resources_in_phase(events: &[Event], phase: ResourcePhase) -> Vec<String> {
    let mut found: Vec<_> = events
        .iter()
        .filter_map(|event| match event {
            Event::Resource(at) if at.phase == phase => {
                Some(format!("{:?} {}", at.action, at.address))
            }
            _ => None,
        })
        .collect();
    found.sort();
    found
}

pub(crate) fn addresses(state: &State) -> Vec<String> {
    state
        .instances()
        .iter()
        .map(|instance| instance.address.to_string())
        .collect()
}

/// Polls until the creation of `instance` has begun.
pub(crate) fn wait_for_create(run: &mut Run, instance: &str) {
    wait_until("the resource is being created", || {
        let progress = run.poll(Duration::from_millis(100));
        assert!(progress.exit.is_none(), "{progress:#?}");
        resources_in_phase(&progress.events, ResourcePhase::Started)
            .contains(&format!("Create {instance}"))
    });
    let_the_provider_begin();
}

/// Returns the id and executable of each process whose current folder is inside `workdir`. Linux
/// only.
pub(crate) fn processes_in(workdir: &Workdir) -> Vec<(u32, PathBuf)> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let found = entries.filter_map(|entry| {
        let id = entry
            .file_name()
            .to_str()?
            .parse()
            .ok()
            .filter(|id| *id != process::id())?;
        let is_inside = fs::read_link(entry.path().join("cwd"))
            .ok()?
            .starts_with(workdir.path());
        is_inside.then_some((id, fs::read_link(entry.path().join("exe")).ok()?))
    });
    found.collect()
}
