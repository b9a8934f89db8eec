//! Adds `import` blocks to a working folder's root module, and removes them. Other modules cannot
//! have such blocks.

use std::fmt::{self, Write};
use std::ops::Range;

use rostf_template::syntax::hcl::{self, Block, Body, quote};
use rostf_template::syntax::source::Sources;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::address::Address;
use crate::error::RunError;
use crate::files::write_file;
use crate::run::{RunContext, Syntax, blank};

const FILE_NAME: &str = "~~rostf_imports.tf";

/// Writes an `import` block for each address and id. Returns false, and writes nothing, if the
/// engine would refuse one of the blocks although its `import` command accepts the address.
pub(super) fn add(context: &RunContext, imports: &[(&Address, &str)]) -> Result<bool, RunError> {
    let root = RootModule::read(context);
    let mut text = String::new();
    for &(address, id) in imports {
        if root.may_import(address) || !root.has_implied_provider(context, address) {
            return Ok(false);
        }
        let _ = writeln!(
            text,
            "import {{\n  to = {address}\n  id = {}\n}}",
            quote(id)
        );
    }
    let mut name = FILE_NAME.to_owned();
    while context.layout.workspace().join(&name).exists() {
        name.insert(0, '~');
    }
    write_file(&context.layout.workspace().join(name), text)?;
    Ok(true)
}

/// Overwrites the template's `import` blocks with spaces, so that the other code keeps its
/// position.
pub(super) fn remove(context: &RunContext) -> Result<(), RunError> {
    for (path, text, syntax) in context.configuration_files("") {
        let ranges = import_ranges(text, syntax);
        if ranges.is_empty() {
            continue;
        }
        let mut bytes = text.as_bytes().to_vec();
        for range in ranges {
            let blocks = &mut bytes[range];
            blank(blocks);
            if let (Syntax::Json, [first, .., last]) = (syntax, blocks) {
                (*first, *last) = (b'[', b']');
            }
        }
        write_file(&context.layout.workspace().join(path), bytes)?;
    }
    Ok(())
}

/// What decides whether an `import` block can be added to the root module.
#[derive(Default)]
struct RootModule {
    /// The text of its own `import` blocks.
    imports: String,
    /// The local names in its `required_providers`.
    providers: Vec<String>,
}

impl RootModule {
    fn read(context: &RunContext) -> Self {
        let mut root = Self::default();
        for (_, text, syntax) in context.configuration_files("") {
            let imports = import_ranges(text, syntax).into_iter();
            root.imports.extend(imports.map(|range| &text[range]));
            root.providers.extend(provider_names(text, syntax));
        }
        root
    }

    /// Whether one of the module's own blocks may have `address` as its target. The engine refuses
    /// a second block for one target. Keys are not compared, because they can be expressions.
    fn may_import(&self, address: &Address) -> bool {
        let resource = format!("{}.{}", address.resource_type(), address.name());
        let continues_name = |next: char| next.is_alphanumeric() || matches!(next, '_' | '-');
        let mut rests = self.imports.split(&resource).skip(1);
        rests.any(|rest| !rest.starts_with(continues_name))
    }

    /// An `import` block makes the root module require the provider whose local name is the first
    /// word of the resource type. Unless the root module gives that name a source, the engine looks
    /// for the provider in the `hashicorp` namespace, even if the resource uses another one.
    fn has_implied_provider(&self, context: &RunContext, address: &Address) -> bool {
        let kind = address.resource_type();
        let name = kind.split_once('_').map_or(kind, |(name, _)| name);
        let mut sources = context.template.providers().iter().map(|it| &it.source);
        name == "terraform"
            || self.providers.iter().any(|it| it == name)
            || sources.any(|it| (it.namespace(), it.name()) == ("hashicorp", name))
    }
}

fn parse(text: &str) -> Body {
    let mut sources = Sources::default();
    let id = sources.add_file("", text);
    hcl::parse(&sources, id).body
}

/// The position of each `import` block. In JSON, that of the value of each `import` property.
fn import_ranges(text: &str, syntax: Syntax) -> Vec<Range<usize>> {
    match syntax {
        _ if !text.contains("import") && !text.contains("\\u") => Vec::new(),
        Syntax::Native => (parse(text).blocks_of("import"))
            .map(|block| block.span.range())
            .collect(),
        Syntax::Json => {
            let range = |value: &str| {
                let start = value.as_ptr().addr() - text.as_ptr().addr();
                start..start + value.len()
            };
            json_blocks(text, "import").map(range).collect()
        }
    }
}

fn provider_names(text: &str, syntax: Syntax) -> Vec<String> {
    match syntax {
        Syntax::Native => {
            let names = |block: &Block| -> Vec<_> {
                let lists = block.body.blocks_of("required_providers");
                let entries = lists.flat_map(|list| &list.body.attributes);
                entries
                    .map(|entry| entry.name.as_str().to_owned())
                    .collect()
            };
            parse(text).blocks_of("terraform").flat_map(names).collect()
        }
        Syntax::Json => json_blocks(text, "terraform")
            .flat_map(|block| json_blocks(block, "required_providers"))
            .flat_map(json_properties)
            .map(|(name, _)| name)
            .collect(),
    }
}

/// The text of each value that has the name `kind` in a JSON body.
fn json_blocks<'a>(body: &'a str, kind: &'static str) -> impl Iterator<Item = &'a str> {
    let properties = json_properties(body).into_iter();
    properties.filter_map(move |(name, value)| (name == kind).then(|| value.get()))
}

/// The properties of a JSON body, which is an object or a list of objects.
fn json_properties(body: &str) -> Vec<(String, &RawValue)> {
    let objects = serde_json::from_str(body)
        .map(|object: Properties<'_>| vec![object])
        .or_else(|_| serde_json::from_str(body));
    (objects.into_iter().flatten().flat_map(|it| it.0)).collect()
}

/// The properties of a JSON object. A map would keep only the last property of each name, but
/// the engine reads them all.
struct Properties<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Properties<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Properties<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(property) = map.next_entry()? {
            self.0.push(property);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports(text: &str, syntax: Syntax) -> Vec<&str> {
        let ranges = import_ranges(text, syntax).into_iter();
        ranges.map(|range| &text[range]).collect()
    }

    #[test]
    fn every_spelling_of_an_import_block_is_found() {
        let native = "# import {}\nimport { id = \"}\" }\nlocals { import = 1 }";
        assert_eq!(imports(native, Syntax::Native), ["import { id = \"}\" }"]);
        for (json, expected) in [
            (
                r#"{"import": {"a": 1}, "import": [{}]}"#,
                &[r#"{"a": 1}"#, "[{}]"][..],
            ),
            (r#"[{"locals": {"import": 1}}, {"import": {}}]"#, &["{}"]),
            (r#"{"\u0069mport": {}}"#, &["{}"]),
            (r#"{"import": "#, &[]),
        ] {
            assert_eq!(imports(json, Syntax::Json), expected, "{json}");
        }
    }

    #[test]
    fn provider_names_are_read_in_both_syntaxes() {
        let native = "terraform {\n  required_providers {\n    a = {}\n  }\n}";
        assert_eq!(provider_names(native, Syntax::Native), ["a"]);
        let json = r#"{"terraform": [{"required_providers": {"b": {}}}]}"#;
        assert_eq!(provider_names(json, Syntax::Json), ["b"]);
    }
}
