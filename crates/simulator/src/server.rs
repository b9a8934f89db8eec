//! The plugin server. It prints Terraform's handshake line on standard output, and then serves gRPC
//! on a Unix socket.

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;
use std::{env, fs, io, process};

use http::{Request, Response};
use prost::Message;
use rostf_engine::simulation::SimulatorInput;
use rostf_template::ResourceMode::{Data, Managed};
use tokio::net::UnixListener;
use tokio::sync::Notify;
use tokio_stream::wrappers::UnixListenerStream;
use tonic::Status;
use tonic::body::Body;
use tonic::server::Grpc;
use tonic::transport::Server;
use tonic_prost::ProstCodec;
use tower::service_fn;

use crate::protocol::messages::Empty;
use crate::protocol::schema;
use crate::provider::Provider;

/// The limit on a request. Engines apply the same limit to the responses of a provider.
const MAX_MESSAGE_BYTES: usize = 64 << 20;

/// Serves the engine that started this process, until the engine shuts the provider down.
pub fn serve(script: SimulatorInput) -> io::Result<()> {
    if env::var_os("PLUGIN_CLIENT_CERT").is_some_and(|it| !it.is_empty()) {
        return Err(io::Error::other(
            "the simulator needs TF_DISABLE_PLUGIN_TLS=1",
        ));
    }
    let socket = env::temp_dir().join(format!("simulator{}", process::id()));
    // A killed process with the same process id may have left this socket behind.
    let _ = fs::remove_file(&socket);
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let served = runtime
        .enable_all()
        .build()?
        .block_on(listen(script, &socket));
    let _ = fs::remove_file(&socket);
    served
}

async fn listen(script: SimulatorInput, socket: &Path) -> io::Result<()> {
    let connections = UnixListenerStream::new(UnixListener::bind(socket)?);
    // The handshake: the versions of go-plugin and of the protocol, then the address to call.
    println!("1|5|unix|{}|grpc|", socket.display());

    let provider = Arc::new(Provider::new(script));
    let shutdown = Arc::new(Notify::new());
    let shutdown_sender = Arc::clone(&shutdown);
    let service = service_fn(move |request: Request<Body>| {
        let (provider, shutdown) = (Arc::clone(&provider), Arc::clone(&shutdown_sender));
        async move {
            // The provider must exit at this call. Otherwise the engine waits two seconds for it.
            if request.uri().path() == "/plugin.GRPCController/Shutdown" {
                shutdown.notify_one();
            }
            Ok::<_, Infallible>(route(&provider, request).await)
        }
    });
    tokio::select! {
        result = Server::builder().serve_with_incoming(service, connections) => {
            result.map_err(io::Error::other)
        }
        () = shutdown.notified() => Ok(()),
    }
}

async fn route(provider: &Provider, call: Request<Body>) -> Response<Body> {
    let path = call.uri().path().to_owned();
    match path.strip_prefix("/tfplugin5.Provider/").unwrap_or("") {
        "GetSchema" => unary(call, |Empty {}| Ok(schema::response(provider.script()))).await,
        "PrepareProviderConfig" => unary_async(call, |it| provider.validate_provider(it)).await,
        "Configure" => unary(call, |it| provider.configure(it)).await,
        "ValidateResourceTypeConfig" => {
            unary_async(call, |it| provider.validate(Managed, it)).await
        }
        "ValidateDataSourceConfig" => unary_async(call, |it| provider.validate(Data, it)).await,
        "UpgradeResourceState" => unary(call, |it| provider.upgrade(it)).await,
        "ReadResource" => unary(call, |it| Ok(Provider::refresh(it))).await,
        "PlanResourceChange" => unary_async(call, |it| provider.plan(it)).await,
        "ApplyResourceChange" => unary_async(call, |it| provider.apply(it)).await,
        "ImportResourceState" => unary(call, |it| provider.import(it)).await,
        "ReadDataSource" => unary_async(call, |it| provider.read_data_source(it)).await,
        "Stop" => unary(call, |Empty {}| Ok(provider.stop())).await,
        _ => Status::unimplemented(path).into_http(),
    }
}

async fn unary<In, Out>(
    call: Request<Body>,
    method: impl Fn(In) -> Result<Out, Status>,
) -> Response<Body>
where
    In: Message + Default + 'static,
    Out: Message + 'static,
{
    unary_async(call, |request| std::future::ready(method(request))).await
}

async fn unary_async<In, Out, F>(call: Request<Body>, method: impl Fn(In) -> F) -> Response<Body>
where
    In: Message + Default + 'static,
    Out: Message + 'static,
    F: Future<Output = Result<Out, Status>>,
{
    let method = service_fn(|request: tonic::Request<In>| {
        let response = method(request.into_inner());
        async { response.await.map(tonic::Response::new) }
    });
    Grpc::new(ProstCodec::<Out, In>::default())
        .max_decoding_message_size(MAX_MESSAGE_BYTES)
        .unary(method, call)
        .await
}
