//! Generates sets of values that together take each branch of a template: each preset, each value
//! of a Boolean, each allowed value, and both results of each condition.
//!
//! A branch differs from the base values as little as possible, so that a failure has one cause.

use std::collections::{BTreeSet, HashMap};

use rostf_syntax::hcl::Type;
use serde_json::{Value, json};

use super::validation::Validation;
use super::{MAX_ALTERNATIVES, MAX_COMBINATIONS, Sampler, TextGenerator, accepts, as_given};
use crate::base::budget::Budget;
use crate::base::json;
use crate::base::secret::MASK;
use crate::check::Compiled;
use crate::language::condition::{Evaluator, Expression};
use crate::language::identity::StackIdentity;
use crate::language::parameter::Parameter;
use crate::language::parameter_type::ParameterType;
use crate::language::values::{Given, Values};

const MAX_BRANCHES: usize = 200;

/// For one result of a condition, how many sets of values are tried against the `Rules`.
const MAX_REPAIRS: usize = 8;

/// The branches of a template.
#[derive(Default)]
pub struct Branches {
    /// The branches that have values.
    pub found: Vec<Branch>,
    /// The name of each other branch, and the reason why it has no values.
    pub untried: Vec<(String, String)>,
}

/// One set of values.
pub struct Branch {
    /// A name such as `stage=prod`. It has no secret.
    pub name: String,
    /// The values that differ from the base values.
    pub values: Values,
    /// The parameters in `values` whose value the template does not list.
    pub invented: Vec<String>,
}

/// The value that `Ref` gives for each parameter.
type Effective = HashMap<String, Value>;

impl Compiled {
    /// The template's branches. Each starts from the values `base`.
    #[doc(hidden)]
    pub fn branches(
        &self,
        base: &Values,
        stack: &StackIdentity,
        generate_text: &TextGenerator,
    ) -> Branches {
        let mut search = Search {
            sampler: Sampler::new(self, base, generate_text),
            stack,
            taken: Vec::new(),
            branches: Branches::default(),
        };
        search.add("default values".to_owned(), Values::new(), Vec::new());
        search.add_presets();
        search.add_choices();
        search.add_conditions();
        search.branches
    }
}

struct Search<'a> {
    sampler: Sampler<'a>,
    stack: &'a StackIdentity,
    /// The effective values of each branch in `branches.found`.
    taken: Vec<Effective>,
    branches: Branches,
}

impl<'a> Search<'a> {
    fn compiled(&self) -> &'a Compiled {
        self.sampler.compiled
    }

    fn add_presets(&mut self) {
        for preset in self.compiled().presets() {
            let value = |(name, value): (&String, &Value)| {
                let parameter = self
                    .compiled()
                    .parameter(name)
                    .filter(|_| !value.is_null())?;
                Some((name.clone(), as_given(parameter, value.clone())))
            };
            let values = preset.values.iter().filter_map(value).collect();
            self.add(
                format!("preset {}", preset.name().get("en")),
                values,
                Vec::new(),
            );
        }
    }

    /// Takes the first choice of every parameter, then the second, and so on. So one long list of
    /// allowed values does not use up [`MAX_BRANCHES`].
    fn add_choices(&mut self) {
        let base = self.effective(&self.completed(&Values::new()));
        let mut all = Vec::new();
        for parameter in self.compiled().parameters() {
            let choices = self.choices(parameter).into_iter().enumerate();
            all.extend(choices.map(|(index, value)| (index, parameter, value)));
        }
        all.sort_by_key(|(index, ..)| *index);
        for (_, parameter, value) in all {
            let given = as_given(parameter, value.clone());
            if parameter.check(&given).ok().as_ref() == base.get(parameter.name()) {
                continue;
            }
            let shown = match parameter.has_secret() {
                true => MASK.into(),
                false => json::text(&value),
            };
            let name = format!("{}={shown}", parameter.name());
            match self.repaired(Values::from_iter([(parameter.name(), given)])) {
                Some(values) => self.add_found(name, values),
                None => self.skip(
                    name,
                    "rostf found no other values that the Rules accept with it",
                ),
            }
        }
    }

    fn add_conditions(&mut self) {
        let expressions = &self.compiled().interface().expressions;
        for (name, condition) in expressions.conditions() {
            for wanted in [true, false] {
                if !self
                    .taken
                    .iter()
                    .any(|it| self.result(condition, it) == Some(wanted))
                {
                    let name = format!("condition {name} is {wanted}");
                    match self.values_for(condition, wanted) {
                        Some(values) => self.add_found(name, values),
                        None => {
                            self.skip(name, "rostf found no valid values that give this result")
                        }
                    }
                }
            }
        }
    }

    /// Adds a branch whose values a search found. Some of them may be invented.
    fn add_found(&mut self, name: String, values: Values) {
        let is_invented = |name: &&str| {
            let parameter = self.compiled().parameter(name);
            parameter.is_some_and(|it| self.choices(it).is_empty())
        };
        let names = values.iter().map(|(name, _)| name).filter(is_invented);
        let invented = names.map(str::to_owned).collect();
        self.add(name, values, invented);
    }

    fn add(&mut self, name: String, values: Values, invented: Vec<String>) {
        if self.branches.found.len() >= MAX_BRANCHES {
            return self.skip(
                name,
                &format!("a template gets at most {MAX_BRANCHES} branches"),
            );
        }
        self.taken.push(self.effective(&self.completed(&values)));
        self.branches.found.push(Branch {
            name,
            values,
            invented,
        });
    }

    fn skip(&mut self, name: String, reason: &str) {
        self.branches.untried.push((name, reason.to_owned()));
    }

    /// The values that the template lists for a parameter: true and false, its `AllowedValues`, or
    /// the list in a `validation` block.
    fn choices(&self, parameter: &Parameter) -> Vec<Value> {
        let validation = Validation::of(self.compiled(), parameter);
        let kind = parameter.kind();
        let is_bool = *parameter.variable_type() == Type::Bool;
        let mut choices = match parameter.constraints().allowed_values() {
            _ if kind.is_oos() || parameter.fallbacks.auto_tfvars.is_some() => Vec::new(),
            Some(items) if kind == ParameterType::CommaDelimitedList => {
                items.iter().map(|item| json!([item])).collect()
            }
            Some(allowed) => allowed.to_vec(),
            None if is_bool || kind == ParameterType::Boolean => vec![true.into(), false.into()],
            None if matches!(kind, ParameterType::String | ParameterType::Number) => {
                validation.listed_values()
            }
            None => Vec::new(),
        };
        choices.retain(|value| accepts(parameter, value) && validation.accepts(value));
        choices
    }

    /// The values to try for a parameter that a condition or a rule reads.
    fn alternatives(&self, name: &str) -> Vec<Given> {
        let Some(parameter) = self.compiled().parameter(name) else {
            return Vec::new();
        };
        let mut values = self.choices(parameter);
        let is_fixed = parameter.kind().is_oos() || parameter.fallbacks.auto_tfvars.is_some();
        if values.is_empty() && !is_fixed {
            let validation = Validation::of(self.compiled(), parameter);
            let mut hints = validation.hints();
            self.sampler.rule_sections().for_each(|it| hints.add(&it));
            let candidates = self.sampler.candidates(parameter, hints);
            let fitting =
                (candidates.iter()).filter(|it| accepts(parameter, it) && validation.accepts(it));
            values.extend(fitting.take(4 * MAX_ALTERNATIVES));
        }
        values
            .into_iter()
            .map(|it| as_given(parameter, it))
            .collect()
    }

    /// Sets of values for some of the parameters `names`. The first sets change only one parameter.
    fn combinations(&self, names: BTreeSet<&str>) -> Vec<Values> {
        let lists: Vec<_> = names
            .into_iter()
            .map(|it| (it, self.alternatives(it)))
            .collect();
        // Each set is paired with the index of the first parameter that may still be added to it.
        let mut sets = vec![(Values::new(), 0)];
        let mut next = 0;
        while let Some((set, start)) = sets
            .get(next)
            .filter(|_| sets.len() < MAX_COMBINATIONS)
            .cloned()
        {
            for (index, (name, values)) in lists.iter().enumerate().skip(start) {
                for value in values {
                    let mut larger = set.clone();
                    larger.set(*name, value.clone());
                    sets.push((larger, index + 1));
                }
            }
            next += 1;
        }
        sets.into_iter().skip(1).map(|(set, _)| set).collect()
    }

    /// `chosen`, with any other values that the `Rules` require with it.
    fn repaired(&self, chosen: Values) -> Option<Values> {
        let completed = self.completed(&chosen);
        let faults = self.compiled().review(&completed, self.stack);
        if faults.is_empty() {
            return Some(chosen);
        }
        let causes = faults.iter().flat_map(|it| it.causes()).map(String::as_str);
        let free = causes.filter(|name| chosen.get(name).is_none()).collect();
        let is_accepted = |more: &Values| {
            let values = merged(&completed, more);
            self.compiled().review(&values, self.stack).is_empty()
        };
        let more = self.combinations(free).into_iter().find(is_accepted)?;
        Some(merged(&chosen, &more))
    }

    fn values_for(&self, condition: &Expression, wanted: bool) -> Option<Values> {
        let gives_result =
            |all: &Values| self.result(condition, &self.effective(all)) == Some(wanted);
        let base = self.completed(&Values::new());
        let names = (self.compiled().interface().expressions).parameters_of(condition);
        (self.combinations(names).into_iter())
            .filter(|chosen| gives_result(&merged(&base, chosen)))
            .take(MAX_REPAIRS)
            .filter_map(|chosen| self.repaired(chosen))
            .find(|chosen| gives_result(&self.completed(chosen)))
    }

    /// The base values, `chosen`, and a sample value for each other parameter that needs one.
    fn completed(&self, chosen: &Values) -> Values {
        let (given, generate) = (
            merged(self.sampler.given, chosen),
            self.sampler.generate_text,
        );
        (self.compiled().sample_values(&given, self.stack, generate)).values
    }

    fn effective(&self, values: &Values) -> Effective {
        let entry = |parameter: &Parameter| {
            let given = values.get(parameter.name()).map(Given::to_json);
            let value = (parameter.fallbacks.auto_tfvars.clone())
                .or(given)
                .or(parameter.fallback().cloned())
                .unwrap_or_default();
            let converted = parameter.kind().convert(&value).unwrap_or(value);
            (parameter.name().to_owned(), converted)
        };
        self.compiled().parameters().iter().map(entry).collect()
    }

    fn result(&self, condition: &Expression, values: &Effective) -> Option<bool> {
        let (expressions, budget) = (&self.compiled().interface().expressions, Budget::default());
        let evaluator = Evaluator::new(expressions, values, self.stack, &budget);
        Some(evaluator.value(condition).ok()? == true)
    }
}

fn merged(earlier: &Values, later: &Values) -> Values {
    let mut values = earlier.clone();
    values.merge(later.clone());
    values
}
