//! The provider and resource settings that can access files or programs outside the Workspace.

use rostf_syntax::hcl::{Body, Expr};
use rostf_syntax::source::Span;

use self::Limit::{Forbidden, Group, Restricted};
use crate::base::builtin_blocks::{generated_type, iterator_of, with_escapes};
use crate::module::usage::Shadowed;
use crate::module::{Module, key_of};

enum Limit {
    Forbidden,
    /// The value must be a literal path inside the Workspace.
    Restricted,
    /// The setting is a block or an object that contains further limited settings.
    Group(Limits),
}

type Limits = &'static [(&'static str, Limit)];

const KUBERNETES: Limits = &[
    ("config_path", Restricted),
    ("config_paths", Forbidden),
    ("exec", Forbidden),
];

/// The limited settings of a provider. `name` is the last part of the provider's source.
fn provider_limits(name: &str) -> Limits {
    match name {
        "alicloud" => &[("shared_credentials_file", Restricted)],
        "aws" => &[
            (
                "assume_role_with_web_identity",
                Group(&[("web_identity_token_file", Restricted)]),
            ),
            ("custom_ca_bundle", Restricted),
            ("shared_config_files", Forbidden),
            ("shared_credentials_files", Forbidden),
        ],
        "azurerm" => &[
            ("client_id_file_path", Restricted),
            ("client_certificate_path", Restricted),
            ("client_secret_file_path", Restricted),
            ("oidc_token_file_path", Restricted),
        ],
        "fortios" => &[
            ("cabundlefile", Restricted),
            ("fmg_cabundlefile", Restricted),
        ],
        "fortimanager" => &[("cabundlefile", Restricted)],
        "helm" => &[
            ("kubernetes", Group(KUBERNETES)),
            ("plugins_path", Forbidden),
            ("registry_config_path", Forbidden),
            ("repository_config_path", Forbidden),
            ("repository_cache", Forbidden),
        ],
        "kubernetes" => KUBERNETES,
        _ => &[],
    }
}

fn resource_limits(type_name: &str) -> Limits {
    match type_name {
        "alicloud_file_crc64_checksum" => &[("filename", Restricted)],
        "helm_template" => &[
            ("repository_key_file", Restricted),
            ("repository_cert_file", Restricted),
            ("repository_ca_file", Restricted),
        ],
        _ => &[],
    }
}

/// One use of a limited setting in a module.
pub(super) enum Finding<'a> {
    Forbidden {
        setting: &'static str,
        name: Span,
        extent: Span,
    },
    Restricted {
        setting: &'static str,
        value: &'a Expr,
        shadowed: Shadowed,
    },
    /// A group of settings that is computed, so its keys cannot be checked.
    Opaque { group: &'static str, value: Span },
}

pub(super) fn find(module: &Module) -> Vec<Finding<'_>> {
    let mut search = Search::default();
    for block in module.written_of("provider") {
        if let Some(Ok(source)) = block
            .labels
            .first()
            .map(|name| module.provider_source(name))
        {
            search.body(&block.body, provider_limits(source.name()));
        }
    }
    for (_, block) in module.written_resources() {
        if let Some(type_name) = block.labels.first() {
            search.body(&block.body, resource_limits(type_name));
        }
    }
    search.found
}

#[derive(Default)]
struct Search<'a> {
    found: Vec<Finding<'a>>,
    /// The iterator names of the enclosing `dynamic` blocks.
    iterators: Vec<&'a str>,
}

impl<'a> Search<'a> {
    fn body(&mut self, body: &'a Body, limits: Limits) {
        for entry @ (setting, limit) in limits {
            for body in with_escapes(body) {
                if let Some(argument) = body.attribute(setting) {
                    self.argument(entry, argument.name.span, &argument.value);
                }
                for block in body
                    .blocks
                    .iter()
                    .filter(|block| generated_type(block) == *setting)
                {
                    match limit {
                        Forbidden => {
                            let (name, extent) = (block.kind.span, block.span);
                            self.found.push(Finding::Forbidden {
                                setting,
                                name,
                                extent,
                            });
                        }
                        Group(limits) if block.kind.as_str() == "dynamic" => {
                            self.iterators.push(iterator_of(block));
                            block
                                .body
                                .blocks
                                .iter()
                                .for_each(|it| self.body(&it.body, limits));
                            self.iterators.pop();
                        }
                        Group(limits) => self.body(&block.body, limits),
                        Restricted => {}
                    }
                }
            }
        }
    }

    fn argument(&mut self, (setting, limit): &(&'static str, Limit), name: Span, value: &'a Expr) {
        let finding = match limit {
            Forbidden => Finding::Forbidden {
                setting,
                name,
                extent: name.to(value.span),
            },
            Restricted => Finding::Restricted {
                setting,
                value,
                shadowed: Shadowed::by(&self.iterators),
            },
            Group(limits) => match self.object(value, limits) {
                Some(()) => return,
                None => Finding::Opaque {
                    group: setting,
                    value: value.span,
                },
            },
        };
        self.found.push(finding);
    }

    /// Searches an object literal. Returns `None` unless `value` is an object literal whose keys
    /// are all constant.
    fn object(&mut self, value: &'a Expr, limits: Limits) -> Option<()> {
        let items = value.without_parentheses().as_object()?;
        let keys: Vec<_> = items.iter().map(key_of).collect::<Option<_>>()?;
        for (item, key) in items.iter().zip(keys) {
            if let Some(entry) = limits.iter().find(|(setting, _)| *setting == key) {
                self.argument(entry, item.key.span(), &item.value);
            }
        }
        Some(())
    }
}
