//! `ValidateTemplate` with a `ValidationOption`.

use std::fs;

use serde_json::{Value, json};

use super::{Served, outcome};
use crate::harness::{Rostf, template};

const FULL: &str = "EnableTerraformValidation";
const FAST: &str = "EnableFastTerraformValidation";

fn validate(served: &Served, option: &str, hcl: &str) -> (u16, Value) {
    let body = template(hcl);
    let parameters = [("TemplateBody", &*body), ("ValidationOption", option)];
    served.call_as(&served.key, "ValidateTemplate", &parameters)
}

#[test]
fn each_option_finds_more_than_the_last() {
    let served = Served::start(Rostf::new(), "");
    for (argument, rules) in [
        ("length = var.required", [None, None, None]),
        (
            "lenght = 2",
            [None, Some("unknown-argument"), Some("engine")],
        ),
        ("length = \"two\"", [None, None, Some("engine")]),
    ] {
        let hcl = format!("variable required {{}}\nresource random_pet a {{ {argument} }}");
        for (option, rule) in ["None", FAST, FULL].into_iter().zip(rules) {
            let (status, reply) = validate(&served, option, &hcl);
            let diagnostic = &reply["Diagnostics"][0];
            assert_eq!(diagnostic["rule"].as_str(), rule, "{option}: {reply}");
            assert_eq!(diagnostic["line"].as_u64(), rule.map(|_| 6));
            let expected = rule.map_or("200 OK", |_| "400 InvalidTemplate");
            assert_eq!(outcome((status, reply)), expected);
        }
    }
    let entries = fs::read_dir(served.rostf.home().join("work")).unwrap();
    assert!(entries.flatten().all(|entry| !entry.path().is_dir()));
}

#[test]
fn an_unavailable_provider_is_reported() {
    let served = Served::start(Rostf::new().with_env("ROSTF_DOWNLOAD", "none"), "");
    let hcl = "resource fortios_system_global a {}";
    let (status, reply) = validate(&served, FAST, hcl);
    let unchecked = json!(["the provider fortios was not checked: there is no schema of it"]);
    assert_eq!((status, &reply["Unchecked"]), (200, &unchecked));

    // The server lacks the provider. The template is valid, so the code is not `InvalidTemplate`.
    let refusal = outcome(validate(&served, FULL, hcl));
    assert_eq!(refusal, "400 StackValidationFailed");
}
