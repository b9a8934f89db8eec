//! The console and `rostf form` in Chromium. Each test runs a script from this folder.

#![expect(clippy::unwrap_used, reason = "a fixture that fails is a failed test")]

pub(crate) mod access;
mod actions;
mod first_visit;
mod form;
mod form_texts;
mod live_choices;
mod plans;
mod polling;
mod proxy;
mod results;
mod stale_pages;
mod team;
mod translation;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::{env, path};

use rostf_testbed::{ChildGuard, Unavailable, npm_packages, require, wait_until};
use serde_json::{Value, json};

use crate::harness::{Ran, Rostf, repository};
use crate::server::{Key, Served, text};

const SHOP: &str = include_str!("shop.yml");
const CONTROLS: &str = include_str!("controls.yml");
const PICKERS: &str = r#"
[server.pickers]
InstanceType = ["small", { value = "large", label = "Large (8 GiB)", when = { ZoneId = ["zone-b"] } }]
[zones]
cn-hangzhou = ["zone-a", "zone-b"]
"#;

struct Browser {
    chromium: PathBuf,
    modules: PathBuf,
}

impl Browser {
    fn find() -> Result<Self, Unavailable> {
        let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        let on_path = |name: &&str| {
            let mut candidates = folders.iter().map(|folder| folder.join(name));
            candidates.find(|file| file.is_file())
        };
        let chromium = env::var_os("ROSTF_TEST_CHROMIUM").map(PathBuf::from);
        let chromium = chromium.or(["chromium", "chromium-browser"].iter().find_map(on_path));
        let missing = || Unavailable::new("put chromium on PATH, or set ROSTF_TEST_CHROMIUM");
        Ok(Self {
            chromium: chromium.ok_or_else(missing)?,
            modules: npm_packages("playwright", &["playwright-core@1.66.1", "axe-core@4.14.1"])?,
        })
    }

    fn script(&self, name: &str, rostf: &Rostf, url: &str) -> Command {
        let mut node = rostf.program("node");
        node.arg(repository("crates/cli/tests/it/console").join(name))
            .env("NODE_PATH", &self.modules)
            .env("CHROMIUM", &self.chromium)
            .env("CONSOLE_URL", url)
            .env("PROGRAM", env!("CARGO_BIN_EXE_rostf"))
            .envs(env::var_os("ROSTF_TEST_SCREENSHOTS").map(|it| ("ROSTF_TEST_SCREENSHOTS", it)));
        node
    }

    #[track_caller]
    fn visit(&self, name: &str, served: &Served) {
        let Key { id, secret } = &served.key;
        let mut node = self.script(name, &served.rostf, &served.url);
        let ran = Ran::of(node.env("KEY_ID", id).env("KEY_SECRET", secret));
        assert_eq!(ran.code, 0, "{}{}{}", ran.stdout, ran.stderr, served.log());
    }
}

#[test]
fn a_stack_is_created_updated_and_deleted_in_the_browser() {
    let browser = require!(Browser::find());
    let served = Served::start(Rostf::new(), "");
    served.rostf.write("shop.yml", SHOP);
    browser.visit("life_cycle.js", &served);

    let audit = served.rostf.result("audit").to_string();
    for action in ["template.create", "stack.create", "stack.delete"] {
        assert!(audit.contains(action), "{action} in {audit}");
    }
    assert!(audit.contains(&served.key.id), "{audit}");
}

#[test]
fn a_stack_is_cancelled_continued_and_found_among_many() {
    let browser = require!(Browser::find());
    let served = Served::start(Rostf::new(), "");
    let slow = r#"variable "wait" { default = "600s" }
resource "time_sleep" "wait" { create_duration = var.wait }"#;
    served.create("slow", slow, &[]);
    for number in 0..26 {
        let body = crate::harness::template("");
        let name = format!("other-{number}");
        let parameters = [
            ("ChangeSetType", "CREATE"),
            ("ChangeSetName", "first"),
            ("StackName", &name),
            ("TemplateBody", &body),
        ];
        served.call("CreateChangeSet", &parameters);
    }
    browser.visit("operations.js", &served);
}

/// Uses the examples, or the folder that `ROSTF_TEST_TEMPLATES` names.
#[test]
fn every_template_shows_all_its_visible_parameters() {
    let browser = require!(Browser::find());
    let served = Served::start(Rostf::new(), PICKERS);
    let folder = env::var_os("ROSTF_TEST_TEMPLATES").map_or(repository("examples"), PathBuf::from);
    let mut forms = Vec::new();
    for entry in fs::read_dir(path::absolute(folder).unwrap()).unwrap() {
        let file = entry.unwrap().path();
        let body = fs::read_to_string(&file).unwrap_or_default();
        if !rostf_template::is_terraform_template(body.as_bytes()) {
            continue;
        }
        let policy = rostf_template::Policy::default();
        let analysis = rostf_template::check("t", body.as_bytes(), &policy);
        let template = analysis.compile().unwrap();
        let name = file.file_name().unwrap().to_str().unwrap();
        let parameters = [("TemplateName", name), ("TemplateBody", &body)];
        let id = text(&served.call("CreateTemplate", &parameters), "TemplateId");
        forms.push(json!({"name": name, "id": id, "sections": template.inspect()}));
    }
    assert!(forms.len() >= 2);
    eprintln!("{} forms", forms.len());
    served.rostf.write("forms.json", json!(forms).to_string());
    browser.visit("every_form.js", &served);
}

/// Adds a template to the library, and returns its id.
fn publish(served: &Served, body: &str) -> String {
    let created = [("TemplateName", "app"), ("TemplateBody", body)];
    text(&served.call("CreateTemplate", &created), "TemplateId")
}

/// Starts `rostf form` with these arguments, and returns its process and its URL.
fn serve_form(rostf: &Rostf, arguments: &str) -> (ChildGuard, String) {
    let printed = rostf.path("form.json");
    let mut command = rostf.command(format!("form {arguments} --format json").split(' '));
    let process = ChildGuard::spawn(command.stdout(File::create(&printed).unwrap()));
    let read = || serde_json::from_slice::<Value>(&fs::read(&printed).unwrap());
    wait_until("the form is served", || read().is_ok());
    let url = text(&read().unwrap(), "Url");
    (process, url.trim_end_matches('/').to_owned())
}

#[test]
fn an_author_fills_in_every_control_saves_the_file_and_exports() {
    let browser = require!(Browser::find());
    let rostf = Rostf::new();
    rostf.write("controls.yml", CONTROLS);
    rostf.write("config.toml", PICKERS);
    let (_process, url) = serve_form(&rostf, "controls.yml --config config.toml");
    Ran::of(&mut browser.script("author.js", &rostf, &url)).exits(0);

    let exported = fs::read(rostf.path("values.json")).unwrap();
    let values = rostf_template::Values::from_file("values.json", &exported).unwrap();
    let template = rostf_template::check("t", CONTROLS.as_bytes(), &Default::default());
    let stack = rostf_template::StackIdentity::new("id", "name", "cn-hangzhou");
    let bound = template.compile().unwrap().bind(&values, &stack).unwrap();
    assert!(
        bound
            .variables()
            .expose()
            .contains(r#""size":12345678901234567890"#)
    );
    assert!(!rostf.home().exists(), "a form needs no home");
}

#[test]
fn form_reloads_when_a_folder_changes() {
    let rostf = Rostf::new();
    rostf.write("app/main.tf", r#"variable "first" {}"#);
    let (_process, url) = serve_form(&rostf, "app");
    let get = |path| access::request(&url, &format!("GET /console/{path}"), &[], "");
    let revision = || get("form/revision").lines().last().unwrap().to_owned();
    let before = revision();
    assert!(get("form").contains(r#"name="p.first""#));
    assert_eq!(revision(), before);

    rostf.write("app/more.tf", "\noutput \"a\" { value = var.second }");
    assert_ne!(revision(), before);
    assert!(get("form").contains("more.tf"));
}

#[test]
fn form_refuses_a_missing_file_and_standard_input() {
    let rostf = Rostf::new();
    assert!(
        rostf
            .line("form gone.yml")
            .exits(2)
            .stderr
            .contains("gone.yml")
    );
    rostf.line("form -").exits(2);
}
