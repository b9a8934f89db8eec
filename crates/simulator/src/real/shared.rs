//! One real provider process, shared by all simulator processes of an engine.
//!
//! An engine starts a provider anew for validation, for the plan and for the apply, and once for
//! each `provider` block. A large provider is slow to start, so only the first simulator process
//! that needs it starts it. The others find it through a file in the temporary folder.
//!
//! A lock on that file allows one call at a time. So each call runs under the configuration of its
//! own `provider` block, and a crash belongs to exactly one call.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{env, fs, io};

use prost::Message;
use rostf_engine::simulation::Forwarding;
use serde::{Deserialize, Serialize};
use tokio::net::UnixStream;
use tokio::sync::Mutex;

use super::configuration::{configure_request, digest};
use super::failure::Failure;
use super::grpc::{self, Method};
use super::pooled::PooledProvider;
use super::process::{self, Endpoint};
use crate::generate::Seed;
use crate::protocol::messages::ValidateResponse;
use crate::value::Value;

pub(crate) struct RealProvider {
    settings: Forwarding,
    /// The path of the shared files, without their extensions.
    files: PathBuf,
    /// Orders the calls of this process, so that only one of them waits for the file lock.
    queue: Mutex<()>,
}

/// What the simulator processes know about the real provider.
#[derive(Default, Serialize, Deserialize)]
struct SharedState {
    endpoint: Option<Endpoint>,
    /// The digest of the configuration that the running provider has.
    configuration: Option<String>,
    /// The digests of the configurations that could not be applied without a network.
    failed_configurations: BTreeSet<String>,
    /// For each method and type that was called: the failure, if its first call needed the network.
    first_failures: BTreeMap<String, Option<Failure>>,
    permanent_failure: Option<Failure>,
}

impl RealProvider {
    pub(crate) fn new(settings: Forwarding) -> Self {
        let name = format!("provider-{}", Seed::new(&settings.name).hex(8));
        Self {
            files: env::temp_dir().join(name),
            queue: Mutex::default(),
            settings,
        }
    }

    pub(crate) fn settings(&self) -> &Forwarding {
        &self.settings
    }

    /// Calls the provider about the resource type `type_name`. If `configuration` is given, the
    /// provider is configured with it first.
    ///
    /// If the first such call for a type needs the network, later ones fail without being made,
    /// because each would end the provider again.
    pub(crate) async fn call<Out: Message + Default>(
        &self,
        method: Method,
        type_name: &str,
        configuration: Option<&Value>,
        request: &impl Message,
    ) -> Result<Out, Failure> {
        let _turn = self.queue.lock().await;
        if let Some(files) = &self.settings.pool_files {
            let timeout = self.settings.timeout;
            let pooled = PooledProvider { files, timeout };
            if let Some(answer) = pooled.call(method, configuration, request).await {
                return Ok(answer);
            }
        }
        let _lock = process::lock(&self.files).await?;
        let path = self.files.with_extension("json");
        let saved = fs::read(&path).unwrap_or_default();
        let mut state: SharedState = serde_json::from_slice(&saved).unwrap_or_default();
        let subject = format!("{method:?} {type_name}");
        let first_failure = state.first_failures.get(&subject).cloned().flatten();
        if let Some(failure) = state.permanent_failure.clone().or(first_failure) {
            return Err(failure);
        }

        let mut result = self
            .configure_and_send(&mut state, method, configuration, request)
            .await;
        // Most providers can validate and plan without a configuration, but some crash.
        if let (Err(Failure::Crashed(_)), Some(config)) = (&result, configuration)
            && state.failed_configurations.contains(&digest(config))
        {
            result = Err(Failure::NeedsNetwork);
        }
        let failure = result.as_ref().err().cloned();
        state.permanent_failure = failure.clone().filter(Failure::is_permanent);
        let needs_network = failure.filter(|it| *it == Failure::NeedsNetwork);
        state.first_failures.entry(subject).or_insert(needs_network);
        let changed = serde_json::to_vec(&state).map_err(io::Error::from)?;
        if changed != saved {
            fs::write(&path, changed)?;
        }
        result
    }

    async fn configure_and_send<Out: Message + Default>(
        &self,
        state: &mut SharedState,
        method: Method,
        configuration: Option<&Value>,
        request: &impl Message,
    ) -> Result<Out, Failure> {
        let mut connection = self.connect(state).await?;
        if let Some((config, digest)) = configuration.map(|it| (it, digest(it)))
            && state.configuration.as_ref() != Some(&digest)
            && !state.failed_configurations.contains(&digest)
        {
            let request = configure_request(config);
            match self
                .send(state, connection, Method::Configure, &request)
                .await
            {
                Ok(ValidateResponse { diagnostics })
                    if !diagnostics.iter().any(|it| it.is_error()) =>
                {
                    state.configuration = Some(digest);
                }
                Err(failure) if failure.is_permanent() => return Err(failure),
                _ => {
                    state.configuration = None;
                    state.failed_configurations.insert(digest);
                }
            }
            connection = self.connect(state).await?;
        }
        self.send(state, connection, method, request).await
    }

    /// Connects to the provider, and starts it if it is not running.
    async fn connect(&self, state: &mut SharedState) -> Result<(UnixStream, u8), Failure> {
        if let Some(Endpoint { socket, protocol }) = &state.endpoint
            && let Ok(stream) = UnixStream::connect(socket).await
        {
            return Ok((stream, *protocol));
        }
        state.configuration = None;
        let endpoint = process::start(&self.settings, &self.files).await?;
        let Endpoint { socket, protocol } = state.endpoint.insert(endpoint);
        Ok((UnixStream::connect(socket).await?, *protocol))
    }

    async fn send<Out: Message + Default>(
        &self,
        state: &mut SharedState,
        (stream, protocol): (UnixStream, u8),
        method: Method,
        request: &impl Message,
    ) -> Result<Out, Failure> {
        let process_id = stream.peer_cred()?.pid();
        let timeout = self.settings.timeout;
        let call = grpc::call(stream, (method, protocol), request);
        let failure = match tokio::time::timeout(timeout, call).await {
            Ok(Ok(answer)) => return answer.map_err(Failure::Rejected),
            Ok(Err(_)) => process::cause_of_exit(&self.files),
            Err(_) => {
                process_id.into_iter().for_each(process::kill);
                Failure::TimedOut(timeout.as_secs())
            }
        };
        state.endpoint = None;
        Err(failure)
    }
}
