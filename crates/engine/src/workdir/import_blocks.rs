//! Adds `import` blocks to a working folder's root module, and removes them. Other modules cannot
//! have such blocks.

use std::fmt::Write;

use rostf_template::syntax::hcl::quote;
use rostf_template::{Compiled, ModuleTarget};

use crate::address::Address;
use crate::error::RunError;
use crate::files::write_file;
use crate::run::RunContext;

const FILE_NAME: &str = "~~rostf_imports.tf";

/// Writes an `import` block for each address and id. Returns false, and writes nothing, if the
/// engine would refuse one of the blocks.
pub(super) fn add(context: &RunContext, imports: &[(&Address, &str)]) -> Result<bool, RunError> {
    let root = RootModule::read(context);
    let mut text = String::new();
    for &(address, id) in imports {
        if root.may_import(address) || !root.has_implied_provider(address) {
            return Ok(false);
        }
        // The command's error names the address. The error for a block does not.
        if is_undeclared(&context.template, address) {
            return Ok(false);
        }
        let id = quote(id);
        let _ = writeln!(text, "import {{\n  to = {address}\n  id = {id}\n}}");
    }
    let mut name = FILE_NAME.to_owned();
    while context.layout.workspace().join(&name).exists() {
        name.insert(0, '~');
    }
    write_file(&context.layout.workspace().join(name), text)?;
    Ok(true)
}

/// Overwrites the template's own `import` blocks with spaces.
pub(super) fn remove(context: &RunContext) -> Result<(), RunError> {
    for (file, body) in context.configuration("") {
        let mut blocks = body.blocks_of("import").peekable();
        if blocks.peek().is_some() {
            context.write_without(file, blocks.map(|block| block.span.range()))?;
        }
    }
    Ok(())
}

/// Whether `address` is in one of the template's own modules, and that module has no such resource.
fn is_undeclared(template: &Compiled, address: &Address) -> bool {
    let module = address.module_key();
    let mut calls = template.module_calls().iter();
    let is_own = module.is_empty()
        || calls.any(|it| it.key == module && matches!(it.target, ModuleTarget::Local { .. }));
    let wanted = (&*module, address.resource_type(), address.name());
    let mut declared = template.resources().iter();
    is_own && !declared.any(|it| (&*it.module, &*it.type_name, &*it.name) == wanted)
}

/// What decides whether an `import` block can be added to the root module.
struct RootModule<'a> {
    /// The `to` argument of each of its own `import` blocks, as written.
    targets: Vec<&'a str>,
    /// The local provider names that lead to an installed provider.
    provider_names: Vec<String>,
}

impl<'a> RootModule<'a> {
    fn read(context: &'a RunContext) -> Self {
        // A name that `required_providers` does not list means a provider of `hashicorp`.
        let sources = context.template.providers().iter().map(|it| &it.source);
        let implied = sources.filter(|source| source.namespace() == "hashicorp");
        let names = implied.map(|source| source.name()).chain(["terraform"]);
        let mut root = Self {
            targets: Vec::new(),
            provider_names: names.map(str::to_owned).collect(),
        };
        for (file, body) in context.configuration("") {
            let targets = (body.blocks_of("import")).filter_map(|it| it.body.attribute("to"));
            (root.targets).extend(targets.map(|to| &context.files[file][to.value.span.range()]));
            let required = (body.blocks_of("terraform"))
                .flat_map(|block| block.body.blocks_of("required_providers"))
                .flat_map(|block| &block.body.attributes);
            (root.provider_names).extend(required.map(|entry| entry.name.as_str().to_owned()));
        }
        root
    }

    /// Whether one of the module's own blocks may have `address` as its target. The engine refuses
    /// a second block for one target. Keys are not compared, because they can be expressions.
    fn may_import(&self, address: &Address) -> bool {
        let resource = format!("{}.{}", address.resource_type(), address.name());
        let with_key = format!("{resource}[");
        (self.targets.iter()).any(|to| to.ends_with(&resource) || to.contains(&with_key))
    }

    /// An `import` block makes the root module require the provider whose local name is the first
    /// word of the resource type, even if the resource uses another provider.
    fn has_implied_provider(&self, address: &Address) -> bool {
        let name = address.resource_type().split('_').next();
        self.provider_names.iter().any(|it| Some(&**it) == name)
    }
}
