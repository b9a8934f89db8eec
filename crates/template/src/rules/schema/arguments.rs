//! Validates the arguments and nested blocks of a block against its schema.

use std::collections::{HashMap, HashSet};

use rostf_syntax::diagnostic::Diagnostic;
use rostf_syntax::hcl::{Block, Body, Expr, ExprKind, ObjectItem};
use rostf_syntax::source::Span;

use super::fields::{Field, Fields, Name, Owner, Syntax, ValueShape};
use super::{deprecated, missing_argument, unknown_argument};
use crate::base::builtin_blocks::with_escapes;
use crate::diagnostic::DiagnosticSink;
use crate::diagnostic::suggest::nearest;
use crate::module::{Module, Resource};
use crate::schema;
use crate::schema::ProviderSchema;

/// The meta-arguments and meta-blocks, which the engine handles without the provider.
#[derive(Clone, Copy, Default)]
struct MetaArguments {
    arguments: &'static [&'static str],
    blocks: &'static [&'static str],
}

const RESOURCE_META: MetaArguments = MetaArguments {
    arguments: &["count", "for_each", "provider", "depends_on"],
    blocks: &["lifecycle", "connection", "provisioner", "_"],
};

const PROVIDER_META: MetaArguments = MetaArguments {
    arguments: &["alias", "version"],
    blocks: &["_"],
};

/// An argument, a nested block or an object's key.
struct Setting<'a> {
    name: Name<'a>,
    content: Content<'a>,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Value(&'a Expr),
    Block(&'a Body),
    /// A `dynamic` block, which generates any number of blocks with this `content`.
    Dynamic(Option<&'a Body>),
}

/// A block body or an object literal, and the fields that it may contain.
#[derive(Clone, Copy)]
struct Container<'a> {
    path: &'a str,
    /// The span at which a missing field is reported.
    span: Span,
    fields: Fields<'a>,
    meta: MetaArguments,
    is_literal: bool,
    /// Whether a field that the schema requires must be written in this container.
    is_required_here: fn(&Field<'_>) -> bool,
}

/// Adds help and a fix to the diagnostic about the deprecated argument with this name.
type Advise<'a> = &'a mut dyn FnMut(Diagnostic, &str) -> Diagnostic;

pub(super) struct Arguments<'a> {
    module: &'a Module,
    provider: &'a ProviderSchema,
    sink: &'a mut DiagnosticSink,
    /// `Some` while the arguments directly in a resource are checked.
    advise: Option<Advise<'a>>,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(
        module: &'a Module,
        provider: &'a ProviderSchema,
        sink: &'a mut DiagnosticSink,
    ) -> Self {
        Self {
            module,
            provider,
            sink,
            advise: None,
        }
    }

    pub(super) fn of_resource(
        &mut self,
        resource: &Resource,
        schema: &schema::Block,
        advise: Advise<'a>,
    ) {
        self.advise = Some(advise);
        let type_name = &resource.type_name;
        if schema.deprecated {
            self.sink
                .push(deprecated::resource(self.provider, resource));
        }
        let container = Container {
            meta: RESOURCE_META,
            ..Container::new(type_name, type_name.span, Fields::Block(schema))
        };
        self.check(container, &top_level(&resource.block, RESOURCE_META));
    }

    pub(super) fn of_provider(&mut self, block: &Block, schema: &schema::Block) {
        let (name, settings) = (&block.labels[0], top_level(block, PROVIDER_META));
        // An empty `provider` block in a child module only declares a configuration that the caller
        // passes in.
        if settings.is_empty() && !self.module.directory.is_empty() {
            return;
        }
        let path = format!("provider \"{name}\"");
        let container = Container {
            meta: PROVIDER_META,
            // A provider marks an argument as required if no environment variable supplied its
            // value when the schema was read. Such a variable may still be set at run time. So only
            // missing blocks are reported, and missing arguments are not.
            is_required_here: |field| field.syntax == Syntax::Block,
            ..Container::new(&path, name.span, Fields::Block(schema))
        };
        self.check(container, &settings);
    }

    fn check(&mut self, container: Container<'_>, settings: &[Setting<'_>]) {
        let owner = Owner::new(self.provider, container.path);
        let mut counts = HashMap::<&str, u64>::new();
        let mut unknown = Vec::new();
        for setting in settings {
            let Some(field) = container.fields.get(setting.name.text) else {
                unknown.push(setting);
                continue;
            };
            let is_valid = self.check_known(container, setting, field);
            let count = counts.entry(field.name).or_default();
            *count = match setting.content {
                Content::Value(_) | Content::Block(_) if is_valid => count.saturating_add(1),
                _ => u64::MAX,
            };
        }
        let suggestion = self.report_unknown(container, &unknown, &counts);

        // An unreadable file may be an override that sets the missing fields.
        let required =
            |field: &Field| self.module.is_complete && (container.is_required_here)(field);
        for field in container.fields.iter().filter(required) {
            let count = counts.get(field.name).copied().unwrap_or_default();
            if count < field.min_count && !suggestion.contains(field.name) {
                self.sink.push_with(&missing_argument::RULE, || {
                    missing_argument::absent(owner, container.span, field, count)
                });
            }
        }
    }

    /// Checks a setting of a field that the schema has. Returns false if the setting itself is
    /// invalid; errors in nested fields do not count.
    fn check_known(
        &mut self,
        container: Container<'_>,
        setting: &Setting<'_>,
        field: Field<'_>,
    ) -> bool {
        let (owner, name) = (Owner::new(self.provider, container.path), setting.name);
        let diagnostic = match setting.content {
            content if !field.syntax.accepts(content.syntax()) => {
                unknown_argument::wrong_syntax(owner, name, content.syntax())
            }
            Content::Value(value) if is_null(value) => {
                if field.min_count == 0 || !(container.is_required_here)(&field) {
                    return true;
                }
                missing_argument::null(owner, value.span, field)
            }
            _ if field.is_read_only => unknown_argument::read_only(owner, name),
            content => {
                if field.is_deprecated {
                    self.sink.push_with(&deprecated::RULE, || {
                        let diagnostic = deprecated::field(owner, name);
                        match &mut self.advise {
                            Some(advise) => advise(diagnostic, name.text),
                            None => diagnostic,
                        }
                    });
                }
                if let Some(fields) = field.shape.fields() {
                    let path = format!("{}.{name}", container.path);
                    let nested = Container::new(&path, name.span, fields);
                    Arguments::new(self.module, self.provider, self.sink).descend(
                        nested,
                        content,
                        field.shape,
                    );
                }
                return true;
            }
        };
        self.sink.push(diagnostic);
        false
    }

    /// Reports the settings that the schema does not have. Returns the fields that were suggested
    /// for them.
    fn report_unknown<'h>(
        &mut self,
        container: Container<'h>,
        unknown: &[&Setting<'_>],
        counts: &HashMap<&str, u64>,
    ) -> HashSet<&'h str> {
        let owner = Owner::new(self.provider, container.path);
        let mut misspelled = HashSet::new();
        for Setting { name, content } in unknown {
            if self.sink.is_at_limit(&unknown_argument::RULE) {
                break;
            }
            let written = content.syntax();
            let (meta, other_meta) = match written {
                Syntax::Block => (container.meta.blocks, container.meta.arguments),
                _ => (container.meta.arguments, container.meta.blocks),
            };
            if other_meta.contains(&name.text) {
                let diagnostic = unknown_argument::wrong_syntax(owner, *name, written);
                self.sink.push(diagnostic);
                continue;
            }
            let is_candidate = |field: &Field| {
                let is_free = written == Syntax::Block || !counts.contains_key(field.name);
                is_free && !field.is_read_only && field.syntax.accepts(written)
            };
            let fields = container.fields.iter().filter(is_candidate);
            let candidates = fields.map(|field| field.name).chain(meta.iter().copied());
            let suggestion = nearest(name.text, candidates);
            misspelled.extend(suggestion);
            self.sink.push(if container.is_literal {
                unknown_argument::unknown_key(owner, *name, suggestion)
            } else {
                unknown_argument::unknown(owner, *name, written, suggestion)
            });
        }
        // An engine drops an unknown key of an object, and then reports the missing field. So the
        // missing field must still be reported as the error.
        if container.is_literal {
            misspelled.clear();
        }
        misspelled
    }

    fn descend(&mut self, container: Container<'_>, content: Content<'_>, shape: ValueShape<'_>) {
        match content {
            Content::Block(body) | Content::Dynamic(Some(body)) => {
                self.check(
                    container,
                    &Vec::from_iter(settings_of(body, MetaArguments::default())),
                );
            }
            Content::Dynamic(None) => {}
            Content::Value(value) => self.literal(container.path, value, shape),
        }
    }

    /// Checks the parts of a value that are tuple or object literals.
    fn literal(&mut self, path: &str, value: &Expr, shape: ValueShape<'_>) {
        match (&value.without_parentheses().kind, shape) {
            (ExprKind::Tuple(items), ValueShape::Sequence(element)) => {
                for item in items {
                    self.literal(path, item, element.shape());
                }
            }
            (ExprKind::Object(items), ValueShape::Map(element)) => {
                for item in items {
                    self.literal(path, &item.value, element.shape());
                }
            }
            (ExprKind::Object(items), ValueShape::Object(fields)) => {
                let settings: Vec<_> = items.iter().filter_map(setting_of_item).collect();
                let mut container = Container::new(path, value.span, fields);
                container.is_literal = true;
                if settings.len() < items.len() {
                    container.is_required_here = |_| false;
                }
                self.check(container, &settings);
            }
            _ => {}
        }
    }
}

impl<'a> Container<'a> {
    fn new(path: &'a str, span: Span, fields: Fields<'a>) -> Self {
        Self {
            path,
            span,
            fields,
            meta: MetaArguments::default(),
            is_literal: false,
            is_required_here: |_| true,
        }
    }
}

impl Content<'_> {
    fn syntax(self) -> Syntax {
        match self {
            Self::Value(_) => Syntax::Argument,
            Self::Block(_) | Self::Dynamic(_) => Syntax::Block,
        }
    }
}

fn is_null(value: &Expr) -> bool {
    matches!(value.without_parentheses().kind, ExprKind::Null)
}

/// The settings of a top-level block, without meta-arguments. A name inside a `_` block is never a
/// meta-argument.
fn top_level(block: &Block, meta: MetaArguments) -> Vec<Setting<'_>> {
    let escaped = with_escapes(&block.body).skip(1);
    let escaped = escaped.flat_map(|body| settings_of(body, MetaArguments::default()));
    settings_of(&block.body, meta).chain(escaped).collect()
}

fn settings_of(body: &Body, meta: MetaArguments) -> impl Iterator<Item = Setting<'_>> {
    let arguments = (body.attributes.iter())
        .filter(move |argument| !meta.arguments.contains(&argument.name.as_str()))
        .map(|argument| Setting {
            name: Name::from(&argument.name),
            content: Content::Value(&argument.value),
        });
    let blocks = (body.blocks.iter()).filter(move |it| !meta.blocks.contains(&it.kind.as_str()));
    arguments.chain(blocks.map(setting_of_block))
}

fn setting_of_block(block: &Block) -> Setting<'_> {
    let (name, content) = match &block.labels[..] {
        [label] if block.kind.as_str() == "dynamic" => {
            let content = block.body.blocks_of("content").next();
            (label, Content::Dynamic(content.map(|block| &block.body)))
        }
        _ => (&block.kind, Content::Block(&block.body)),
    };
    let name = Name::from(name);
    Setting { name, content }
}

/// Returns `None` if the key is computed.
fn setting_of_item(item: &ObjectItem) -> Option<Setting<'_>> {
    let name = Name {
        text: item.name()?,
        span: item.key.span(),
    };
    let content = Content::Value(&item.value);
    Some(Setting { name, content })
}
