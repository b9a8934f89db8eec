//! Choosing and installing the engine, providers and modules for a template.

use rostf_engine::State;
use rostf_engine::install::{InstallRequest, Pins};
use rostf_engine::simulation::{Depth, Simulation};
use rostf_template::Compiled;

use super::replay::Purpose;
use super::simulation::load_simulation;
use crate::blocking::blocking;
use crate::context::AccountContext;
use crate::model::{Result, Revision};
use crate::runner::{Toolchain, ToolchainRequest};
use crate::settings::Notice;

/// Finds or downloads the toolchain that runs `revision` on `state`. `template` is the revision's
/// compiled template.
pub(crate) async fn revision_toolchain(
    account: &AccountContext,
    revision: &Revision,
    template: &Compiled,
    state: Option<&State>,
    purpose: Purpose,
) -> Result<Box<dyn Toolchain>> {
    let (definition, pins) = (&revision.definition, revision.summary.pins.clone());
    let mut simulation = load_simulation(account, definition.simulation.as_ref()).await?;
    let mut versions = install_request(definition.exact_engine, pins, state);
    if purpose != Purpose::Deploy {
        versions.admitted_policy = Some(definition.policy.clone());
        versions.replace_unavailable_pins = true;
        // The stored schemas are enough to delete a simulated stack, even if its providers are gone.
        if let Some(simulation) = &mut simulation {
            simulation.depth = Some(Depth::Schema);
        }
    }
    install(account, template, versions, simulation).await
}

/// Finds or downloads the toolchain that runs `template` on `state`. The versions in `pins` are
/// used if the template allows them.
pub(crate) async fn install_toolchain(
    account: &AccountContext,
    template: &Compiled,
    exact_engine: bool,
    pins: Pins,
    state: Option<&State>,
    simulation: Option<Simulation>,
) -> Result<Box<dyn Toolchain>> {
    let versions = install_request(exact_engine, pins, state);
    install(account, template, versions, simulation).await
}

fn install_request(exact_engine: bool, pins: Pins, state: Option<&State>) -> InstallRequest {
    let mut versions = InstallRequest::default();
    versions.exact_engine = exact_engine;
    versions.pins = pins;
    let named = state.into_iter().flat_map(State::providers);
    versions.state_providers = named.filter_map(|source| source.parse().ok()).collect();
    versions
}

async fn install(
    account: &AccountContext,
    template: &Compiled,
    versions: InstallRequest,
    mut simulation: Option<Simulation>,
) -> Result<Box<dyn Toolchain>> {
    let service = account.service().clone();
    // A pool belongs to this process, so a revision does not record it.
    if let (Some(simulation), Some(mode)) = (&mut simulation, &service.settings().simulation) {
        simulation.provider_pool.clone_from(&mode.provider_pool);
    }
    let request = ToolchainRequest {
        template: template.clone(),
        versions,
        simulation,
        sandbox: service.settings().sandbox,
    };
    blocking(move || {
        let notify = |progress| (service.settings().notify)(Notice::Install(progress));
        service.runner().install(request, &notify)
    })
    .await
}
