//! Holds what a block sets against its schema.

use std::collections::{HashMap, HashSet};

use rostf_syntax::hcl::{Block, Body, Expr, ExprKind, ObjectItem};
use rostf_syntax::source::Span;

use super::fields::{Field, Fields, Form, Name, Owner, Syntax};
use super::{deprecated, missing_argument, unknown_argument};
use crate::base::builtin_blocks::with_escapes;
use crate::diagnostic::DiagnosticSink;
use crate::diagnostic::suggest::nearest;
use crate::module::{Module, Resource};
use crate::schema;
use crate::schema::ProviderSchema;

/// What the engine reads itself, and never shows to the provider.
#[derive(Clone, Copy, Default)]
struct Meta {
    arguments: &'static [&'static str],
    blocks: &'static [&'static str],
}

const RESOURCE_META: Meta = Meta {
    arguments: &["count", "for_each", "provider", "depends_on"],
    blocks: &["lifecycle", "connection", "provisioner", "_"],
};

const PROVIDER_META: Meta = Meta {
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
    /// Any number of blocks, with this `content`.
    Dynamic(Option<&'a Body>),
}

/// A body or an object literal, and what it may hold.
#[derive(Clone, Copy)]
struct Holder<'a> {
    path: &'a str,
    /// Where to say that something is missing.
    span: Span,
    fields: Fields<'a>,
    meta: Meta,
    is_literal: bool,
    /// Whether a field that is required must be written here.
    must_write: fn(&Field<'_>) -> bool,
}

pub(super) struct Arguments<'a> {
    module: &'a Module,
    provider: &'a ProviderSchema,
    sink: &'a mut DiagnosticSink,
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
        }
    }

    pub(super) fn of_resource(&mut self, resource: &Resource, schema: &schema::Block) {
        let type_name = &resource.type_name;
        if schema.deprecated {
            self.sink
                .push(deprecated::resource(self.provider, resource));
        }
        let holder = Holder {
            meta: RESOURCE_META,
            ..Holder::new(type_name, type_name.span, Fields::Block(schema))
        };
        self.check(holder, &top_level(&resource.block, RESOURCE_META));
    }

    pub(super) fn of_provider(&mut self, block: &Block, schema: &schema::Block) {
        let (name, settings) = (&block.labels[0], top_level(block, PROVIDER_META));
        // Such a block only names a configuration that the module's caller passes in.
        if settings.is_empty() && !self.module.directory.is_empty() {
            return;
        }
        let path = format!("provider \"{name}\"");
        let holder = Holder {
            meta: PROVIDER_META,
            // A provider calls an argument required unless its environment gave the value.
            must_write: |field| field.syntax == Syntax::Block,
            ..Holder::new(&path, name.span, Fields::Block(schema))
        };
        self.check(holder, &settings);
    }

    fn check(&mut self, holder: Holder<'_>, settings: &[Setting<'_>]) {
        let owner = Owner::new(self.provider, holder.path);
        let mut counts = HashMap::<&str, u64>::new();
        let mut unknown = Vec::new();
        for setting in settings {
            let Some(field) = holder.fields.get(setting.name.text) else {
                unknown.push(setting);
                continue;
            };
            let is_sound = self.admit(holder, setting, field);
            let count = counts.entry(field.name).or_default();
            *count = match setting.content {
                Content::Value(_) | Content::Block(_) if is_sound => count.saturating_add(1),
                _ => u64::MAX,
            };
        }
        let meant = self.refuse(holder, &unknown, &counts);

        // A file that could not be read may be an override that sets the rest.
        let required = |field: &Field| self.module.complete && (holder.must_write)(field);
        for field in holder.fields.iter().filter(required) {
            let count = counts.get(field.name).copied().unwrap_or_default();
            if count < field.least && !meant.contains(field.name) {
                self.sink.push_with(&missing_argument::RULE, || {
                    missing_argument::absent(owner, holder.span, field, count)
                });
            }
        }
    }

    /// Checks a setting of a field that exists. False if the setting itself is at fault.
    fn admit(&mut self, holder: Holder<'_>, setting: &Setting<'_>, field: Field<'_>) -> bool {
        let (owner, name) = (Owner::new(self.provider, holder.path), setting.name);
        let diagnostic = match setting.content {
            content if !field.syntax.admits(content.syntax()) => {
                unknown_argument::wrong_syntax(owner, name, content.syntax())
            }
            Content::Value(value) if is_null(value) => {
                if field.least == 0 || !(holder.must_write)(&field) {
                    return true;
                }
                missing_argument::null(owner, value.span, field)
            }
            _ if field.is_read_only => unknown_argument::read_only(owner, name),
            content => {
                if field.is_deprecated {
                    self.sink.push(deprecated::field(owner, name));
                }
                if let Some(fields) = field.form.fields() {
                    let path = format!("{}.{name}", holder.path);
                    self.descend(Holder::new(&path, name.span, fields), content, field.form);
                }
                return true;
            }
        };
        self.sink.push(diagnostic);
        false
    }

    /// Reports settings of fields that do not exist, and gives the fields that they misspell.
    fn refuse<'h>(
        &mut self,
        holder: Holder<'h>,
        unknown: &[&Setting<'_>],
        counts: &HashMap<&str, u64>,
    ) -> HashSet<&'h str> {
        let owner = Owner::new(self.provider, holder.path);
        let mut misspelt = HashSet::new();
        for Setting { name, content } in unknown {
            if self.sink.is_at_limit(&unknown_argument::RULE) {
                break;
            }
            let written = content.syntax();
            let (meta, other_meta) = match written {
                Syntax::Block => (holder.meta.blocks, holder.meta.arguments),
                _ => (holder.meta.arguments, holder.meta.blocks),
            };
            if other_meta.contains(&name.text) {
                let diagnostic = unknown_argument::wrong_syntax(owner, *name, written);
                self.sink.push(diagnostic);
                continue;
            }
            let could_stand = |field: &Field| {
                let is_free = written == Syntax::Block || !counts.contains_key(field.name);
                is_free && !field.is_read_only && field.syntax.admits(written)
            };
            let fields = holder.fields.iter().filter(could_stand);
            let candidates = fields.map(|field| field.name).chain(meta.iter().copied());
            let meant = nearest(name.text, candidates);
            misspelt.extend(meant);
            self.sink.push(if holder.is_literal {
                unknown_argument::unknown_key(owner, *name, meant)
            } else {
                unknown_argument::unknown(owner, *name, written, meant)
            });
        }
        // An engine drops such a key, and then finds the field missing: that is the error.
        if holder.is_literal {
            misspelt.clear();
        }
        misspelt
    }

    fn descend(&mut self, holder: Holder<'_>, content: Content<'_>, form: Form<'_>) {
        match content {
            Content::Block(body) | Content::Dynamic(Some(body)) => {
                self.check(holder, &Vec::from_iter(settings_of(body, Meta::default())));
            }
            Content::Dynamic(None) => {}
            Content::Value(value) => self.literal(holder.path, value, form),
        }
    }

    /// Looks into a value as far as it is written out.
    fn literal(&mut self, path: &str, value: &Expr, form: Form<'_>) {
        match (&value.without_parentheses().kind, form) {
            (ExprKind::Tuple(items), Form::Sequence(element)) => {
                for item in items {
                    self.literal(path, item, element.form());
                }
            }
            (ExprKind::Object(items), Form::Map(element)) => {
                for item in items {
                    self.literal(path, &item.value, element.form());
                }
            }
            (ExprKind::Object(items), Form::Object(fields)) => {
                let settings: Vec<_> = items.iter().filter_map(setting_of_item).collect();
                let mut holder = Holder::new(path, value.span, fields);
                holder.is_literal = true;
                if settings.len() < items.len() {
                    holder.must_write = |_| false;
                }
                self.check(holder, &settings);
            }
            _ => {}
        }
    }
}

impl<'a> Holder<'a> {
    fn new(path: &'a str, span: Span, fields: Fields<'a>) -> Self {
        Self {
            path,
            span,
            fields,
            meta: Meta::default(),
            is_literal: false,
            must_write: |_| true,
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

/// In a `_` block, no name is a meta-argument.
fn top_level(block: &Block, meta: Meta) -> Vec<Setting<'_>> {
    let escaped = with_escapes(&block.body).skip(1);
    let escaped = escaped.flat_map(|body| settings_of(body, Meta::default()));
    settings_of(&block.body, meta).chain(escaped).collect()
}

fn settings_of(body: &Body, meta: Meta) -> impl Iterator<Item = Setting<'_>> {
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

/// Gives `None` if the key is computed.
fn setting_of_item(item: &ObjectItem) -> Option<Setting<'_>> {
    let name = Name {
        text: item.name()?,
        span: item.key.span(),
    };
    let content = Content::Value(&item.value);
    Some(Setting { name, content })
}
