//! Requests that the HTTP API cannot express, and endpoints that do not work.

use std::error::Error as _;

use rostf_api::{AccessKey, Endpoint, Error, ErrorKind, RemoteApi, StackApi};
use rostf_stacks::StackFilter;

use crate::fixture::{Fixture, Side, new_stack, request};

#[test]
fn an_endpoint_is_an_http_url_with_no_path() {
    assert!("https://rostf.example:8443".parse::<Endpoint>().is_ok());
    for text in [
        "127.0.0.1:8080",
        "ftp://rostf.example",
        "http://rostf.example/api",
    ] {
        let error = text.parse::<Endpoint>().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument, "{text}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_simulation_creates_no_stack() {
    let fixture = Fixture::without_worker(Side::Remote).await;
    let (api, target) = (&fixture.api, new_stack("web"));
    let mut simulated = request("one");
    simulated.simulation = Some(<_>::default());
    let result = api.deploy(&target, simulated).await;
    assert!(matches!(result, Err(Error::UnsupportedSimulation)));
    assert!(
        api.list_stacks(&StackFilter::default())
            .await
            .unwrap()
            .is_empty()
    );
}

#[tokio::test]
async fn a_reply_from_another_kind_of_server_is_an_error_with_a_source() {
    let other_server = rostf_testbed::Registry::start();
    let key = AccessKey {
        id: "made-up".into(),
        secret: "made-up".into(),
    };
    let api = RemoteApi::new(other_server.url().parse().unwrap(), key);
    let error = api.list_stacks(&StackFilter::default()).await.unwrap_err();
    assert!(matches!(error, Error::InvalidReply { .. }), "{error:?}");
    assert!(error.source().is_some());
}
