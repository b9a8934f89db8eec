//! The values, failures and delays that a user configures for a simulation. Stacks store these
//! types as JSON.

use std::fmt;
use std::str::FromStr;

use rostf_template::ResourceMode;
use rostf_template::syntax::hcl::is_identifier;
use serde::{Deserialize, Serialize};

use crate::address::Address;

/// Changes to the default behaviour of the simulator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SimulatedBehaviour {
    /// Values for computed attributes, used instead of generated values. If several entries match,
    /// the last one is used.
    pub fixed: Vec<FixedValue>,
    /// The provider calls that fail.
    pub faults: Vec<InjectedFailure>,
    /// The provider calls that are delayed.
    pub delays: Vec<Delay>,
}

/// A user-supplied value for a computed attribute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixedValue {
    /// The objects that get the value.
    pub selector: Selector,
    /// The name of the attribute.
    pub attribute: String,
    /// The value: plain text for a string attribute, and JSON for any other type.
    pub value: String,
}

/// A provider call that the simulator fails on purpose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InjectedFailure {
    /// The objects for which the call fails.
    pub selector: Selector,
    /// The call that fails. `None` means create and update for a resource, and read for a data
    /// source.
    pub step: Option<ProviderCall>,
}

/// A delay that the simulator adds to each provider call for an object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delay {
    /// The objects whose calls are delayed.
    pub selector: Selector,
    /// The length of the delay.
    pub milliseconds: u64,
}

/// A kind of call that an engine makes to a provider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProviderCall {
    /// Create a resource.
    Create,
    /// Update a resource in place.
    Update,
    /// Delete a resource.
    Delete,
    /// Read a data source.
    Read,
}

/// Selects objects by type, such as `aws_vpc` or `data.aws_region`, or by address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Selector {
    /// All objects of one type.
    Type(ResourceMode, String),
    /// All instances of one block, or a single instance. The module calls in the address have no
    /// instance keys.
    Address(Address),
}

impl SimulatedBehaviour {
    /// Returns the selectors of all fixed values, failures and delays.
    pub fn selectors(&self) -> impl Iterator<Item = &Selector> {
        (self.fixed.iter().map(|it| &it.selector))
            .chain(self.faults.iter().map(|it| &it.selector))
            .chain(self.delays.iter().map(|it| &it.selector))
    }
}

impl Selector {
    /// Returns the mode and type of the selected objects.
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
                "`{text}` has a key on a module; remove the key, and the selector applies \
                 to every instance of the module"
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
