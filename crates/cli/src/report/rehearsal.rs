//! The end of a rehearsal, for a person.

use super::style::{BAD, DIM, GOOD};
use super::table::section;
use super::{count, harmless, stack};
use crate::rehearsal::{Review, Step};

pub(crate) fn outcome(review: &Review) -> String {
    let stack = &review.stack;
    let parameters = stack.parameters.iter().flatten();
    let invented = parameters
        .filter(|it| review.invented.contains(&it.parameter_key))
        .map(|it| [&it.parameter_key, &it.parameter_value].map(|text| text.as_str().into()));
    let tables = section(["Parameter", "Invented value"], invented)
        + &stack::resources(stack)
        + &stack::outputs(stack);
    let verdict = match &review.failure {
        None => {
            let resources = count(stack.resources.iter().flatten().count(), "resource");
            format!(
                "{GOOD}The rehearsal passed{GOOD:#}: {resources} created, unchanged by a second \
                 plan, and destroyed.\n{DIM}The cloud was simulated. A real one may still refuse \
                 this template.{DIM:#}"
            )
        }
        Some((step, error)) => {
            let step = match step {
                Step::Create => "while creating the stack",
                Step::Plan => "at the second plan",
                Step::Destroy => "while destroying the stack",
            };
            let reason = error.message.iter().map(|it| format!(" {}", harmless(it)));
            let reason: String = reason.collect();
            format!("{BAD}The rehearsal failed{BAD:#} {step}.{reason}")
        }
    };
    format!("{tables}\n{verdict}\n")
}
