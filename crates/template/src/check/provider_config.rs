//! The `provider` blocks of a checked template.

use rostf_syntax::hcl::Body;

use super::Compiled;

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
}
