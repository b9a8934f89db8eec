//! One method for each call of the plugin protocol.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use rostf_engine::simulation::{PRIVATE_MARK, ProviderCall, SimulatorInput};
use rostf_template::ResourceMode::{self, Data, Managed};
use rostf_template::schema::Block;
use tokio::sync::watch;
use tonic::Status;

use super::overrides::Overrides;
use super::{planning, private_data, validation};
use crate::forwarding::{Change, Forwarder, Kind, Plan, Subject, Update, digests_of};
use crate::generate::{Cloud, ObjectGenerator, Seed};
use crate::protocol::messages::{
    ApplyResponse, ChangeRequest, ConfigureRequest, Diagnostic, DynamicValue, Empty, ImportRequest,
    ImportResponse, Imported, ObjectRequest, PlanResponse, ProviderConfig, StateResponse,
    UpgradeRequest, ValidateResponse,
};
use crate::value::Value;

pub(crate) struct Provider {
    script: SimulatorInput,
    /// `None` if only the schema is used.
    forwarder: Option<Forwarder>,
    /// Set by the `Configure` call.
    cloud: OnceLock<(Cloud, Seed)>,
    /// How many resources have been created from each seed. This gives resources with identical
    /// configurations different ids.
    seed_counts: Mutex<HashMap<Seed, u64>>,
    stopping: watch::Sender<bool>,
}

impl Provider {
    pub(crate) fn new(mut script: SimulatorInput) -> Self {
        Self {
            forwarder: script.forwarding.take().map(Forwarder::new),
            script,
            cloud: OnceLock::new(),
            seed_counts: Mutex::default(),
            stopping: watch::Sender::new(false),
        }
    }

    pub(crate) fn script(&self) -> &SimulatorInput {
        &self.script
    }

    pub(crate) fn configure(&self, request: ConfigureRequest) -> Result<Empty, Status> {
        let config = decode(request.config)?;
        let region = config.get("region").as_str().filter(|it| !it.is_empty());
        let cloud = Cloud::new(
            region.unwrap_or(&self.script.region),
            &self.script.account_id,
        );
        if let Some(forwarder) = &self.forwarder {
            forwarder.configure(&self.script.provider.block, &config, &cloud);
        }
        // The engine starts a process for each provider configuration, so this is set only once.
        let _ = (self.cloud).set((cloud, Seed::new(&self.script.seed).with_value(&config)));
        Ok(Empty {})
    }

    pub(crate) fn stop(&self) -> Empty {
        self.stopping.send_replace(true);
        Empty {}
    }

    pub(crate) async fn validate_provider(
        &self,
        request: ProviderConfig,
    ) -> Result<ProviderConfig, Status> {
        let (block, config) = (&self.script.provider.block, decode(request.config)?);
        let mut diagnostics = Vec::new();
        let has_arguments = config.entries().any(|(_, value)| !value.is_empty());
        if let Some(forwarder) = self.forwarder.as_ref().filter(|_| has_arguments) {
            let subject = Subject {
                kind: Kind::Provider,
                type_name: "",
                block,
                config: &config,
            };
            diagnostics = self.unless_stopped(forwarder.validate(subject)).await?;
        }
        Ok(ProviderConfig {
            config: config.to_message(),
            diagnostics,
        })
    }

    pub(crate) async fn validate(
        &self,
        mode: ResourceMode,
        request: ObjectRequest,
    ) -> Result<ValidateResponse, Status> {
        let config = decode(request.object)?;
        let subject = self.subject(mode, &request.type_name, &config)?;
        let mut diagnostics = validation::validate(subject.block, &config);
        if let Some(forwarder) = self.forwarder.as_ref().filter(|_| diagnostics.is_empty()) {
            diagnostics = self.unless_stopped(forwarder.validate(subject)).await?;
        }
        Ok(ValidateResponse { diagnostics })
    }

    /// Converts a saved state to the current schema. Removed attributes are dropped, and new
    /// attributes are null.
    pub(crate) fn upgrade(&self, request: UpgradeRequest) -> Result<StateResponse, Status> {
        let kind = self.block(Managed, &request.type_name)?.value_type();
        let saved = serde_json::from_slice(&request.raw_state.unwrap_or_default().json).ok();
        let state = saved.and_then(|saved| Value::from_json(&saved, &kind));
        let state = state.ok_or_else(|| {
            Status::failed_precondition("the saved object does not fit this schema")
        })?;
        Ok(StateResponse {
            state: state.to_message(),
            ..StateResponse::default()
        })
    }

    pub(crate) fn refresh(request: ObjectRequest) -> StateResponse {
        StateResponse {
            state: request.object,
            diagnostics: Vec::new(),
            private: request.private,
        }
    }

    /// A schema does not say which changes force a replacement. So without the real provider, every
    /// change is an in-place update.
    pub(crate) async fn plan(&self, request: ChangeRequest) -> Result<PlanResponse, Status> {
        let (config, prior) = (decode(request.config)?, decode(request.prior)?);
        let subject = self.subject(Managed, &request.type_name, &config)?;
        let proposed = decode(request.next)?;
        let mut plan = Plan::from(Value::Null);
        let mut private = PRIVATE_MARK.to_vec();
        if proposed != Value::Null {
            plan.state = planning::plan(subject.block, &config, &prior);
            let applied = private_data::digests(&request.private).filter(|_| prior != Value::Null);
            let update = applied.map(|applied| Update::new(&prior, &applied, &config));
            // This also keeps the real provider's defaults in a later run without that provider.
            if let Some(update) = &update {
                update.restore_all(&mut plan.state);
            }
            if update.is_some() || self.forwarder.is_some() {
                private = private_data::planned(&digests_of(&config), &request.private);
            }
            if let Some(forwarder) = &self.forwarder {
                let change = Change {
                    subject,
                    prior: &prior,
                    update,
                    proposed: &proposed,
                };
                plan = self
                    .unless_stopped(forwarder.plan(change, plan.state))
                    .await?;
            }
            if prior != Value::Null {
                self.overrides(Managed, &request.type_name, &config)
                    .apply_fixed_values(subject.block, &config, &mut plan.state);
            }
        }
        Ok(PlanResponse {
            planned: plan.state.to_message(),
            requires_replace: plan.replace,
            diagnostics: plan.diagnostics,
            // Most providers set this flag. The plans of the others need it too, because the
            // simulator corrects them and serves nested attributes as plain objects.
            legacy_type_system: private_data::digests(&private).is_some(),
            private,
        })
    }

    pub(crate) async fn apply(&self, request: ChangeRequest) -> Result<ApplyResponse, Status> {
        let type_name = &request.type_name;
        let block = self.block(Managed, type_name)?;
        let (prior, mut state) = (decode(request.prior)?, decode(request.next)?);
        let (step, subject) = match (&prior, &state) {
            (_, Value::Null) => (ProviderCall::Delete, &prior),
            (Value::Null, _) => (ProviderCall::Create, &state),
            _ => (ProviderCall::Update, &state),
        };
        let overrides = self.overrides(Managed, type_name, subject);
        let error = self.run_step(step, &overrides).await;
        let has_real_plan = private_data::digests(&request.private).is_some();
        let mut private = private_data::restored(&request.private);
        if error.is_some() {
            state = prior;
        } else if step != ProviderCall::Delete {
            let (cloud, seed) = self.cloud()?;
            let config = decode(request.config)?;
            let seed = self.unique_seed(seed.with(type_name).with_value(&config));
            // A real provider can plan an existing value as unknown, such as the id. It is kept.
            for (name, value) in prior.entries().filter(|(_, it)| **it != Value::Null) {
                if matches!(state.get(name), Value::Unknown(..)) {
                    state.replace(name, value.clone());
                }
            }
            overrides.apply_fixed_values(block, &config, &mut state);
            ObjectGenerator::resource(cloud, type_name, seed).fill(block, &mut state);
            // A real provider can also compute an attribute that is set to an empty value.
            let is_unset = match has_real_plan {
                true => Value::is_empty,
                false => |value: &Value| *value == Value::Null,
            };
            let invented = planning::unset_computed(block, &config, is_unset);
            private = private_data::applied(&request.private, invented);
        }
        Ok(ApplyResponse {
            state: state.to_message(),
            private,
            diagnostics: Vec::from_iter(error),
            legacy_type_system: has_real_plan,
        })
    }

    /// Every id can be imported. The next apply sets the configured attributes.
    pub(crate) fn import(&self, request: ImportRequest) -> Result<ImportResponse, Status> {
        let ImportRequest { type_name, id } = request;
        let block = self.block(Managed, &type_name)?;
        let (cloud, seed) = self.cloud()?;
        let mut state = planning::plan(block, &Value::empty_block(block), &Value::Null);
        ObjectGenerator::resource(cloud, &type_name, seed.with(&id)).fill(block, &mut state);
        state.replace("id", Value::String(id));
        let imported = vec![Imported {
            type_name,
            state: state.to_message(),
            private: PRIVATE_MARK.to_vec(),
        }];
        Ok(ImportResponse { imported })
    }

    pub(crate) async fn read_data_source(
        &self,
        request: ObjectRequest,
    ) -> Result<StateResponse, Status> {
        let block = self.block(Data, &request.type_name)?;
        let config = decode(request.object)?;
        let overrides = self.overrides(Data, &request.type_name, &config);
        let error = self.run_step(ProviderCall::Read, &overrides).await;
        let mut state = planning::plan(block, &config, &Value::Null);
        overrides.apply_fixed_values(block, &config, &mut state);
        ObjectGenerator::data_source(&self.cloud()?.0, &request.type_name, &config)
            .fill(block, &mut state);
        Ok(StateResponse {
            state: state.to_message(),
            diagnostics: Vec::from_iter(error),
            private: Vec::new(),
        })
    }

    /// Waits for the configured delay. Returns an error if the step is interrupted or is configured
    /// to fail.
    async fn run_step(&self, step: ProviderCall, overrides: &Overrides<'_>) -> Option<Diagnostic> {
        if let Some(delay) = overrides.delay() {
            let mut stopping = self.stopping.subscribe();
            let stopped = tokio::time::timeout(delay, stopping.wait_for(|it| *it));
            if stopped.await.is_ok() {
                let summary = format!("The simulated {step} was interrupted");
                return Some(Diagnostic::error(summary, String::new(), &[]));
            }
        }
        let selector = overrides.failure(step)?;
        let detail = format!("The simulation was told to fail the {step} of {selector}.");
        Some(Diagnostic::error("Simulated failure", detail, &[]))
    }

    /// Abandons a call to the real provider when the engine is interrupted.
    async fn unless_stopped<T>(&self, call: impl Future<Output = T>) -> Result<T, Status> {
        let mut stopping = self.stopping.subscribe();
        tokio::select! {
            result = call => Ok(result),
            _ = stopping.wait_for(|it| *it) => Err(Status::cancelled("interrupted")),
        }
    }

    fn subject<'a>(
        &'a self,
        mode: ResourceMode,
        type_name: &'a str,
        config: &'a Value,
    ) -> Result<Subject<'a>, Status> {
        Ok(Subject {
            kind: match mode {
                Managed => Kind::Resource,
                Data => Kind::DataSource,
            },
            type_name,
            block: self.block(mode, type_name)?,
            config,
        })
    }

    fn overrides(&self, mode: ResourceMode, name: &str, object: &Value) -> Overrides<'_> {
        Overrides::for_object(&self.script.behaviour, (mode, name), object)
    }

    fn unique_seed(&self, seed: Seed) -> Seed {
        let mut seed_counts = self
            .seed_counts
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let count = seed_counts.entry(seed).or_default();
        *count += 1;
        seed.with(&count.to_string())
    }

    fn cloud(&self) -> Result<&(Cloud, Seed), Status> {
        (self.cloud.get())
            .ok_or_else(|| Status::failed_precondition("the provider is not configured"))
    }

    fn block(&self, mode: ResourceMode, name: &str) -> Result<&Block, Status> {
        let types = match mode {
            Managed => &self.script.resource_schemas,
            Data => &self.script.data_source_schemas,
        };
        let unknown = || Status::not_found(format!("the schema has no {mode} {name}"));
        Ok(&types.get(name).ok_or_else(unknown)?.block)
    }
}

fn decode(value: Option<DynamicValue>) -> Result<Value, Status> {
    let bytes = value.unwrap_or_default().msgpack;
    Value::decode(&bytes).ok_or_else(|| Status::invalid_argument("a value is not MessagePack"))
}
