//! Lists the console's English messages for the macro in `src/console/i18n/messages.rs`.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};

const ENGLISH: &str = "locales/en/console.ftl";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={ENGLISH}");
    let source = fs::read_to_string(ENGLISH)?;
    let resource = fluent_syntax::parser::parse_runtime(source.as_str())
        .map_err(|(_, errors)| format!("{ENGLISH} is not valid: {errors:?}"))?;
    let (mut fields, mut methods) = (String::new(), String::new());
    for entry in resource.body {
        if let Entry::Message(message) = entry {
            let id = message.id.name;
            let name = id.replace('-', "_");
            match message.value.iter().flat_map(variables).collect::<Vec<_>>()[..] {
                [] => writeln!(fields, "{name} = {id:?},")?,
                ref variables => writeln!(methods, "{name}({}) = {id:?},", variables.join(", "))?,
            }
        }
    }
    let output = PathBuf::from(env::var("OUT_DIR")?).join("messages.rs");
    let code = format!("messages! {{ fields {{ {fields} }} methods {{ {methods} }} }}");
    Ok(fs::write(output, code)?)
}

/// The variables in `pattern`, in the order of their first use.
fn variables<'s>(pattern: &Pattern<&'s str>) -> Vec<&'s str> {
    let mut names = Vec::new();
    for element in &pattern.elements {
        if let PatternElement::Placeable {
            expression: Expression::Inline(InlineExpression::VariableReference { id }),
        } = element
            && !names.contains(&id.name)
        {
            names.push(id.name);
        }
    }
    names
}
