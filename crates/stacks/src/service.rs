//! The service, and the view of it that one account has.

use std::path::PathBuf;
use std::sync::Arc;

use rostf_engine::install::Installer;

use crate::audit::Caller;
use crate::database::Database;
use crate::operation::Running;
use crate::secret::Sealer;
use crate::{AccountName, AccountSettings, Result, Settings, home};

/// An open database with its key and settings. Clones share them.
#[derive(Clone)]
pub struct Service(Arc<Shared>);

struct Shared {
    settings: Settings,
    database: Database,
    sealer: Sealer,
    installer: Installer,
    running: Running,
}

impl Service {
    /// Opens the database, creating or migrating it, and settles the operations of dead owners.
    pub async fn open(settings: Settings) -> Result<Self> {
        home::private_folder(&settings.home.join("work"))?;
        let database = Database::open(&settings.home, settings.database_url.as_ref()).await?;
        let sealer = Sealer::load(&database, &settings.home, settings.key.as_ref()).await?;
        let installer = Installer::new(settings.install.clone());
        let running = Running::default();
        let service = Self(Arc::new(Shared {
            settings,
            database,
            sealer,
            installer,
            running,
        }));
        service.recover().await?;
        Ok(service)
    }

    /// What `name` may see and do.
    pub fn account(&self, name: AccountName) -> Account {
        Account {
            service: self.clone(),
            name,
            caller: Arc::new(Caller::local()),
        }
    }

    /// Waits for the operations that this process runs, then closes the database.
    pub async fn close(&self) {
        self.0.running.all_ended().await;
        self.0.database.close().await;
    }

    /// The source of engines, providers and modules.
    pub fn installer(&self) -> &Installer {
        &self.0.installer
    }

    /// The settings that the service was opened with.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(crate) fn database(&self) -> &Database {
        &self.0.database
    }

    pub(crate) fn sealer(&self) -> &Sealer {
        &self.0.sealer
    }

    pub(crate) fn running(&self) -> &Running {
        &self.0.running
    }

    pub(crate) fn work_folder(&self) -> PathBuf {
        self.settings().home.join("work")
    }
}

/// The stacks and stored parameters of one account. Another account's ids are not found here.
#[derive(Clone)]
pub struct Account {
    service: Service,
    name: AccountName,
    caller: Arc<Caller>,
}

impl Account {
    /// The account's name.
    pub fn name(&self) -> &AccountName {
        &self.name
    }

    /// The service that the account belongs to.
    pub fn service(&self) -> &Service {
        &self.service
    }

    /// The number that stands for the account in pseudo parameters.
    pub fn cloud_id(&self) -> String {
        self.settings()
            .id
            .unwrap_or_else(|| AccountSettings::derived_id(&self.name))
    }

    pub(crate) fn caller(&self) -> &Caller {
        &self.caller
    }

    pub(crate) fn called_by(self, caller: Caller) -> Self {
        Self {
            caller: Arc::new(caller),
            ..self
        }
    }

    /// The account's part of the config file.
    pub fn settings(&self) -> AccountSettings {
        self.service
            .settings()
            .accounts
            .get(&self.name)
            .cloned()
            .unwrap_or_default()
    }

    pub(crate) fn database(&self) -> &Database {
        self.service.database()
    }

    pub(crate) fn sealer(&self) -> &Sealer {
        self.service.sealer()
    }
}
