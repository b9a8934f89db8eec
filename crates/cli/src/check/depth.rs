//! The checks that need providers, and so run only when they are asked for.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rostf_engine::SandboxMode;
use rostf_engine::install::{Installer, Request};
use rostf_engine::schema::{Inquiry, SchemaStore};
use rostf_template::schema::Schemas;
use rostf_template::{Compiled, Diagnostics, Survey, without_ignored};

use super::scratch::Scratch;
use crate::error::Error;
use crate::report::{InstallMeter, Output};
use crate::settings::Settings;

/// How far beyond the plain rules to go.
#[derive(Debug, clap::Args)]
pub(crate) struct Depth {
    /// Check against this output of `terraform providers schema -json`, plain or gzipped (repeatable)
    #[arg(long = "schema", value_name = "FILE")]
    schemas: Vec<PathBuf>,
    /// Check against the schemas of the installed providers
    #[arg(long)]
    providers: bool,
    /// Also run the engine's own `validate`, installing what that needs
    #[arg(long)]
    engine: bool,
}

/// All that was found in one file.
#[derive(Default)]
pub(super) struct Findings {
    /// None is empty, so that a clean template's text is not kept in memory.
    pub(super) diagnostics: Vec<Diagnostics>,
    /// Sentences on what was left out.
    pub(super) unchecked: Vec<String>,
    pub(super) failures: Vec<Error>,
}

/// The means for the checks that a [`Depth`] asks for.
pub(crate) struct Examiner {
    /// The schemas in files. `None` if no schema is to be used at all.
    given: Option<Schemas>,
    /// Locked, so that threads do not each ask one provider.
    installed: Option<(Mutex<SchemaStore>, Tools)>,
    engine: Option<(Scratch, Tools)>,
}

struct Tools {
    installer: Installer,
    sandbox: SandboxMode,
    meter: InstallMeter,
}

impl Examiner {
    /// For a plain check this touches nothing.
    pub(crate) fn new(depth: &Depth, settings: &Settings, output: &Output) -> Result<Self, Error> {
        let tools = || {
            Ok::<_, Error>(Tools {
                installer: Installer::new(settings.install()?),
                sandbox: settings.sandbox(SandboxMode::BestEffort),
                meter: InstallMeter::new(output),
            })
        };
        let mut examiner = Self {
            given: None,
            installed: None,
            engine: None,
        };
        if depth.providers || !depth.schemas.is_empty() {
            let store = SchemaStore::new(&settings.cache()?);
            examiner.given = Some(store.read_files(&depth.schemas)?);
            if depth.providers {
                examiner.installed = Some((Mutex::new(store), tools()?));
            }
        }
        if depth.engine {
            examiner.engine = Some((Scratch::new()?, tools()?));
        }
        Ok(examiner)
    }

    /// Goes on from the plain check of the file called `name`.
    pub(super) fn examine(&self, name: &str, mut survey: Survey) -> Findings {
        let mut findings = Findings::default();
        match self.schemas(&survey) {
            Ok(Some(schemas)) => {
                let unchecked = survey.check_schemas(&schemas);
                findings.unchecked = unchecked.iter().map(ToString::to_string).collect();
            }
            Ok(None) => {}
            Err(error) => findings.failures.push(error),
        }
        findings.add(survey.diagnostics());
        let Some((scratch, tools)) = &self.engine else {
            return findings;
        };
        if survey.diagnostics().has_errors() {
            let sentence = format!("{name} was not checked by an engine: it has errors");
            findings.unchecked.push(sentence);
        }
        for template in survey.compile() {
            match tools.validate(&template, scratch) {
                Ok(found) => findings.add(&found),
                Err(error) => findings.failures.push(error),
            }
        }
        findings
    }

    /// A file's schema wins over that of an installed provider.
    fn schemas(&self, survey: &Survey) -> Result<Option<Schemas>, Error> {
        let Some(mut schemas) = self.given.clone() else {
            return Ok(None);
        };
        if let (Some((store, tools)), Some(transform)) = (&self.installed, survey.transform()) {
            let inquiry = Inquiry {
                installer: &tools.installer,
                transform,
                sandbox: tools.sandbox,
                progress: &|step| tools.meter.show(&step),
            };
            let lacking = (survey.providers()).filter(|it| schemas.fitting(it).is_none());
            let store = store.lock().unwrap_or_else(PoisonError::into_inner);
            let installed = store.read_installed(lacking, inquiry)?;
            schemas.extend(installed);
        }
        Ok(Some(schemas))
    }
}

impl Tools {
    fn validate(&self, template: &Compiled, scratch: &Scratch) -> Result<Diagnostics, Error> {
        let progress = |step| self.meter.show(&step);
        let toolchain = (self.installer).prepare(template, &Request::default(), &progress)?;
        rostf_engine::validate(&scratch.new_path(), template, &toolchain, self.sandbox)
            .map_err(Error::failed)
    }
}

impl Findings {
    fn add(&mut self, found: &Diagnostics) {
        if !found.is_empty() {
            self.diagnostics.push(without_ignored(found));
        }
    }
}
