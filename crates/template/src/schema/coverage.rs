//! Which schema judges each provider of a template, and what is left without one.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::LazyLock;

use rostf_syntax::diagnostic::Diagnostics;

use super::{ProviderSchema, SchemaError, Schemas};
use crate::base::address::ProviderSource;
use crate::module::Module;
use crate::module::inventory::{Inventory, ProviderRequirement};

/// What every engine that has `terraform_data` says of it. No provider program can be asked.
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

/// What holding a template against schemas found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SchemaCheck {
    /// The faults.
    pub diagnostics: Diagnostics,
    /// What no schema was there to judge.
    pub unchecked: Vec<Unchecked>,
}

/// A provider or a module that was not checked. It displays as a sentence that says why.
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
    /// An error tells why there is no schema.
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

    /// The schema of the provider that `module` calls `local_name`. Notes if there is none.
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

    /// A part of a provider's schema. Notes if it could not be read.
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
