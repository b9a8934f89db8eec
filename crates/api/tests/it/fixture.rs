//! An empty database, reached directly or through a server in the test's own process.

use std::net::Ipv4Addr;
use std::num::NonZeroUsize;
use std::time::Duration;

use rostf_api::{
    AccessKey, DeployTarget, LocalApi, OperationHandle, RemoteApi, StackApi, StackRef,
};
use rostf_engine::install::InstallSettings;
use rostf_server::{Server, ServerSettings};
use rostf_stacks::document::EventDocument;
use rostf_stacks::{
    AccessLevel, AccountName, DeployRequest, Dispatch, Service, Settings, Template, Worker,
};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::task::JoinSet;

/// A stack with one resource. The word `fail` makes the engine report an error on line 9.
const TEMPLATE: &str = r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    variable "word" { type = string }
    resource "terraform_data" "echo" { input = var.word }
    output "word" { value = terraform_data.echo.output }
    output "guard" {
      value = ["ok"][var.word == "fail" ? 1 : 0]
    }
"#;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Local,
    Remote,
}

pub(crate) struct Fixture {
    pub(crate) api: Box<dyn StackApi>,
    /// The server and the worker. They are aborted when the fixture is dropped.
    _tasks: JoinSet<()>,
    home: TempDir,
}

impl Fixture {
    /// Operations run as in production: in the calling process, or in the server's worker.
    pub(crate) async fn new(side: Side) -> Self {
        Self::open(side, true).await
    }

    /// Nothing runs the operations, so each one stays in progress until it is cancelled.
    pub(crate) async fn without_worker(side: Side) -> Self {
        Self::open(side, false).await
    }

    async fn open(side: Side, runs_operations: bool) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut settings = settings(&home);
        if side == Side::Remote || !runs_operations {
            settings.dispatch = Dispatch::Queue;
        }
        let service = Service::open(settings).await.unwrap();
        let account = service.account(AccountName::default());
        let mut tasks = JoinSet::new();
        let api: Box<dyn StackApi> = match side {
            Side::Local => Box::new(LocalApi::new(account)),
            Side::Remote => {
                let key = account
                    .create_key(AccessLevel::ReadWrite, "")
                    .await
                    .unwrap();
                let key = AccessKey {
                    id: key.id,
                    secret: key.secret,
                };
                let mut settings = ServerSettings::default();
                settings.listen = (Ipv4Addr::LOCALHOST, 0).into();
                let server = Server::bind(service.clone(), settings).await.unwrap();
                let endpoint = server.url().parse().unwrap();
                tasks.spawn(server.run(std::future::pending()));
                if runs_operations {
                    let worker = Worker::new(service, NonZeroUsize::MIN);
                    tasks.spawn(worker.run(std::future::pending(), Duration::ZERO));
                }
                Box::new(RemoteApi::new(endpoint, key))
            }
        };
        Self {
            api,
            _tasks: tasks,
            home,
        }
    }

    /// Creates the stack `web` with this value, and waits for it.
    pub(crate) async fn create(&self, word: &str) -> StackRef {
        let creation = self.api.deploy(&new_stack("web"), request(word)).await;
        let mut creation = creation.unwrap();
        succeed(&mut *creation).await;
        creation.stack().clone()
    }

    /// Like [`Self::create`], but through a second service that runs the operation itself. This
    /// works without a worker.
    pub(crate) async fn create_directly(&self, word: &str) -> StackRef {
        let service = Service::open(settings(&self.home)).await.unwrap();
        let api = LocalApi::new(service.account(AccountName::default()));
        let mut creation = api.deploy(&new_stack("web"), request(word)).await.unwrap();
        succeed(&mut *creation).await;
        creation.stack().clone()
    }

    /// The stack as a target, with its current status.
    pub(crate) async fn target(&self, stack: &StackRef) -> DeployTarget {
        DeployTarget::existing(&self.api.get_stack(stack.id).await.unwrap()).unwrap()
    }

    pub(crate) async fn status(&self, stack: &StackRef) -> String {
        self.api.get_stack(stack.id).await.unwrap().status
    }

    /// The value of the output `word`.
    pub(crate) async fn word(&self, stack: &StackRef) -> Value {
        let outputs = self.api.get_stack(stack.id).await.unwrap().outputs;
        let mut outputs = outputs.unwrap().into_iter();
        outputs
            .find(|it| it.output_key == "word")
            .unwrap()
            .output_value
    }
}

fn settings(home: &TempDir) -> Settings {
    let mut install = InstallSettings::new(rostf_testbed::rostf_cache());
    install.downloads = "conda".parse().unwrap();
    Settings::new(home.path().into(), install)
}

/// A stack that does not exist yet. Its region is not the default one, so a call that loses the
/// region fails.
pub(crate) fn new_stack(name: &str) -> DeployTarget {
    DeployTarget::New {
        name: name.parse().unwrap(),
        region: "cn-beijing".parse().unwrap(),
    }
}

pub(crate) fn request(word: &str) -> DeployRequest {
    let mut request = DeployRequest::default();
    request.template = Some(Template::new("app.yml", TEMPLATE));
    request.values.set("word", word);
    request
}

/// A request with no values, for a template with this `main.tf`.
pub(crate) fn request_for(hcl: &str) -> DeployRequest {
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": "Aliyun::Terraform-v1.5",
        "Workspace": {"main.tf": hcl},
    });
    let mut request = DeployRequest::default();
    request.template = Some(Template::new("app.json", template.to_string()));
    request
}

/// Waits for an operation that must succeed, and returns its events.
pub(crate) async fn succeed(operation: &mut dyn OperationHandle) -> Vec<EventDocument> {
    let mut events = Vec::new();
    while let Some(more) = operation.next_events().await.unwrap() {
        events.extend(more);
    }
    operation.result().await.unwrap().unwrap();
    events
}
