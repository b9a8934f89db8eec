//! Reading and editing state files.

use rostf_engine::State;
use serde_json::{Value, json};

use crate::fixture::{address, addresses};

fn sample() -> Value {
    json!({
        "version": 4, "terraform_version": "1.5.7", "serial": 7, "lineage": "one",
        "outputs": {"token": {"value": {"a": "output-secret"}, "sensitive": true}},
        "resources": [
            {
                "module": "module.app[\"x\"]", "mode": "managed", "type": "aws_db", "name": "main",
                "provider": "module.app.provider[\"registry.opentofu.org/hashicorp/aws\"].east",
                "instances": [
                    {
                        "index_key": 10, "status": "tainted",
                        "dependencies": ["random_pet.old", "data.alicloud_zones.all"],
                        "attributes": {"id": "db", "master_password": "named", "tags": {"k": "marked"}},
                        "sensitive_attributes": [[
                            {"type": "get_attr", "value": "tags"},
                            {"type": "index", "value": {"value": "k", "type": "string"}},
                        ]],
                    },
                    {"index_key": 2, "attributes": {"size": 36893488147419103233_u128}},
                ],
            },
            {
                "mode": "managed", "type": "random_pet", "name": "old", "provider": "provider.random.alias",
                "instances": [{"deposed": "00000001", "attributes": {"id": "pet"}}],
            },
            {
                "mode": "data", "type": "alicloud_zones", "name": "all",
                "provider": "provider[\"registry.terraform.io/aliyun/alicloud\"]",
                "instances": [{"attributes": {}}],
            },
            {
                "mode": "managed", "type": "terraform_data", "name": "none", "instances": [],
                "provider": "provider[\"terraform.io/builtin/terraform\"]",
            },
        ],
        "check_results": [{"kept": true}],
    })
}

#[test]
fn a_state_lists_its_objects_providers_and_secrets() {
    let text = sample().to_string();
    let state = State::parse(format!("\u{feff}{text}")).unwrap();
    assert_eq!(state.bytes(), text.as_bytes());
    assert_eq!(
        addresses(&state),
        [2, 10].map(|key| format!("module.app[\"x\"].aws_db.main[{key}]"))
    );
    let providers = ["aliyun/alicloud", "hashicorp/aws", "hashicorp/random"];
    assert_eq!(Vec::from_iter(state.providers()), providers);
    assert_eq!(
        Vec::from_iter(state.sensitive_values()),
        ["marked", "named", "output-secret"]
    );

    let instance = &state.instances()[1];
    assert!(instance.tainted);
    assert_eq!(instance.dependencies, [address("random_pet.old")]);
    let masked = json!({"id": "db", "master_password": "******", "tags": {"k": "******"}});
    assert_eq!(instance.masked_attributes(), masked);
}

#[test]
fn removing_objects_keeps_the_rest_of_the_state_unchanged() {
    let state = State::parse(sample().to_string()).unwrap();
    let fewer = state.without(&[address("module.app.aws_db.main[10]")]);
    assert_eq!(
        (fewer.lineage(), fewer.serial(), fewer.instances().len()),
        ("one", 8, 1)
    );
    let text = String::from_utf8_lossy(fewer.bytes());
    assert!(text.contains("36893488147419103233") && text.contains("\"kept\""));

    let only_deposed = state.without(&[address("module.app.aws_db.main")]);
    assert!(only_deposed.instances().is_empty() && !only_deposed.is_empty());
    assert!(
        only_deposed
            .without(&[address("random_pet.old")])
            .is_empty()
    );
}

#[test]
fn other_files_are_refused_with_the_reason() {
    let cases: [(&[u8], &str); 9] = [
        (b" \n", "is empty"),
        (b"\xFF\xFE{\0", "UTF-16"),
        (b"{\"version\": 4,\n \"secret", "line 2"),
        (br#"{"version": 3}"#, "format version 3"),
        (br#"{"encrypted_data": "secret"}"#, "encrypted"),
        (br#"{"format_version": "1.0"}"#, "`show -json`"),
        (br#"["secret"]"#, "no `version`"),
        (br#"{"version": 4, "serial": 1}"#, "`lineage`"),
        (
            br#"{"version": 4, "serial": 1, "lineage": "", "resources": ["secret"]}"#,
            "`resources`",
        ),
    ];
    for (bytes, reason) in cases {
        let message = State::parse(bytes).unwrap_err().to_string();
        assert!(
            message.contains(reason) && !message.contains("secret"),
            "{message}"
        );
    }
}
