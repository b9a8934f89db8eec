//! Answers an engine's calls.

mod exceptions;
mod planning;
mod validation;

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use rostf_engine::simulation::{PRIVATE_MARK, Script, Step};
use rostf_template::ResourceMode::{self, Data, Managed};
use rostf_template::schema::Block;
use tokio::sync::watch;
use tonic::Status;

use self::exceptions::Exceptions;
use crate::protocol::messages::{
    ApplyResponse, ChangeRequest, ConfigureRequest, Diagnostic, DynamicValue, Empty, ImportRequest,
    ImportResponse, Imported, ObjectRequest, PlanResponse, StateResponse, UpgradeRequest,
    ValidateResponse,
};
use crate::values::{Cloud, Object, Seed, Value};

pub(crate) struct Provider {
    script: Script,
    /// Set by the provider's configuration.
    cloud: OnceLock<(Cloud, Seed)>,
    /// How many objects have been made from each seed, so that twins get ids of their own.
    made: Mutex<HashMap<Seed, u64>>,
    stopping: watch::Sender<bool>,
}

impl Provider {
    pub(crate) fn new(script: Script) -> Self {
        Self {
            script,
            cloud: OnceLock::new(),
            made: Mutex::default(),
            stopping: watch::Sender::new(false),
        }
    }

    pub(crate) fn script(&self) -> &Script {
        &self.script
    }

    pub(crate) fn configure(&self, request: ConfigureRequest) -> Result<Empty, Status> {
        let config = decode(request.config)?;
        let region = config.get("region").as_str().filter(|it| !it.is_empty());
        let cloud = Cloud::new(
            region.unwrap_or(&self.script.region),
            &self.script.account_id,
        );
        // Each configuration of a provider has a process of its own.
        let _ = (self.cloud).set((cloud, Seed::of(&self.script.seed).and_value(&config)));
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
        let diagnostics = validation::faults(self.block(mode, &it.type_name)?, &decode(it.object)?);
        Ok(ValidateResponse { diagnostics })
    }

    /// Drops the attributes that the schema has lost, and adds as null those that it has gained.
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
            private: PRIVATE_MARK.to_vec(),
        }
    }

    /// A schema does not say which changes force a replacement, so every change is in place.
    pub(crate) fn plan(&self, request: ChangeRequest) -> Result<PlanResponse, Status> {
        let block = self.block(Managed, &request.type_name)?;
        let (config, prior) = (decode(request.config)?, decode(request.prior)?);
        let mut planned = Value::Null;
        if decode(request.next)? != Value::Null {
            planned = planning::plan(block, &config, &prior);
            if prior != Value::Null {
                self.exceptions(Managed, &request.type_name, &config).fix(
                    block,
                    &config,
                    &mut planned,
                );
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
            (_, Value::Null) => (Step::Delete, &prior),
            (Value::Null, _) => (Step::Create, &state),
            _ => (Step::Update, &state),
        };
        let exceptions = self.exceptions(Managed, type_name, subject);
        let refusal = self.perform(step, &exceptions).await;
        if refusal.is_some() {
            state = prior;
        } else if step != Step::Delete {
            let (cloud, seed) = self.cloud()?;
            let config = decode(request.config)?;
            let seed = self.distinct(seed.and(type_name).and_value(&config));
            exceptions.fix(block, &config, &mut state);
            Object::resource(cloud, type_name, seed).fill(block, &mut state);
        }
        Ok(ApplyResponse {
            state: encode(&state),
            private: PRIVATE_MARK.to_vec(),
            diagnostics: Vec::from_iter(refusal),
        })
    }

    /// Any id exists. The next apply gives the object its configuration.
    pub(crate) fn import(&self, request: ImportRequest) -> Result<ImportResponse, Status> {
        let ImportRequest { type_name, id } = request;
        let block = self.block(Managed, &type_name)?;
        let (cloud, seed) = self.cloud()?;
        let mut state = planning::plan(block, &Value::unset(block), &Value::Null);
        Object::resource(cloud, &type_name, seed.and(&id)).fill(block, &mut state);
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
        let exceptions = self.exceptions(Data, &request.type_name, &config);
        let refusal = self.perform(Step::Read, &exceptions).await;
        let mut state = planning::plan(block, &config, &Value::Null);
        exceptions.fix(block, &config, &mut state);
        Object::data_source(&self.cloud()?.0, &request.type_name, &config).fill(block, &mut state);
        Ok(StateResponse {
            state: encode(&state),
            diagnostics: Vec::from_iter(refusal),
            private: Vec::new(),
        })
    }

    /// Takes the time that the step was given, and says why it fails if it does.
    async fn perform(&self, step: Step, exceptions: &Exceptions<'_>) -> Option<Diagnostic> {
        if let Some(delay) = exceptions.delay() {
            let mut stopping = self.stopping.subscribe();
            let stopped = tokio::time::timeout(delay, stopping.wait_for(|it| *it));
            if stopped.await.is_ok() {
                let summary = format!("The simulated {step} was interrupted");
                return Some(Diagnostic::error(summary, String::new(), &[]));
            }
        }
        let selector = exceptions.fault(step)?;
        let detail = format!("The simulation was told to fail the {step} of {selector}.");
        Some(Diagnostic::error("Simulated failure", detail, &[]))
    }

    fn exceptions(&self, mode: ResourceMode, name: &str, object: &Value) -> Exceptions<'_> {
        Exceptions::of(&self.script.behaviour, (mode, name), object)
    }

    fn distinct(&self, seed: Seed) -> Seed {
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let count = made.entry(seed).or_default();
        *count += 1;
        seed.and(&count.to_string())
    }

    fn cloud(&self) -> Result<&(Cloud, Seed), Status> {
        (self.cloud.get()).ok_or_else(|| Status::failed_precondition("it is not configured"))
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
