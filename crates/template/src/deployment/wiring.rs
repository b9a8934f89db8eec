//! Generates HCL that connects parameters and outputs to child modules.
//!
//! Terraform accepts values only for the root module and reports only the root module's outputs.
//! The generated HCL is in separate files, so that the positions that an engine reports in the
//! user's files remain correct.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::TerraformOutput;
use crate::check::Compiled;
use crate::language::output::{Output, OutputOrigin};
use crate::language::parameter::Parameter;
use crate::workspace::WorkspacePath;

pub(super) struct Wiring {
    /// The prefix of every generated name. No file, root variable or root output of the template
    /// starts with it.
    prefix: String,
}

impl Wiring {
    pub(super) fn new(compiled: &Compiled) -> Self {
        let template = compiled.template();
        let paths = template.workspace.files().map(|file| file.path.as_str());
        let root = template.modules.root().into_iter();
        let declared = root.flat_map(|root| root.variables.keys().chain(root.outputs.keys()));
        let settings = template
            .workspace
            .values_files()
            .iter()
            .flat_map(|file| &file.body);
        let settings = settings
            .flat_map(|body| &body.attributes)
            .map(|setting| &*setting.name);
        let taken = paths.chain(declared.map(String::as_str)).chain(settings);
        // Some file systems ignore case.
        let taken: Vec<_> = taken.map(str::to_ascii_lowercase).collect();
        let mut prefix = "rostf_".to_owned();
        for attempt in 2.. {
            if !taken.iter().any(|name| name.starts_with(&prefix)) {
                break;
            }
            prefix = format!("rostf{attempt}_");
        }
        Self { prefix }
    }

    /// The root variable that receives a parameter's value.
    pub(super) fn variable(&self, parameter: &Parameter) -> String {
        let prefix = if parameter.module_calls.is_empty() {
            ""
        } else {
            &self.prefix
        };
        format!("{prefix}{}", parameter.name())
    }

    /// The generated files. `passed` lists the parameters that have a user's value or a ROS
    /// `Default`.
    pub(super) fn files(
        &self,
        passed: &[&Parameter],
        outputs: &[Output],
    ) -> impl Iterator<Item = (WorkspacePath, String)> {
        let (mut declarations, mut overrides) = (String::new(), String::new());
        for parameter in passed
            .iter()
            .filter(|parameter| !parameter.module_calls.is_empty())
        {
            let (name, variable) = (parameter.name(), self.variable(parameter));
            let _ = writeln!(declarations, "variable \"{variable}\" {{}}");
            for call in &parameter.module_calls {
                let _ = writeln!(
                    overrides,
                    "module \"{call}\" {{\n  {name} = var.{variable}\n}}"
                );
            }
        }
        for output in outputs {
            if let OutputOrigin::Module(call) = &output.origin {
                declarations.push_str(&self.forward(output.name(), call));
            }
        }
        let files = [
            ("wiring.tf", declarations),
            ("wiring_override.tf", overrides),
        ];
        files
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(name, text)| {
                let path = format!("{}{name}", self.prefix).parse();
                (path.expect("a generated name is a valid path"), text)
            })
    }

    /// Generates a root output that forwards an output of the module call `call`.
    ///
    /// A root output with a sensitive value must be marked `sensitive`, but a child module's output
    /// need not be. So the generated output is always marked, and has a flag beside the value that
    /// says whether the value is really sensitive.
    ///
    /// `jsonencode` makes the whole result sensitive if any nested value is sensitive. In an engine
    /// without `issensitive`, the test uses `nonsensitive` instead, because in such an engine
    /// `nonsensitive` fails on a value that is not sensitive.
    fn forward(&self, name: &str, call: &str) -> String {
        let prefix = &self.prefix;
        let value = format!("module.{call}.{name}");
        format!(
            r#"output "{prefix}{name}" {{
  sensitive = true
  value = {{
    value = {value}
    sensitive = try(
      issensitive(jsonencode({value})),
      can(nonsensitive(jsonencode({value}))) && !can(nonsensitive("")),
    )
  }}
}}
"#
        )
    }

    /// Reads the value and the flag from an output that [`Wiring::forward`] generated.
    pub(super) fn forwarded(
        &self,
        output: &Output,
        terraform: &BTreeMap<String, TerraformOutput>,
    ) -> Option<TerraformOutput> {
        let packed = &terraform
            .get(&format!("{}{}", self.prefix, output.name()))?
            .value;
        Some(TerraformOutput {
            value: packed["value"].clone(),
            sensitive: packed["sensitive"] != false,
        })
    }
}
