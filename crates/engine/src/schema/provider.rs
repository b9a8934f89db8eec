//! Schemas that installed providers tell.

use std::cell::LazyCell;
use std::fs;

use rostf_template::schema::{ProviderSchema, Schemas};
use rostf_template::{Deployment, Policy, ProviderRequirement, Transform, check};
use serde_json::json;

use super::{LoadError, SchemaStore};
use crate::install::{Installer, Progress, Provider, Request, Toolchain};
use crate::{Artifact, Command, Event, RunSettings, SandboxMode, Severity, Workdir};

/// How to ask a provider whose schema is not in the cache.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    /// Supplies the engine that asks.
    pub installer: &'a Installer,
    /// Selects that engine.
    pub transform: Transform,
    /// Whether to confine it.
    pub sandbox: SandboxMode,
    /// Hears of its installation.
    pub progress: &'a dyn Fn(Progress),
}

impl SchemaStore {
    /// The schema of an installed provider. Only the first call starts it.
    pub fn read_provider(
        &self,
        provider: &Provider,
        inquiry: Inquiry,
    ) -> Result<ProviderSchema, LoadError> {
        let program = &provider.binary;
        let metadata = fs::metadata(program).map_err(LoadError::unreadable(program))?;
        // Terraform 0.12 leaves out descriptions and deprecations.
        let variant = format!("{} {}", provider.source, is_legacy(inquiry.transform));
        let schemas = (self.cache).get_or_make(&metadata, &variant, || ask(provider, inquiry))?;
        let schema = schemas.get(&provider.source).cloned();
        let schema = schema.ok_or_else(|| failure(provider, "the engine left it out"))?;
        Ok(schema.with_version(provider.version.clone()))
    }

    /// For each requirement, the schema of the newest installed provider that meets it, if any.
    pub fn read_installed<'a>(
        &self,
        requirements: impl IntoIterator<Item = &'a ProviderRequirement>,
        inquiry: Inquiry,
    ) -> Result<Schemas, LoadError> {
        let installed = LazyCell::new(|| inquiry.installer.installed_providers());
        let choose = |required: &ProviderRequirement| {
            let (source, constraint) = (&required.source, &required.constraint);
            let fitting = (installed.iter())
                .filter(|it| it.source.name() == source.name() && constraint.allows(&it.version));
            fitting.max_by_key(|it| (it.source.namespace() == source.namespace(), &it.version))
        };
        let chosen = requirements.into_iter().filter_map(choose);
        chosen.map(|it| self.read_provider(it, inquiry)).collect()
    }
}

fn ask(provider: &Provider, inquiry: Inquiry) -> Result<Schemas, LoadError> {
    let (installer, transform) = (inquiry.installer, inquiry.transform);
    let toolchain = Toolchain {
        engine: installer.engine(transform, &Request::default(), inquiry.progress)?,
        providers: vec![provider.clone()],
        modules: Vec::new(),
        stand_in: None,
        omitted: Vec::new(),
    };
    let folder = tempfile::tempdir().map_err(|error| failure(provider, error))?;
    let deployment = requiring(provider, transform)?;
    let mut workdir = Workdir::create(&folder.path().join("run"), &deployment, &toolchain, None)?;
    let settings = RunSettings {
        sandbox: inquiry.sandbox,
        deny_tcp: true,
        ..RunSettings::default()
    };
    let (events, exit) = workdir.start(Command::Schemas, &settings)?.finish();
    if let Some(Artifact::Schemas(json)) = exit.artifact {
        return Schemas::parse(&json).map_err(|error| failure(provider, error));
    }
    let errors = events.iter().filter_map(|event| match event {
        Event::Diagnostic(fault) if fault.severity == Severity::Error => {
            Some(format!("{} {}", fault.summary, fault.detail))
        }
        _ => None,
    });
    Err(failure(provider, errors.collect::<Vec<_>>().join("; ")))
}

/// A deployment that needs `provider` and nothing else.
fn requiring(provider: &Provider, transform: Transform) -> Result<Deployment, LoadError> {
    let (source, name) = (&provider.source, provider.source.name());
    let main = if is_legacy(transform) {
        format!("provider \"{name}\" {{}}\n")
    } else {
        let requirement = format!("{name} = {{ source = \"{source}\" }}");
        format!("terraform {{\n  required_providers {{\n    {requirement}\n  }}\n}}\n")
    };
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": transform.name(),
        "Workspace": {"main.tf": main},
    });
    let policy = Policy::default().with_provider(source.clone());
    check("schema", template.to_string().as_bytes(), &policy)
        .compile()
        .map(|compiled| compiled.without_values())
        .map_err(|faults| failure(provider, faults))
}

fn is_legacy(transform: Transform) -> bool {
    transform.minor() == (0, 12)
}

fn failure(provider: &Provider, reason: impl ToString) -> LoadError {
    LoadError::Provider {
        provider: format!("{} {}", provider.source, provider.version),
        reason: reason.to_string(),
    }
}
