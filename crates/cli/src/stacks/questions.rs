//! Asking on a terminal for the values that a deployment lacks.

use std::env;
use std::io::{self, IsTerminal};

use console::Term;
use rostf_stacks::Proposal;
use rostf_template::{Compiled, Given, Parameter, ParameterType};
use serde_json::Value;

use super::{Stacks, Subject};
use crate::error::Error;
use crate::report::style::{BAD, DIM, HEADING};
use crate::report::{Output, harmless};

/// After this many faulty answers, the user is better served by an error.
const ATTEMPTS: usize = 3;

impl Stacks<'_> {
    /// Asks for each required parameter that has no value and keeps none from the stack.
    ///
    /// Without a terminal it does nothing, and the proposal is refused for what it lacks.
    pub(crate) async fn ask_for_values(
        &self,
        template: &Compiled,
        subject: &Subject,
        proposal: &mut Proposal,
    ) -> Result<(), Error> {
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return Ok(());
        }
        let (earlier, keeps) = match subject {
            Subject::New { .. } => (Vec::new(), false),
            Subject::Existing(stack) => (
                self.backend
                    .details(&stack.stack_id)
                    .await?
                    .parameters
                    .unwrap_or_default(),
                proposal.keep_values || stack.awaits_creation(),
            ),
        };
        for parameter in template.parameters() {
            let name = parameter.name();
            let had_value = earlier.iter().any(|it| it.parameter_key == name);
            if !parameter.is_required() || proposal.values.get(name).is_some() || keeps && had_value
            {
                continue;
            }
            let question = Question::new(parameter.clone(), had_value);
            let output = self.output.clone();
            let answer = tokio::task::spawn_blocking(move || question.ask(&output)).await;
            proposal.values.set(name, answer.map_err(Error::failed)??);
        }
        Ok(())
    }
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
            _ if parameter.is_secret() => Vec::new(),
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
        let name = harmless(self.parameter.name());
        output.note(self.introduction());
        for _ in 0..ATTEMPTS {
            let Some(line) = self.read_line().map_err(Error::failed)? else {
                break;
            };
            let answer = self.meaning(line.trim_end_matches(['\r', '\n']));
            let problem = match self.parameter.check(&answer) {
                _ if line.trim().is_empty() => "is required".to_owned(),
                Ok(_) => return Ok(answer),
                Err(problem) => match self.parameter.constraint_description() {
                    Some(advice) => format!("{problem}. {}", advice.get(self.language)),
                    None => problem.to_string(),
                },
            };
            output.note(format!("  {BAD}{name} {}{BAD:#}", harmless(&problem)));
        }
        let message = format!("{name} has no value; nothing was changed");
        Err(Error::failed(message).with_help(format!("pass -p {name}=VALUE or --params FILE")))
    }

    fn introduction(&self) -> String {
        let (parameter, name) = (&self.parameter, harmless(self.parameter.name()));
        let mut lines = vec![match parameter.label() {
            Some(label) => {
                let label = harmless(label.get(self.language));
                format!("{HEADING}{label}{HEADING:#} ({name})")
            }
            None => format!("{HEADING}{name}{HEADING:#}"),
        }];
        if let Some(description) = parameter.description() {
            let description = harmless(description.get(self.language).trim());
            lines.extend(description.lines().map(|line| format!("  {line}")));
        }
        let is_numbered = self.is_numbered();
        for (number, choice) in (1..).zip(&self.choices) {
            let choice = harmless(&spelling(choice)).into_owned();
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

    /// Gives `None` at the end of the input.
    fn read_line(&self) -> io::Result<Option<String>> {
        let terminal = Term::stderr();
        if self.parameter.is_secret() {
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

    /// Choices have no numbers where a number could be a choice itself.
    fn is_numbered(&self) -> bool {
        let is_number = |choice| spelling(choice).parse::<usize>().is_ok();
        !self.choices.iter().any(is_number)
    }

    fn meaning(&self, line: &str) -> Given {
        let number = line.trim().parse::<usize>().ok();
        let index = number
            .filter(|_| self.is_numbered())
            .and_then(|it| it.checked_sub(1));
        match index.and_then(|index| self.choices.get(index)) {
            Some(choice) => spelling(choice).into(),
            None => line.into(),
        }
    }
}

fn spelling(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// The translation of labels that the user's locale asks for.
fn language() -> &'static str {
    let mut settings = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .flat_map(env::var);
    match settings.find(|locale| !locale.is_empty()) {
        Some(locale) if locale.starts_with("zh") => "zh-cn",
        _ => "en",
    }
}
