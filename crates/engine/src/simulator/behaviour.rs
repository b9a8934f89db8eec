//! What a user has asked to go differently in a simulation. Stacks store it as JSON.

use std::fmt;
use std::str::FromStr;

use rostf_template::ResourceMode;
use rostf_template::syntax::hcl::is_identifier;
use serde::{Deserialize, Serialize};

use crate::address::Address;

/// Exceptions to the general rules of a simulation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SimulatedBehaviour {
    /// Computed values that are given rather than made up. The last that applies wins.
    pub fixed: Vec<FixedValue>,
    /// What fails.
    pub faults: Vec<InjectedFailure>,
    /// What takes time.
    pub delays: Vec<Delay>,
}

/// The value of a computed attribute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixedValue {
    /// Whose attribute.
    pub selector: Selector,
    /// Its name.
    pub attribute: String,
    /// The text itself for a string, and JSON for any other type.
    pub value: String,
}

/// A step that the simulated cloud refuses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InjectedFailure {
    /// For which objects.
    pub selector: Selector,
    /// `None` for creating and updating a resource, or for reading a data source.
    pub step: Option<ProviderCall>,
}

/// The time that each step of an object takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delay {
    /// For which objects.
    pub selector: Selector,
    /// How long.
    pub milliseconds: u64,
}

/// Something that a provider does in its cloud.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProviderCall {
    /// Makes a resource.
    Create,
    /// Changes one in place.
    Update,
    /// Removes one.
    Delete,
    /// Reads a data source.
    Read,
}

/// Every object of a type (`aws_vpc`, `data.aws_region`), or those at an address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Selector {
    /// By type.
    Type(ResourceMode, String),
    /// A block, or one of its instances. The address has no key on a module.
    Address(Address),
}

impl SimulatedBehaviour {
    /// The selector of each entry.
    pub fn selectors(&self) -> impl Iterator<Item = &Selector> {
        (self.fixed.iter().map(|it| &it.selector))
            .chain(self.faults.iter().map(|it| &it.selector))
            .chain(self.delays.iter().map(|it| &it.selector))
    }
}

impl Selector {
    /// The type of the objects that it selects.
    pub fn selected_type(&self) -> (ResourceMode, &str) {
        match self {
            Self::Type(mode, name) => (*mode, name),
            Self::Address(it) if it.is_managed() => (ResourceMode::Managed, it.resource_type()),
            Self::Address(it) => (ResourceMode::Data, it.resource_type()),
        }
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.strip_prefix("data.") {
            Some(name) if is_identifier(name) => {
                return Ok(Self::Type(ResourceMode::Data, name.to_owned()));
            }
            None if is_identifier(text) => {
                return Ok(Self::Type(ResourceMode::Managed, text.to_owned()));
            }
            _ => {}
        }
        let address = text.parse::<Address>().map_err(|error| error.to_string())?;
        if address.block().with_key(address.key().cloned()) != address {
            return Err(format!(
                "`{text}` has a key on a module; remove the key, and the selector applies to every instance of the module"
            ));
        }
        Ok(Self::Address(address))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(ResourceMode::Managed, name) => f.write_str(name),
            Self::Type(ResourceMode::Data, name) => write!(f, "data.{name}"),
            Self::Address(address) => address.fmt(f),
        }
    }
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Selector> for String {
    fn from(selector: Selector) -> Self {
        selector.to_string()
    }
}

impl fmt::Display for ProviderCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::Read => "read",
        })
    }
}
