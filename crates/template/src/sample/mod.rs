//! Invents values for the parameters that have none, so that a template can be tried as it is.
//!
//! Nothing is solved. Likely values are proposed (`candidates`) and put to the same checks as a
//! user's: the constraints, the variable's `validation` blocks and the `Rules`.

mod candidates;
mod functions;
mod validation;

use std::collections::HashSet;

use rostf_syntax::yaml::{self, Node};
use serde_json::Value;

use self::candidates::{Candidates, Clues};
use self::validation::Validation;
use crate::check::Compiled;
use crate::language::identity::StackIdentity;
use crate::language::parameter::Parameter;
use crate::language::values::{Given, OosValue, OosValues, Values};

/// How many values of one parameter, and how many sets of values, are tried against the `Rules`.
const MOST_ALTERNATIVES: usize = 24;
const MOST_REVIEWS: usize = 2000;

/// Gives a plausible text for a name, such as an address for `server_ip`, and another for each
/// further number.
pub type TextGenerator<'a> = dyn Fn(&str, usize) -> String + 'a;

/// The user's values with invented ones added.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SampleValues {
    /// All of them.
    pub values: Values,
    /// The parameters whose value, or whose entry in the parameter store, is invented.
    pub invented: Vec<String>,
    /// A content for every entry of the parameter store that the values name.
    pub stored: OosValues,
}

impl Compiled {
    /// Adds to `given` a value for each parameter that has none.
    ///
    /// Where no fitting value is found, [`bind`](Self::bind) or the engine will say what is wrong.
    #[doc(hidden)]
    pub fn sample_values(
        &self,
        given: &Values,
        stack: &StackIdentity,
        suggest: &TextGenerator,
    ) -> SampleValues {
        let mut inventor = Inventor {
            compiled: self,
            given,
            suggest,
            taken: HashSet::new(),
            values: given.clone(),
        };
        for parameter in self.parameters() {
            if given.get(parameter.name()).is_none() && lacks_value(parameter) {
                inventor.invent(parameter);
            }
        }
        inventor.satisfy_rules(stack);
        inventor.finish()
    }
}

/// Besides the required ones, these are the parameters whose default only leaves a field of ROS's
/// form blank, for the user to pick from what the account has.
fn lacks_value(parameter: &Parameter) -> bool {
    let is_picked = parameter.definition().contains_key("AssociationProperty");
    parameter.is_required() || (is_picked && is_blank(parameter))
}

fn is_blank(parameter: &Parameter) -> bool {
    let fallbacks = &parameter.fallbacks;
    let in_effect = (fallbacks.ros_default.as_ref())
        .or(fallbacks.terraform_tfvars.as_ref())
        .or(fallbacks.variable_default.as_ref());
    fallbacks.auto_tfvars.is_none() && in_effect.is_none_or(|it| it.is_null() || it == "")
}

struct Inventor<'a> {
    compiled: &'a Compiled,
    given: &'a Values,
    suggest: &'a TextGenerator<'a>,
    /// The suggestions that are in use. Two zones or two networks are meant to differ.
    taken: HashSet<String>,
    values: Values,
}

impl Inventor<'_> {
    fn invent(&mut self, parameter: &Parameter) {
        let name = parameter.name();
        let value = match parameter.constraints().allowed_values() {
            _ if !parameter.kind().is_oos() => self.best(parameter),
            Some([entry, ..]) => Some(entry.clone()),
            _ => Some(format!("invented/{}", self.values.len()).into()),
        };
        if let Some(value) = value {
            let texts = Clues::leaves(&value).filter_map(Value::as_str);
            self.taken.extend(texts.map(str::to_owned));
            self.values.set(name, as_given(parameter, value));
        }
    }

    /// The first value that passes everything, or else the first that ROS would pass on.
    fn best(&self, parameter: &Parameter) -> Option<Value> {
        let validation = Validation::of(self.compiled, parameter);
        let candidates = self.candidates(parameter, validation.clues());
        let accepted = || candidates.iter().filter(|it| accepts(parameter, it));
        (accepted().find(|value| validation.admits(value))).or_else(|| accepted().next())
    }

    fn candidates<'a>(&'a self, parameter: &'a Parameter, clues: Clues) -> Candidates<'a> {
        Candidates {
            parameter,
            clues,
            suggest: self.suggest,
            taken: &self.taken,
        }
    }

    /// Mends one broken rule at a time, for as long as that leaves fewer faults.
    fn satisfy_rules(&mut self, stack: &StackIdentity) {
        let mut reviews = 0..MOST_REVIEWS;
        let mut faults = self.compiled.review(&self.values, stack);
        'mending: loop {
            for fault in &faults {
                let choices: Vec<_> = (fault.parameters().iter())
                    .filter_map(|name| Some((name, self.alternatives(name)?)))
                    .collect();
                let count = |product: usize, (_, values): &(_, Vec<_>)| {
                    product.saturating_mul(values.len() + 1)
                };
                for (mut number, _) in (1..choices.iter().fold(1, count)).zip(&mut reviews) {
                    let mut values = self.values.clone();
                    for (name, alternatives) in &choices {
                        // The number has a digit for each parameter, and 0 keeps its value.
                        if let Some(index) = (number % (alternatives.len() + 1)).checked_sub(1) {
                            values.set(name.as_str(), alternatives[index].clone());
                        }
                        number /= alternatives.len() + 1;
                    }
                    let left = self.compiled.review(&values, stack);
                    if left.len() < faults.len() {
                        (self.values, faults) = (values, left);
                        continue 'mending;
                    }
                }
            }
            return;
        }
    }

    /// `None` for a parameter whose value the user or the template has chosen.
    fn alternatives(&self, name: &str) -> Option<Vec<Given>> {
        let parameter = self.compiled.parameter(name)?;
        if self.given.get(name).is_some() || !is_blank(parameter) || parameter.kind().is_oos() {
            return None;
        }
        let validation = Validation::of(self.compiled, parameter);
        let mut clues = validation.clues();
        self.rule_sections().for_each(|json| clues.add(&json));
        (self.values.iter()).for_each(|(_, value)| clues.add(&value.to_json()));
        let candidates = self.candidates(parameter, clues);
        let fitting = (candidates.iter())
            .filter(|value| accepts(parameter, value) && validation.admits(value))
            .map(|value| as_given(parameter, value));
        Some(fitting.take(MOST_ALTERNATIVES).collect())
    }

    fn rule_sections(&self) -> impl Iterator<Item = Value> {
        let template = self.compiled.template();
        let files = [".rules", ".conditions"].map(|path| {
            let file = template.workspace.file(path)?;
            Some(yaml::parse(self.compiled.sources(), file.source).ok()?.root)
        });
        let sections = [&template.sections.rules, &template.sections.conditions];
        let nodes = sections.into_iter().cloned().chain(files).flatten();
        nodes.map(|node| Node::to_json(&node))
    }

    fn finish(self) -> SampleValues {
        let (mut invented, mut stored) = (Vec::new(), OosValues::new());
        for parameter in self.compiled.parameters() {
            let name = parameter.name();
            let value = self.values.get(name).map(Given::to_json);
            let is_invented = value.is_some() && self.given.get(name).is_none();
            let reference = (value.or(parameter.fallbacks.ros_default.clone()))
                .and_then(|value| parameter.oos_reference(&value).ok()?);
            if is_invented || reference.is_some() {
                invented.push(name.to_owned());
            }
            if let Some((reference, content)) = reference.zip(self.content(parameter)) {
                stored.insert(reference, content);
            }
        }
        SampleValues {
            values: self.values,
            invented,
            stored,
        }
    }

    fn content(&self, parameter: &Parameter) -> Option<OosValue> {
        let value = parameter.kind().is_oos().then(|| self.best(parameter))??;
        Some(OosValue::String(
            crate::base::json::text(&value).into_owned(),
        ))
    }
}

/// For a parameter of an OOS type, `value` is the content of the entry.
fn accepts(parameter: &Parameter, value: &Value) -> bool {
    parameter.kind().is_oos() || parameter.check(&as_given(parameter, value.clone())).is_ok()
}

fn as_given(parameter: &Parameter, value: Value) -> Given {
    match parameter.kind() {
        crate::language::parameter_type::ParameterType::String => {
            Given::Text(crate::base::json::text(&value).into_owned())
        }
        _ => Given::Json(value),
    }
}

#[cfg(test)]
mod tests;
