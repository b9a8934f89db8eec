//! Helpers for tests that work with one stack, called `web`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use rostf_testbed::{ChildGuard, let_the_provider_begin, wait_until};
use serde_json::{Map, Value, json};

use crate::harness::{Ran, Rostf, template};

/// HCL whose first resource is created immediately, and whose second takes as long as `var.wait`.
pub(crate) const SLOW: &str = r#"variable "wait" { default = "10m" }
resource "random_id" "first" { byte_length = 8 }
resource "time_sleep" "slow" {
  create_duration = var.wait
  depends_on      = [random_id.first]
}
output "first" { value = random_id.first.hex }"#;

/// HCL with one resource that never changes, and one that depends on `var.size`.
pub(crate) const SIZED: &str = r#"variable "size" {
  type    = number
  default = 1
}
resource "random_id" "kept" { byte_length = 8 }
resource "terraform_data" "sized" { input = var.size }
output "kept" { value = random_id.kept.hex }
output "size" { value = terraform_data.sized.output }"#;

impl Rostf {
    /// A folder whose `app.yml` has this `main.tf`.
    pub(crate) fn with_app(hcl: &str) -> Self {
        let rostf = Self::new();
        rostf.write("app.yml", template(hcl));
        rostf
    }

    /// A folder whose `app.yml` has these files, under a Transform such as `OpenTofu-v1.8`.
    pub(crate) fn with_workspace(transform: &str, files: &[(&str, &str)]) -> Self {
        let template = json!({
            "ROSTemplateFormatVersion": "2015-09-01",
            "Transform": format!("Aliyun::{transform}"),
            "Workspace": files.iter().copied().collect::<Value>(),
        });
        let rostf = Self::new();
        rostf.write("app.yml", template.to_string());
        rostf
    }

    /// Runs a command line that needs no quoting.
    pub(crate) fn line(&self, line: &str) -> Ran {
        self.run(line.split_whitespace())
    }

    /// The JSON result of a command line that must succeed.
    #[track_caller]
    pub(crate) fn result(&self, line: &str) -> Value {
        self.json(line.split_whitespace()).exits(0).json()
    }

    /// Deploys `app.yml` as `web` without asking, with JSON output.
    pub(crate) fn deploy(&self, options: &str) -> Ran {
        self.json(format!("deploy app.yml --name web --yes {options}").split_whitespace())
    }

    /// Starts to deploy [`SLOW`], and returns when the creation of its slow resource has begun.
    pub(crate) fn deploy_until_slow(&self) -> ChildGuard {
        let mut command = self.command(["deploy", "app.yml", "--name", "web", "--yes"]);
        let child = ChildGuard::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
        wait_until("the slow resource begins", || {
            let shown = self.json(["show", "web"]);
            shown.code == 0
                && statuses(&shown.json()).contains(&"time_sleep.slow CREATE_IN_PROGRESS".into())
        });
        let_the_provider_begin();
        child
    }
}

pub(crate) fn items<'a>(document: &'a Value, key: &str) -> &'a [Value] {
    document[key]
        .as_array()
        .unwrap_or_else(|| panic!("no {key} in {document}"))
}

/// For each item of a list, these text fields joined by spaces.
pub(crate) fn fields(list: &[Value], names: &[&str]) -> Vec<String> {
    let row = |item: &Value| {
        let texts: Vec<_> = names
            .iter()
            .filter_map(|name| item.pointer(&format!("/{name}"))?.as_str())
            .collect();
        texts.join(" ")
    };
    list.iter().map(row).collect()
}

/// `ADDRESS STATUS` for each resource of a stack.
pub(crate) fn statuses(stack: &Value) -> Vec<String> {
    fields(items(stack, "Resources"), &["Address", "Status"])
}

/// A stack's outputs as one object.
pub(crate) fn outputs(stack: &Value) -> Value {
    let pairs = items(stack, "Outputs").iter().map(|output| {
        (
            output["OutputKey"].as_str().expect("a key").to_owned(),
            output["OutputValue"].clone(),
        )
    });
    pairs.collect::<Map<_, _>>().into()
}

/// The files under `folder` that contain `text`.
pub(crate) fn files_holding(folder: &Path, text: &str) -> Vec<PathBuf> {
    let holds = |path: &Path| {
        fs::read(path).is_ok_and(|bytes| bytes.windows(text.len()).any(|w| w == text.as_bytes()))
    };
    let entries = fs::read_dir(folder)
        .expect("a folder")
        .map(|entry| entry.expect("an entry").path());
    entries
        .flat_map(|path| match path.is_dir() {
            true => files_holding(&path, text),
            false => Vec::from_iter(holds(&path).then_some(path)),
        })
        .collect()
}
