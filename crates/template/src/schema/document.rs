//! Reads the output of `providers schema -json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::packed::{Key, Packed};
use super::{ProviderSchema, SchemaError, TypeSchema};
use crate::base::address::ProviderSource;
use crate::module::ResourceMode;

#[derive(Deserialize)]
struct Document {
    format_version: String,
    #[serde(default)]
    provider_schemas: BTreeMap<String, Provider>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Provider {
    provider: TypeSchema,
    resource_schemas: BTreeMap<String, TypeSchema>,
    data_source_schemas: BTreeMap<String, TypeSchema>,
}

pub(super) fn parse(json: &[u8]) -> Result<Vec<ProviderSchema>, SchemaError> {
    let text = rostf_syntax::source::decode(json).map_err(SchemaError::Encoding)?;
    let document: Document = serde_json::from_str(text).map_err(SchemaError::Json)?;
    let format = document.format_version;
    if !matches!(format.split('.').next(), Some("0" | "1")) {
        return Err(SchemaError::Document(format!(
            "its format, {format}, is not 0 or 1"
        )));
    }
    let providers = document.provider_schemas.into_iter();
    providers
        .map(|(source, provider)| {
            let source: ProviderSource = source.parse().map_err(SchemaError::ProviderSource)?;
            Ok(ProviderSchema::new(source, None, provider.pack()?))
        })
        .collect()
}

impl Provider {
    fn pack(self) -> Result<Packed, SchemaError> {
        let mut types = BTreeMap::from([(Key::configuration(), self.provider)]);
        for (mode, schemas) in [
            (ResourceMode::Managed, self.resource_schemas),
            (ResourceMode::Data, self.data_source_schemas),
        ] {
            for (name, schema) in schemas {
                if !rostf_syntax::hcl::is_identifier(&name) {
                    return Err(SchemaError::Document(format!(
                        "{name:?} cannot name a type"
                    )));
                }
                types.insert(Key::of(mode, &name), schema);
            }
        }
        Ok(Packed::new(&types))
    }
}
