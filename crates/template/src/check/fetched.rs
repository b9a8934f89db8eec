//! Checks modules that were downloaded from a registry.

use std::collections::HashMap;

use rostf_syntax::diagnostic::Diagnostics;

use crate::base::policy::Policy;
use crate::base::transform::Transform;
use crate::base::version::{Version, VersionConstraint};
use crate::diagnostic::DiagnosticSink;
use crate::module::inventory::{Inventory, ModuleCall, ProviderRequirement};
use crate::module::{Module, ModuleFile, ModuleOrigin, Modules};
use crate::rules;
use crate::rules::Check;
use crate::rules::content::{
    backend, duplicate_declaration, forbidden_setting, forbidden_type, module_missing,
    module_source, provider_source, provisioner, undeclared, unknown_block,
};
use crate::template::Template;
use crate::workspace::rules::hcl_syntax;
use crate::workspace::{FileRole, add_external_file};

/// The checks for a downloaded module. The rules about paths and file functions are omitted,
/// because the sandbox restricts file access.
///
/// A module's files are not stored with a stack, so these checks also run when the stack is
/// deleted. They must therefore never refuse a module that an earlier release accepted.
static CHECKS: [Check; 10] = [
    duplicate_declaration::check_names,
    undeclared::check_overrides,
    unknown_block::check,
    provisioner::check,
    backend::check,
    provider_source::check,
    forbidden_setting::check,
    forbidden_type::check,
    module_source::check,
    module_missing::check,
];

/// A downloaded module that passed [`check_fetched_module`].
#[derive(Clone, Debug)]
pub struct FetchedModule(Inventory);

impl FetchedModule {
    /// The providers required by the module and by the local modules that it calls.
    pub fn providers(&self) -> &[ProviderRequirement] {
        &self.0.providers
    }

    /// The engine versions that the module and all called local modules accept.
    pub fn required_version(&self) -> &VersionConstraint {
        &self.0.required_version
    }

    /// Whether the module enables a language experiment, and the engine with this version refuses
    /// every experiment.
    pub fn needs_older_engine_than(&self, engine: &Version) -> bool {
        self.0.has_experiments && (engine.major(), engine.minor()) >= Transform::V1_3.minor()
    }

    /// The module's tree of calls. The caller must still fetch and check the registry modules among
    /// them.
    pub fn module_calls(&self) -> &[ModuleCall] {
        &self.0.calls
    }
}

/// Checks the module in `directory` of a downloaded package, and the local modules that it calls.
///
/// `files` has the package's paths and contents. `package` is the name that diagnostics show. The
/// module is checked as Terraform reads it, and again as OpenTofu reads it if there are `.tofu`
/// files.
///
/// # Errors
///
/// Returns the diagnostics, located in the package's files.
pub fn check_fetched_module(
    package: &str,
    files: &[(String, Vec<u8>)],
    directory: &str,
    policy: &Policy,
) -> Result<FetchedModule, Diagnostics> {
    let read = |reads_tofu| {
        let mut sink = DiagnosticSink::default();
        let modules = load(package, files, directory, reads_tofu, &mut sink);
        let inventory = Inventory::collect(&modules, directory, &mut sink);
        let template = Template {
            modules,
            ..Template::default()
        };
        rules::run(CHECKS.into_iter(), &template, policy, &mut sink);
        let diagnostics = sink.finish();
        if diagnostics.has_errors() {
            Err(diagnostics)
        } else {
            Ok(inventory)
        }
    };
    let mut inventory = read(false)?;
    if files
        .iter()
        .any(|(path, _)| path.ends_with(".tofu") || path.ends_with(".tofu.json"))
    {
        for needed in read(true)?.providers {
            if inventory
                .providers
                .iter()
                .all(|known| known.source != needed.source)
            {
                inventory.providers.push(needed);
            }
        }
    }
    Ok(FetchedModule(inventory))
}

/// Parses only `root` and the folders that it calls. Other folders, such as a package's examples,
/// never run and need not follow the rules.
fn load(
    package: &str,
    files: &[(String, Vec<u8>)],
    root: &str,
    reads_tofu: bool,
    sink: &mut DiagnosticSink,
) -> Modules {
    let paths = files.iter().map(|(path, _)| path.as_str());
    let roles = paths.clone().zip(FileRole::for_engine(paths, reads_tofu));
    let mut folders = ModuleFile::by_directory(
        roles.filter_map(|(path, role)| ModuleFile::new(path, role, None)),
    );
    let contents: HashMap<_, _> = files
        .iter()
        .map(|(path, bytes)| (path.as_str(), bytes))
        .collect();
    if !folders.contains_key(root) {
        module_missing::empty_package(package, root, sink);
    }

    let mut modules = Modules::default();
    let mut wanted = vec![root.to_owned()];
    while let Some(directory) = wanted.pop() {
        let Some(mut folder) = folders.remove(&directory) else {
            continue;
        };
        for file in &mut folder {
            let name = format!("{package}/{}", file.path);
            let (start, source) = add_external_file(&name, contents[file.path], sink);
            if file.path.ends_with(".json") {
                hcl_syntax::json_configuration(start, sink);
            } else {
                file.source = source;
            }
        }
        let module = Module::load(directory, folder, ModuleOrigin::Package, sink);
        let called = module
            .calls
            .values()
            .filter_map(|call| call.source.directory());
        wanted.extend(called.map(str::to_owned));
        modules.insert(module);
    }
    modules
}
