use std::collections::HashSet;

use super::split_path;
use crate::base::transform::Transform;

/// Whether a file's suffix says that it is written in HCL.
pub fn is_hcl_file(name: &str) -> bool {
    [".tf", ".tofu", ".tfvars"]
        .iter()
        .any(|suffix| name.ends_with(suffix))
}

/// Whether engines load variable values from a file with this name without being told to.
pub fn is_values_file(path: &str) -> bool {
    split_path(path).1 == "terraform.tfvars" || path.ends_with(".auto.tfvars")
}

/// Whether this is a `*.debug.tf` file, which ROS never gives to an engine.
pub fn is_debug_file(path: &str) -> bool {
    path.ends_with(".debug.tf")
}

/// Whether the name makes this an HCL configuration file for an engine. `reads_tofu` says whether
/// the engine reads `*.tofu` files.
pub fn is_configuration_file(path: &str, reads_tofu: bool) -> bool {
    matches!(
        FileRole::for_engine(std::iter::once(path), reads_tofu)[..],
        [FileRole::Configuration { .. }]
    )
}

/// How a file is used, as decided by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileRole {
    /// A configuration file of the module in the same folder.
    Configuration { is_override: bool },
    /// A possible configuration file that cannot be checked: a `.tf.json`, or a `.tofu` when the
    /// Transform is invalid. What it declares is unknown.
    Unreadable,
    /// `terraform.tfvars` or `*.auto.tfvars`.
    Values { is_auto: bool },
    /// Never given to an engine: a `*.debug.tf`, or a `.tf` that a `.tofu` replaces.
    Ignored,
    /// Any other file.
    Data,
}

impl FileRole {
    /// The roles of a Workspace's paths, in order.
    pub(super) fn assign<'a>(
        paths: impl Iterator<Item = &'a str> + Clone,
        transform: Option<Transform>,
    ) -> Vec<Self> {
        let reads_tofu = transform.is_some_and(Transform::reads_tofu_files);
        let roles = Self::for_engine(paths.clone(), reads_tofu);
        let for_ros = |(path, role): (&str, Self)| {
            if is_debug_file(path) {
                Self::Ignored
            } else if transform.is_none() && path.ends_with(".tofu") {
                Self::Unreadable
            } else {
                role
            }
        };
        paths.zip(roles).map(for_ros).collect()
    }

    /// The roles that an engine gives these paths, in order.
    pub(crate) fn for_engine<'a>(
        paths: impl Iterator<Item = &'a str> + Clone,
        reads_tofu: bool,
    ) -> Vec<Self> {
        let tofu_stem = |path: &'a str| path.strip_suffix(".tofu").filter(|_| reads_tofu);
        let replaced: HashSet<&str> = paths.clone().filter_map(tofu_stem).collect();
        let role = |path: &'a str| {
            let name = split_path(path).1;
            if is_values_file(name) {
                return Self::Values {
                    is_auto: name != "terraform.tfvars",
                };
            }
            // Engines ignore hidden files.
            if name.starts_with('.') {
                return Self::Data;
            }
            match (path.strip_suffix(".tf"), tofu_stem(path)) {
                (Some(stem), _) if replaced.contains(stem) => Self::Ignored,
                (Some(stem), _) | (_, Some(stem)) => {
                    let stem = split_path(stem).1;
                    let is_override = stem == "override" || stem.ends_with("_override");
                    Self::Configuration { is_override }
                }
                _ if name.ends_with(".tf.json") => Self::Unreadable,
                _ if reads_tofu && name.ends_with(".tofu.json") => Self::Unreadable,
                _ => Self::Data,
            }
        };
        paths.map(role).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_configuration_file_is_visible_and_has_a_suffix_that_the_engine_reads() {
        for (path, for_terraform, for_tofu) in [
            ("m/a.tf", true, true),
            ("a.debug.tf", true, true),
            ("a.tofu", false, true),
            ("m/.a.tf", false, false),
            ("a.tf.json", false, false),
            ("terraform.tfvars", false, false),
        ] {
            assert_eq!(is_configuration_file(path, false), for_terraform, "{path}");
            assert_eq!(is_configuration_file(path, true), for_tofu, "{path}");
        }
    }
}
