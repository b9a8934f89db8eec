//! Reads the schema of an installed provider by running `providers schema -json`.

use std::cell::LazyCell;
use std::error::Error;
use std::fs;
use std::time::Instant;

use rostf_template::schema::{ProviderSchema, Schemas};
use rostf_template::{Deployment, Policy, ProviderRequirement, Transform, check};
use serde_json::json;

use super::{LoadError, SchemaStore};
use crate::install::{InstallProgress, InstallRequest, Installer, Provider, Toolchain};
use crate::run::{Artifact, Command, Event, RunSettings, Severity};
use crate::sandbox::SandboxMode;
use crate::simulator::provider_timeout;
use crate::workdir::Workdir;

/// How to run an engine when a provider's schema is not in the cache.
#[derive(Clone, Copy)]
pub struct SchemaLoadOptions<'a> {
    /// Finds or installs the engine.
    pub installer: &'a Installer,
    /// The Transform that selects the engine version.
    pub transform: Transform,
    /// Whether to run the engine in the sandbox.
    pub sandbox: SandboxMode,
    /// Called with the progress of the installation.
    pub progress: &'a dyn Fn(InstallProgress),
}

impl SchemaStore {
    /// Returns the schema of an installed provider. The provider is started only if its schema is
    /// not cached.
    pub fn read_provider(
        &self,
        provider: &Provider,
        options: SchemaLoadOptions,
    ) -> Result<ProviderSchema, LoadError> {
        let program = &provider.binary;
        let metadata = fs::metadata(program).map_err(LoadError::unreadable(program))?;
        // The schemas from Terraform 0.12 are cached separately, because they lack descriptions and
        // deprecation flags.
        let variant = format!("{} {}", provider.source, is_legacy(options.transform));
        let schemas = (self.cache).get_or_load(&metadata, &variant, || {
            run_schema_command(provider, options)
        })?;
        let schema = schemas.get(&provider.source).cloned();
        let schema = schema.ok_or_else(|| {
            provider_error(
                provider,
                "the engine's output does not include this provider",
            )
        })?;
        Ok(schema.with_version(provider.version.clone()))
    }

    /// For each requirement, reads the schema of the newest installed provider that satisfies it. A
    /// requirement with no such provider is skipped.
    pub fn read_installed<'a>(
        &self,
        requirements: impl IntoIterator<Item = &'a ProviderRequirement>,
        options: SchemaLoadOptions,
    ) -> Result<Schemas, LoadError> {
        let installed = LazyCell::new(|| options.installer.installed_providers());
        let choose = |required: &ProviderRequirement| {
            let (source, constraint) = (&required.source, &required.constraint);
            let allowed = (installed.iter())
                .filter(|it| it.source.name() == source.name() && constraint.allows(&it.version));
            allowed.max_by_key(|it| (it.source.namespace() == source.namespace(), &it.version))
        };
        let chosen = requirements.into_iter().filter_map(choose);
        chosen.map(|it| self.read_provider(it, options)).collect()
    }
}

fn run_schema_command(
    provider: &Provider,
    options: SchemaLoadOptions,
) -> Result<Schemas, LoadError> {
    let (installer, transform) = (options.installer, options.transform);
    let toolchain = Toolchain {
        engine: installer.engine(transform, &InstallRequest::default(), options.progress)?,
        providers: vec![provider.clone()],
        modules: Vec::new(),
        stand_in: None,
        omitted: Vec::new(),
    };
    let folder = tempfile::tempdir().map_err(|error| run_error(provider, error.into()))?;
    let deployment = deployment_requiring(provider, transform)?;
    let mut workdir = Workdir::create(&folder.path().join("run"), &deployment, &toolchain, None)?;
    let settings = RunSettings {
        sandbox: options.sandbox,
        deny_tcp: true,
        ..RunSettings::default()
    };
    let (timeout, start) = (provider_timeout(), Instant::now());
    let mut run = workdir.start(Command::Schemas, &settings)?;
    run.expire_in(timeout);
    let (events, exit) = run.finish();
    if let Some(Artifact::Schemas(json)) = exit.artifact {
        return Schemas::parse(&json).map_err(|error| run_error(provider, error.into()));
    }
    if start.elapsed() >= timeout {
        let reason = format!(
            "it did not answer in {} s, and was ended",
            timeout.as_secs()
        );
        return Err(provider_error(provider, reason));
    }
    let errors = events.iter().filter_map(|event| match event {
        Event::Diagnostic(diagnostic) if diagnostic.severity == Severity::Error => {
            Some(format!("{} {}", diagnostic.summary, diagnostic.detail))
        }
        _ => None,
    });
    Err(provider_error(
        provider,
        errors.collect::<Vec<_>>().join("; "),
    ))
}

/// Builds a minimal deployment that requires only `provider`.
fn deployment_requiring(
    provider: &Provider,
    transform: Transform,
) -> Result<Deployment, LoadError> {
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
        .map_err(|diagnostics| provider_error(provider, diagnostics))
}

fn is_legacy(transform: Transform) -> bool {
    transform.minor() == (0, 12)
}

fn run_error(provider: &Provider, source: Box<dyn Error + Send + Sync>) -> LoadError {
    let provider = describe(provider);
    LoadError::ProviderRun { provider, source }
}

fn describe(provider: &Provider) -> String {
    format!("{} {}", provider.source, provider.version)
}

fn provider_error(provider: &Provider, reason: impl ToString) -> LoadError {
    LoadError::Provider {
        provider: describe(provider),
        reason: reason.to_string(),
    }
}
