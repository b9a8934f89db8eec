//! `rostf test`.

mod collect;
mod observer;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;
use std::{fs, thread};

use rostf_authoring::check::{CheckConfig, IgnoredRule};
use rostf_engine::simulation::Simulation;
use rostf_rehearsal::cases::{SuiteError, SuiteReport, TestObserver, TestOptions, TestSuite};

use self::collect::{Collected, TemplateCases};
use self::observer::CaseProgress;
use crate::args::{FolderArgs, LoadedTemplate, SimulationArgs, TemplateArgs};
use crate::context::{Context, runtime};
use crate::error::{Error, ExitStatus};
use crate::output::junit;
use crate::output::test_run::{self, Errors, SuiteResult, TestRun};

/// Run a template's test cases on simulated cloud providers
///
/// The cases for app.yml are in app.test.yml. No cloud account is needed. `rostf init` writes an
/// example, and `rostf json-schema test` describes every key.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rostf test
  rostf test app.yml --filter production
  rostf test app.yml --branches
  rostf test .iact3.yml --junit report.xml")]
pub(crate) struct Args {
    /// Test files, iact3 configurations, templates, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Also try each preset, Boolean, allowed value and condition, and list the resources that no
    /// case created
    #[arg(long)]
    branches: bool,

    /// Run only the cases whose name contains this text
    #[arg(long, short = 'k', value_name = "TEXT")]
    filter: Option<String>,

    /// How many cases run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Test this template, instead of the one that the test files name
    #[arg(long, value_name = "TEMPLATE")]
    template: Option<PathBuf>,

    /// Do not apply these rules of the cloud, such as cloud-name
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<IgnoredRule>,

    #[command(flatten)]
    folder_args: FolderArgs,

    #[command(flatten)]
    simulation: SimulationArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<ExitStatus, Error> {
    let started = Instant::now();
    let Collected { templates, faulty } =
        collect::collect(&args.paths, args.template.as_deref(), args.branches)?;
    let simulation = args.simulation.simulation(context)?;
    let cores = || thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let options = TestOptions {
        branches: args.branches,
        filter: args.filter.clone(),
        jobs: args.jobs.unwrap_or_else(cores),
    };

    let (output, runtime) = (&context.output, runtime()?);
    let progress = CaseProgress::new(output);
    let mut suites = faulty;
    for cases in templates {
        if progress.is_interrupted() {
            break;
        }
        let name = cases.path.display().to_string();
        progress.begin(&name);
        let ended = match load_suite(cases, &args, &simulation, context) {
            Ok(suite) => {
                let settings = context.settings.local_service(output)?;
                let ended = runtime.block_on(suite.run(&options, settings, &progress));
                ended.map_err(|error| match error {
                    SuiteError::InvalidCases(problems) => Errors::from(problems),
                    SuiteError::Failed(error) => Errors::from(Error::from(error)),
                })
            }
            Err(error) => Err(error.into()),
        };
        let (report, errors) = match ended {
            Ok(report) => (report, None),
            Err(errors) => (SuiteReport::default(), Some(errors)),
        };
        suites.push(SuiteResult {
            name,
            cases: progress.take_cases(),
            report,
            errors,
        });
    }

    suites.retain(|suite| !suite.cases.is_empty() || suite.errors.is_some());
    if let Some(filter) = args
        .filter
        .filter(|_| suites.is_empty() && !progress.is_interrupted())
    {
        return Err(Error::usage(format!("no case has `{filter}` in its name")));
    }
    let run = TestRun {
        suites,
        duration: started.elapsed(),
        is_interrupted: progress.is_interrupted(),
    };
    output.result(&test_run::document(&run), || test_run::text(&run))?;
    if let Some(path) = &args.junit {
        fs::write(path, junit::report(&run))
            .map_err(|cause| Error::failed(format!("cannot write {}: {cause}", path.display())))?;
    }
    Ok(run.status())
}

fn load_suite(
    cases: TemplateCases,
    args: &Args,
    simulation: &Simulation,
    context: &Context,
) -> Result<TestSuite, Error> {
    let flags = CheckConfig {
        ignore: args.ignore.clone(),
        ..CheckConfig::default()
    };
    let mut folder_args = args.folder_args;
    folder_args.transform =
        (folder_args.transform.or(cases.transform)).filter(|_| cases.path.is_dir());
    let source = TemplateArgs::new(cases.path, folder_args);
    let LoadedTemplate { compiled, template } = source.load(context)?;
    Ok(TestSuite {
        compiled,
        template,
        simulation: simulation.clone(),
        groups: cases.groups,
        ignored_rules: flags.with_project_file(source.path())?.ignored_rules(),
    })
}
