//! Formats the results of `rostf test`, as text and as JSON.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::time::Duration;

use rostf_rehearsal::cases::{CaseReport, Coverage, Position, Problem, SuiteReport};
use serde_json::{Value, json};

use super::rehearsal::{fallback_line, fallback_records};
use super::stack::depth_line;
use super::style::{BAD, DIM, GOOD, HEADING, WARNING};
use super::{count, escape_control_chars, human, shortened};
use crate::error::{Error, ExitStatus};

/// The widest value that the text shows, in terminal columns. JSON has the whole value.
const MAX_VALUE_WIDTH: usize = 400;

pub(crate) struct TestRun {
    pub(crate) suites: Vec<SuiteResult>,
    pub(crate) duration: Duration,
    pub(crate) is_interrupted: bool,
}

/// The result for one template, or for one test file that could not be read.
pub(crate) struct SuiteResult {
    pub(crate) name: String,
    pub(crate) cases: Vec<CaseResult>,
    pub(crate) report: SuiteReport,
    /// Why no case ran.
    pub(crate) errors: Option<Errors>,
}

/// A [`CaseReport`] whose errors are ready to print.
pub(crate) struct CaseResult {
    pub(super) name: String,
    pub(super) position: Option<Position>,
    pub(super) duration: Duration,
    sampled_parameters: BTreeSet<String>,
    failed_step: Option<usize>,
    /// `None` if the case passed.
    pub(super) errors: Option<Errors>,
}

pub(crate) struct Errors {
    problems: Vec<Problem>,
    error: Option<Error>,
}

impl From<Vec<Problem>> for Errors {
    fn from(problems: Vec<Problem>) -> Self {
        let error = None;
        Self { problems, error }
    }
}

impl From<Error> for Errors {
    fn from(error: Error) -> Self {
        let (problems, error) = (Vec::new(), Some(error));
        Self { problems, error }
    }
}

impl From<CaseReport> for CaseResult {
    fn from(report: CaseReport) -> Self {
        Self {
            name: report.name,
            position: report.position,
            duration: report.duration,
            sampled_parameters: report.sampled_parameters,
            failed_step: report.failure.as_ref().and_then(|it| it.step),
            errors: report.failure.map(|it| Errors {
                problems: it.problems,
                error: it.error.map(Error::from),
            }),
        }
    }
}

impl TestRun {
    pub(crate) fn status(&self) -> ExitStatus {
        let errors = self.suites.iter().filter_map(|it| it.errors.as_ref());
        let statuses = errors.map(|it| {
            it.error
                .as_ref()
                .map_or(ExitStatus::Failure, |it| it.status)
        });
        let has_failed = self.is_interrupted || self.count_cases(false) > 0;
        let statuses = statuses.chain(has_failed.then_some(ExitStatus::Failure));
        statuses.max().unwrap_or(ExitStatus::Success)
    }

    pub(super) fn count_cases(&self, passed: bool) -> usize {
        let cases = self.suites.iter().flat_map(|it| &it.cases);
        cases.filter(|it| it.errors.is_none() == passed).count()
    }

    pub(super) fn count_suite_errors(&self) -> usize {
        self.suites.iter().filter(|it| it.errors.is_some()).count()
    }
}

impl Errors {
    /// Each error with its position and its help.
    pub(super) fn text(&self) -> String {
        let mut blocks: Vec<_> = self.problems.iter().map(problem_text).collect();
        if let Some(error) = &self.error {
            if let Some(all) = &error.diagnostics {
                blocks.extend(all.iter().map(|it| human::diagnostic(it, all.sources())));
            }
            let message = error.message.as_ref();
            blocks.extend(message.map(|it| human::error(it, error.help.as_deref())));
        }
        blocks.join("\n") + "\n"
    }

    /// Each error in the JSON form of a diagnostic.
    pub(super) fn records(&self) -> Vec<Value> {
        let mut records: Vec<_> = self.problems.iter().map(problem_record).collect();
        if let Some(error) = &self.error {
            if let Some(Value::Array(diagnostics)) = error.records() {
                records.extend(diagnostics);
            }
            records
                .extend((error.message.as_ref()).map(|it| error_record(it, error.help.as_deref())));
        }
        records
    }
}

fn problem_text(problem: &Problem) -> String {
    let place = problem.position.to_string();
    let [place, message] = [&place, &problem.message].map(|it| escape_control_chars(it));
    let mut text = format!("{HEADING}{place}{HEADING:#}: {message}");
    if let Some(mismatch) = &problem.mismatch {
        let [expected, found] = [&mismatch.expected, &mismatch.found]
            .map(|it| escape_control_chars(&it.to_string()).into_owned())
            .map(|it| {
                if it.len() > MAX_VALUE_WIDTH {
                    shortened(&it, MAX_VALUE_WIDTH)
                } else {
                    it
                }
            });
        let _ = write!(
            text,
            "\n  expected: {GOOD}{expected}{GOOD:#}\n     found: {BAD}{found}{BAD:#}"
        );
    }
    if let Some(help) = &problem.help {
        let _ = write!(text, "\n  help: {}", escape_control_chars(help));
    }
    text
}

fn error_record(message: &str, help: Option<&str>) -> Value {
    let mut record = json!({"severity": "error", "message": message});
    if let Some(help) = help {
        record["help"] = help.into();
    }
    record
}

fn problem_record(problem: &Problem) -> Value {
    let at = problem.position.location();
    let mut record = error_record(&problem.message, problem.help.as_deref());
    record["file"] = at.file.into();
    record["line"] = at.line.into();
    record["column"] = at.column.into();
    if let Some(mismatch) = &problem.mismatch {
        record["expected"] = mismatch.expected.clone();
        record["found"] = mismatch.found.clone();
    }
    record
}

/// The line above the cases of the template `name`.
pub(crate) fn heading(name: &str) -> String {
    format!("{HEADING}{}{HEADING:#}\n", escape_control_chars(name))
}

pub(crate) fn case_line(case: &CaseResult) -> String {
    let (style, result) = match case.errors {
        None => (GOOD, "passed"),
        Some(_) => (BAD, "FAILED"),
    };
    let (name, seconds) = (
        escape_control_chars(&case.name),
        case.duration.as_secs_f64(),
    );
    format!("  {style}{result}{style:#}  {name} {DIM}({seconds:.1} s){DIM:#}\n")
}

impl CaseResult {
    /// The errors of a failed case, and the facts that help to understand them.
    pub(super) fn failure_text(&self) -> Option<String> {
        let step = self.failed_step.map(|it| format!("In step {it}:\n"));
        let mut text = step.unwrap_or_default() + &self.errors.as_ref()?.text();
        if !self.sampled_parameters.is_empty() {
            let names =
                Vec::from_iter(self.sampled_parameters.iter().map(String::as_str)).join(", ");
            let _ = writeln!(
                text,
                "{DIM}Invented values for: {}{DIM:#}",
                escape_control_chars(&names)
            );
        }
        Some(text)
    }
}

/// What follows the lines of the cases: the failures, the coverage and the totals.
pub(crate) fn text(run: &TestRun) -> String {
    let mut blocks = Vec::new();
    for suite in &run.suites {
        let template = escape_control_chars(&suite.name);
        if let Some(errors) = &suite.errors {
            blocks.push(format!("{BAD}ERROR{BAD:#} {template}\n{}", errors.text()));
        }
        for case in &suite.cases {
            let name = escape_control_chars(&case.name);
            let title = format!("{BAD}FAILED{BAD:#} {template}: {name}\n");
            blocks.extend(case.failure_text().map(|text| title + &text));
        }
        let coverage = suite.report.coverage.as_ref();
        blocks.extend(coverage.map(|it| coverage_text(&template, it)));
    }
    blocks.push(depth_text(run) + &totals(run));
    let has_cases = run.suites.iter().any(|it| !it.cases.is_empty());
    (if has_cases { "\n" } else { "" }).to_owned() + &blocks.join("\n")
}

/// The depth is the same for all suites, because it depends only on the options.
fn depth_text(run: &TestRun) -> String {
    let reports = run.suites.iter().map(|it| &it.report);
    let depth = depth_line(reports.clone().find_map(|it| it.depth));
    depth + &String::from_iter(reports.map(|it| fallback_line(&it.fallbacks)))
}

fn coverage_text(template: &str, coverage: &Coverage) -> String {
    let mut text = match coverage.uncreated.len() {
        0 => format!("Every resource of {template} was created by at least one case.\n"),
        number => {
            let resources = count(number, "resource");
            format!("{WARNING}No case created {resources} of {template}:{WARNING:#}\n")
        }
    };
    for resource in &coverage.uncreated {
        let place = (resource.location.iter()).map(|(file, line)| format!(" ({file}:{line})"));
        let line = format!("  {}{}\n", resource.address, place.collect::<String>());
        text += &escape_control_chars(&line);
    }
    if !coverage.untried.is_empty() {
        let _ = writeln!(text, "{WARNING}Branches that were not tried:{WARNING:#}");
    }
    for (name, reason) in &coverage.untried {
        text += &escape_control_chars(&format!("  {name}: {reason}\n"));
    }
    text
}

fn totals(run: &TestRun) -> String {
    let mut parts = vec![
        format!("{} passed", run.count_cases(true)),
        format!("{} failed", run.count_cases(false)),
    ];
    let errors = run.count_suite_errors();
    parts.extend((errors > 0).then(|| format!("{} with errors", count(errors, "file"))));
    parts.extend(run.is_interrupted.then(|| "interrupted".to_owned()));
    let style = match run.status() {
        ExitStatus::Success => GOOD,
        _ => BAD,
    };
    let (parts, seconds) = (parts.join(", "), run.duration.as_secs_f64());
    format!("{style}{parts}{style:#} in {seconds:.1} s.\n")
}

pub(crate) fn document(run: &TestRun) -> Value {
    json!({
        "Passed": run.status() == ExitStatus::Success,
        "Interrupted": run.is_interrupted,
        "Suites": run.suites.iter().map(suite_document).collect::<Value>(),
    })
}

fn suite_document(suite: &SuiteResult) -> Value {
    let mut document = json!({
        "Name": suite.name,
        "Depth": suite.report.depth,
        "Fallbacks": fallback_records(&suite.report.fallbacks),
        "Cases": suite.cases.iter().map(case_document).collect::<Value>(),
        "diagnostics": suite.errors.as_ref().map(Errors::records).unwrap_or_default(),
    });
    if let Some(coverage) = &suite.report.coverage {
        let uncreated = coverage.uncreated.iter().map(|it| {
            let (file, line) = it.location.clone().unzip();
            json!({"Address": it.address, "File": file, "Line": line})
        });
        document["UncreatedResources"] = uncreated.collect();
        let untried = coverage.untried.iter();
        document["UntriedBranches"] =
            (untried.map(|(name, reason)| json!({"Name": name, "Reason": reason}))).collect();
    }
    document
}

fn case_document(case: &CaseResult) -> Value {
    let at = case.position.as_ref().map(Position::location);
    json!({
        "Name": case.name,
        "File": at.as_ref().map(|it| it.file),
        "Line": at.as_ref().map(|it| it.line),
        "Passed": case.errors.is_none(),
        "FailedStep": case.errors.as_ref().map(|_| case.failed_step.unwrap_or(1)),
        "Milliseconds": case.duration.as_millis(),
        "InventedParameters": case.sampled_parameters,
        "diagnostics": case.errors.as_ref().map(Errors::records).unwrap_or_default(),
    })
}
