//! Runs a rehearsal: creates a simulated stack, plans it again, and destroys it.

use rostf_api::{DeployTarget, LocalApi, StackApi, StackRef};
use rostf_engine::install::{InstallRequest, Installer};
use rostf_engine::schema::{SchemaLoadOptions, SchemaStore};
use rostf_engine::simulation::Simulation;
use rostf_stacks::document::StackDocument;
use rostf_stacks::{
    Account, AccountName, DeleteRequest, DeployRequest, Notice, Region, Service, Settings,
    StackName, StackTarget,
};
use rostf_template::{Compiled, SampleValues, StackIdentity};

use crate::check::check_simulation;
use crate::cloud_rules::require_accepted;
use crate::convergence::require_no_changes;
use crate::error::Error;
use crate::observer::{Observer, RehearsalEvent};

/// What to rehearse.
pub struct Rehearsal {
    pub template: Compiled,
    /// The template with the values that the user gave. Other parameters get sample values.
    pub request: DeployRequest,
    pub simulation: Simulation,
    pub name: StackName,
    pub region: Region,
    /// The names of the cloud's rules that are not applied.
    pub ignored_rules: Vec<&'static str>,
}

/// The result of a rehearsal that started.
pub struct RehearsalReport {
    /// The stack as it was when its creation completed or failed.
    pub stack: StackDocument,
    /// The names of the parameters that got sample values.
    pub sampled_parameters: Vec<String>,
    /// `None` if the rehearsal passed.
    pub failure: Option<StepFailure>,
}

pub struct StepFailure {
    pub step: RehearsalStep,
    pub error: Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum RehearsalStep {
    Create,
    Plan,
    Destroy,
}

impl Rehearsal {
    /// Runs the rehearsal. The home, database and key in `settings` are replaced with temporary
    /// ones, so no existing stack is affected. The thread blocks while providers are installed.
    pub async fn run(
        mut self,
        mut settings: Settings,
        observer: &dyn Observer,
    ) -> Result<RehearsalReport, Error> {
        self.load_schemas(&settings)?;
        let on_warnings = |found: &_| observer.notify(RehearsalEvent::SchemaWarnings(found));
        for unchecked in check_simulation(&self.simulation, &self.template, &on_warnings)? {
            observer.notify(RehearsalEvent::Unchecked(&unchecked));
        }
        let samples = self.sample_values();
        self.request.values = samples.values;

        let home = tempfile::TempDir::with_prefix("rostf-").map_err(Error::TempDir)?;
        settings.home = home.path().to_owned();
        (settings.database_url, settings.key) = (None, None);
        settings.oos.preset = samples.stored;
        settings.simulation = Some(self.simulation.clone());
        if !samples.invented.is_empty() {
            observer.notify(RehearsalEvent::SampleValues(&samples.invented));
        }

        let service = Service::open(settings).await?;
        let account = service.account(AccountName::default());
        let result = self.run_steps(&account, &samples.invented, observer).await;
        service.close().await;
        let (stack, failure) = result?;
        Ok(RehearsalReport {
            stack,
            sampled_parameters: samples.invented,
            failure,
        })
    }

    /// Installs the engine and the providers, and adds the providers' schemas to the simulation.
    fn load_schemas(&mut self, settings: &Settings) -> Result<(), Error> {
        let options = SchemaLoadOptions {
            installer: &Installer::new(settings.install.clone()),
            transform: self.template.transform(),
            sandbox: settings.sandbox,
            progress: &|progress| (settings.notify)(Notice::Install(progress)),
        };
        let simulation = &mut self.simulation;
        let toolchain = simulation.prepare(&self.template, InstallRequest::default(), options)?;
        let providers = toolchain.stand_in.into_iter().flat_map(|it| it.providers);
        simulation.schemas = providers.map(|provider| provider.schema).collect();
        let store = SchemaStore::new(&settings.install.cache);
        for provider in &toolchain.providers {
            (simulation.schemas).extend([store.read_provider(provider, options)?]);
        }
        Ok(())
    }

    fn sample_values(&self) -> SampleValues {
        let region = self.region.as_str();
        let mut identity = StackIdentity::new("", self.name.as_str(), region);
        let tags = self.request.tags.iter();
        identity.tags = tags.flat_map(|tags| tags.as_map().clone()).collect();
        let suggest = |name: &str, number| rostf_simulator::suggest_parameter(region, name, number);
        (self.template).sample_values(&self.request.values, &identity, &suggest)
    }

    /// Runs the three steps, and stops at the first one that fails.
    async fn run_steps(
        &self,
        account: &Account,
        sampled: &[String],
        observer: &dyn Observer,
    ) -> Result<(StackDocument, Option<StepFailure>), Error> {
        let api = LocalApi::new(account.clone());
        let target = DeployTarget::New {
            name: self.name.clone(),
            region: self.region.clone(),
        };
        let mut creation = api.deploy(&target, self.request.clone()).await?;
        let created = observer.follow(&mut *creation).await?;
        let stack = creation.stack();
        let document = api.get_stack(stack.id).await?;
        if let Some(engine) = &document.engine {
            observer.notify(RehearsalEvent::Engine(engine));
        }

        let failed_at = |step| move |error| StepFailure { step, error };
        let steps = async {
            let created = created.map_err(Error::from);
            created.map_err(failed_at(RehearsalStep::Create))?;
            let (template, ignored) = (&self.template, &self.ignored_rules);
            let accepted = require_accepted(account, stack.id, template, sampled, ignored).await;
            accepted.map_err(failed_at(RehearsalStep::Create))?;
            let planned = self.plan_again(account, stack, observer).await;
            planned.map_err(failed_at(RehearsalStep::Plan))?;
            let destroyed = destroy(&api, stack, observer).await;
            destroyed.map_err(failed_at(RehearsalStep::Destroy))
        };
        Ok((document, steps.await.err()))
    }

    /// Plans the same request again. A changed resource is an error, and a changed output is only
    /// reported to `observer`.
    async fn plan_again(
        &self,
        account: &Account,
        stack: &StackRef,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let target = StackTarget::Existing(stack.id);
        let changes = account.preview(target, self.request.clone()).await?.changes;
        for output in &changes.outputs {
            observer.notify(RehearsalEvent::UnstableOutput(&output.name));
        }
        require_no_changes(&self.template, &changes.resources)
    }
}

async fn destroy(api: &LocalApi, stack: &StackRef, observer: &dyn Observer) -> Result<(), Error> {
    let mut deletion = api.delete_stack(stack, DeleteRequest::default()).await?;
    Ok(observer.follow(&mut *deletion).await??)
}
