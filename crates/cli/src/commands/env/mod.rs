//! `rostf env`.

mod args;
mod observer;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::env;

use rostf_api::DeployTarget;
use rostf_authoring::check::CheckConfig;
use rostf_authoring::source::TemplateSource;
use rostf_environment::{
    DeployOptions, Environment, Error as EnvironmentError, Faults, Outcome, PrepareOptions,
    PreparedEnvironment, Project, RehearsalOptions,
};
use rostf_template::{Compiled, Diagnostics};
use serde_json::json;

pub(crate) use self::args::Args;
use self::args::{DeployArgs, DestroyArgs, EnvCommand, PlanArgs, RehearseArgs, RunArgs};
use self::observer::Console;
use crate::context::{Context, runtime};
use crate::error::{Error, ExitStatus};
use crate::output::environment::{self, Summary, Verb};
use crate::output::{count, folder};
use crate::session::{Session, with_session};

/// Why a command did not run.
enum Refusal {
    /// Several errors, each at its line.
    Faults(Faults),
    Other(Error),
}

impl From<EnvironmentError> for Refusal {
    fn from(error: EnvironmentError) -> Self {
        match error {
            EnvironmentError::Faults(faults) => Self::Faults(faults),
            other => Self::Other(other.into()),
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let read = Project::read(args.project.as_deref()).map_err(Refusal::from);
    let result = read.and_then(|project| match &args.command {
        EnvCommand::Check { environment } => check(&project, environment.as_deref(), context),
        EnvCommand::Rehearse(args) => rehearse(&project, args, context),
        EnvCommand::Plan(args) => plan(&project, args, context),
        EnvCommand::Deploy(args) => deploy(&project, args, context),
        EnvCommand::Show { environment } => show(&project, environment, context),
        EnvCommand::Destroy(args) => destroy(&project, args, context),
    });
    match result {
        Ok(status) => Ok(status),
        Err(Refusal::Faults(faults)) => environment::print_faults(&context.output, faults),
        Err(Refusal::Other(error)) => Err(error),
    }
}

fn check(project: &Project, only: Option<&str>, context: &Context) -> Result<ExitStatus, Refusal> {
    let names: Vec<_> = match only {
        Some(name) => vec![name],
        None => project.environment_names().collect(),
    };
    let (mut faults, mut checked) = (Faults::default(), Vec::new());
    let shown = ShownWarnings::default();
    for &name in &names {
        let prepare = |it| prepare(it, context, Variables::Optional, &shown);
        match project.environment(name).and_then(prepare) {
            Ok(prepared) => checked.push((name, prepared.selected().count())),
            Err(EnvironmentError::Faults(found)) => faults.merge(found),
            Err(other) => return Err(other.into()),
        }
    }
    if checked.len() < names.len() {
        return Err(Refusal::Faults(faults));
    }
    let shown = shown.into_inner();
    let warnings: Vec<_> = shown.values().flat_map(Diagnostics::records).collect();
    let document = json!({
        "Project": project.name(),
        "Environments": names,
        "diagnostics": warnings,
    });
    let line =
        |(name, stacks): &(_, _)| format!("{name}: {}, no faults.\n", count(*stacks, "stack"));
    (context.output).result(&document, || checked.iter().map(line).collect())?;
    Ok(ExitStatus::Success)
}

fn rehearse(
    project: &Project,
    args: &RehearseArgs,
    context: &Context,
) -> Result<ExitStatus, Refusal> {
    let environment = project.environment(&args.environment)?;
    let prepared = prepare(
        environment,
        context,
        Variables::Optional,
        &ShownWarnings::default(),
    )?;
    let (environment, output) = (prepared.environment(), &context.output);
    let options = RehearsalOptions {
        simulation: args.simulation.simulation(context)?,
        check: CheckConfig {
            ignore: args.ignore.clone(),
            ..CheckConfig::default()
        },
        settings: context.settings.local_service(output)?,
    };
    let console = Console::new(output, environment);
    let reports = runtime()?.block_on(console.run(&args.jobs).rehearse(&prepared, options))?;
    Ok(Summary::new(Verb::Rehearse, environment, reports).print(output)?)
}

fn plan(project: &Project, args: &PlanArgs, context: &Context) -> Result<ExitStatus, Refusal> {
    let prepared = prepare_selected(project, &args.run, context)?;
    let environment = prepared.environment();
    Ok(with_session(context, async |session| {
        note_destinations(session, &prepared).await?;
        let console = Console::new(session.output, environment).without_signal_handlers();
        let run = console.run(&args.run.jobs);
        let reports = run.plan(&*session.api, &prepared, args.refresh).await?;
        let has_changes = (reports.iter())
            .any(|it| matches!(it.outcome, Outcome::Planned(_) | Outcome::Deferred(_)));
        let status = Summary::new(Verb::Plan, environment, reports).print(session.output)?;
        Ok(match status {
            ExitStatus::Success if args.detailed_exitcode && has_changes => ExitStatus::Changes,
            status => status,
        })
    })?)
}

fn deploy(project: &Project, args: &DeployArgs, context: &Context) -> Result<ExitStatus, Refusal> {
    let prepared = prepare_selected(project, &args.run, context)?;
    let environment = prepared.environment();
    let options = DeployOptions {
        review: !args.approval.yes,
        refresh: args.refresh,
        prune: args.prune,
    };
    Ok(with_session(context, async |session| {
        note_destinations(session, &prepared).await?;
        let console = Console::new(session.output, environment).asking(session, &args.approval);
        let run = console.run(&args.run.jobs);
        let reports = run.deploy(&*session.api, &prepared, options).await?;
        Summary::new(Verb::Deploy, environment, reports).print(session.output)
    })?)
}

fn show(project: &Project, name: &str, context: &Context) -> Result<ExitStatus, Refusal> {
    let environment = project.environment(name)?;
    Ok(with_session(context, async |session| {
        let reports = rostf_environment::show(&*session.api, &environment).await?;
        Summary::new(Verb::Show, &environment, reports).print(session.output)
    })?)
}

fn destroy(
    project: &Project,
    args: &DestroyArgs,
    context: &Context,
) -> Result<ExitStatus, Refusal> {
    let environment = select(project, &args.run)?;
    Ok(with_session(context, async |session| {
        let console = Console::new(session.output, &environment).asking(session, &args.approval);
        let run = console.run(&args.run.jobs);
        let reports = run.destroy(&*session.api, &environment, args.force).await?;
        Summary::new(Verb::Destroy, &environment, reports).print(session.output)
    })?)
}

fn select<'p>(project: &'p Project, args: &RunArgs) -> Result<Environment<'p>, EnvironmentError> {
    let mut environment = project.environment(&args.environment)?;
    environment.select(&args.stacks)?;
    Ok(environment)
}

/// The selected stacks, with every value that a plan or a deployment needs.
fn prepare_selected<'p>(
    project: &'p Project,
    args: &RunArgs,
    context: &Context,
) -> Result<PreparedEnvironment<'p>, EnvironmentError> {
    let shown = ShownWarnings::default();
    prepare(select(project, args)?, context, Variables::Required, &shown)
}

/// Whether the variables of `from-env` must be set.
#[derive(PartialEq, Eq)]
enum Variables {
    Required,
    Optional,
}

/// The warnings that have been printed, by template. Several environments can have one template.
type ShownWarnings = RefCell<BTreeMap<String, Diagnostics>>;

fn prepare<'p>(
    environment: Environment<'p>,
    context: &Context,
    variables: Variables,
    shown: &ShownWarnings,
) -> Result<PreparedEnvironment<'p>, EnvironmentError> {
    let on_template = |source: &TemplateSource, template: &Compiled| {
        let (name, warnings) = (source.name().to_owned(), template.warnings().clone());
        if shown.borrow_mut().insert(name, warnings).is_some() {
            return;
        }
        if let TemplateSource::Folder(packed) = source {
            folder::print_skipped_paths(&context.output, packed);
        }
        context.output.diagnostics(template.warnings());
    };
    environment.prepare(&PrepareOptions {
        policy: context.settings.policy(),
        variable: &|name| env::var(name).ok(),
        needs_variables: variables == Variables::Required,
        on_template: &on_template,
    })
}

/// Prints each account, region and source of credentials once. An unusable source is an error.
async fn note_destinations(
    session: &Session<'_>,
    prepared: &PreparedEnvironment<'_>,
) -> Result<(), Error> {
    let mut lines = BTreeSet::new();
    for stack in prepared.selected() {
        let (name, region) = (stack.name.clone(), stack.region.clone());
        let target = DeployTarget::New { name, region };
        let destination = session.destination(&target, &stack.request, &stack.template);
        lines.insert(destination.await?.to_string());
    }
    lines.iter().for_each(|line| session.output.note(line));
    Ok(())
}
