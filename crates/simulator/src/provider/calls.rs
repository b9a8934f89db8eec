//! One method for each call of the plugin protocol.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use rostf_engine::simulation::{PRIVATE_MARK, ProviderCall, SimulatorInput};
use rostf_template::ResourceMode::{self, Data, Managed};
use rostf_template::schema::Block;
use tokio::sync::watch;
use tonic::Status;

use super::overrides::Overrides;
use super::{planning, validation};
use crate::generate::{Cloud, ObjectGenerator, Seed};
use crate::protocol::messages::{
    ApplyResponse, ChangeRequest, ConfigureRequest, Diagnostic, DynamicValue, Empty, ImportRequest,
    ImportResponse, Imported, ObjectRequest, PlanResponse, StateResponse, UpgradeRequest,
    ValidateResponse,
};
use crate::value::Value;

pub(crate) struct Provider {
    script: SimulatorInput,
    /// Set by the `Configure` call.
    cloud: OnceLock<(Cloud, Seed)>,
    /// How many resources have been created from each seed. This gives resources with identical
    /// configurations different ids.
    seed_counts: Mutex<HashMap<Seed, u64>>,
    stopping: watch::Sender<bool>,
}

impl Provider {
    pub(crate) fn new(script: SimulatorInput) -> Self {
        Self {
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
        // The engine starts a process for each provider configuration, so this is set only once.
        let _ = (self.cloud).set((cloud, Seed::new(&self.script.seed).with_value(&config)));
        Ok(Empty {})
    }

    pub(crate) fn stop(&self) -> Empty {
        self.stopping.send_replace(true);
        Empty {}
    }

    pub(crate) fn validate_resource(&self, it: ObjectRequest) -> Result<ValidateResponse, Status> {
        self.validate(Managed, it)
    }

    pub(crate) fn validate_data_source(
        &self,
        request: ObjectRequest,
    ) -> Result<ValidateResponse, Status> {
        self.validate(Data, request)
    }

    fn validate(&self, mode: ResourceMode, it: ObjectRequest) -> Result<ValidateResponse, Status> {
        let diagnostics =
            validation::validate(self.block(mode, &it.type_name)?, &decode(it.object)?);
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
            state: encode(&state),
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

    /// A schema does not say which changes force a replacement, so every change is an in-place
    /// update.
    pub(crate) fn plan(&self, request: ChangeRequest) -> Result<PlanResponse, Status> {
        let block = self.block(Managed, &request.type_name)?;
        let (config, prior) = (decode(request.config)?, decode(request.prior)?);
        let mut planned = Value::Null;
        if decode(request.next)? != Value::Null {
            planned = planning::plan(block, &config, &prior);
            if prior != Value::Null {
                self.overrides(Managed, &request.type_name, &config)
                    .apply_fixed_values(block, &config, &mut planned);
            }
        }
        Ok(PlanResponse {
            planned: encode(&planned),
            private: PRIVATE_MARK.to_vec(),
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
        let mut private = PRIVATE_MARK.to_vec();
        if error.is_some() {
            state = prior;
        } else if step != ProviderCall::Delete {
            let (cloud, seed) = self.cloud()?;
            let config = decode(request.config)?;
            let seed = self.unique_seed(seed.with(type_name).with_value(&config));
            overrides.apply_fixed_values(block, &config, &mut state);
            ObjectGenerator::resource(cloud, type_name, seed).fill(block, &mut state);
            for name in planning::unset_computed(block, &config) {
                private.extend(format!(" {name}").bytes());
            }
        }
        Ok(ApplyResponse {
            state: encode(&state),
            private,
            diagnostics: Vec::from_iter(error),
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
            state: encode(&state),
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
            state: encode(&state),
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

fn encode(value: &Value) -> Option<DynamicValue> {
    Some(DynamicValue {
        msgpack: value.encode(),
    })
}
