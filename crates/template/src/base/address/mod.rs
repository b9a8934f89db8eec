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
    let edge = |c: char| c.is_ascii_alphanumeric();
    text.len() <= MAX_NAME_LENGTH
        && text.starts_with(edge)
        && text.ends_with(edge)
        && text.chars().all(|c| edge(c) || c == '-' || c == '_')
}

/// Whether `text` is a host name that contains a dot, with an optional port.
fn is_host(text: &str) -> bool {
    let (name, port) = text.split_once(':').unwrap_or((text, "443"));
    name.len() <= MAX_NAME_LENGTH
        && name.contains('.')
        && name.split('.').all(is_name)
        && is_name(port)
}
