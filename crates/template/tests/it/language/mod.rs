//! Tests of the ROS sections, from a template's text to a deployment.

mod conditions;
mod engines;
mod given_values;
mod kept_secrets;
mod outputs;
mod parameter_files;
mod parameters;
mod secret_fields;
mod secrets;
mod update_form;
mod values;

use rostf_template::{Compiled, Deployment, Diagnostics, Policy, StackIdentity, Values, check};
use serde_json::Value;

fn template_for(transform: &str, sections: &str, files: &[(&str, &str)]) -> String {
    let mut text = "ROSTemplateFormatVersion: '2015-09-01'\n".to_owned();
    text += &format!("Transform: Aliyun::{transform}\n{sections}\nWorkspace:\n");
    for (path, content) in files {
        text += &format!("  {path}: |\n    {}\n", content.replace('\n', "\n    "));
    }
    text
}

fn with_files(sections: &str, files: &[(&str, &str)]) -> String {
    template_for("Terraform-v1.5", sections, files)
}

fn template(sections: &str, main: &str) -> String {
    with_files(sections, &[("main.tf", main)])
}

/// A template whose one parameter `v` has these keys, and whose variable has these arguments.
fn one_parameter(keys: &str, arguments: &str) -> String {
    template(
        &format!("Parameters:\n  v: {{{keys}}}"),
        &format!("variable \"v\" {{\n{arguments}\n}}"),
    )
}

fn diagnostics(template: &str) -> Diagnostics {
    check("app.yml", template.as_bytes(), &Policy::default())
        .diagnostics()
        .clone()
}

/// The rule of each diagnostic, with `?` after a warning.
fn rules(diagnostics: &Diagnostics) -> String {
    let names = diagnostics
        .iter()
        .map(|it| format!("{}{}", it.code, if it.is_error() { "" } else { "?" }));
    names.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_rules(template: &str, expected: &str) {
    let found = diagnostics(template);
    assert_eq!(rules(&found), expected, "{template}\n{found}");
}

#[track_caller]
fn compile(template: &str) -> Compiled {
    match check("app.yml", template.as_bytes(), &Policy::default()).compile() {
        Ok(compiled) => compiled,
        Err(diagnostics) => panic!("{template}\n{diagnostics}"),
    }
}

fn stack() -> StackIdentity {
    StackIdentity::new("stack-id", "web", "cn-hangzhou")
}

#[track_caller]
fn bind(template: &str, values: &[(&str, &str)]) -> Result<Deployment, Diagnostics> {
    compile(template).bind(&Values::from_iter(values.iter().copied()), &stack())
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).expect("the test's own JSON")
}

fn variables(deployment: &Deployment) -> Value {
    json(deployment.variables().expose())
}

/// All text that a renderer could print for these diagnostics.
fn everything_shown(diagnostics: &Diagnostics) -> String {
    let labels = diagnostics.iter().flat_map(|diagnostic| &diagnostic.labels);
    let texts = labels.map(|label| diagnostics.sources().locate(label.span).text);
    format!("{diagnostics:?}{}", texts.collect::<String>())
}
