//! A rehearsal: the life of one simulated stack, in a home that is thrown away.
//!
//! It goes through the stack service, so that what is rehearsed is what `deploy` does.

use rostf_engine::install::{Installer, Request};
use rostf_engine::schema::{Inquiry, SchemaStore};
use rostf_engine::simulation::Simulation;
use rostf_engine::{Action, ResourceChange};
use rostf_stacks::document::StackDocument;
use rostf_stacks::{Notice, Proposal, Region, Settings, StackName, Target};
use rostf_template::{Compiled, EngineFault, Invention, Severity, StackIdentity};
use serde_json::{Value, json};

use crate::commands::Context;
use crate::error::Error;
use crate::stacks::{Stacks, Subject, with_local_stacks};
use crate::{report, simulation};

pub(crate) struct Rehearsal {
    pub(crate) template: Compiled,
    /// With the values that the user gave.
    pub(crate) proposal: Proposal,
    pub(crate) simulation: Simulation,
    pub(crate) name: StackName,
    pub(crate) region: Region,
}

/// How a rehearsal went.
pub(crate) struct Review {
    /// As it was created, or as far as it got.
    pub(crate) stack: StackDocument,
    pub(crate) invented: Vec<String>,
    pub(crate) failure: Option<(Step, Error)>,
}

#[derive(Clone, Copy, serde::Serialize)]
pub(crate) enum Step {
    Create,
    Plan,
    Destroy,
}

impl Rehearsal {
    pub(crate) fn perform(mut self, context: &Context) -> Result<Review, Error> {
        let output = &context.output;
        let mut settings = context.settings.local_service(output)?;
        self.gather_schemas(&settings)?;
        for unchecked in simulation::check(&self.simulation, &self.template, output)? {
            output.warn(unchecked);
        }
        let invention = self.invent_values();
        self.proposal.values = invention.values;

        let home = tempfile::Builder::new().prefix("rostf-").tempdir();
        let home =
            home.map_err(|e| Error::failed(format!("cannot make a temporary folder: {e}")))?;
        settings.home = home.path().to_owned();
        (settings.database_url, settings.key) = (None, None);
        settings.oos.preset = invention.stored;
        settings.simulation = Some(self.simulation.clone());
        if !invention.invented.is_empty() {
            let names = report::harmless(&invention.invented.join(", ")).into_owned();
            output.note(format!("Invented values for: {names}"));
        }
        let (stack, failure) =
            with_local_stacks(context, settings, async |stacks| self.live(stacks).await)?;
        if let Some(diagnostics) = failure.as_ref().and_then(|it| it.1.diagnostics.as_ref()) {
            output.diagnostics(diagnostics);
        }
        Ok(Review {
            stack,
            invented: invention.invented,
            failure,
        })
    }

    /// Installs what is missing, and completes the schemas with those of the installed providers.
    fn gather_schemas(&mut self, settings: &Settings) -> Result<(), Error> {
        let inquiry = Inquiry {
            installer: &Installer::new(settings.install.clone()),
            transform: self.template.transform(),
            sandbox: settings.sandbox,
            progress: &|progress| (settings.notify)(Notice::Install(progress)),
        };
        let simulation = &mut self.simulation;
        let toolchain = simulation.prepare(&self.template, Request::default(), inquiry)?;
        let providers = toolchain.stand_in.into_iter().flat_map(|it| it.providers);
        simulation.schemas = providers.map(|provider| provider.schema).collect();
        let store = SchemaStore::new(&settings.install.cache);
        for provider in &toolchain.providers {
            (simulation.schemas).extend([store.read_provider(provider, inquiry)?]);
        }
        Ok(())
    }

    fn invent_values(&self) -> Invention {
        let region = self.region.as_str();
        let mut identity = StackIdentity::new("", self.name.as_str(), region);
        let tags = self.proposal.tags.iter();
        identity.tags = tags.flat_map(|tags| tags.as_map().clone()).collect();
        let suggest = |name: &str, number| rostf_simulator::suggest_parameter(region, name, number);
        (self.template).invent_values(&self.proposal.values, &identity, &suggest)
    }

    async fn live(
        &self,
        stacks: &Stacks<'_>,
    ) -> Result<(StackDocument, Option<(Step, Error)>), Error> {
        let subject = Subject::New {
            name: self.name.clone(),
            region: self.region.clone(),
        };
        let backend = &stacks.backend;
        let mut creation = backend.deploy(&subject, self.proposal.clone()).await?;
        let created = stacks.follow(&mut *creation).await?;
        let stack = backend.details(&creation.stack()).await?;
        if let Some(engine) = &stack.engine {
            report::stack::warn_of_stand_in(stacks.output, engine);
        }
        let rest = async {
            created.map_err(|error| (Step::Create, error))?;
            let settled = self.plan_again(stacks, &stack).await;
            settled.map_err(|error| (Step::Plan, error))?;
            let destroyed = async {
                let mut deletion = backend.delete(&stack.stack_id, <_>::default()).await?;
                stacks.follow(&mut *deletion).await?
            };
            destroyed.await.map_err(|error| (Step::Destroy, error))
        };
        let failure = rest.await.err();
        Ok((stack, failure))
    }

    async fn plan_again(&self, stacks: &Stacks<'_>, stack: &StackDocument) -> Result<(), Error> {
        let (account, target) = (stacks.account()?, Target::Existing(stack.stack_id.parse()?));
        let changes = account
            .preview(target, self.proposal.clone())
            .await?
            .changes;
        for output in &changes.outputs {
            let name = &output.name;
            (stacks.output).warn(format!("output `{name}` changes at every deployment"));
        }
        let changed = (changes.resources.iter()).filter(|change| change.action != Action::None);
        let faults: Vec<_> = changed.flat_map(|it| self.unsettled(it)).collect();
        if faults.is_empty() {
            return Ok(());
        }
        Err(self.template.engine_diagnostics(faults).into())
    }

    /// A fault at each argument that differs, but for what the provider computes in turn.
    fn unsettled(&self, change: &ResourceChange) -> Vec<EngineFault> {
        let (address, module) = (change.address.block(), change.address.module_key());
        let place = |argument| {
            let resource = (address.resource_type(), address.name());
            self.template.place_of_argument(&module, resource, argument)
        };
        let fault = |subject: String, place| EngineFault {
            severity: Severity::Error,
            summary: format!("{subject} never settles"),
            detail: "A second plan with the same values would change it again, and so would every \
                     deployment. Look for uuid(), timestamp() or bcrypt(); keep such a value in a \
                     random_* or time_static resource, or list the argument in ignore_changes."
                .to_owned(),
            place,
        };
        let (block, paths) = (place(""), change.differences.iter().map(|it| &it.path));
        let faults: Vec<_> = (paths.filter_map(|path| path.split('/').nth(1)))
            .filter(|argument| place(argument) != block)
            .map(|argument| fault(format!("`{argument}` of {address}"), place(argument)))
            .collect();
        if faults.is_empty() {
            return vec![fault(address.to_string(), block)];
        }
        faults
    }
}

impl Review {
    /// The stack's document, with what only a rehearsal has.
    pub(crate) fn document(&self) -> Result<Value, Error> {
        let mut document = serde_json::to_value(&self.stack).map_err(Error::failed)?;
        document["Rehearsal"] = json!({
            "Passed": self.failure.is_none(),
            "InventedParameters": self.invented,
        });
        if let Some((step, error)) = &self.failure {
            document["Rehearsal"]["FailedStep"] = json!(step);
            if let Some(diagnostics) = &error.diagnostics {
                document["diagnostics"] = json!(diagnostics.records().collect::<Vec<_>>());
            }
            if let Some(message) = &error.message {
                document["error"] = json!({"message": message});
            }
        }
        Ok(document)
    }
}
