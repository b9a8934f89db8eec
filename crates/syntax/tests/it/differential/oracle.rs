//! Runs a real engine on a batch of files, and reads its results.

use std::collections::BTreeSet;
use std::fs;
use std::process::Output;

use rostf_testbed::{Engine, or_skip};
use serde_json::Value;
use tempfile::TempDir;

pub(super) struct Oracle {
    pub(super) engine: Engine,
    folder: TempDir,
}

impl Oracle {
    /// The newest Terraform that a template can ask for, and OpenTofu. Each engine gets its own
    /// folder that contains `files`.
    pub(super) fn each(files: &[String]) -> impl Iterator<Item = Self> {
        let engines = [Engine::TERRAFORM_1_5, Engine::TOFU_1_9].into_iter();
        engines.filter_map(move |engine| {
            or_skip(engine.binary())?;
            let folder = TempDir::new().expect("a temporary folder");
            for (index, text) in files.iter().enumerate() {
                fs::write(folder.path().join(format!("{index}.tf")), text).expect("a new file");
            }
            Some(Self { engine, folder })
        })
    }

    /// The indexes of the files that do not parse. `fmt` looks at nothing but syntax.
    pub(super) fn unparsable(&self) -> BTreeSet<usize> {
        let output = self.run(&["fmt", "-no-color", "-write=false", "-list=false"]);
        let report = String::from_utf8_lossy(&output.stderr);
        assert!(!report.contains("goroutine "), "{report}");
        let places = report.lines().filter_map(|line| line.strip_prefix("  on "));
        places.filter_map(index_of).collect()
    }

    /// The errors that `validate` reports.
    pub(super) fn errors(&self) -> Vec<Value> {
        let output = self.run(&["validate", "-json"]);
        let report: Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        let all = report["diagnostics"].as_array().expect("a list").iter();
        all.filter(|d| d["severity"] == "error").cloned().collect()
    }

    /// The value of the variable `v{index}` that each file declares, or `None` if it is refused.
    pub(super) fn defaults(&self, count: usize) -> Vec<Option<Value>> {
        let refused: BTreeSet<_> = (self.errors().iter())
            .filter_map(|error| index_of(error["range"]["filename"].as_str()?))
            .collect();
        let mut items = String::new();
        for index in 0..count {
            if refused.contains(&index) {
                fs::remove_file(self.folder.path().join(format!("{index}.tf"))).expect("a file");
            } else {
                items.push_str(&format!("v{index} = var.v{index}\n"));
            }
        }
        let output = format!("output \"all\" {{\nvalue = {{\n{items}}}\n}}\n");
        fs::write(self.folder.path().join("all.tf"), output).expect("a new file");
        let applied = self.run(&["apply", "-no-color", "-auto-approve", "-input=false"]);
        let report = String::from_utf8_lossy(&applied.stderr);
        assert!(applied.status.success(), "{report}");

        let state = fs::read(self.folder.path().join("terraform.tfstate")).expect("a state");
        let state: Value = serde_json::from_slice(&state).expect("JSON");
        let all = &state["outputs"]["all"]["value"];
        (0..count)
            .map(|i| all.get(format!("v{i}")).cloned())
            .collect()
    }

    fn run(&self, arguments: &[&str]) -> Output {
        let mut command = self.engine.command(self.folder.path()).expect("installed");
        command.args(arguments).output().expect("the engine starts")
    }
}

fn index_of(place: &str) -> Option<usize> {
    place.split_once(".tf")?.0.parse().ok()
}

/// Fails with the shortest of the disagreements, which are the easiest to read.
pub(super) fn assert_none(mut disagreements: Vec<String>) {
    disagreements.sort_by_key(String::len);
    disagreements.dedup();
    let count = disagreements.len();
    disagreements.truncate(20);
    let shortest = disagreements.join("\n");
    assert!(count == 0, "{count} disagreements:\n{shortest}");
}
