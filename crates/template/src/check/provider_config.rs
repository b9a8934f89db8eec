//! The `provider` blocks of a checked template.

use rostf_syntax::hcl::Body;

use super::Compiled;
use crate::module::inventory::ModuleTarget;

impl Compiled {
    /// The bodies of the `provider` blocks for the provider type `name`, in every local module.
    #[doc(hidden)]
    pub fn provider_configs<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Body> {
        self.template().modules.iter().flat_map(move |module| {
            let blocks = module.merged_of("provider").filter(move |block| {
                let source = block.labels.first().map(|it| module.provider_source(it));
                matches!(source, Some(Ok(source)) if source.name() == name)
            });
            blocks.map(|block| &block.body)
        })
    }

    /// Whether the variable `name` may affect the configuration of a provider.
    ///
    /// The answer is false only if every `provider` block uses nothing but constants and the root
    /// module's other variables. A registry module counts as having a block that uses `name`.
    pub(crate) fn provider_may_read(&self, name: &str) -> bool {
        let mut calls = self.module_calls().iter();
        let mut may_read = calls.any(|call| matches!(call.target, ModuleTarget::Registry { .. }));
        for module in self.template().modules.iter() {
            for block in module.merged_of("provider") {
                let mut bodies = vec![&block.body];
                block
                    .body
                    .walk_blocks(&mut |inner| bodies.push(&inner.body));
                for attribute in bodies.into_iter().flat_map(|body| &body.attributes) {
                    attribute.value.references(&mut |reference| {
                        let is_other_root_variable = module.directory.is_empty()
                            && &**reference.root == "var"
                            && reference.attribute(0).is_some_and(|it| &**it != name);
                        may_read |= !is_other_root_variable;
                    });
                }
            }
        }
        may_read
    }
}
