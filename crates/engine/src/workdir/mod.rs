//! The folder in which an engine runs.

mod dependencies;
mod layout;
mod salvage;
mod strip;

use std::collections::BTreeMap;
use std::fs::DirBuilder;
use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use rostf_template::{Compiled, Deployment};

pub(crate) use self::layout::create_folder;
use self::layout::replace_file;
pub(crate) use self::layout::{Layout, create_file, read_untrusted, relative, write_file};
pub use self::salvage::Salvage;
use crate::install::Toolchain;
use crate::run::Dialect;
use crate::state::StateWatch;
use crate::{Address, Command, Run, RunError, RunSettings, State};

/// Above `terraform.tfvars` and below `*.auto.tfvars`, which is where ROS puts its parameters.
const VARIABLES_FILE: &str = "terraform.tfvars.json";

/// A folder that holds one deployment, ready for an engine.
///
/// It holds secrets in clear. It also holds the only copy of the newest state, so dropping this
/// value leaves it in place: save the state, then [`remove`](Self::remove) it.
pub struct Workdir {
    site: Arc<Site>,
    state: StateWatch,
    /// Whether `state` has moved on since the caller last asked.
    unreported: bool,
    running: Weak<()>,
}

/// What a run needs to know of its folder.
pub(crate) struct Site {
    pub(crate) layout: Layout,
    pub(crate) engine: PathBuf,
    pub(crate) dialect: Dialect,
    /// The engine and its providers.
    pub(crate) programs: Vec<PathBuf>,
    pub(crate) files: Arc<BTreeMap<String, String>>,
    pub(crate) is_simulated: bool,
    template: Compiled,
}

impl Workdir {
    /// Makes the folder `path`, which must not exist, and fills it. Starts no process.
    ///
    /// A template can read its folder's path, as `path.cwd`. To keep that from showing as a
    /// change, give every operation on a stack the same path.
    pub fn create(
        path: &Path,
        deployment: &Deployment,
        toolchain: &Toolchain,
        state: Option<&State>,
    ) -> Result<Self, RunError> {
        let layout = Layout::new(path)?;
        if let Some(parent) = layout.root().parent() {
            create_folder(parent)?;
        }
        DirBuilder::new()
            .mode(0o700)
            .create(path)
            .map_err(RunError::io("create", path))?;

        let files = deployment
            .files()
            .map(|(path, text)| (path.to_string(), text.to_owned()));
        let site = Site {
            layout,
            engine: toolchain.engine.path.clone(),
            dialect: Dialect::of(&toolchain.engine),
            programs: toolchain.readable_paths(),
            files: Arc::new(files.collect()),
            is_simulated: toolchain.stand_in.is_some(),
            template: deployment.compiled().clone(),
        };
        if let Err(error) = site.fill(deployment, toolchain, state) {
            // The first error is the one that explains.
            let _ = site.layout.remove();
            return Err(error);
        }
        Ok(Self {
            state: StateWatch::new(&site.layout, state),
            site: Arc::new(site),
            unreported: false,
            running: Weak::new(),
        })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        self.site.layout.root()
    }

    /// Writes or replaces the file `name` in a folder that the engine can read and cannot write.
    /// A running engine sees the old content or the new content, never a part of either.
    ///
    /// Returns the file's path relative to the engine's current folder.
    pub fn write_input(&self, name: &'static str, content: &str) -> Result<String, RunError> {
        let relative = format!("{}/{name}", relative::INPUT);
        replace_file(&self.site.layout.resolve(&relative), content.as_bytes())?;
        Ok(relative)
    }

    /// Lets the providers of later runs execute `program` in the sandbox.
    pub fn allow_program(&mut self, program: PathBuf) -> Result<(), RunError> {
        let site = Arc::get_mut(&mut self.site).ok_or(RunError::Busy)?;
        site.programs.push(program);
        Ok(())
    }

    /// Starts a command. Each one continues from the state that the last has left.
    pub fn start(&mut self, command: Command, settings: &RunSettings) -> Result<Run, RunError> {
        self.ensure_idle()?;
        self.unreported |= self.state.refresh();
        // An engine that was killed may have left the file empty, which means "no resources".
        if let Some(state) = self.state.newest() {
            self.site.restore(state)?;
        }
        let token = Arc::new(());
        self.running = Arc::downgrade(&token);
        Run::start(
            Arc::clone(&self.site),
            command,
            settings,
            self.state.newest().cloned(),
            token,
        )
    }

    /// Drops the object at `address` from the state, if its id is `id`.
    ///
    /// A killed engine may have deleted it without saving, and nothing can be imported over it.
    pub fn forget(&mut self, address: &Address, id: &str) -> Result<(), RunError> {
        self.ensure_idle()?;
        self.unreported |= self.state.refresh();
        let newest = self.state.newest();
        match newest.and_then(|state| state.without_object(address, id)) {
            Some(state) => self.site.restore(&state),
            None => Ok(()),
        }
    }

    /// The newest state, if it is newer than the last one returned or the one first given.
    ///
    /// Call it while a run goes on, and once more after its exit.
    pub fn state_if_changed(&mut self) -> Option<State> {
        let changed = self.state.refresh() | std::mem::take(&mut self.unreported);
        self.state.newest().filter(|_| changed).cloned()
    }

    /// Removes the folder and every secret in it.
    pub fn remove(self) -> Result<(), RunError> {
        self.ensure_idle()?;
        self.site.layout.remove()
    }

    fn ensure_idle(&self) -> Result<(), RunError> {
        if self.running.strong_count() == 0 {
            Ok(())
        } else {
            Err(RunError::Busy)
        }
    }
}

impl Site {
    fn fill(
        &self,
        deployment: &Deployment,
        toolchain: &Toolchain,
        state: Option<&State>,
    ) -> Result<(), RunError> {
        let layout = &self.layout;
        for folder in layout
            .writable()
            .into_iter()
            .chain([layout.input(), layout.streams()])
        {
            create_folder(&folder)?;
        }
        for (name, text) in self.files.iter() {
            let path = layout.workspace().join(name);
            path.parent().map_or(Ok(()), create_folder)?;
            // Where case is ignored, the unchecked `MAIN.TF` must not become `main.tf`.
            if path.exists() {
                return Err(RunError::io("create", &path)(
                    ErrorKind::AlreadyExists.into(),
                ));
            }
            write_file(&path, text)?;
        }
        write_file(
            &layout.workspace().join(VARIABLES_FILE),
            deployment.variables().expose(),
        )?;
        write_file(
            &layout.resolve(relative::CLI_SETTINGS),
            "disable_checkpoint = true\n",
        )?;
        dependencies::install(self, toolchain, deployment, state)?;
        state.map_or(Ok(()), |state| write_file(&layout.state(), state.bytes()))
    }

    /// Makes `state` the content of the state file, without a moment in which there is none.
    fn restore(&self, state: &State) -> Result<(), RunError> {
        let path = self.layout.state();
        if read_untrusted(&path).is_ok_and(|bytes| bytes == state.bytes()) {
            return Ok(());
        }
        replace_file(&path, state.bytes())
    }
}
