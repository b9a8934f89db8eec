//! Removes everything from a root module that `destroy` does not need.
//!
//! An engine evaluates the whole configuration before it destroys anything, so an error in one
//! local value can make a stack impossible to destroy. But the engine also destroys resources that
//! are in the state and not in the configuration. It needs only the provider configurations and the
//! `prevent_destroy` settings.

use std::collections::BTreeSet;
use std::ops::Range;

use rostf_template::ModuleTarget;
use rostf_template::syntax::hcl::{Block, Body, Expr};

use super::context::RunContext;
use crate::error::RunError;
use crate::files::write_file;
use crate::simulator::OVERRIDES_FILE;

/// A block or a local value that can be removed independently.
struct Declaration<'a> {
    file: &'a str,
    range: Range<usize>,
    /// The name by which expressions refer to the declaration, such as `local.zone`. Empty if there
    /// is no such name.
    name: String,
    references: BTreeSet<String>,
    essential: bool,
}

impl RunContext {
    /// Overwrites the unneeded declarations with spaces.
    pub(super) fn strip_root_module(&self) -> Result<(), RunError> {
        if self.is_simulated {
            // The simulator's overrides would refer to blocks that are about to be removed.
            write_file(&self.layout.workspace().join(OVERRIDES_FILE), "")?;
        }
        let mut declarations = Vec::new();
        for (file, body) in self.configuration("") {
            for block in &body.blocks {
                self.add_declarations(file, block, &mut declarations);
            }
        }
        let needed = needed_names(&declarations);
        declarations.retain(|declaration| {
            !declaration.essential && !needed.contains(declaration.name.as_str())
        });
        for in_file in declarations.chunk_by(|a, b| a.file == b.file) {
            self.write_without(in_file[0].file, in_file.iter().map(|it| it.range.clone()))?;
        }
        Ok(())
    }

    fn add_declarations<'a>(
        &self,
        file: &'a str,
        block: &Block,
        declarations: &mut Vec<Declaration<'a>>,
    ) {
        let declaration = |range, name, references, essential| Declaration {
            file,
            range,
            name,
            references,
            essential,
        };
        let labels = block
            .labels
            .iter()
            .map(|label| &**label)
            .collect::<Vec<_>>()
            .join(".");
        let (name, essential) = match &*block.kind {
            "locals" => {
                return declarations.extend(block.body.attributes.iter().map(|local| {
                    let name = format!("local.{}", &*local.name);
                    declaration(local.span.range(), name, references(&local.value), false)
                }));
            }
            "variable" => {
                let checks = block.body.blocks_of("validation");
                return declarations.extend(checks.map(|check| {
                    declaration(check.span.range(), String::new(), BTreeSet::new(), false)
                }));
            }
            "terraform" | "provider" | "removed" => (String::new(), true),
            // Keep `moved` blocks: a resource with `prevent_destroy` may still be in the state
            // under its old address.
            "moved" => (String::new(), true),
            "resource" => (labels, prevents_destroy(block)),
            "module" => (format!("module.{labels}"), self.is_essential_call(&labels)),
            kind => (format!("{kind}.{labels}"), false),
        };
        declarations.push(declaration(
            block.span.range(),
            name,
            references_in(&block.body),
            essential,
        ));
    }

    /// Returns true if the module call `name`, or a call nested in it, may contain a `provider`
    /// block or `prevent_destroy`. Registry modules are assumed to contain one.
    fn is_essential_call(&self, name: &str) -> bool {
        let calls = self.template.module_calls().iter();
        calls
            .filter(|call| call.key.split('.').next() == Some(name))
            .any(|call| {
                let ModuleTarget::Local { directory } = &call.target else {
                    return true;
                };
                let mut blocks = self
                    .configuration(directory)
                    .flat_map(|(_, body)| body.blocks);
                blocks.any(|block| &*block.kind == "provider" || prevents_destroy(&block))
            })
    }
}

fn prevents_destroy(block: &Block) -> bool {
    let mut lifecycles = block.body.blocks_of("lifecycle");
    lifecycles.any(|lifecycle| lifecycle.body.attribute("prevent_destroy").is_some())
}

fn references(expression: &Expr) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    expression.references(&mut |reference| {
        let length = if matches!(&**reference.root, "data" | "ephemeral") {
            2
        } else {
            1
        };
        let steps = (0..length).filter_map(|step| reference.attribute(step));
        let name: Vec<&str> = [reference.root]
            .into_iter()
            .chain(steps)
            .map(|at| &**at)
            .collect();
        names.insert(name.join("."));
    });
    names
}

fn references_in(body: &Body) -> BTreeSet<String> {
    let own = body
        .attributes
        .iter()
        .flat_map(|attribute| references(&attribute.value));
    own.chain(
        body.blocks
            .iter()
            .flat_map(|block| references_in(&block.body)),
    )
    .collect()
}

/// Returns the names of the essential declarations and of everything that they refer to, directly
/// or indirectly.
fn needed_names(declarations: &[Declaration<'_>]) -> BTreeSet<String> {
    let essential = declarations
        .iter()
        .filter(|declaration| declaration.essential);
    let mut waiting: Vec<_> = essential
        .flat_map(|declaration| declaration.references.iter().chain([&declaration.name]))
        .collect();
    let mut needed = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if !name.is_empty() && needed.insert(name.clone()) {
            let named = declarations
                .iter()
                .filter(|declaration| declaration.name == *name);
            waiting.extend(named.flat_map(|declaration| &declaration.references));
        }
    }
    needed
}
