//! The resource attributes that hold secrets, known by their names.

use serde_json::Value;

/// In the providers that rostf knows, attributes whose names have these suffixes hold secrets.
const SECRET_SUFFIXES: [&str; 12] = [
    "password",
    "passphrase",
    "secret",
    "secret_key",
    "secret_data",
    "secret_string",
    "private_key",
    "private_key_openssh",
    "private_key_pem",
    "private_key_pem_pkcs8",
    "auth_token",
    "access_token",
];

/// Whether an attribute with this name holds a secret, in any type of resource.
pub fn has_secret_suffix(name: &str) -> bool {
    SECRET_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

/// The attributes of a resource type that hold secrets although their names do not show it.
pub fn secret_attributes(resource_type: &str) -> &'static [&'static str] {
    match resource_type {
        "random_password" => &["result", "bcrypt_hash"],
        "random_bytes" => &["base64", "hex"],
        "kubernetes_secret" | "kubernetes_secret_v1" => &["data", "binary_data"],
        "aws_ssm_parameter" | "azurerm_key_vault_secret" | "alicloud_oos_secret_parameter" => {
            &["value"]
        }
        _ => &[],
    }
}

/// The value inside `{"value": …, "type": …}`. A state file has this form for an attribute that
/// accepts any type, such as the `input` of `terraform_data`.
pub fn inside_typed_value(attribute: &Value) -> Option<&Value> {
    let members = attribute.as_object().filter(|members| members.len() == 2)?;
    let is_type = match members.get("type")? {
        Value::String(name) => matches!(name.as_str(), "string" | "number" | "bool"),
        kind => kind[0].is_string(),
    };
    members.get("value").filter(|_| is_type)
}
