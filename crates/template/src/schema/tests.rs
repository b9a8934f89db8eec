use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::*;
use crate::ResourceMode::{Data, Managed};

fn parse(providers: &Value) -> Result<Schemas, SchemaError> {
    let document = json!({"format_version": "1.0", "provider_schemas": providers});
    Schemas::parse(document.to_string().as_bytes())
}

fn many_types() -> Schemas {
    let schema = |n: u64| (format!("cloud_t{n}"), json!({"version": n, "block": {}}));
    let types: Value = (0..200).map(schema).collect();
    parse(&json!({
        "registry.terraform.io/acme/cloud": {"resource_schemas": types},
        "other": {"data_source_schemas": {"other_é": {}}},
    }))
    .unwrap()
}

fn provider<'a>(schemas: &'a Schemas, source: &str) -> &'a ProviderSchema {
    schemas.get(&source.parse().unwrap()).unwrap()
}

#[test]
fn every_type_is_found_after_packing_and_no_other() {
    let versioned = (many_types().into_iter()).map(|it| it.with_version(Version::new(1, 2, 3)));
    let schemas = Schemas::unpack(versioned.collect::<Schemas>().pack().unwrap()).unwrap();
    let cloud = provider(&schemas, "hashicorp/cloud");
    assert_eq!(cloud.to_string(), "cloud 1.2.3");
    assert_eq!(cloud.type_names(Managed).count(), 200);
    for n in 0..200 {
        let name = format!("cloud_t{n}");
        assert_eq!(cloud.get(Managed, &name).unwrap().unwrap().version, n);
        assert_eq!(cloud.get(Data, &name).unwrap(), None);
        assert_eq!(cloud.get(Managed, &format!("{name}x")).unwrap(), None);
    }
    let other = provider(&schemas, "other");
    assert!(other.get(Data, "other_é").unwrap().is_some());
}

#[test]
fn one_type_loads_without_the_rest() {
    let bytes = many_types().pack().unwrap();
    let (size, storage) = (bytes.len() as u64, packed::in_memory(bytes));
    let read = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&read);
    let schemas = Schemas::open(size, move |buffer, offset| {
        counter.fetch_add(buffer.len(), Ordering::Relaxed);
        storage(buffer, offset)
    })
    .unwrap();
    read.store(0, Ordering::Relaxed);
    for _ in 0..2 {
        provider(&schemas, "cloud")
            .get(Managed, "cloud_t7")
            .unwrap();
    }
    let one_type = r#"{"version":7,"block":{}}"#;
    assert_eq!(read.load(Ordering::Relaxed), one_type.len());
}

#[test]
fn a_truncated_form_is_refused() {
    let bytes = many_types().pack().unwrap();
    for size in [1, 20, bytes.len() / 2, bytes.len() - 1] {
        let result = Schemas::unpack(bytes[..size].to_vec());
        assert!(matches!(result, Err(SchemaError::Damaged)), "{size}");
    }
}

#[test]
fn blocks_and_nested_types_imply_value_types() {
    let block = json!({
        "attributes": {
            "ports": {"nested_type": {"nesting_mode": "set", "attributes": {
                "number": {"type": "number", "required": true}}}, "computed": true},
        },
        "block_types": {
            "disk": {"nesting_mode": "list", "block": {"attributes": {
                "tags": {"type": ["map", "string"], "optional": true}}}},
            "extra": {"nesting_mode": "list", "block": {"attributes": {
                "value": {"type": "dynamic", "optional": true}}}},
        },
    });
    let schemas = parse(&json!({"cloud": {"provider": {"block": block}}})).unwrap();
    let block = &provider(&schemas, "cloud").configuration().unwrap().block;
    assert!(block.attributes["ports"].is_read_only());
    assert_eq!(
        json!(block.value_type()),
        json!(["object", {
            "disk": ["list", ["object", {"tags": ["map", "string"]}]],
            "extra": "dynamic",
            "ports": ["set", ["object", {"number": "number"}]],
        }])
    );
}

#[test]
fn other_documents_are_refused_with_the_cause() {
    let cause = |json: &str| Schemas::parse(json.as_bytes()).unwrap_err().to_string();
    assert!(cause("{}").contains("format_version"));
    assert!(cause(r#"{"format_version": "2.0"}"#).contains("2.0"));
    let bad_name = parse(&json!({"cloud": {"resource_schemas": {"a b": {}}}}));
    assert!(bad_name.unwrap_err().to_string().contains("\"a b\""));
}

#[test]
fn a_json_error_is_kept_as_the_source() {
    let error = Schemas::parse(b"{").unwrap_err();
    let source = std::error::Error::source(&error).unwrap();
    assert!(source.is::<serde_json::Error>());
}
