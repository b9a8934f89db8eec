//! Terraform's plugin protocol 5: a line on standard output, then gRPC on a Unix socket.

pub(crate) mod messages;
mod schema;

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;
use std::{env, fs, io, process};

use http::{Request, Response};
use prost::Message;
use rostf_engine::simulation::Script;
use tokio::net::UnixListener;
use tokio::sync::Notify;
use tokio_stream::wrappers::UnixListenerStream;
use tonic::Status;
use tonic::body::Body;
use tonic::server::Grpc;
use tonic::transport::Server;
use tonic_prost::ProstCodec;
use tower::service_fn;

use self::messages::{Empty, ProviderConfig};
use crate::provider::Provider;

/// What engines allow a provider to send.
const LARGEST_MESSAGE: usize = 64 << 20;

/// Serves the engine that started this process, until it says to stop.
pub fn serve(script: Script) -> io::Result<()> {
    if env::var_os("PLUGIN_CLIENT_CERT").is_some_and(|it| !it.is_empty()) {
        return Err(io::Error::other("it needs TF_DISABLE_PLUGIN_TLS=1"));
    }
    let socket = env::temp_dir().join(format!("simulator{}", process::id()));
    // A killed process of the same id may have left it.
    let _ = fs::remove_file(&socket);
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let served = runtime
        .enable_all()
        .build()?
        .block_on(listen(script, &socket));
    let _ = fs::remove_file(&socket);
    served
}

async fn listen(script: Script, socket: &Path) -> io::Result<()> {
    let connections = UnixListenerStream::new(UnixListener::bind(socket)?);
    println!("1|5|unix|{}|grpc|", socket.display());

    let shared = Arc::new((Provider::new(script), Notify::new()));
    let for_calls = Arc::clone(&shared);
    let service = service_fn(move |request: Request<Body>| {
        let shared = Arc::clone(&for_calls);
        async move {
            // An engine waits two seconds for a provider that does not exit at this call.
            if request.uri().path() == "/plugin.GRPCController/Shutdown" {
                shared.1.notify_one();
            }
            Ok::<_, Infallible>(route(&shared.0, request).await)
        }
    });
    tokio::select! {
        ended = Server::builder().serve_with_incoming(service, connections) => {
            ended.map_err(io::Error::other)
        }
        () = shared.1.notified() => Ok(()),
    }
}

async fn route(provider: &Provider, call: Request<Body>) -> Response<Body> {
    let path = call.uri().path().to_owned();
    match path.strip_prefix("/tfplugin5.Provider/").unwrap_or("") {
        "GetSchema" => answer(call, |Empty {}| Ok(schema::response(provider.script()))).await,
        "PrepareProviderConfig" => answer(call, Ok::<ProviderConfig, _>).await,
        "Configure" => answer(call, |it| provider.configure(it)).await,
        "ValidateResourceTypeConfig" => answer(call, |it| provider.validate_resource(it)).await,
        "ValidateDataSourceConfig" => answer(call, |it| provider.validate_data_source(it)).await,
        "UpgradeResourceState" => answer(call, |it| provider.upgrade(it)).await,
        "ReadResource" => answer(call, |it| Ok(Provider::refresh(it))).await,
        "PlanResourceChange" => answer(call, |it| provider.plan(it)).await,
        "ApplyResourceChange" => answer_later(call, |it| provider.apply(it)).await,
        "ImportResourceState" => answer(call, |it| provider.import(it)).await,
        "ReadDataSource" => answer_later(call, |it| provider.read_data_source(it)).await,
        "Stop" => answer(call, |Empty {}| Ok(provider.stop())).await,
        _ => Status::unimplemented(path).into_http(),
    }
}

async fn answer<Q, A>(
    call: Request<Body>,
    method: impl Fn(Q) -> Result<A, Status>,
) -> Response<Body>
where
    Q: Message + Default + 'static,
    A: Message + 'static,
{
    answer_later(call, |request| std::future::ready(method(request))).await
}

async fn answer_later<Q, A, F>(call: Request<Body>, method: impl Fn(Q) -> F) -> Response<Body>
where
    Q: Message + Default + 'static,
    A: Message + 'static,
    F: Future<Output = Result<A, Status>>,
{
    let method = service_fn(|request: tonic::Request<Q>| {
        let answer = method(request.into_inner());
        async { answer.await.map(tonic::Response::new) }
    });
    Grpc::new(ProstCodec::<A, Q>::default())
        .max_decoding_message_size(LARGEST_MESSAGE)
        .unary(method, call)
        .await
}
