//! Checks of a template that need its providers. They store nothing.

use rostf_engine::install::Pins;
use rostf_engine::schema::{Inquiry, SchemaStore};
use rostf_template::schema::{SchemaCheck, Unchecked};
use rostf_template::{Compiled, Diagnostics};

use crate::operation::Folder;
use crate::{Account, Error, Notice, Result, StackId};

/// How far [`Account::validate_with_engine`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thoroughness {
    /// Hold the template against its providers' schemas. Once those are cached, no process starts.
    Schemas,
    /// Run the engine's own `validate`.
    Engine,
}

/// What is left to say of a valid template.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Validation {
    pub warnings: Diagnostics,
    pub unchecked: Vec<Unchecked>,
}

impl Account {
    /// Checks `template` with its providers, which are installed if need be. The engine gets no
    /// credentials.
    pub async fn validate_with_engine(
        &self,
        template: &Compiled,
        thoroughness: Thoroughness,
    ) -> Result<Validation> {
        let simulation = self.service().settings().simulation.clone();
        let toolchain = self
            .toolchain(template, false, Pins::default(), None, simulation)
            .await;
        let (account, template) = (self.clone(), template.clone());
        // On a thread of its own it also cleans up when the caller stops waiting.
        let (found, unchecked) = crate::blocking(move || match thoroughness {
            // A provider that cannot be had is named as unchecked.
            Thoroughness::Schemas => {
                let check = account.check_schemas(&template)?;
                Ok::<_, Error>((check.diagnostics, check.unchecked))
            }
            Thoroughness::Engine => {
                let (service, toolchain) = (account.service(), toolchain?);
                // Recovery removes such a folder, should this process die.
                let folder = Folder::create(&service.work_folder(), StackId::random())?
                    .expect("no folder has a new random name");
                let sandbox = service.settings().sandbox;
                let found =
                    rostf_engine::validate(&folder.engine(), &template, &toolchain, sandbox);
                folder.remove();
                Ok((found?, Vec::new()))
            }
        })
        .await?;
        if found.has_errors() {
            return Err(Error::Refused(found));
        }
        Ok(Validation {
            warnings: found,
            unchecked,
        })
    }

    fn check_schemas(&self, template: &Compiled) -> Result<SchemaCheck> {
        let settings = self.service().settings();
        let inquiry = Inquiry {
            installer: self.service().installer(),
            transform: template.transform(),
            sandbox: settings.sandbox,
            progress: &|progress| (settings.notify)(Notice::Install(progress)),
        };
        let mut schemas = settings.simulation.clone().unwrap_or_default().schemas;
        let store = SchemaStore::new(&settings.install.cache);
        schemas.extend(store.read_installed(template.providers(), inquiry)?);
        Ok(template.check_schemas(&schemas))
    }
}
