//! Asks the real provider to validate and plan, and decides which of its errors are the template's.

use std::sync::OnceLock;

use rostf_engine::simulation::{FALLBACK_SUMMARY, Forwarding, SELECTORS_ATTRIBUTE};
use rostf_template::schema::Block;

use super::invented::InventedArguments;
use super::mentions::{Mention, mentions};
use super::merged_blocks::hide_merged_blocks;
use super::update::Update;
use crate::generate::Cloud;
use crate::protocol::messages::{
    AttributePath, ChangeRequest, Diagnostic, DynamicValue, ObjectRequest, PlanResponse,
    ProviderConfig, ValidateResponse,
};
use crate::real::{Failure, Method, RealProvider, offline_configuration, without_secrets};
use crate::value::Value;

pub(crate) struct Forwarder {
    provider: RealProvider,
    /// The real provider's configuration. The engine does not configure a provider while it
    /// validates the code as a whole. Variables, data sources and attributes are unknown then.
    configuration: OnceLock<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Provider,
    Resource,
    DataSource,
}

/// A block that the engine asks about.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) kind: Kind,
    /// Empty for a `provider` block.
    pub(crate) type_name: &'a str,
    pub(crate) block: &'a Block,
    pub(crate) config: &'a Value,
}

/// The creation or update of a resource.
pub(crate) struct Change<'a> {
    pub(crate) subject: Subject<'a>,
    /// Null for a new resource.
    pub(crate) prior: &'a Value,
    /// `None` for a new resource, and for one that no real provider has planned.
    pub(crate) update: Option<Update<'a>>,
    /// The new state that the engine proposes.
    pub(crate) proposed: &'a Value,
}

pub(crate) struct Plan {
    pub(crate) state: Value,
    /// The arguments that force a replacement.
    pub(crate) replace: Vec<AttributePath>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl From<Value> for Plan {
    fn from(state: Value) -> Self {
        Self {
            state,
            replace: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}

impl Forwarder {
    pub(crate) fn new(settings: Forwarding) -> Self {
        Self {
            provider: RealProvider::new(settings),
            configuration: OnceLock::new(),
        }
    }

    pub(crate) fn configure(&self, block: &Block, written: &Value, cloud: &Cloud) {
        let _ = (self.configuration).set(offline_configuration(block, written, cloud));
    }

    /// The real provider's errors about `subject`, except those that an invented value causes.
    pub(crate) async fn validate(&self, subject: Subject<'_>) -> Vec<Diagnostic> {
        let invented = self.invented(subject);
        let mut errors = match self.errors_of(subject, subject.config).await {
            Ok(errors) => errors,
            Err(failure) => return vec![self.report(&failure, !invented.is_empty())],
        };
        if !errors.is_empty() && !invented.is_empty() {
            let masked = invented.masked(subject.block, subject.config);
            let remaining = self.errors_of(subject, &masked).await.unwrap_or_default();
            errors.retain(|error| {
                let mentions = subject.mentions(error);
                remaining.contains(error)
                    || invented.is_independent(&mentions, &error.text(), subject.config)
            });
        }
        errors
            .into_iter()
            .map(|error| subject.locate(error))
            .collect()
    }

    /// The real provider's plan. If it has none, the result has `schema_plan` and the reason.
    pub(crate) async fn plan(&self, change: Change<'_>, schema_plan: Value) -> Plan {
        let (subject, prior) = (change.subject, change.prior);
        match &change.update {
            Some(update) if update.is_empty() => return prior.clone().into(),
            Some(_) => {}
            None if *prior == Value::Null => {}
            None if schema_plan.sorted() == prior.sorted() => return schema_plan.into(),
            None => {
                let reason = "The resource was imported, or was created at the depth `schema`.";
                return Plan {
                    diagnostics: vec![fallback(reason)],
                    ..schema_plan.into()
                };
            }
        }
        let mut plan = match self.real_plan(&change, &schema_plan).await {
            Ok(plan) => plan,
            Err(diagnostics) => {
                return Plan {
                    diagnostics,
                    ..schema_plan.into()
                };
            }
        };
        hide_merged_blocks(subject.block, subject.config, &mut plan.state);
        match &change.update {
            Some(update) => update.correct(subject.block, &mut plan.state, &mut plan.replace),
            // A provider leaves out an argument whose difference it suppresses. A real provider
            // would read its value from the cloud after the creation.
            None => {
                for (name, value) in subject.config.entries() {
                    if *plan.state.get(name) == Value::Null {
                        plan.state.replace(name, value.clone());
                    }
                }
            }
        }
        plan
    }

    /// The error has either errors of the template, or a warning that the schema is used instead.
    async fn real_plan(
        &self,
        change: &Change<'_>,
        schema_plan: &Value,
    ) -> Result<Plan, Vec<Diagnostic>> {
        let subject = change.subject;
        let invented = self.invented(subject);
        let failure = match self.plan_of(change, subject.config, change.proposed).await {
            Ok(plan) if plan.diagnostics.is_empty() => return Ok(plan),
            Ok(plan) => {
                // An error that names no argument is usually about the missing cloud.
                let is_of_template = |error: &&Diagnostic| {
                    let mut mentions = subject.mentions(error);
                    mentions.retain(|it| it.is_certain);
                    invented.is_independent(&mentions, &error.text(), subject.config)
                };
                let errors = plan.diagnostics.iter().filter(is_of_template);
                let errors: Vec<_> = errors.map(|it| subject.locate(it.clone())).collect();
                if !errors.is_empty() {
                    return Err(errors);
                }
                Failure::Rejected(plan.diagnostics[0].text())
            }
            Err(failure) => failure,
        };

        // The engine plans a resource again before it applies it, and refuses a different result.
        // The invented values may have been unknown the first time, so try that again.
        let is_masked = |name: &str| {
            let value = subject.config.get(name);
            invented.source_of(name).is_some()
                && !value.is_empty()
                && value != change.prior.get(name)
        };
        let names = subject.config.entries().map(|(name, _)| name);
        let masked: Vec<_> = names.filter(|name| is_masked(name)).collect();
        let (mut config, mut proposed) = (subject.config.clone(), change.proposed.clone());
        for name in &masked {
            config.replace(name, Value::unknown());
            proposed.replace(name, Value::unknown());
        }
        if config != *subject.config
            && let Ok(mut plan) = self.plan_of(change, &config, &proposed).await
            && plan.diagnostics.is_empty()
        {
            for name in masked {
                plan.state.replace(name, schema_plan.get(name).clone());
            }
            return Ok(plan);
        }
        let has_invented_input = !invented.is_empty() || *change.prior != Value::Null;
        Err(vec![self.report(&failure, has_invented_input)])
    }

    fn invented(&self, subject: Subject<'_>) -> InventedArguments {
        let settings = self.provider.settings();
        let types = match subject.kind {
            Kind::Provider => {
                return InventedArguments::of(subject.config, &settings.blocks.providers);
            }
            _ if self.configuration.get().is_none() => return InventedArguments::default(),
            Kind::Resource => &settings.blocks.resources,
            Kind::DataSource => &settings.blocks.data_sources,
        };
        match types.get(subject.type_name) {
            Some(blocks) if !settings.fetched_types.contains(subject.type_name) => {
                InventedArguments::of(subject.config, blocks)
            }
            _ => InventedArguments::all(subject.config),
        }
    }

    /// Warnings are dropped. They are about deprecated arguments, which rostf reports itself.
    async fn errors_of(
        &self,
        subject: Subject<'_>,
        config: &Value,
    ) -> Result<Vec<Diagnostic>, Failure> {
        let (provider, type_name) = (&self.provider, subject.type_name);
        let method = match subject.kind {
            Kind::Provider => Method::ValidateProvider,
            Kind::Resource => Method::ValidateResource,
            Kind::DataSource => Method::ValidateDataSource,
        };
        let mut diagnostics = if subject.kind == Kind::Provider {
            let request = ProviderConfig {
                config: without_secrets(subject.block, config).to_message(),
                diagnostics: Vec::new(),
            };
            let response: ProviderConfig = provider.call(method, type_name, None, &request).await?;
            response.diagnostics
        } else {
            let request = ObjectRequest {
                type_name: type_name.to_owned(),
                object: without_selectors(config),
                private: Vec::new(),
            };
            let response: ValidateResponse =
                provider.call(method, type_name, None, &request).await?;
            response.diagnostics
        };
        diagnostics.retain(Diagnostic::is_error);
        // Later lines may advise setting a `TF_` variable, which would not reach the provider.
        for error in &mut diagnostics {
            if let Some((first, advice)) = error.summary.split_once('\n')
                && advice.contains(" TF_")
            {
                error.summary = first.trim_end().to_owned();
            }
        }
        Ok(diagnostics)
    }

    /// The diagnostics of the result are the provider's errors.
    async fn plan_of(
        &self,
        change: &Change<'_>,
        config: &Value,
        proposed: &Value,
    ) -> Result<Plan, Failure> {
        let type_name = change.subject.type_name;
        let request = ChangeRequest {
            type_name: type_name.to_owned(),
            prior: without_selectors(change.prior),
            next: without_selectors(proposed),
            config: without_selectors(config),
            private: Vec::new(),
        };
        let call =
            (self.provider).call(Method::Plan, type_name, self.configuration.get(), &request);
        let mut response: PlanResponse = call.await?;
        response.diagnostics.retain(Diagnostic::is_error);
        let mut state =
            Value::decode(&response.planned.unwrap_or_default().msgpack).unwrap_or(Value::Null);
        match &mut state {
            Value::Map(attributes) => {
                let selectors = config.entries().find(|it| it.0 == SELECTORS_ATTRIBUTE);
                attributes.extend(selectors.map(|(name, value)| (name.clone(), value.clone())));
            }
            _ if response.diagnostics.is_empty() => {
                return Err(Failure::Rejected("an empty plan".into()));
            }
            _ => {}
        }
        Ok(Plan {
            state,
            replace: response.requires_replace,
            diagnostics: response.diagnostics,
        })
    }

    /// A crash is an error only if no invented value can have caused it.
    fn report(&self, failure: &Failure, has_invented_input: bool) -> Diagnostic {
        let summary = format!("The provider {} {failure}", self.provider.settings().name);
        let is_crash = matches!(failure, Failure::Crashed(_));
        if failure.is_permanent() || (is_crash && !has_invented_input) {
            let advice = "To simulate without running the provider, pass `--depth schema`.";
            return Diagnostic::error(summary, advice.to_owned(), &[]);
        }
        fallback(&format!("{summary}."))
    }
}

impl Subject<'_> {
    fn mentions(&self, error: &Diagnostic) -> Vec<Mention> {
        mentions(error, self.block, self.config)
    }

    /// Gives `error` the position of the argument that it names, unless it has a position.
    fn locate(&self, mut error: Diagnostic) -> Diagnostic {
        if error
            .attribute
            .as_ref()
            .is_none_or(|it| it.steps.is_empty())
        {
            let set = self
                .mentions(&error)
                .into_iter()
                .filter(|it| !it.steps.is_empty());
            let first = set.min_by_key(|it| !it.is_certain);
            error.attribute = first.map(|it| AttributePath { steps: it.steps });
        }
        error
    }
}

fn fallback(reason: &str) -> Diagnostic {
    Diagnostic::warning(FALLBACK_SUMMARY, reason.to_owned())
}

/// The real provider's schema does not have the argument that the simulator adds.
fn without_selectors(object: &Value) -> Option<DynamicValue> {
    let mut object = object.clone();
    if let Value::Map(attributes) = &mut object {
        attributes.remove(SELECTORS_ATTRIBUTE);
    }
    object.to_message()
}
