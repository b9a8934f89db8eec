//! Selects the schema for each provider of a template, and records what has no schema.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::LazyLock;

use rostf_syntax::diagnostic::Diagnostics;

use super::{ProviderSchema, SchemaError, Schemas};
use crate::base::address::ProviderSource;
use crate::module::Module;
use crate::module::inventory::{Inventory, ProviderRequirement};

/// The schema of the built-in `terraform` provider. It is written here because that provider has no
/// plugin from which to read a schema. `terraform_data` is the same in every engine that supports
/// it.
static BUILT_IN: LazyLock<Schemas> = LazyLock::new(|| {
    let json = r#"{"format_version": "1.0", "provider_schemas": {"terraform": {
        "resource_schemas": {"terraform_data": {"block": {"attributes": {
            "id": {"type": "string", "computed": true},
            "input": {"type": "dynamic", "optional": true},
            "output": {"type": "dynamic", "computed": true},
            "triggers_replace": {"type": "dynamic", "optional": true}
        }}}}
    }}}"#;
    Schemas::parse(json.as_bytes()).expect("this is a valid schema")
});

/// The result of validating a template against provider schemas.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SchemaCheck {
    /// The errors and warnings.
    pub diagnostics: Diagnostics,
    /// The providers and modules that could not be checked.
    pub unchecked: Vec<Unchecked>,
}

/// A provider or a module that was not checked. `Display` gives a sentence with the reason.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unchecked {
    subject: String,
    reason: String,
}

impl Unchecked {
    fn provider(source: &ProviderSource, reason: impl ToString) -> Self {
        Self {
            subject: format!("the provider {}", source.name()),
            reason: reason.to_string(),
        }
    }
}

impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was not checked: {}", self.subject, self.reason)
    }
}

pub(crate) struct Coverage<'a> {
    /// The schema of each provider, or the reason why there is none.
    providers: HashMap<&'a ProviderSource, Result<&'a ProviderSchema, String>>,
    unchecked: BTreeSet<Unchecked>,
}

impl<'a> Coverage<'a> {
    pub(crate) fn new(inventory: &'a Inventory, schemas: &'a Schemas) -> Self {
        let choose = |required: &'a ProviderRequirement| {
            let schema = schemas.matching(required);
            let schema = schema.ok_or_else(|| why_none_matches(required, schemas));
            (&required.source, schema)
        };
        let module = |source| Unchecked {
            subject: format!("the inside of the module {source}"),
            reason: "it lies in a registry".to_owned(),
        };
        Self {
            providers: inventory.providers.iter().map(choose).collect(),
            unchecked: inventory.registry_modules().map(module).collect(),
        }
    }

    /// The schema of the provider that has `local_name` in `module`. If there is none, records the
    /// provider as unchecked.
    pub(crate) fn schema_of(
        &mut self,
        module: &Module,
        local_name: &str,
    ) -> Option<&'a ProviderSchema> {
        let source = module.provider_source(local_name).ok()?;
        if source.is_builtin() {
            return BUILT_IN.iter().next();
        }
        match self.providers.get(&source)? {
            Ok(schema) => Some(schema),
            Err(reason) => {
                self.unchecked.insert(Unchecked::provider(&source, reason));
                None
            }
        }
    }

    /// Unwraps a part of a provider's schema. On an error, records the provider as unchecked.
    pub(crate) fn loaded<T>(
        &mut self,
        provider: &ProviderSchema,
        part: Result<T, SchemaError>,
    ) -> Option<T> {
        let note = |error| Unchecked::provider(provider.source(), error);
        part.map_err(|error| self.unchecked.insert(note(error)))
            .ok()
    }

    pub(crate) fn into_unchecked(self) -> Vec<Unchecked> {
        self.unchecked.into_iter().collect()
    }
}

fn why_none_matches(required: &ProviderRequirement, schemas: &Schemas) -> String {
    let constraint = &required.constraint;
    match (schemas.get(&required.source)).and_then(ProviderSchema::version) {
        Some(version) => format!("its schema is of {version}, which does not meet `{constraint}`"),
        None if constraint.is_any() => "there is no schema of it".to_owned(),
        None => format!("there is no schema of it that meets `{constraint}`"),
    }
}
