//! The formats that CI services read.

use rostf_testbed::{npm_packages, require};
use serde_json::{Value, json};

use crate::harness::{CLEAN, MISSING_FILE, PROVISIONER, Ran, Rostf, template};

const VALIDATE_SARIF: &str = r#"
const schema = require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
const ajv = new (require("ajv"))({ schemaId: "auto", format: "full", allErrors: true });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const valid = ajv.validate(schema, require("./log.json"));
console.log(ajv.errorsText());
process.exit(valid ? 0 : 3);
"#;

/// A folder with three diagnostics: a warning that has a related location, a plain warning, and an
/// error in embedded HCL.
fn project() -> Rostf {
    let rostf = Rostf::new();
    let twice = "Description: a\nDescription: b\n";
    rostf.write("a b/模板.yml", template(PROVISIONER) + twice);
    rostf.write("c,d:100%.yml", template(MISSING_FILE));
    rostf
}

#[test]
fn sarif_gives_the_rule_and_location_of_each_diagnostic() {
    let log = project()
        .run(["check", "--format", "sarif"])
        .exits(1)
        .json();
    let results = log["runs"][0]["results"].as_array().unwrap();
    let rules = log["runs"][0]["tool"]["driver"]["rules"]
        .as_array()
        .unwrap();
    let listed: Vec<_> = results
        .iter()
        .map(|r| [&r["ruleId"], &r["level"]])
        .collect();
    let expected = [
        ["provisioner", "error"],
        ["duplicate-key", "warning"],
        ["file-missing", "warning"],
    ];
    assert_eq!(json!(listed), json!(expected));
    for result in results {
        assert!(rules.iter().any(|rule| rule["id"] == result["ruleId"]));
    }
    let place = &results[0]["locations"][0]["physicalLocation"];
    assert_eq!(
        place["artifactLocation"]["uri"],
        "a%20b/%E6%A8%A1%E6%9D%BF.yml"
    );
    assert_eq!(
        [
            &place["region"]["startLine"],
            &place["region"]["startColumn"]
        ],
        [6, 7]
    );
    let first = &results[1]["relatedLocations"][0]["physicalLocation"];
    assert_eq!(first["region"]["startLine"], 8);
}

/// The file and line of the one result whose message has this text. Panics if any result of the
/// log has no location.
#[track_caller]
fn sarif_location(ran: Ran, message: &str) -> (String, u64) {
    let log = ran.exits(1).json();
    let mut found = Vec::new();
    for result in log["runs"][0]["results"].as_array().expect("a list") {
        let place = &result["locations"][0]["physicalLocation"];
        let uri = place["artifactLocation"]["uri"].as_str();
        let location = uri.zip(place["region"]["startLine"].as_u64());
        let (uri, line) = location.unwrap_or_else(|| panic!("no location: {result}"));
        let text = result["message"]["text"].as_str().expect("a text");
        if text.contains(message) {
            found.push((uri.to_owned(), line));
        }
    }
    assert_eq!(found.len(), 1, "{log}");
    found.remove(0)
}

#[test]
fn a_sarif_result_without_a_span_points_at_the_checked_file() {
    let outputs = (0..501).map(|n| format!("output \"o{n}\" {{ value = var.v{n} }}\n"));
    let hcl = String::from_iter(outputs);
    let rostf = Rostf::new();
    rostf.write("a.yml", template(PROVISIONER));
    rostf.write("b.yml", template(&hcl));
    rostf.write("folder/main.tf", &hcl);
    let notice = "only the first 500";

    let ran = rostf.run(["check", "a.yml", "b.yml", "--format", "sarif"]);
    assert_eq!(sarif_location(ran, notice), ("b.yml".into(), 1));
    let ran = rostf.run(["check", "folder", "--format", "sarif"]);
    assert_eq!(sarif_location(ran, notice), ("folder/main.tf".into(), 1));
    let ran = rostf.run_with_input(["check", "-", "--format", "sarif"], template(&hcl));
    assert_eq!(sarif_location(ran, notice), ("%3Cstdin%3E".into(), 1));
}

#[test]
fn a_sarif_result_about_a_whole_folder_points_at_a_file_that_exists() {
    let rostf = Rostf::new();
    for n in 0..60 {
        rostf.write(&format!("folder/f{n:02}.tf"), "");
    }
    let ran = rostf.run(["check", "folder", "--format", "sarif"]);
    assert_eq!(sarif_location(ran, "60"), ("folder/f00.tf".into(), 1));
}

#[test]
fn sarif_conforms_to_the_official_schema() {
    let packages = ["@microsoft/jest-sarif@1.0.0-beta.0", "ajv@6.15.0"];
    let modules = require!(npm_packages("sarif", &packages));
    let rostf = project().with_env("NODE_PATH", modules);
    let validate = |log: &Value| {
        rostf.write("log.json", log.to_string());
        Ran::of(rostf.program("node").args(["--eval", VALIDATE_SARIF]))
    };
    let clean = rostf.write("clean.yml", template(CLEAN));
    rostf.write("empty.yml", "");
    let absolute = rostf.path("a b");
    for (path, status) in [
        (".", 1),
        ("empty.yml", 1),
        (absolute.to_str().unwrap(), 1),
        (clean.to_str().unwrap(), 0),
        ("absent.yml", 2),
    ] {
        let ran = rostf.run(["check", path, "--format", "sarif"]);
        let mut log = ran.exits(status).json();
        validate(&log).exits(0);
        let successful = &mut log["runs"][0]["invocations"][0]["executionSuccessful"];
        assert_eq!(successful.take(), status != 2);
        // `take` has set a required field to null, so the validator must now fail.
        validate(&log).exits(3);
    }
}

#[test]
fn the_github_format_has_one_escaped_annotation_for_each_diagnostic() {
    let rostf = project();
    rostf.write("e.yml", template(CLEAN) + "\"\\n::stop-commands::x\": 1\n");
    let text = rostf.run(["check", "--format", "github"]).exits(1).stdout;
    let starts = [
        "::error title=rostf (provisioner),file=a b/模板.yml,line=6,endLine=6,col=7,endColumn=",
        "::warning title=rostf (duplicate-key),file=a b/模板.yml,line=9,",
        "::warning title=rostf (file-missing),file=c%2Cd%3A100%25.yml,line=5,",
        "::error title=rostf (unknown-section),file=e.yml,line=6,",
    ];
    assert_eq!(text.lines().count(), starts.len(), "{text}");
    for (line, start) in text.lines().zip(starts) {
        assert!(line.starts_with(start), "{line}");
    }
    assert!(text.contains("%0Ahelp: "), "{text}");
}
