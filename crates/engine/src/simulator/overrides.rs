//! Generates the Terraform override file that a simulation adds to a module. The file sets the
//! durations of `time_sleep` to zero, and passes the matching selectors to the simulator.
//!
//! The template's own files are not changed, so the locations in the engine's diagnostics stay
//! correct.

use std::collections::BTreeMap;
use std::fmt::Write;

use rostf_template::syntax::hcl::{self, Block, Expr, quote};
use rostf_template::syntax::source::Sources;

use super::{SELECTORS_ATTRIBUTE, Selector};
use crate::address::{Address, Key};

/// Engines apply override files in the order of their names. `~` sorts last, so this file takes
/// precedence.
pub(crate) const OVERRIDES_FILE: &str = "~~rostf_simulation_override.tf";

const SLEEP_ARGUMENTS: [&str; 2] = ["create_duration", "destroy_duration"];

/// Matches the durations that `time_sleep` accepts. Other values are left unchanged, so that
/// `time_sleep` still rejects them.
const DURATION_PATTERN: &str = r#""/^[0-9]+(\\.[0-9]+)?(ms|s|m|h)$/""#;

/// Returns the content of a module's override file. `files` holds the module's files in the order
/// in which the engine merges them. `selected` holds the selected addresses in this module.
pub(crate) fn module_overrides(files: &[String], selected: &[&Address]) -> String {
    let mut overrides = BTreeMap::<String, BTreeMap<&str, Option<String>>>::new();
    let may_need_overrides = |text: &&String| !selected.is_empty() || text.contains("time_sleep");
    for text in files.iter().filter(may_need_overrides) {
        let mut sources = Sources::default();
        let id = sources.add_file("", text.as_str());
        for block in &hcl::parse(&sources, id).body.blocks {
            let ("resource" | "data", [kind, name]) = (block.kind.as_str(), &block.labels[..])
            else {
                continue;
            };
            let header = format!("{} {} {}", block.kind, quote(kind), quote(name));
            let arguments = overrides.entry(header).or_default();
            for wait in SLEEP_ARGUMENTS
                .into_iter()
                .filter(|_| kind.as_str() == "time_sleep")
            {
                let written = block.body.attribute(wait);
                arguments.extend(written.map(|it| (wait, zero_duration(&it.value, &sources))));
            }
            // Use the first block with this name. Later ones are in override files, and may omit
            // `count` or `for_each`.
            (arguments.entry(SELECTORS_ATTRIBUTE)).or_insert_with(|| selectors(block, selected));
        }
    }
    let mut text = String::new();
    for (header, arguments) in overrides {
        let lines: String = (arguments.into_iter())
            .filter_map(|(name, value)| Some(format!("  {name} = {}\n", value?)))
            .collect();
        if !lines.is_empty() {
            let _ = writeln!(text, "{header} {{\n{lines}}}");
        }
    }
    text
}

/// Returns an expression that replaces a valid `duration` with `0s`. It contains the original
/// expression, so that the resource keeps its dependencies.
fn zero_duration(duration: &Expr, sources: &Sources) -> Option<String> {
    let is_duration = |text: &str| {
        let units = ["ms", "s", "m", "h"].into_iter();
        let mut amounts = units.filter_map(|unit| text.strip_suffix(unit));
        amounts.any(|amount| amount.parse::<f64>().is_ok())
    };
    let written = sources.slice(duration.span);
    match duration.evaluate() {
        Ok(constant) if !constant.as_str().is_some_and(is_duration) => None,
        _ => Some(format!(
            "({written}\n) == null ? null : replace(({written}\n), {DURATION_PATTERN}, \"0s\")"
        )),
    }
}

fn selectors(block: &Block, selected: &[&Address]) -> Option<String> {
    let is_this_block = |address: &&&Address| {
        address.is_managed() == (block.kind.as_str() == "resource")
            && address.resource_type() == block.labels[0].as_str()
            && address.name() == block.labels[1].as_str()
    };
    let has = |argument| block.body.attribute(argument).is_some();
    let entry = |address: &&Address| {
        let name = quote(&Selector::Address((*address).clone()).to_string());
        let test = match address.key() {
            None => return Some(name),
            Some(Key::Index(index)) if has("count") => format!("count.index == {index}"),
            Some(Key::Text(key)) if has("for_each") => format!("each.key == {}", quote(key)),
            Some(_) => return None,
        };
        Some(format!("{test} ? {name} : \"\""))
    };
    let entries: Vec<_> = (selected.iter().filter(is_this_block).filter_map(entry)).collect();
    (!entries.is_empty()).then(|| format!("compact([{}])", entries.join(", ")))
}
