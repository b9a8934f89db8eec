//! Writes the files that a simulation needs into a working folder.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use rostf_template::schema::{ProviderSchema, SchemaError, TypeSchema};
use rostf_template::{Deployment, ResourceMode};
use serde_json::json;

use crate::address::Address;
use crate::error::RunError;
use crate::files::{create_folder, write_file};
use crate::install::Provider;
use crate::layout::{Layout, relative};
use crate::sandbox::can_block_network;
use crate::simulator::{
    Forwarding, OFFLINE_VARIABLES, OVERRIDES_FILE, PROGRAM_PREFIX, SELECTORS_ATTRIBUTE, Selector,
    SimulatedProvider, SimulatorConfig, SimulatorInput, is_simulated, module_overrides,
    provider_timeout,
};
use crate::state::State;

/// Writes the simulator's input files and the override files. Returns the simulated providers,
/// which the caller links in the same way as real providers.
///
/// `modules` holds the dotted key and the folder of each module call, including the root module.
pub(super) fn write_files(
    simulator: &SimulatorConfig,
    layout: &Layout,
    modules: &[(String, String)],
    deployment: &Deployment,
    state: Option<&State>,
) -> Result<Vec<Provider>, RunError> {
    let (mut texts, mut fetched_texts) = (Vec::new(), Vec::new());
    for folder in modules.iter().map(|it| &it.1).collect::<BTreeSet<_>>() {
        let is_in_module = |address: &&Address| {
            let key = address.module_key();
            modules.iter().any(|it| (&it.0, &it.1) == (&key, folder))
        };
        let selected: Vec<_> = simulator.addresses().filter(is_in_module).collect();
        let is_fetched = folder.starts_with(".terraform/");
        let folder = layout.workspace().join(folder);
        let files = configuration_files(&folder)?;
        let overrides = module_overrides(&files, &selected);
        if !overrides.is_empty() {
            write_file(&folder.join(OVERRIDES_FILE), overrides)?;
        }
        match is_fetched {
            true => fetched_texts.extend(files),
            false => texts.extend(files),
        }
    }
    texts.extend(state.map(|state| String::from_utf8_lossy(state.bytes()).into_owned()));
    // In a small run, the engine spends most of its time decoding schemas. So the simulator serves
    // only the types whose names appear in the configuration or the state. An unneeded type is
    // harmless.
    let fetched_words = words_of(&fetched_texts);
    let words = &words_of(&texts) | &fetched_words;

    let folder = layout.resolve(relative::SIMULATION);
    let identity = deployment.identity();
    let mut providers = BTreeMap::new();
    for provider in &simulator.providers {
        let source = &provider.source;
        let key = (source.namespace(), source.name());
        if providers.contains_key(&key) {
            continue;
        }
        providers.insert(key, simulator.link(provider, &folder)?);
        let path = SimulatorInput::path(&folder, source.name());
        let mut input = SimulatorInput {
            region: identity.region.clone(),
            account_id: identity.account_id.clone(),
            seed: format!("{} {}", identity.name, state.map_or(0, State::serial)),
            ..simulator
                .input(&provider.schema, &words)
                .map_err(|error| RunError::io("write", &path)(std::io::Error::other(error)))?
        };
        input.forwarding = provider.program.clone().map(|program| {
            let types = input
                .resource_schemas
                .keys()
                .chain(input.data_source_schemas.keys());
            let fetched_types = types.filter(|name| fetched_words.contains(name.as_str()));
            Forwarding {
                name: format!("{source} {}", provider.version),
                program,
                pool_files: (simulator.provider_pool.as_ref()).map(|it| provider.pool_files(it)),
                variables: OFFLINE_VARIABLES
                    .map(|(name, value)| (name.into(), value.into()))
                    .into(),
                blocks_network: can_block_network(),
                timeout: provider_timeout(),
                blocks: deployment
                    .compiled()
                    .argument_origins(&simulator.invented_parameters, is_simulated),
                fetched_types: fetched_types.cloned().collect(),
            }
        });
        write_file(&path, json!(input).to_string())?;
    }
    Ok(providers.into_values().collect())
}

fn words_of(texts: &[String]) -> HashSet<&str> {
    let is_separator = |it: char| !it.is_alphanumeric() && it != '_' && it != '-';
    texts.iter().flat_map(|it| it.split(is_separator)).collect()
}

impl SimulatorConfig {
    fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.behaviour.selectors().filter_map(|it| match it {
            Selector::Address(address) => Some(address),
            Selector::Type(..) => None,
        })
    }

    fn link(&self, provider: &SimulatedProvider, folder: &Path) -> Result<Provider, RunError> {
        let SimulatedProvider {
            source, version, ..
        } = provider;
        let directory = folder.join(source.namespace()).join(source.name());
        let binary = directory.join(format!("{PROGRAM_PREFIX}{}_v{version}", source.name()));
        create_folder(&directory)?;
        symlink(&self.program, &binary).map_err(RunError::io("create", &binary))?;
        Ok(Provider {
            source: source.clone(),
            version: version.clone(),
            directory,
            binary,
        })
    }

    fn input(
        &self,
        schema: &ProviderSchema,
        words: &HashSet<&str>,
    ) -> Result<SimulatorInput, SchemaError> {
        let types = |mode: ResourceMode| {
            let mut types = BTreeMap::new();
            for name in schema.type_names(mode).filter(|name| words.contains(name)) {
                let mut served = TypeSchema::clone(&schema.get(mode, name)?.unwrap_or_default());
                let is_addressed = |it: &Selector| {
                    matches!(it, Selector::Address(_)) && it.selected_type() == (mode, name)
                };
                if self.behaviour.selectors().any(is_addressed) {
                    let texts = json!({"type": ["list", "string"], "optional": true});
                    let texts = serde_json::from_value(texts).expect("this is an attribute");
                    (served.block.attributes).insert(SELECTORS_ATTRIBUTE.to_owned(), texts);
                }
                types.insert(name.to_owned(), served);
            }
            Ok::<_, SchemaError>(types)
        };
        Ok(SimulatorInput {
            provider: TypeSchema::clone(&*schema.configuration()?),
            resource_schemas: types(ResourceMode::Managed)?,
            data_source_schemas: types(ResourceMode::Data)?,
            behaviour: self.behaviour.clone(),
            ..SimulatorInput::default()
        })
    }
}

/// Reads the configuration files of a module. Override files come last.
fn configuration_files(folder: &Path) -> Result<Vec<String>, RunError> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).map_err(RunError::io("read", folder))? {
        let path = entry.map_err(RunError::io("read", folder))?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let native = name.trim_end_matches(".json");
        let stem = [".tf", ".tofu"]
            .iter()
            .find_map(|it| native.strip_suffix(it));
        if let Some(stem) = stem.filter(|_| !name.starts_with('.') && path.is_file()) {
            let bytes = fs::read(&path).map_err(RunError::io("read", &path))?;
            let is_override = stem == "override" || stem.ends_with("_override");
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_start_matches('\u{feff}').to_owned();
            files.insert((is_override, name.to_string()), text);
        }
    }
    Ok(files.into_values().collect())
}
