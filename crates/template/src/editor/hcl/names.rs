//! The names that a module declares, and the names built into the Terraform language.

use super::provider;
use super::scope::Scope;
use crate::base::builtin_blocks::{MODULE_META_ARGUMENTS, TOP_LEVEL_BLOCKS};
use crate::editor::{Name, NameKind, sections};
use crate::language::pseudo::PseudoParameter;
use crate::module::ResourceMode::{Data, Managed};
use crate::module::{Module, ResourceMode, functions};

const ROOTS: [&str; 5] = ["var", "local", "module", "data", "path"];

impl Scope<'_> {
    /// The arguments and blocks that the innermost body can have.
    pub(super) fn items(&self) -> Vec<Name> {
        let Some(innermost) = self.blocks.last() else {
            return Name::keywords(TOP_LEVEL_BLOCKS.map(|(kind, _)| kind));
        };
        let kinds: Vec<_> = self.blocks.iter().map(|it| it.kind.as_str()).collect();
        let mut names = match kinds[..] {
            ["module"] => (innermost.labels.first())
                .and_then(|name| self.callee(name))
                .map_or_else(Vec::new, |callee| self.draft.variables(callee)),
            _ => provider::arguments(self).unwrap_or_default(),
        };
        names.extend(Name::keywords(built_in_items(&kinds).iter().copied()));
        let unless_set = |name: Name| {
            let is_new = innermost.body.attribute(&name.text).is_none();
            name.offered_if(is_new)
        };
        names.into_iter().map(unless_set).collect()
    }

    /// The first labels that a block of this kind can have.
    pub(super) fn labels(&self, kind: &str) -> Vec<Name> {
        match kind {
            "resource" => provider::types(self.schemas, Managed),
            "data" => provider::types(self.schemas, Data),
            "dynamic" => provider::nested_blocks(self).unwrap_or_default(),
            "output" => self.counterparts("Outputs", self.draft.outputs(self.module)),
            "variable" => {
                let mut names = self.counterparts("Parameters", self.draft.variables(self.module));
                let pseudo = PseudoParameter::ALL.iter().filter(|pseudo| {
                    self.module.directory.is_empty()
                        && !self.module.variables.contains_key(pseudo.variable)
                });
                names.extend(pseudo.map(|pseudo| {
                    Name::new(pseudo.variable, NameKind::Constant)
                        .detailed(pseudo.variable_type().to_string())
                        .documented("The stack fills this variable in.")
                }));
                names
            }
            _ => Vec::new(),
        }
    }

    /// Links each `declared` name to its entry in `section`, and offers the entries of `section`
    /// that have no declaration yet.
    fn counterparts(&self, section: &str, declared: Vec<Name>) -> Vec<Name> {
        let is_root = self.module.directory.is_empty();
        let mut undeclared = sections::entries(self.draft, section);
        undeclared.retain(|entry| is_root && declared.iter().all(|it| it.text != entry.text));
        let link_to_entry = |name: Name| {
            let entry = self.draft.listed(section, &name.text);
            let key = entry.map(|entry| self.draft.outer_range(entry.key_span()));
            name.defined_at(key).offered_if(false)
        };
        declared
            .into_iter()
            .map(link_to_entry)
            .chain(undeclared)
            .collect()
    }

    /// The names that can follow `path` and a dot. If `path` is empty, the names that can start an
    /// expression.
    pub(super) fn members(&self, path: &[&str]) -> Vec<Name> {
        match *path {
            [] => self.roots(),
            ["var"] => self.draft.variables(self.module),
            ["local"] => self.locals(),
            ["module"] => (self.module.calls.values())
                .map(|call| self.draft.declared(&call.block, NameKind::Object))
                .collect(),
            ["module", call] => self
                .callee(call)
                .map_or_else(Vec::new, |callee| self.draft.outputs(callee)),
            ["path"] => Name::keywords(["module", "root", "cwd"]),
            ["each"] => Name::keywords(["key", "value"]),
            ["count"] => Name::keywords(["index"]),
            ["data", ref rest @ ..] => self.resources(Data, rest),
            _ => self.resources(Managed, path),
        }
    }

    fn roots(&self) -> Vec<Name> {
        let has = |argument| {
            let outermost = self.blocks.first();
            outermost.is_some_and(|block| block.body.attribute(argument).is_some())
        };
        let repetition = [("count", "count"), ("for_each", "each")].into_iter();
        let repetition = repetition.filter_map(|(argument, root)| has(argument).then_some(root));
        let transform = self.draft.template.transform;
        let functions = functions::names()
            .filter(|name| transform.is_none() || functions::since(name) <= transform)
            // The rule `templatefile` forbids both functions.
            .filter(|name| !matches!(*name, "templatefile" | "templatestring"))
            .map(|name| Name::new(name, NameKind::Function));
        let mut names = Name::keywords(ROOTS.into_iter().chain(repetition));
        names.extend(self.resources(Managed, &[]));
        names.extend(functions);
        names
    }

    fn locals(&self) -> Vec<Name> {
        let blocks = self.module.merged_of("locals");
        (blocks.flat_map(|block| &block.body.attributes))
            .map(|local| {
                Name::new(local.name.as_str(), NameKind::Value)
                    .detailed(self.draft.excerpt(local.value.span))
                    .defined_at(Some(self.draft.outer_range(local.name.span)))
            })
            .collect()
    }

    /// The names that can follow `path` in a reference of the form `TYPE.NAME.ATTRIBUTE…`.
    fn resources(&self, mode: ResourceMode, path: &[&str]) -> Vec<Name> {
        let declared = &self.module.resources;
        let of_type = |name: &str| declared.get(&(mode, name.to_owned()));
        match *path {
            [] => (declared.keys().filter(|(its_mode, _)| *its_mode == mode))
                .map(|(_, name)| Name::new(name, NameKind::Type).detailed(mode.to_string()))
                .collect(),
            [type_name] => (of_type(type_name).into_iter().flatten())
                .map(|(_, it)| self.draft.declared(&it.block, NameKind::Object))
                .map(|name| name.detailed(format!("{mode} {type_name}")))
                .collect(),
            [type_name, name, ref inside @ ..] => of_type(type_name)
                .and_then(|resources| provider::attributes(self, resources.get(name)?, inside))
                .unwrap_or_default(),
        }
    }

    fn callee(&self, call: &str) -> Option<&Module> {
        let call = self.module.calls.get(call)?;
        self.draft.template.modules.called_by(call)
    }
}

/// The built-in arguments and blocks that are valid inside the nested blocks `kinds`.
fn built_in_items(kinds: &[&str]) -> &'static [&'static str] {
    match kinds {
        ["variable"] => &[
            "type",
            "default",
            "description",
            "sensitive",
            "nullable",
            "validation",
        ],
        ["output"] => &["value", "description", "sensitive", "depends_on"],
        ["module"] => &MODULE_META_ARGUMENTS,
        ["resource" | "data"] => &["count", "for_each", "provider", "depends_on", "lifecycle"],
        ["provider"] => &["alias"],
        ["terraform"] => &["required_version", "required_providers"],
        ["resource", "lifecycle"] => {
            &["create_before_destroy", "prevent_destroy", "ignore_changes"]
        }
        [.., "validation" | "precondition" | "postcondition"] => &["condition", "error_message"],
        [.., "dynamic"] => &["for_each", "iterator", "content"],
        _ => &[],
    }
}
