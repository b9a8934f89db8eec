//! Asks on a terminal for the value of a parameter.

use std::env;
use std::io::{self, IsTerminal};

use console::Term;

use rostf_template::{Given, Parameter, ParameterType};
use serde_json::Value;

use crate::error::Error;
use crate::output::style::{BAD, DIM, HEADING};
use crate::output::{Output, escape_control_chars, json_text};

/// After this many invalid answers, the command fails.
const MAX_ATTEMPTS: usize = 3;

/// Whether a user can see a question and answer it.
pub(crate) fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks until the user enters a valid value for `parameter`. `had_value` tells whether the stack
/// already has a value for it.
pub(crate) async fn ask_for_value(
    output: &Output,
    parameter: &Parameter,
    had_value: bool,
) -> Result<Given, Error> {
    let (question, output) = (Question::new(parameter.clone(), had_value), output.clone());
    let answer = tokio::task::spawn_blocking(move || question.ask(&output)).await;
    answer.map_err(Error::failed)?
}

struct Question {
    parameter: Parameter,
    language: &'static str,
    choices: Vec<Value>,
    had_value: bool,
}

impl Question {
    fn new(parameter: Parameter, had_value: bool) -> Self {
        let choices = match parameter.constraints().allowed_values() {
            _ if parameter.has_secret() => Vec::new(),
            Some(allowed) => allowed.to_vec(),
            None if parameter.kind() == ParameterType::Boolean => vec![true.into(), false.into()],
            None => Vec::new(),
        };
        Self {
            parameter,
            language: language(),
            choices,
            had_value,
        }
    }

    fn ask(&self, output: &Output) -> Result<Given, Error> {
        let name = escape_control_chars(self.parameter.name());
        output.note(self.description_text());
        for _ in 0..MAX_ATTEMPTS {
            let Some(line) = self.read_line().map_err(Error::failed)? else {
                break;
            };
            let answer = self.parse_answer(line.trim_end_matches(['\r', '\n']));
            let problem = match self.parameter.check(&answer) {
                _ if line.trim().is_empty() => "is required".to_owned(),
                Ok(_) => return Ok(answer),
                Err(problem) => match self.parameter.constraint_description() {
                    Some(advice) => format!("{problem}. {}", advice.get(self.language)),
                    None => problem.to_string(),
                },
            };
            output.note(format!(
                "  {BAD}{name} {}{BAD:#}",
                escape_control_chars(&problem)
            ));
        }
        let message = format!("{name} has no value; nothing was changed");
        Err(Error::failed(message).with_help(format!("pass -p {name}=VALUE or --params FILE")))
    }

    fn description_text(&self) -> String {
        let (parameter, name) = (&self.parameter, escape_control_chars(self.parameter.name()));
        let mut lines = vec![match parameter.label() {
            Some(label) => {
                let label = escape_control_chars(label.get(self.language));
                format!("{HEADING}{label}{HEADING:#} ({name})")
            }
            None => format!("{HEADING}{name}{HEADING:#}"),
        }];
        if let Some(description) = parameter.description() {
            let description = escape_control_chars(description.get(self.language).trim());
            lines.extend(description.lines().map(|line| format!("  {line}")));
        }
        let is_numbered = self.is_numbered();
        for (number, choice) in (1..).zip(&self.choices) {
            let choice = escape_control_chars(&json_text(choice)).into_owned();
            lines.push(match is_numbered {
                true => format!("  {number}) {choice}"),
                false => format!("  - {choice}"),
            });
        }
        if self.had_value {
            let hint = "The stack has a value for this, which --keep-values would keep.";
            lines.push(format!("  {DIM}{hint}{DIM:#}"));
        }
        lines.join("\n")
    }

    /// Returns `None` at the end of the input.
    fn read_line(&self) -> io::Result<Option<String>> {
        let terminal = Term::stderr();
        if self.parameter.has_secret() {
            terminal.write_str("  Value (hidden): ")?;
            return terminal.read_secure_line().map(Some);
        }
        terminal.write_str("  Value: ")?;
        let line = io::stdin().lines().next().transpose()?;
        if line.is_none() {
            terminal.write_line("")?;
        }
        Ok(line)
    }

    /// Whether the choices are numbered. They are not if any choice is itself a number, because an
    /// answer would then be ambiguous.
    fn is_numbered(&self) -> bool {
        let is_number = |choice| json_text(choice).parse::<usize>().is_ok();
        !self.choices.iter().any(is_number)
    }

    fn parse_answer(&self, line: &str) -> Given {
        let number = line.trim().parse::<usize>().ok();
        let index = number
            .filter(|_| self.is_numbered())
            .and_then(|it| it.checked_sub(1));
        match index.and_then(|index| self.choices.get(index)) {
            Some(choice) => json_text(choice).into(),
            None => line.into(),
        }
    }
}

/// The language for labels, chosen from the user's locale.
fn language() -> &'static str {
    let mut settings = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .flat_map(env::var);
    match settings.find(|locale| !locale.is_empty()) {
        Some(locale) if locale.starts_with("zh") => "zh-cn",
        _ => "en",
    }
}
