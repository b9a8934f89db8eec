//! Parses and edits version 4 of the state format, which all engines since Terraform 0.12 write.

use std::collections::{BTreeMap, BTreeSet};

use rostf_template::TerraformOutput;
use serde_json::Value;

use super::{Instance, Parsed, StateError, StateOutput, id_of};
use crate::address::{Address, Key};
use crate::json::{self, DeepParts};
use crate::marks::{Marks, children, path_step};

const FORMAT_VERSION: u64 = 4;

/// A JSON document whose `version` is the supported one. Its other fields are not validated yet.
pub(super) struct Document(Value);

impl Document {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, StateError> {
        if bytes.trim_ascii().is_empty() {
            return Err(StateError::Empty);
        }
        if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
            return Err(StateError::Utf16);
        }
        let json: Value = json::from_slice(bytes).map_err(|error| StateError::Syntax {
            line: error.line(),
            column: error.column(),
        })?;
        match json["version"].as_u64() {
            Some(FORMAT_VERSION) => Ok(Self(json)),
            Some(other) => Err(StateError::Version(other)),
            None if json.get("encrypted_data").is_some() => Err(StateError::Encrypted),
            None if json.get("format_version").is_some() => Err(shape_error(
                "it is the output of `show -json`; use `state pull` to get the state file",
            )),
            None => Err(shape_error("it has no `version`")),
        }
    }

    pub(super) fn into_parsed(mut self, bytes: Vec<u8>) -> Result<Parsed, StateError> {
        let json = &mut self.0;
        let mut state = Parsed {
            bytes,
            lineage: text(json, "lineage")?.to_owned(),
            serial: json["serial"]
                .as_u64()
                .ok_or_else(|| shape_error("it has no `serial`"))?,
            instances: Vec::new(),
            deposed: Vec::new(),
            outputs: outputs(json),
            providers: BTreeSet::new(),
            sensitive_values: BTreeSet::new(),
        };
        for (name, output) in &state.outputs {
            let is_plain = TerraformOutput::forwards_plain_value(name, &output.value);
            Marks::whole(output.sensitive && !is_plain)
                .collect(&output.value, &mut state.sensitive_values);
        }
        for resource in objects(json, "resources")? {
            let block = block_address(resource)?;
            state
                .providers
                .extend(provider_source(text(resource, "provider")?));
            for object in objects(resource, "instances")? {
                let instance = instance(&block, object)?;
                instance
                    .sensitive
                    .collect(&instance.attributes, &mut state.sensitive_values);
                if object.get("deposed").is_some() {
                    state.deposed.push(instance);
                } else if block.is_managed() {
                    state.instances.push(instance);
                }
            }
        }
        state.instances.sort_by(|a, b| a.address.cmp(&b.address));
        Ok(state)
    }
}

/// Returns a copy of a state file with a new serial. `keep` is called for each object. It may
/// modify the object, and returns false to remove it.
pub(super) fn edit(
    bytes: &[u8],
    serial: u64,
    mut keep: impl FnMut(&Address, &mut Value) -> bool,
) -> Option<Vec<u8>> {
    let mut deep = DeepParts::default();
    let mut json = deep.parse(bytes).ok()?;
    json["serial"] = serial.into();
    if let Some(Value::Array(resources)) = json.get_mut("resources") {
        resources.retain_mut(|resource| {
            let block = block_address(resource);
            let (Ok(block), Some(Value::Array(objects))) = (block, resource.get_mut("instances"))
            else {
                return true;
            };
            objects.retain_mut(|object| {
                instance_address(&block, object).is_ok_and(|address| keep(&address, object))
            });
            !objects.is_empty()
        });
    }
    deep.write(&json).ok()
}

/// Returns a copy of the state file `bytes` that also has the objects of the state file `added`.
pub(super) fn merge(bytes: &[u8], added: &[u8]) -> Option<Vec<u8>> {
    let mut deep = DeepParts::default();
    let (mut json, mut added) = (deep.parse(bytes).ok()?, deep.parse(added).ok()?);
    let mut resources = objects(&mut json, "resources").ok()?.to_vec();
    for resource in objects(&mut added, "resources").ok()? {
        let block = block_address(resource).ok();
        match resources
            .iter_mut()
            .find(|it| block_address(it).ok() == block)
        {
            Some(existing) => {
                let own = objects(existing, "instances").ok()?;
                let all = [own, objects(resource, "instances").ok()?].concat();
                existing["instances"] = all.into();
            }
            None => resources.push(resource.take()),
        }
    }
    json["resources"] = resources.into();
    deep.write(&json).ok()
}

fn shape_error(reason: impl Into<String>) -> StateError {
    StateError::Shape(reason.into())
}

fn text<'a>(object: &'a Value, key: &str) -> Result<&'a str, StateError> {
    object[key]
        .as_str()
        .ok_or_else(|| shape_error(format!("a `{key}` is missing or is not a string")))
}

/// Returns the list of objects under `key`. A missing list is treated as empty.
fn objects<'a>(owner: &'a mut Value, key: &str) -> Result<&'a mut [Value], StateError> {
    match owner.get_mut(key) {
        None | Some(Value::Null) => Ok(&mut []),
        Some(Value::Array(items)) if items.iter().all(Value::is_object) => Ok(items),
        Some(_) => Err(shape_error(format!("`{key}` is not a list of objects"))),
    }
}

fn outputs(json: &Value) -> BTreeMap<String, StateOutput> {
    let read = |output: &Value| StateOutput {
        value: output["value"].clone(),
        sensitive: output["sensitive"] == true,
    };
    children(&json["outputs"])
        .into_iter()
        .map(|(name, output)| (name, read(output)))
        .collect()
}

fn block_address(resource: &Value) -> Result<Address, StateError> {
    let module = resource["module"]
        .as_str()
        .filter(|module| !module.is_empty());
    let mode = (resource["mode"] == "data").then_some("data");
    let steps = [
        module,
        mode,
        Some(text(resource, "type")?),
        Some(text(resource, "name")?),
    ];
    let address = steps.into_iter().flatten().collect::<Vec<_>>().join(".");
    address
        .parse()
        .map_err(|_| shape_error(format!("`{address}` is not a resource address")))
}

fn instance_address(block: &Address, object: &Value) -> Result<Address, StateError> {
    let key = Key::from_json(&object["index_key"]);
    if key.is_none() && !object["index_key"].is_null() {
        return Err(shape_error(format!(
            "`{block}` has a malformed `index_key`"
        )));
    }
    Ok(block.with_key(key))
}

fn instance(block: &Address, object: &mut Value) -> Result<Instance, StateError> {
    let attributes = match object["attributes"].take() {
        Value::Null => object["attributes_flat"].take(),
        attributes => attributes,
    };
    let mut sensitive = Marks::default();
    for (_, path) in children(&object["sensitive_attributes"]) {
        sensitive.add_path(
            children(path)
                .into_iter()
                .map(|(_, step)| match &step["value"] {
                    Value::Object(typed_key) => {
                        typed_key.get("value").map(path_step).unwrap_or_default()
                    }
                    name => path_step(name),
                }),
        );
    }
    sensitive.enter_typed_values(&attributes);
    sensitive.add(Marks::from_names(block.resource_type(), &attributes));
    let dependencies = children(&object["dependencies"])
        .into_iter()
        .filter_map(|(_, address)| address.as_str()?.parse().ok())
        .filter(Address::is_managed)
        .collect();
    Ok(Instance {
        address: instance_address(block, object)?,
        id: id_of(&attributes),
        tainted: object["status"] == "tainted",
        attributes,
        dependencies,
        sensitive,
    })
}

/// Extracts `namespace/name` from `provider["host/namespace/name"].alias`, or from Terraform 0.12's
/// `provider.name.alias`. Returns `None` for the built-in provider.
pub(crate) fn provider_source(configuration: &str) -> Option<String> {
    let source = match configuration.rsplit_once("provider[\"") {
        Some((_, quoted)) => quoted.split('"').next()?.split_once('/')?.1.to_owned(),
        None => {
            let steps: Vec<_> = configuration.split('.').collect();
            let pair = steps.chunks_exact(2).find(|pair| pair[0] == "provider")?;
            format!("hashicorp/{}", pair[1])
        }
    };
    (!matches!(source.as_str(), "builtin/terraform" | "hashicorp/terraform")).then_some(source)
}
