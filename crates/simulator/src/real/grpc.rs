//! Makes one gRPC call to a provider.

use http::{HeaderMap, Request};
use prost::Message;
use tokio::net::UnixStream;
use tonic::{Code, Status};

/// The length of the prefix of a gRPC message: a compression flag, and the message's length.
const PREFIX_BYTES: usize = 5;

/// The calls that are forwarded. Their messages are the same in versions 5 and 6 of the protocol.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Method {
    ValidateProvider,
    Configure,
    ValidateResource,
    ValidateDataSource,
    Plan,
}

impl Method {
    fn uri(self, protocol: u8) -> String {
        let name = match (self, protocol) {
            (Self::ValidateProvider, 5) => "PrepareProviderConfig",
            (Self::ValidateProvider, _) => "ValidateProviderConfig",
            (Self::Configure, 5) => "Configure",
            (Self::Configure, _) => "ConfigureProvider",
            (Self::ValidateResource, 5) => "ValidateResourceTypeConfig",
            (Self::ValidateResource, _) => "ValidateResourceConfig",
            (Self::ValidateDataSource, 5) => "ValidateDataSourceConfig",
            (Self::ValidateDataSource, _) => "ValidateDataResourceConfig",
            (Self::Plan, _) => "PlanResourceChange",
        };
        format!("http://provider/tfplugin{protocol}.Provider/{name}")
    }
}

/// The outer error means that the connection broke. The inner error is the provider's own.
pub(super) async fn call<Out: Message + Default>(
    stream: UnixStream,
    (method, protocol): (Method, u8),
    request: &impl Message,
) -> Result<Result<Out, String>, h2::Error> {
    let (client, connection) = h2::client::handshake(stream).await?;
    tokio::spawn(connection);
    let head = Request::post(method.uri(protocol))
        .header("content-type", "application/grpc")
        .header("te", "trailers")
        .body(())
        .expect("the URI and the headers are valid");
    let (response, mut sender) = client.ready().await?.send_request(head, false)?;
    let message = request.encode_to_vec();
    // The server accepts no message that is too long for these four bytes.
    let length = (message.len() as u32).to_be_bytes();
    sender.send_data([&[0], &length[..], &message].concat().into(), true)?;

    let (head, mut body) = response.await?.into_parts();
    let mut bytes = Vec::new();
    while let Some(chunk) = body.data().await.transpose()? {
        body.flow_control().release_capacity(chunk.len())?;
        bytes.extend_from_slice(&chunk);
    }
    let trailers = body.trailers().await?.unwrap_or(head.headers);
    Ok(decode(&bytes, &trailers))
}

fn decode<Out: Message + Default>(bytes: &[u8], trailers: &HeaderMap) -> Result<Out, String> {
    if let Some(error) = Status::from_header_map(trailers).filter(|it| it.code() != Code::Ok) {
        return Err(error.message().to_owned());
    }
    let message = bytes.get(PREFIX_BYTES..).ok_or("an empty response")?;
    Out::decode(message).map_err(|error| error.to_string())
}
