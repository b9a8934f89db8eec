//! The store's test suite. Every test runs on SQLite and on a real PostgreSQL.

mod life;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use rostf_engine::install::InstallSettings;
use rostf_testbed::{Postgres, rostf_cache};
use tempfile::TempDir;

use crate::{Account, AccountName, Dispatch, Operation, Proposal, Service, Settings, Started};
use crate::{Target, Template, Worker};

/// Declares each `async fn(&Bench)` as a test on either database.
macro_rules! on_both_databases {
    ($($test:ident),+ $(,)?) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $test() {
                super::$test(&$crate::tests::Bench::open(None).await).await;
            })+
        }
        mod postgres {
            $(#[tokio::test]
            async fn $test() {
                let server = rostf_testbed::require!(rostf_testbed::Postgres::shared());
                super::$test(&$crate::tests::Bench::open(Some(server)).await).await;
            })+
        }
    };
}
pub(crate) use on_both_databases;

/// A service on an empty database. It queues its operations, so each test decides who runs them.
pub(crate) struct Bench {
    pub(crate) service: Service,
    pub(crate) account: Account,
    _home: TempDir,
    _server: Option<Arc<Postgres>>,
}

impl Bench {
    pub(crate) async fn open(server: Option<Arc<Postgres>>) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut install = InstallSettings::new(rostf_cache());
        install.downloads = "conda".parse().unwrap();
        let mut settings = Settings::new(home.path().into(), install);
        settings.database_url = server.as_ref().map(|server| server.new_database().into());
        settings.dispatch = Dispatch::Queue;
        let service = Service::open(settings).await.unwrap();
        let account = service.account(AccountName::default());
        Self {
            service,
            account,
            _home: home,
            _server: server,
        }
    }

    pub(crate) fn other_account(&self) -> Account {
        self.service.account("other".parse().unwrap())
    }

    /// Lets a worker run until `started` has ended.
    pub(crate) async fn work(&self, started: Started) -> Operation {
        let ended = async { drop(self.account.wait(started).await.unwrap()) };
        Worker::new(self.service.clone(), NonZeroUsize::MIN)
            .run(ended, Duration::from_secs(60))
            .await;
        self.account.operation(started.operation).await.unwrap()
    }
}

pub(crate) fn new_stack(name: &str) -> Target {
    Target::New {
        name: name.parse().unwrap(),
        region: <_>::default(),
    }
}

/// A stack with one resource, whose output is `word`.
pub(crate) fn saying(word: &str) -> Proposal {
    let template = "ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    variable \"word\" {}
    resource \"terraform_data\" \"echo\" { input = var.word }
    output \"said\" { value = terraform_data.echo.output }
";
    let mut proposal = Proposal {
        template: Some(Template::new("app.yml", template)),
        ..<_>::default()
    };
    proposal.values.set("word", word);
    proposal
}
