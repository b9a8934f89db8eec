//! A revision: one template with its values, from which any operation can be replayed.

use std::fmt;

use rostf_engine::State;
use rostf_engine::install::{ExpectedEngine, Pins, Request, Toolchain};
use rostf_engine::schema::Inquiry;
use rostf_engine::simulation::Simulation;
use rostf_template::{
    Compiled, Deployment, Origins, Policy, ShownParameter, StackIdentity, Text, Values,
};
use serde::{Deserialize, Serialize};

use super::simulation::Recorded;
use crate::credentials::CloudAccess;
use crate::database::{Columns, Connection};
use crate::id::RevisionId;
use crate::secret::{Place, Sealer};
use crate::{Account, Notice, Result, Stack, StackId, Tags, Timestamp};
use crate::{Region, StackOptions, TemplateId, TemplateVersion};

/// A template's text, and the name that its diagnostics carry.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Template {
    pub name: String,
    pub text: String,
    /// `None` if it was given whole.
    pub origin: Option<Origin>,
    /// The files that it was packed from, if any, where its faults are then shown.
    #[serde(default, skip_serializing_if = "Origins::is_empty")]
    pub packed_from: Origins,
}

/// Where a template's text was taken from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Url(String),
    Library {
        id: TemplateId,
        version: TemplateVersion,
    },
}

impl Template {
    /// A template that has not been checked yet.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            origin: None,
            packed_from: Origins::default(),
        }
    }

    /// The same template, known to come from `origin`.
    pub fn with_origin(self, origin: Origin) -> Self {
        Self {
            origin: Some(origin),
            ..self
        }
    }

    async fn compile(&self, policy: &Policy) -> Result<Compiled> {
        let (template, policy) = (self.clone(), policy.clone());
        let check = move || {
            let (name, text) = (&template.name, template.text.as_bytes());
            rostf_template::check_packed(name, text, &template.packed_from, &policy).compile()
        };
        Ok(crate::blocking(check).await?)
    }
}

impl fmt::Debug for Template {
    // A default in the text can be a secret.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Template")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// What may be shown of a revision without compiling it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub transform: String,
    pub description: Option<Text>,
    /// The values in effect, masked.
    pub parameters: Vec<ShownParameter>,
    pub engine: EngineUsed,
    /// The versions of the engine, providers and modules, which later operations keep to.
    pub pins: Pins,
    pub origin: Option<Origin>,
    /// The template's `ALIYUN::ROS::Interface`, from which clients lay out a form.
    pub interface: Option<serde_json::Value>,
}

/// The engine that a revision runs on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EngineUsed {
    pub product: String,
    pub version: String,
    /// Whether it is a later release than the Transform names.
    pub stands_in: bool,
    /// Whether the template's `required_version`, which excludes that release, was set aside.
    pub waives_required_version: bool,
}

impl fmt::Display for EngineUsed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.product, self.version)
    }
}

/// What the user asked for. OOS parameters are references here, never their values.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Definition {
    pub(crate) template: Template,
    pub(crate) values: Values,
    pub(crate) tags: Tags,
    pub(crate) resource_group_id: String,
    pub(crate) exact_engine: bool,
    /// The policy that admitted the template. Narrowing the operator's policy stops later
    /// updates, but must not leave a stack that cannot be deleted.
    pub(crate) policy: Policy,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) simulation: Option<Recorded>,
}

#[derive(Clone)]
pub(crate) struct Revision {
    pub(crate) id: RevisionId,
    pub(crate) summary: Summary,
    pub(crate) definition: Definition,
}

impl Definition {
    pub(crate) async fn compile(&self) -> Result<Compiled> {
        self.template.compile(&self.policy).await
    }
}

impl From<&Toolchain> for EngineUsed {
    fn from(Toolchain { engine, .. }: &Toolchain) -> Self {
        Self {
            product: engine.product.to_string(),
            version: engine.version.to_string(),
            stands_in: engine.stands_in,
            waives_required_version: engine.waives_required_version,
        }
    }
}

impl From<ExpectedEngine> for EngineUsed {
    fn from(engine: ExpectedEngine) -> Self {
        Self {
            product: engine.product.to_string(),
            version: engine.version.to_string(),
            stands_in: engine.stands_in,
            waives_required_version: false,
        }
    }
}

impl Summary {
    pub(super) fn of(given: &Template, bound: &Deployment, engine: EngineUsed, pins: Pins) -> Self {
        let template = bound.compiled();
        Self {
            transform: template.transform().name().into(),
            description: template.description().and_then(Text::from_json),
            parameters: bound.shown_parameters().to_vec(),
            engine,
            pins,
            origin: given.origin.clone(),
            interface: template.metadata().get("ALIYUN::ROS::Interface").cloned(),
        }
    }

    /// Takes note of what the revision really runs on. False if that was known.
    pub(crate) fn run_on(&mut self, toolchain: &Toolchain) -> bool {
        let (engine, pins) = (toolchain.into(), toolchain.pins());
        let is_news = (&self.engine, &self.pins) != (&engine, &pins);
        (self.engine, self.pins) = (engine, pins);
        is_news
    }
}

impl Account {
    /// Checks a template against the operator's policy.
    pub async fn check_template(&self, template: &Template) -> Result<Compiled> {
        template
            .compile(&self.service().settings().install.policy)
            .await
    }

    /// The template that a stack's operations run, checked under the policy that admitted it.
    pub async fn compiled_template(&self, stack: StackId) -> Result<Compiled> {
        let revision = self.stack(stack).await?.revision;
        let stored = load(&mut *self.database().read().await?, self.sealer(), revision).await?;
        stored.definition.compile().await
    }

    /// The pseudo parameters of `stack`, or of a stack in `region` that is yet to be named.
    pub fn identity(&self, region: &Region, stack: Option<&Stack>) -> StackIdentity {
        let mut identity = StackIdentity::new("", "", region.as_str());
        if let Some(stack) = stack {
            (identity.id, identity.name) = (stack.id.to_string(), stack.name.to_string());
            identity.resource_group_id =
                stack.options.resource_group_id.clone().unwrap_or_default();
            identity.tags = stack.tags.as_map().clone();
        }
        identity.account_id = self.cloud_id();
        identity.tenant_id = self.cloud_id();
        let zones = self.service().settings().zones.iter();
        identity.zones = zones
            .map(|(region, zones)| (region.to_string(), zones.clone()))
            .collect();
        identity
    }

    /// The Alibaba Cloud identity for running `template` with `options`.
    pub(crate) fn cloud_access(&self, options: &StackOptions, template: &Compiled) -> CloudAccess {
        let role = options.ram_role_name.clone();
        CloudAccess::new(self.settings(), role, template, options.timeout())
    }

    /// Checks the values, with OOS references looked up now, and fills the pseudo parameters.
    pub(crate) async fn bind(
        &self,
        stack: &Stack,
        definition: &Definition,
        template: &Compiled,
        access: &CloudAccess,
    ) -> Result<Deployment> {
        let mut identity = self.identity(&stack.region, Some(stack));
        identity
            .resource_group_id
            .clone_from(&definition.resource_group_id);
        identity.tags = definition.tags.as_map().clone();

        let (template, values) = (template.clone(), definition.values.clone());
        let resolved = self
            .resolve_oos(stack, access, template.oos_references(&values))
            .await?;
        Ok(crate::blocking(move || template.bind_resolved(&values, &identity, &resolved)).await?)
    }

    /// Binds a stored revision again.
    pub(crate) async fn replay(&self, stack: &Stack, revision: RevisionId) -> Result<Deployment> {
        let stored = load(&mut *self.database().read().await?, self.sealer(), revision).await?;
        let template = stored.definition.compile().await?;
        let access = self.cloud_access(&stack.options, &template);
        self.bind(stack, &stored.definition, &template, &access)
            .await
    }

    /// Finds or fetches what runs `revision`, whose template is `template`, on `state`.
    pub(crate) async fn toolchain_of(
        &self,
        revision: &Revision,
        template: &Compiled,
        state: Option<&State>,
    ) -> Result<Toolchain> {
        let (definition, pins) = (&revision.definition, revision.summary.pins.clone());
        let recorded = definition.simulation.as_ref();
        let simulation = self.recall_simulation(recorded).await?;
        self.toolchain(template, definition.exact_engine, pins, state, simulation)
            .await
    }

    /// Finds or fetches what runs `template` on `state`, keeping to `pins` where they fit.
    pub(crate) async fn toolchain(
        &self,
        template: &Compiled,
        exact_engine: bool,
        pins: Pins,
        state: Option<&State>,
        simulation: Option<Simulation>,
    ) -> Result<Toolchain> {
        let mut request = Request::default();
        request.exact_engine = exact_engine;
        request.pins = pins;
        let named = state.into_iter().flat_map(State::providers);
        request.state_providers = named.filter_map(|source| source.parse().ok()).collect();

        let (service, template) = (self.service().clone(), template.clone());
        crate::blocking(move || {
            let report = |progress| (service.settings().notify)(Notice::Install(progress));
            let Some(simulation) = simulation else {
                return Ok(service.installer().prepare(&template, &request, &report)?);
            };
            let inquiry = Inquiry {
                installer: service.installer(),
                transform: template.transform(),
                sandbox: service.settings().sandbox,
                progress: &report,
            };
            Ok(simulation.prepare(&template, request, inquiry)?)
        })
        .await
    }
}

pub(crate) async fn insert(
    db: &mut Connection,
    sealer: &Sealer,
    stack: StackId,
    Revision {
        id,
        summary,
        definition,
    }: &Revision,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO revisions (id, stack_id, summary, definition, created_at)
         VALUES ($1, $2, $3, $4, $5)",
    )
    .bind(id.to_string())
    .bind(stack.to_string())
    .bind(sealer.seal_json(&summary_place(*id), summary))
    .bind(sealer.seal_json(&definition_place(*id), definition))
    .bind(Timestamp::now().millis())
    .execute(db)
    .await?;
    Ok(())
}

pub(crate) async fn save_summary(
    db: &mut Connection,
    sealer: &Sealer,
    Revision { id, summary, .. }: &Revision,
) -> Result<()> {
    sqlx::query("UPDATE revisions SET summary = $2 WHERE id = $1")
        .bind(id.to_string())
        .bind(sealer.seal_json(&summary_place(*id), summary))
        .execute(db)
        .await?;
    Ok(())
}

pub(crate) async fn summary(
    db: &mut Connection,
    sealer: &Sealer,
    id: RevisionId,
) -> Result<Summary> {
    let query = sqlx::query("SELECT summary FROM revisions WHERE id = $1").bind(id.to_string());
    let sealed = query.fetch_one(db).await?.sealed("summary")?;
    sealer.open_json(&summary_place(id), &sealed)
}

pub(crate) async fn load(db: &mut Connection, sealer: &Sealer, id: RevisionId) -> Result<Revision> {
    let query = sqlx::query("SELECT definition FROM revisions WHERE id = $1").bind(id.to_string());
    let sealed = query.fetch_one(&mut *db).await?.sealed("definition")?;
    let definition = sealer.open_json(&definition_place(id), &sealed)?;
    Ok(Revision {
        id,
        summary: summary(db, sealer, id).await?,
        definition,
    })
}

fn summary_place(id: RevisionId) -> Place {
    Place::new("revisions.summary", id)
}

fn definition_place(id: RevisionId) -> Place {
    Place::new("revisions.definition", id)
}
