//! The arguments that configure simulated providers.

use std::path::PathBuf;

use jiff::SignedDuration;
use rostf_engine::schema::SchemaStore;
use rostf_engine::simulation::{
    Delay, Depth, FixedValue, InjectedFailure, ProviderCall, Selector, Simulation,
};
use rostf_stacks::{Region, StackName};
use rostf_template::ResourceMode;

use crate::context::Context;
use crate::error::Error;

/// The arguments of a command that simulates only with `--simulate`.
#[derive(Debug, clap::Args)]
pub(crate) struct SimulateArgs {
    /// Use simulated cloud providers; needs no credentials and creates no cloud resources
    #[arg(long, help_heading = HEADING)]
    pub(crate) simulate: bool,

    #[command(flatten)]
    options: SimulationArgs,
}

const HEADING: &str = "Simulation";

/// The arguments that say what the simulated providers know.
#[derive(Debug, Default, PartialEq, clap::Args)]
pub(crate) struct ProviderArgs {
    /// The output of `terraform providers schema -json`, plain or gzipped [default: the schema of
    /// the installed provider]
    #[arg(long = "schema", value_name = "FILE", help_heading = HEADING)]
    schemas: Vec<PathBuf>,

    /// `provider` lets the real providers validate and plan; `schema` uses only their schemas
    /// [default: provider, unless --schema is given or the system cannot block the network]
    #[arg(long, help_heading = HEADING)]
    depth: Option<Depth>,

    /// Give a computed attribute this value; RESOURCE is an address or a type
    #[arg(long = "fix", value_name = "RESOURCE.ATTRIBUTE=VALUE", value_parser = parse_fixed_value)]
    #[arg(help_heading = HEADING)]
    fixed: Vec<FixedValue>,
}

#[derive(Debug, Default, PartialEq, clap::Args)]
pub(crate) struct SimulationArgs {
    #[command(flatten)]
    providers: ProviderArgs,

    /// Make a resource fail; STEP is create, update or delete [default: create and update]
    #[arg(long = "fail", value_name = "RESOURCE[:STEP]", value_parser = parse_failure)]
    #[arg(help_heading = HEADING)]
    faults: Vec<InjectedFailure>,

    /// Make each step of a resource take this long, such as 500ms or 2m
    #[arg(long = "delay", value_name = "RESOURCE=DURATION", value_parser = parse_delay)]
    #[arg(help_heading = HEADING)]
    delays: Vec<Delay>,
}

/// The stack that a rehearsal creates.
#[derive(Debug, clap::Args)]
pub(crate) struct TemporaryStackArgs {
    /// The value of ALIYUN__StackName
    #[arg(long, short, default_value = "rehearsal")]
    pub(crate) name: StackName,

    /// The region [default: the configured region, else cn-hangzhou]
    #[arg(long)]
    pub(crate) region: Option<Region>,
}

impl SimulateArgs {
    pub(crate) fn simulation(&self, context: &Context) -> Result<Option<Simulation>, Error> {
        if !self.simulate && self.options != SimulationArgs::default() {
            return Err(Error::usage(
                "--schema, --depth, --fix, --fail and --delay need --simulate",
            ));
        }
        (self.simulate.then(|| self.options.simulation(context))).transpose()
    }
}

impl SimulationArgs {
    pub(crate) fn simulation(&self, context: &Context) -> Result<Simulation, Error> {
        let mut simulation = self.providers.simulation(context)?;
        simulation.behaviour.faults.clone_from(&self.faults);
        simulation.behaviour.delays.clone_from(&self.delays);
        Ok(simulation)
    }
}

impl ProviderArgs {
    pub(crate) fn simulation(&self, context: &Context) -> Result<Simulation, Error> {
        if self.depth == Some(Depth::Provider) && !self.schemas.is_empty() {
            return Err(Error::usage(
                "--depth provider reads the schemas from the providers, so it takes no --schema",
            ));
        }
        let mut simulation = Simulation::default();
        let store = SchemaStore::new(&context.settings.cache()?);
        simulation.schemas = store.read_files(&self.schemas)?;
        simulation.depth = self.depth;
        if self.depth.is_none() && self.schemas.is_empty() && simulation.depth() == Depth::Schema {
            context.output.warn(
                "this system cannot keep a provider from the network, so only its schema is used; \
                 pass `--depth provider` to let it validate and plan anyway",
            );
        }
        simulation.behaviour.fixed.clone_from(&self.fixed);
        rostf_rehearsal::check_fixed_values(&simulation)?;
        Ok(simulation)
    }
}

/// Both an instance key and a value may contain `=`. So each `=` is tried in turn, and the first
/// one with a valid name before it is used.
fn parse_fixed_value(text: &str) -> Result<FixedValue, String> {
    let split_at = |(at, _)| {
        let (selector, attribute) = text.get(..at)?.rsplit_once('.')?;
        Some(selector.parse().map(|selector| FixedValue {
            selector,
            attribute: attribute.to_owned(),
            value: text[at + 1..].to_owned(),
        }))
    };
    let candidates = text.match_indices('=').filter_map(split_at);
    (candidates.reduce(|first, next| first.or(next)))
        .unwrap_or_else(|| Err("expected a form such as alicloud_vpc.main.id=vpc-1".to_owned()))
}

fn parse_failure(text: &str) -> Result<InjectedFailure, String> {
    let (selector, step) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
        None => (text, None),
        Some((selector, "create")) => (selector, Some(ProviderCall::Create)),
        Some((selector, "update")) => (selector, Some(ProviderCall::Update)),
        Some((selector, "delete")) => (selector, Some(ProviderCall::Delete)),
        Some(_) => return Err("the step must be create, update or delete".to_owned()),
    };
    let selector: Selector = selector.parse()?;
    if step.is_some() && selector.selected_type().0 == ResourceMode::Data {
        return Err("a data source is only read, so it takes no step".to_owned());
    }
    Ok(InjectedFailure { selector, step })
}

fn parse_delay(text: &str) -> Result<Delay, String> {
    let (selector, duration) = text.rsplit_once('=').unwrap_or((text, ""));
    let milliseconds = (duration.parse::<SignedDuration>().ok())
        .filter(|duration| *duration <= SignedDuration::from_hours(24))
        .and_then(|duration| u64::try_from(duration.as_millis()).ok())
        .ok_or("expected a resource, `=` and a duration of at most 24h, with its unit")?;
    Ok(Delay {
        selector: selector.parse()?,
        milliseconds,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_values_may_hold_the_separators() {
        let fixed = parse_fixed_value(r#"module.m.a_b.c["x.y=z"].id=p.q=r"#).unwrap();
        assert_eq!(fixed.selector.to_string(), r#"module.m.a_b.c["x.y=z"]"#);
        assert_eq!((&*fixed.attribute, &*fixed.value), ("id", "p.q=r"));
        assert_eq!(parse_failure(r#"a_b.c["x:delete"]"#).unwrap().step, None);
        let step = parse_failure(r#"a_b.c["x"]:delete"#).unwrap().step;
        assert_eq!(step, Some(ProviderCall::Delete));
        assert_eq!(parse_delay("data.a_b=1.5s").unwrap().milliseconds, 1500);
    }

    #[test]
    fn malformed_options_are_refused() {
        assert!(parse_fixed_value("id=1").is_err());
        assert!(parse_failure("a_b.c:destroy").is_err());
        assert!(parse_failure("data.a_b.c:delete").is_err());
        assert!(
            parse_failure("module.m[0].a_b.c")
                .unwrap_err()
                .contains("key")
        );
        assert!(parse_delay("a_b=5").is_err() && parse_delay("a_b=-1s").is_err());
    }
}
