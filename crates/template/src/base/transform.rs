//! The `Transform` section: which engine, at which minor version, a template is written for.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::parse_error::{ParseError, serde_as_text};
use crate::base::version::Version;

/// The product that an engine belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Product {
    /// HashiCorp Terraform.
    Terraform,
    /// OpenTofu.
    OpenTofu,
}

impl Product {
    /// The registry that this product assumes for an address without a host.
    #[doc(hidden)]
    pub fn registry_host(self) -> &'static str {
        match self {
            Self::Terraform => "registry.terraform.io",
            Self::OpenTofu => "registry.opentofu.org",
        }
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Terraform => "Terraform",
            Self::OpenTofu => "OpenTofu",
        })
    }
}

/// One of the values that a template's `Transform` may have.
///
/// Transforms are ordered from oldest to newest. OpenTofu 1.6 is a fork of Terraform 1.5, so a
/// later Transform has the language features of every earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Transform {
    minor: (u64, u64),
    last_patch: u64,
    name: &'static str,
}

impl Transform {
    pub(crate) const V0_12: Self = Self::new("Aliyun::Terraform-v0.12", (0, 12), 31);
    pub(crate) const V0_15: Self = Self::new("Aliyun::Terraform-v0.15", (0, 15), 5);
    pub(crate) const V1_0: Self = Self::new("Aliyun::Terraform-v1.0", (1, 0), 11);
    pub(crate) const V1_1: Self = Self::new("Aliyun::Terraform-v1.1", (1, 1), 9);
    pub(crate) const V1_2: Self = Self::new("Aliyun::Terraform-v1.2", (1, 2), 9);
    pub(crate) const V1_3: Self = Self::new("Aliyun::Terraform-v1.3", (1, 3), 10);
    pub(crate) const V1_4: Self = Self::new("Aliyun::Terraform-v1.4", (1, 4), 7);
    pub(crate) const V1_5: Self = Self::new("Aliyun::Terraform-v1.5", (1, 5), 7);
    pub(crate) const V1_6: Self = Self::new("Aliyun::OpenTofu-v1.6", (1, 6), 3);
    pub(crate) const V1_7: Self = Self::new("Aliyun::OpenTofu-v1.7", (1, 7), 10);
    pub(crate) const V1_8: Self = Self::new("Aliyun::OpenTofu-v1.8", (1, 8), 11);

    /// Every Transform, oldest first.
    pub const ALL: [Self; 11] = [
        Self::V0_12,
        Self::V0_15,
        Self::V1_0,
        Self::V1_1,
        Self::V1_2,
        Self::V1_3,
        Self::V1_4,
        Self::V1_5,
        Self::V1_6,
        Self::V1_7,
        Self::V1_8,
    ];

    const fn new(name: &'static str, minor: (u64, u64), last_patch: u64) -> Self {
        Self {
            minor,
            last_patch,
            name,
        }
    }

    /// The value as it is written in a template, such as `Aliyun::Terraform-v1.5`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether the engine is Terraform or OpenTofu.
    pub fn product(self) -> Product {
        if self >= Self::V1_6 {
            Product::OpenTofu
        } else {
            Product::Terraform
        }
    }

    /// The engine's major and minor version.
    pub fn minor(self) -> (u64, u64) {
        self.minor
    }

    /// Whether a stack on this Transform may be updated with a template on `next`.
    pub fn may_change_to(self, next: Self) -> bool {
        let both_stable = self >= Self::V1_0 && next >= Self::V1_0;
        self == next || (both_stable && self.product() == next.product())
    }

    /// Whether `*.tofu` files are configuration files. If not, they are data files.
    pub fn reads_tofu_files(self) -> bool {
        self >= Self::V1_8
    }

    /// Every release of this minor version, oldest first.
    #[doc(hidden)]
    pub fn releases(self) -> impl Iterator<Item = Version> {
        let (major, minor) = self.minor;
        (0..=self.last_patch).map(move |patch| Version::new(major, minor, patch))
    }

    /// The engine's name for messages, such as `Terraform 1.5`.
    pub fn engine(self) -> String {
        format!("{} {}.{}", self.product(), self.minor.0, self.minor.1)
    }
}

impl FromStr for Transform {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let known = Self::ALL.into_iter().find(|known| known.name == text);
        known.ok_or_else(|| {
            ParseError::new(
                text,
                "a Transform",
                "expected a name like `Aliyun::Terraform-v1.5`",
            )
        })
    }
}

impl fmt::Display for Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

serde_as_text!(Transform);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_product_and_version() {
        for transform in Transform::ALL {
            let (major, minor) = transform.minor();
            let name = format!("Aliyun::{}-v{major}.{minor}", transform.product());
            assert_eq!(name.parse(), Ok(transform));
        }
        assert!(Transform::ALL.is_sorted());
        assert!("Aliyun::Terraform-v1.6".parse::<Transform>().is_err());
    }

    #[test]
    fn changes_stay_within_a_stable_product() {
        let choices = Transform::ALL.map(|from| {
            Transform::ALL
                .iter()
                .filter(|to| from.may_change_to(**to))
                .count()
        });
        assert_eq!(choices, [1, 1, 6, 6, 6, 6, 6, 6, 3, 3, 3]);
        assert!(!Transform::V1_5.may_change_to(Transform::V1_6));
    }
}
