//! The arguments that describe a simulation, and this program's other life as its provider.

mod arguments;

use std::process::ExitCode;

use rostf_engine::simulation::{Behaviour, Script, Selector, Simulation, is_simulated};
use rostf_template::schema::{Schemas, Unchecked};
use rostf_template::{Compiled, DeclaredResource, ModuleTarget, nearest};

pub(crate) use self::arguments::{SimulateArgs, SimulationArgs};
use crate::error::Error;
use crate::report::Output;

/// Serves an engine, if one has started this process as a simulated provider.
pub(crate) fn serve_as_provider() -> Option<ExitCode> {
    let served = Script::of_this_process()?.and_then(rostf_simulator::serve);
    Some(served.map_or_else(
        |error| {
            // Engines quote what a provider prints in place of its greeting.
            println!("the simulated provider cannot start: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    ))
}

/// Holds `template` against the schemas at hand, shows the warnings, and tells what was not checked.
pub(crate) fn check(
    simulation: &Simulation,
    template: &Compiled,
    output: &Output,
) -> Result<Vec<Unchecked>, Error> {
    let check = template.check_schemas(&simulation.schemas);
    if check.diagnostics.has_errors() {
        return Err(check.diagnostics.into());
    }
    output.diagnostics(&check.diagnostics);
    check_options(simulation, template)?;
    Ok(check.unchecked)
}

/// Refuses an option that would silently do nothing in `template`.
fn check_options(simulation: &Simulation, template: &Compiled) -> Result<(), Error> {
    let is_fetched = |target: &_| matches!(target, ModuleTarget::Registry { .. });
    // The resources of registry modules are not known yet.
    if !(template.module_calls().iter()).any(|call| is_fetched(&call.target)) {
        let resources = template.resources().iter();
        let simulated: Vec<_> = resources.filter(|it| is_simulated(&it.provider)).collect();
        for selector in simulation.behaviour.selectors() {
            require_selected(selector, &simulated)?;
        }
    }
    check_fixed_values(&simulation.behaviour, &simulation.schemas)
}

fn require_selected(selector: &Selector, resources: &[&DeclaredResource]) -> Result<(), Error> {
    let is_selected = |it: &&DeclaredResource| {
        selector.selected_type() == (it.mode, it.type_name.as_str())
            && match selector {
                Selector::Type(..) => true,
                Selector::Address(at) => at.module_key() == it.module && at.name() == it.name,
            }
    };
    if resources.iter().any(is_selected) {
        return Ok(());
    }
    let (wanted, addresses) = (selector.to_string(), resources.iter().map(|it| address(it)));
    let addresses: Vec<_> = addresses.collect();
    let meant = (addresses.iter().map(String::as_str))
        .find(|address| address.ends_with(&wanted))
        .or_else(|| nearest(&wanted, addresses.iter().map(String::as_str)));
    let message = format!("the template has no simulated resource `{wanted}`");
    Err(Error::usage(message).with_help(meant.map(|it| format!("did you mean `{it}`?"))))
}

fn address(resource: &DeclaredResource) -> String {
    let modules = resource.module.split('.').filter(|name| !name.is_empty());
    let modules: String = modules.flat_map(|name| ["module.", name, "."]).collect();
    let kind = Selector::Type(resource.mode, resource.type_name.clone());
    format!("{modules}{kind}.{}", resource.name)
}

fn check_fixed_values(behaviour: &Behaviour, schemas: &Schemas) -> Result<(), Error> {
    for fixed in &behaviour.fixed {
        let (mode, name) = fixed.selector.selected_type();
        if let Some(kind) = schemas.iter().find_map(|it| it.get(mode, name).ok()?) {
            rostf_simulator::check_fixed_value(&kind.block, fixed)
                .map_err(|problem| Error::usage(format!("--fix: {problem}")))?;
        }
    }
    Ok(())
}
