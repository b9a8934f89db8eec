//! The `terraform` block's requirements, and which provider a block belongs to.

use std::sync::Arc;

use rostf_syntax::hcl::{Attribute, Block, Expr, ObjectItem};
use rostf_syntax::source::Span;

use super::{Module, Resource, key_of, of_kind, string_of};
use crate::base::address::ProviderSource;
use crate::base::builtin_blocks::{TERRAFORM_BLOCKS, is_backend};
use crate::base::parse_error::ParseError;

/// An entry of `required_providers`.
#[derive(Debug)]
pub(crate) struct RequiredProvider {
    pub(crate) name: Span,
    /// The span of the `source` value, or of the name if there is no `source`.
    pub(crate) span: Span,
    pub(crate) source: Result<ProviderSource, ParseError>,
    pub(crate) version: Option<Expr>,
}

impl RequiredProvider {
    pub(crate) fn read(entry: &Attribute) -> Self {
        let object = entry.value.without_parentheses().as_object();
        // Engines evaluate keys, so `("source")` also sets the source. If a key is repeated, the
        // last one is used.
        let field = |name: &str| {
            let is_named = |item: &&ObjectItem| key_of(item).is_some_and(|key| key == name);
            Some(&object?.iter().rfind(is_named)?.value)
        };
        let source = field("source");
        Self {
            name: entry.name.span,
            span: source.map_or(entry.name.span, |source| source.span),
            source: match source.map(string_of) {
                Some(Some(text)) => text.parse(),
                Some(None) => Err(ParseError::new(
                    "source",
                    "a provider source",
                    "it must be constant text",
                )),
                None => ProviderSource::implied(&entry.name),
            },
            version: if object.is_some() {
                field("version")
            } else {
                Some(&entry.value)
            }
            .cloned(),
        }
    }
}

impl Resource {
    /// The local name of the resource's provider, and the span that determines that name.
    pub(crate) fn provider(&self) -> (&str, Span) {
        let named = self.block.body.attribute("provider").and_then(|argument| {
            let value = &argument.value;
            // The quoted form dates from before Terraform 0.12, and engines still accept it.
            let quoted = value.as_string().and_then(|text| text.split('.').next());
            let name = quoted.or_else(|| Some(value.as_reference()?.root.as_str()))?;
            Some((name, value.span))
        });
        let type_name = self.type_name.as_str();
        let prefix = type_name
            .split_once('_')
            .map_or(type_name, |(prefix, _)| prefix);
        named.unwrap_or((prefix, self.type_name.span))
    }
}

impl Module {
    /// Reads the `terraform` blocks of one file. Override files must come last.
    pub(super) fn read_settings(&mut self, blocks: &[Arc<Block>], is_override: bool) {
        let settings = || of_kind(blocks, "terraform").map(|block| &block.body);
        let versions = settings().filter_map(|body| body.attribute("required_version"));
        let versions: Vec<_> = versions.cloned().collect();
        if is_override && !versions.is_empty() {
            self.required_versions.clear();
        }
        self.required_versions.extend(versions);

        let nested = settings().flat_map(|body| &body.blocks);
        let unknown = nested
            .filter(|block| !TERRAFORM_BLOCKS.contains(&block.kind.as_str()) && !is_backend(block));
        let names = unknown
            .flat_map(|block| &block.body.attributes)
            .map(|it| it.name.to_string());
        self.unreadable_names.extend(names);

        for block in settings().flat_map(|body| body.blocks_of("required_providers")) {
            if !is_override {
                self.requirement_blocks.push(block.kind.span);
            }
            let entries = block.body.attributes.iter();
            self.required_providers.extend(
                entries.map(|entry| (entry.name.to_string(), RequiredProvider::read(entry))),
            );
        }
    }

    /// The source address of the provider that has `local_name` in this module.
    pub(crate) fn provider_source(&self, local_name: &str) -> Result<ProviderSource, ParseError> {
        match self.required_providers.get(local_name) {
            Some(required) => required.source.clone(),
            None => ProviderSource::implied(local_name),
        }
    }

    /// The local provider names that blocks use, with their spans. An entry of `required_providers`
    /// is not a use.
    pub(crate) fn provider_uses(&self) -> impl Iterator<Item = (&str, Span)> {
        let configured = self.merged_of("provider").flat_map(|block| &block.labels);
        let configured = configured.map(|name| (name.as_str(), name.span));
        configured.chain(self.all_resources().map(Resource::provider))
    }
}
