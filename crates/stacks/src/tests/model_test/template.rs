//! The templates that the test deploys.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use rostf_engine::Address;

/// The names of the resource blocks that a template can have.
pub(super) const BLOCK_NAMES: [&str; 4] = ["a", "b", "c", COUNTED_BLOCK];

/// The block that has a `count`.
pub(super) const COUNTED_BLOCK: &str = "node";

#[derive(Clone, Default, PartialEq)]
pub(super) struct TemplateModel {
    pub(super) blocks: BTreeMap<&'static str, Block>,
    /// The `count` of [`COUNTED_BLOCK`].
    pub(super) count: u8,
    /// The id in each `import` block.
    pub(super) imports: BTreeMap<Address, String>,
    /// Whether the engine knows that the password is a secret. Otherwise only `NoEcho` says so.
    pub(super) password_is_sensitive: bool,
}

/// A resource block.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Block {
    pub(super) zone: u8,
    pub(super) lifecycle: Lifecycle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Lifecycle {
    #[default]
    Normal,
    CreateBeforeDestroy,
    PreventDestroy,
}

pub(super) fn address(name: &str, index: u8) -> Address {
    let address = match name {
        COUNTED_BLOCK => format!("terraform_data.{name}[{index}]"),
        _ => format!("terraform_data.{name}"),
    };
    address.parse().unwrap()
}

impl TemplateModel {
    /// Each resource instance, with its block.
    pub(super) fn instances(&self) -> BTreeMap<Address, Block> {
        let instances = self.blocks.iter().flat_map(|(&name, &block)| {
            let count = if name == COUNTED_BLOCK { self.count } else { 1 };
            (0..count).map(move |index| (address(name, index), block))
        });
        instances.collect()
    }

    pub(super) fn prevents_destroy(&self, address: &Address) -> bool {
        let block = self.blocks.get(address.name());
        block.is_some_and(|block| block.lifecycle == Lifecycle::PreventDestroy)
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        self.write_text(&mut text).unwrap();
        text
    }

    fn write_text(&self, out: &mut String) -> fmt::Result {
        let sensitive = self.password_is_sensitive;
        write!(
            out,
            r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  release: {{Type: String}}
  password: {{Type: String, NoEcho: true}}
Workspace:
  main.tf: |
    variable "release" {{}}
    variable "password" {{ sensitive = {sensitive} }}
    output "release" {{ value = var.release }}
    output "login" {{
      value = "admin:${{var.password}}"
      sensitive = {sensitive}
    }}
"#
        )?;
        for (&name, block) in &self.blocks {
            writeln!(out, r#"    resource "terraform_data" "{name}" {{"#)?;
            if name == COUNTED_BLOCK {
                writeln!(out, "      count = {}", self.count)?;
            }
            writeln!(out, r#"      input = "${{var.release}} ${{var.password}}""#)?;
            writeln!(out, "      triggers_replace = {}", block.zone)?;
            let setting = match block.lifecycle {
                Lifecycle::Normal => None,
                Lifecycle::CreateBeforeDestroy => Some("create_before_destroy"),
                Lifecycle::PreventDestroy => Some("prevent_destroy"),
            };
            if let Some(setting) = setting {
                writeln!(out, "      lifecycle {{ {setting} = true }}")?;
            }
            writeln!(out, "    }}")?;
        }
        for (to, id) in &self.imports {
            writeln!(
                out,
                "    import {{\n      to = {to}\n      id = {id:?}\n    }}"
            )?;
        }
        Ok(())
    }
}

/// One line, for the list of steps that a failure prints.
impl fmt::Debug for TemplateModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_list();
        for (address, block) in self.instances() {
            list.entry(&format_args!(
                "{address} zone {} {:?}",
                block.zone, block.lifecycle
            ));
        }
        for (to, id) in &self.imports {
            list.entry(&format_args!("import {id} to {to}"));
        }
        if self.password_is_sensitive {
            list.entry(&format_args!("sensitive password"));
        }
        list.finish()
    }
}
