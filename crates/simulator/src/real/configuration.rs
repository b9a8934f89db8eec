//! Builds the configuration that the real provider gets in place of the template's own.
//!
//! The template's `provider` block may have real keys, name files or assume a role. So only the
//! region and the settings for tags are copied, because they can change a plan.

use rostf_template::schema::{Block, ValueType};

use crate::generate::{Cloud, Seed};
use crate::protocol::messages::ConfigureRequest;
use crate::value::Value;

/// The engine version that the provider is told. Some providers refuse an old or a missing one.
const TERRAFORM_VERSION: &str = "1.5.7";

const MADE_UP_KEY: &str = "simulated";

/// Old providers do not mark their credentials as sensitive, so the names are used too.
const SECRET_WORDS: [&str; 4] = ["key", "password", "secret", "token"];

pub(crate) fn offline_configuration(block: &Block, written: &Value, cloud: &Cloud) -> Value {
    let mut config = Value::empty_block(block);
    for (name, attribute) in block.attributes.iter().filter(|(_, it)| !it.deprecated) {
        let text = match (name.as_str(), attribute.value_type()) {
            // By convention, these arguments turn off the checks that call the cloud.
            (_, ValueType::Bool) if name.starts_with("skip_") => {
                config.replace(name, Value::Bool(true));
                continue;
            }
            (_, kind) if kind != ValueType::String => continue,
            _ if name.starts_with("skip_") => "true",
            ("region", _) => cloud.region(),
            ("account_id", _) => cloud.account_id(),
            ("access_key" | "secret_key", _) => MADE_UP_KEY,
            _ if attribute.required => MADE_UP_KEY,
            _ => continue,
        };
        config.replace(name, Value::String(text.to_owned()));
    }
    let names = block.attributes.keys().chain(block.blocks.keys());
    for name in names.filter(|name| name.ends_with("_tags") || name.ends_with("_labels")) {
        config.replace(name, written.get(name).clone());
    }
    config
}

pub(super) fn configure_request(configuration: &Value) -> ConfigureRequest {
    ConfigureRequest {
        terraform_version: TERRAFORM_VERSION.to_owned(),
        config: configuration.to_message(),
    }
}

pub(super) fn digest(configuration: &Value) -> String {
    Seed::new("").with_value(configuration).hex(16)
}

/// The template's `provider` block for validation, with its credentials unknown.
pub(crate) fn without_secrets(block: &Block, written: &Value) -> Value {
    let mut config = written.clone();
    for (name, attribute) in &block.attributes {
        let is_secret = attribute.sensitive || SECRET_WORDS.iter().any(|it| name.contains(it));
        if is_secret && *written.get(name) != Value::Null {
            config.replace(name, Value::unknown());
        }
    }
    for (name, nested) in &block.blocks {
        let clean = |it| without_secrets(&nested.block, it);
        let blocks = match written.get(name) {
            Value::List(elements) => Value::List(elements.iter().map(clean).collect()),
            single => clean(single),
        };
        config.replace(name, blocks);
    }
    config
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_tags_of_the_template_reach_the_provider() {
        let text = json!({"type": "string", "optional": true});
        let block: Block = serde_json::from_value(json!({"attributes": {
            "access_key": text, "token": text, "region": text, "default_tags": text,
            "skip_checks": {"type": "bool", "optional": true},
        }}))
        .unwrap();
        let value = |json| Value::from_json(&json, &block.value_type()).unwrap();
        let written = value(json!({"access_key": "real", "token": "real", "default_tags": "a"}));
        assert_eq!(
            offline_configuration(&block, &written, &Cloud::new("eu-west-1", "")),
            value(json!({
                "access_key": "simulated", "region": "eu-west-1", "default_tags": "a",
                "skip_checks": true,
            }))
        );
    }
}
