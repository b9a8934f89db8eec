//! The messages of plugin protocol 5, with only the fields that the simulator uses.
//!
//! The structs are not generated, so that a build does not need `protoc`. The field tags are those
//! of the protocol.

use std::collections::BTreeMap;

use prost::Message;

#[derive(Message)]
pub(crate) struct Empty {}

#[derive(Message)]
pub(crate) struct DynamicValue {
    #[prost(bytes, tag = "1")]
    pub(crate) msgpack: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Diagnostic {
    #[prost(int32, tag = "1")]
    pub(crate) severity: i32,
    #[prost(string, tag = "2")]
    pub(crate) summary: String,
    #[prost(string, tag = "3")]
    pub(crate) detail: String,
    #[prost(message, tag = "4")]
    pub(crate) attribute: Option<AttributePath>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct AttributePath {
    #[prost(message, repeated, tag = "1")]
    pub(crate) steps: Vec<PathStep>,
}

/// Exactly one field is set.
#[derive(Clone, PartialEq, Message)]
pub(crate) struct PathStep {
    #[prost(string, optional, tag = "1")]
    pub(crate) name: Option<String>,
    #[prost(string, optional, tag = "2")]
    pub(crate) key: Option<String>,
    #[prost(int64, optional, tag = "3")]
    pub(crate) index: Option<i64>,
}

#[derive(PartialEq, Message)]
pub(crate) struct Schema {
    #[prost(uint64, tag = "1")]
    pub(crate) version: u64,
    #[prost(message, tag = "2")]
    pub(crate) block: Option<Block>,
}

#[derive(PartialEq, Message)]
pub(crate) struct Block {
    #[prost(message, repeated, tag = "2")]
    pub(crate) attributes: Vec<Attribute>,
    #[prost(message, repeated, tag = "3")]
    pub(crate) blocks: Vec<NestedBlock>,
}

#[derive(PartialEq, Message)]
pub(crate) struct Attribute {
    #[prost(string, tag = "1")]
    pub(crate) name: String,
    #[prost(string, tag = "2")]
    pub(crate) type_json: String,
    #[prost(bool, tag = "4")]
    pub(crate) required: bool,
    #[prost(bool, tag = "5")]
    pub(crate) optional: bool,
    #[prost(bool, tag = "6")]
    pub(crate) computed: bool,
    #[prost(bool, tag = "7")]
    pub(crate) sensitive: bool,
}

#[derive(PartialEq, Message)]
pub(crate) struct NestedBlock {
    #[prost(string, tag = "1")]
    pub(crate) name: String,
    #[prost(message, tag = "2")]
    pub(crate) block: Option<Block>,
    #[prost(int32, tag = "3")]
    pub(crate) nesting: i32,
    #[prost(uint64, tag = "4")]
    pub(crate) min_items: u64,
    #[prost(uint64, tag = "5")]
    pub(crate) max_items: u64,
}

#[derive(Message)]
pub(crate) struct SchemaResponse {
    #[prost(message, tag = "1")]
    pub(crate) provider: Option<Schema>,
    #[prost(btree_map = "string, message", tag = "2")]
    pub(crate) resources: BTreeMap<String, Schema>,
    #[prost(btree_map = "string, message", tag = "3")]
    pub(crate) data_sources: BTreeMap<String, Schema>,
}

/// Both the request and the response of `PrepareProviderConfig`.
#[derive(Message)]
pub(crate) struct ProviderConfig {
    #[prost(message, tag = "1")]
    pub(crate) config: Option<DynamicValue>,
    /// Only the response has these.
    #[prost(message, repeated, tag = "2")]
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Message)]
pub(crate) struct ConfigureRequest {
    #[prost(string, tag = "1")]
    pub(crate) terraform_version: String,
    #[prost(message, tag = "2")]
    pub(crate) config: Option<DynamicValue>,
}

/// The request to validate a configuration, to read a data source or to refresh a resource.
/// `object` is the state for a refresh, and otherwise the configuration.
#[derive(Message)]
pub(crate) struct ObjectRequest {
    #[prost(string, tag = "1")]
    pub(crate) type_name: String,
    #[prost(message, tag = "2")]
    pub(crate) object: Option<DynamicValue>,
    /// The object's private data. Only a refresh has it.
    #[prost(bytes = "vec", tag = "3")]
    pub(crate) private: Vec<u8>,
}

/// The response to a validation, and to `Configure`.
#[derive(Message)]
pub(crate) struct ValidateResponse {
    #[prost(message, repeated, tag = "1")]
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// The response to a state upgrade, a refresh or the read of a data source. Only a refresh sets
/// `private`.
#[derive(Message)]
pub(crate) struct StateResponse {
    #[prost(message, tag = "1")]
    pub(crate) state: Option<DynamicValue>,
    #[prost(message, repeated, tag = "2")]
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[prost(bytes, tag = "3")]
    pub(crate) private: Vec<u8>,
}

#[derive(Message)]
pub(crate) struct UpgradeRequest {
    #[prost(string, tag = "1")]
    pub(crate) type_name: String,
    #[prost(message, tag = "3")]
    pub(crate) raw_state: Option<RawState>,
}

#[derive(Message)]
pub(crate) struct RawState {
    #[prost(bytes, tag = "1")]
    pub(crate) json: Vec<u8>,
}

/// The request of both `PlanResourceChange` and `ApplyResourceChange`.
#[derive(Message)]
pub(crate) struct ChangeRequest {
    #[prost(string, tag = "1")]
    pub(crate) type_name: String,
    #[prost(message, tag = "2")]
    pub(crate) prior: Option<DynamicValue>,
    /// The engine's proposed new state when planning, or the planned state when applying.
    #[prost(message, tag = "3")]
    pub(crate) next: Option<DynamicValue>,
    #[prost(message, tag = "4")]
    pub(crate) config: Option<DynamicValue>,
    /// The private data of the prior state when planning, or of the plan when applying.
    #[prost(bytes = "vec", tag = "5")]
    pub(crate) private: Vec<u8>,
}

#[derive(Message)]
pub(crate) struct PlanResponse {
    #[prost(message, tag = "1")]
    pub(crate) planned: Option<DynamicValue>,
    #[prost(message, repeated, tag = "2")]
    pub(crate) requires_replace: Vec<AttributePath>,
    #[prost(bytes, tag = "3")]
    pub(crate) private: Vec<u8>,
    #[prost(message, repeated, tag = "4")]
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Makes the engine accept a plan that differs from the configuration, as a default does.
    #[prost(bool, tag = "5")]
    pub(crate) legacy_type_system: bool,
}

#[derive(Message)]
pub(crate) struct ApplyResponse {
    #[prost(message, tag = "1")]
    pub(crate) state: Option<DynamicValue>,
    #[prost(bytes, tag = "2")]
    pub(crate) private: Vec<u8>,
    #[prost(message, repeated, tag = "3")]
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[prost(bool, tag = "4")]
    pub(crate) legacy_type_system: bool,
}

#[derive(Message)]
pub(crate) struct ImportRequest {
    #[prost(string, tag = "1")]
    pub(crate) type_name: String,
    #[prost(string, tag = "2")]
    pub(crate) id: String,
}

#[derive(Message)]
pub(crate) struct ImportResponse {
    #[prost(message, repeated, tag = "1")]
    pub(crate) imported: Vec<Imported>,
}

#[derive(Message)]
pub(crate) struct Imported {
    #[prost(string, tag = "1")]
    pub(crate) type_name: String,
    #[prost(message, tag = "2")]
    pub(crate) state: Option<DynamicValue>,
    #[prost(bytes, tag = "3")]
    pub(crate) private: Vec<u8>,
}

impl PathStep {
    pub(crate) fn named(name: &str) -> Self {
        Self {
            name: Some(name.to_owned()),
            ..Self::default()
        }
    }

    pub(crate) fn indexed(index: i64) -> Self {
        Self {
            index: Some(index),
            ..Self::default()
        }
    }
}

impl Diagnostic {
    const ERROR: i32 = 1;
    const WARNING: i32 = 2;

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Self::ERROR
    }

    /// The summary and the detail, as one text.
    pub(crate) fn text(&self) -> String {
        match self.detail.is_empty() {
            true => self.summary.clone(),
            false => format!("{}: {}", self.summary, self.detail),
        }
    }

    pub(crate) fn warning(summary: &str, detail: String) -> Self {
        Self {
            severity: Self::WARNING,
            ..Self::error(summary, detail, &[])
        }
    }

    pub(crate) fn error(summary: impl Into<String>, detail: String, steps: &[PathStep]) -> Self {
        Self {
            severity: Self::ERROR,
            summary: summary.into(),
            detail,
            attribute: (!steps.is_empty()).then(|| AttributePath {
                steps: steps.to_vec(),
            }),
        }
    }
}
