//! Reads the root module of a working folder. Only the HCL that the test writes is understood.

use std::collections::{BTreeMap, BTreeSet};

use rostf_engine::Address;
use rostf_template::syntax::hcl::{self, Block, Body, Expr, ExprKind, TemplatePart};
use rostf_template::syntax::source::Sources;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tests::fake_runner::Folder;

#[derive(Default)]
pub(super) struct Configuration {
    /// The addresses of the resource blocks.
    pub(super) blocks: BTreeSet<Address>,
    /// The blocks that have `prevent_destroy`.
    pub(super) protected: BTreeSet<Address>,
    pub(super) instances: BTreeMap<Address, Arguments>,
    /// The id in each `import` block.
    pub(super) imports: BTreeMap<Address, String>,
    pub(super) outputs: BTreeMap<String, Text>,
}

/// The arguments of a resource instance.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Arguments {
    pub(super) input: Text,
    pub(super) zone: u8,
    pub(super) create_before_destroy: bool,
}

/// A string, with Terraform's sensitive mark.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Text {
    pub(super) value: String,
    pub(super) sensitive: bool,
}

impl Configuration {
    pub(super) fn read(folder: &Folder) -> Self {
        let mut configuration = Self::default();
        let files = folder.files.iter();
        for (path, text) in files.filter(|(path, _)| path.ends_with(".tf")) {
            let mut sources = Sources::default();
            let source = sources.add_file(path.as_str(), text.as_str());
            let file = File {
                text,
                body: hcl::parse(&sources, source).body,
                variables: &folder.variables,
            };
            for block in &file.body.blocks {
                configuration.add(&file, block);
            }
        }
        if !folder.has_own_imports {
            configuration.imports.clear();
        }
        let added = folder.added_imports.iter().cloned();
        (configuration.imports).extend(added.map(|import| (import.address, import.id)));
        configuration
    }

    fn add(&mut self, file: &File<'_>, block: &Block) {
        let body = &block.body;
        let evaluate = |name| file.evaluate(&body.attribute(name).unwrap().value);
        match (block.kind.as_str(), &*block.labels) {
            ("resource", [kind, name]) => {
                let is_set = |setting| body.blocks_of("lifecycle").any(|it| is_true(it, setting));
                let arguments = Arguments {
                    input: evaluate("input"),
                    zone: file.parsed(body, "triggers_replace").unwrap(),
                    create_before_destroy: is_set("create_before_destroy"),
                };
                let address: Address = format!("{kind}.{name}").parse().unwrap();
                let instances = match file.parsed::<u8>(body, "count") {
                    None => vec![address.clone()],
                    Some(count) => (0..count)
                        .map(|index| format!("{address}[{index}]").parse().unwrap())
                        .collect(),
                };
                (self.instances).extend(instances.into_iter().map(|it| (it, arguments.clone())));
                if is_set("prevent_destroy") {
                    self.protected.insert(address.clone());
                }
                self.blocks.insert(address);
            }
            ("import", []) => {
                let to = file.parsed(body, "to").unwrap();
                self.imports.insert(to, evaluate("id").value);
            }
            ("output", [name]) => {
                self.outputs.insert(name.to_string(), evaluate("value"));
            }
            _ => {}
        }
    }
}

struct File<'a> {
    text: &'a str,
    body: Body,
    variables: &'a Value,
}

impl File<'_> {
    /// Parses the source text of the attribute `name`.
    fn parsed<T: std::str::FromStr>(&self, body: &Body, name: &str) -> Option<T> {
        let span = body.attribute(name)?.value.span;
        self.text[span.range()].parse().ok()
    }

    /// Evaluates a reference to a variable, or a string that contains such references.
    fn evaluate(&self, expression: &Expr) -> Text {
        let ExprKind::Template(template) = &expression.kind else {
            let name = expression.as_reference().unwrap().attribute(0).unwrap();
            let mut variables = self.body.blocks_of("variable");
            return Text {
                value: self.variables[name.as_str()].as_str().unwrap().into(),
                sensitive: variables.any(|it| *it.labels[0] == **name && is_true(it, "sensitive")),
            };
        };
        let mut text = Text::default();
        for part in &template.parts {
            match part {
                TemplatePart::Literal(literal) => text.value += literal,
                TemplatePart::Interpolation(expression, _) => {
                    let part = self.evaluate(expression);
                    text.value += &part.value;
                    text.sensitive |= part.sensitive;
                }
                _ => panic!("the test writes no template directives"),
            }
        }
        text
    }
}

fn is_true(block: &Block, name: &str) -> bool {
    let attribute = block.body.attribute(name);
    attribute.is_some_and(|it| matches!(it.value.kind, ExprKind::Bool(true)))
}
