//! The addresses of providers and of registry modules.

mod provider;
mod registry_module;

pub use self::provider::ProviderSource;
pub use self::registry_module::RegistryModule;

/// The registry that ROS uses. It is the only host that the default policy allows.
pub(crate) const PUBLIC_REGISTRY: &str = "registry.terraform.io";

const MAX_NAME_LENGTH: usize = 255;

/// Whether `text` is valid as one part of an address. The test is strict because parts become
/// folder names and URL segments.
fn is_name(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.len() <= MAX_NAME_LENGTH
        && bytes.first().is_some_and(u8::is_ascii_alphanumeric)
        && bytes.last().is_some_and(u8::is_ascii_alphanumeric)
        && (bytes.iter()).all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
}

/// Whether `text` is a host name that contains a dot, with an optional port.
fn is_host(text: &str) -> bool {
    let (name, port) = text.split_once(':').unwrap_or((text, "443"));
    name.len() <= MAX_NAME_LENGTH
        && name.contains('.')
        && name.split('.').all(is_name)
        && is_name(port)
}
