//! The checks of a template that need its providers. They store nothing.

use rostf_engine::install::Pins;
use rostf_engine::schema::{SchemaLoadOptions, SchemaStore};
use rostf_template::Compiled;
use rostf_template::schema::SchemaCheck;

use crate::blocking::blocking;
use crate::context::AccountContext;
use crate::inputs::install_toolchain;
use crate::model::{Error, Result, StackId, Validation, ValidationLevel};
use crate::settings::Notice;
use crate::worker::WorkFolder;

/// Validates `template` with its providers, and installs the providers if necessary. The engine
/// gets no credentials.
pub(crate) async fn validate_with_engine(
    account: &AccountContext,
    template: &Compiled,
    level: ValidationLevel,
) -> Result<Validation> {
    let simulation = account.service().settings().simulation.clone();
    let toolchain =
        install_toolchain(account, template, false, Pins::default(), None, simulation).await;
    let (account, template) = (account.clone(), template.clone());
    // The work runs on its own thread, so it removes its working folder even if the caller drops
    // this future.
    let (found, unchecked) = blocking(move || match level {
        // An installation error is ignored here: a provider that is not available is reported as
        // unchecked.
        ValidationLevel::Schemas => {
            let check = check_schemas(&account, &template)?;
            Ok::<_, Error>((check.diagnostics, check.unchecked))
        }
        ValidationLevel::Engine => {
            let (service, toolchain) = (account.service(), toolchain?);
            // If this process dies, recovery removes the folder.
            let folder = WorkFolder::create(&service.work_folder(), StackId::random())?
                .expect("no folder has a new random name");
            let sandbox = service.settings().sandbox;
            let found = toolchain.validate(&folder.engine(), &template, sandbox);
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

fn check_schemas(account: &AccountContext, template: &Compiled) -> Result<SchemaCheck> {
    let settings = account.service().settings();
    let options = SchemaLoadOptions {
        installer: account.service().installer(),
        transform: template.transform(),
        sandbox: settings.sandbox,
        progress: &|progress| (settings.notify)(Notice::Install(progress)),
    };
    let mut schemas = settings.simulation.clone().unwrap_or_default().schemas;
    let store = SchemaStore::new(&settings.install.cache);
    schemas.extend(store.read_installed(template.providers(), options)?);
    Ok(template.check_schemas(&schemas))
}
