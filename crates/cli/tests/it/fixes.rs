//! `check --fix` and `check --diff`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use serde_json::json;

use crate::harness::{Ran, Rostf, template};

pub(crate) const SCHEMA: &str = r#"{"format_version": "1.0", "provider_schemas": {"aliyun/alicloud": {
  "resource_schemas": {"alicloud_vswitch": {"block": {"attributes": {
    "name": {"type": "string", "optional": true, "computed": true, "deprecated": true},
    "vswitch_name": {"type": "string", "optional": true, "computed": true},
    "availability_zone": {"type": "string", "optional": true, "computed": true, "deprecated": true},
    "zone_id": {"type": "string", "optional": true, "computed": true}
  }}}}
}}}"#;

/// `@` stands for `name` before the fix, and for `vswitch_name` after it.
pub(crate) const SWITCH: &str = r#"resource "alicloud_vswitch" "web" {
  @   = "商店-name" # The name's 🛒.
  availability_zone = "a"
  lifecycle { ignore_changes = [@] }
}
output "name" { value = "${alicloud_vswitch.web.@}\t" }
"#;

pub(crate) fn before_and_after(text: &str) -> [String; 2] {
    ["name", "vswitch_name"].map(|name| text.replace('@', name))
}

struct Project(Rostf);

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let rostf = Rostf::new();
        rostf.write(".schema.json", SCHEMA);
        for (path, text) in files {
            rostf.write(path, text);
        }
        let cache = rostf.path(".cache");
        Self(rostf.with_env("ROSTF_CACHE", cache))
    }

    fn check(&self, arguments: &str) -> Ran {
        let command = format!("check --schema .schema.json {arguments}");
        self.0.run(command.split_whitespace())
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.0.path(path)).expect("a text file")
    }
}

#[test]
fn a_rename_keeps_every_other_byte_in_every_format() {
    let with_file = |scalar: String| template("").replace("|\n", &scalar);
    let escaped = json!(SWITCH).to_string().replace('商', "\\u5546");
    let mut formats = crate::editor::template_formats(SWITCH).to_vec();
    formats.extend([
        format!("\u{feff}# A name.\n{}", template(SWITCH).trim_end()),
        with_file(escaped.replace("\\n ", "\\n\\\n    \\ ")),
        with_file(format!(
            "'{}'",
            SWITCH.replace('\'', "''").replace('\n', "\n\n    ")
        )),
        with_file(format!(">\n    {}", SWITCH.replace('\n', "\n\n    "))),
    ]);
    for format in formats {
        let [before, after] = before_and_after(&format);
        let project = Project::with(&[("app.yml", &before)]);
        let ran = project.check("app.yml --fix").exits(0);
        assert_eq!(project.text("app.yml"), after);
        assert_eq!(ran.stderr, "Applied 1 fix to 1 file.\n");
        assert!(ran.stdout.ends_with("Checked 1 template: 1 warning.\n"));
    }
}

#[test]
fn a_rename_that_could_replace_the_resource_is_only_described() {
    let [before, _] = before_and_after(&template(SWITCH));
    let project = Project::with(&[("app.yml", &before)]);
    assert_eq!(project.check("").stderr, "--fix can fix 2 of them.\n");
    assert_eq!(project.text("app.yml"), before);

    let ran = project
        .check("--fix --deny-warnings --format json")
        .exits(1);
    assert_eq!(
        ran.json()["fixes"],
        json!({"count": 1, "files": ["app.yml"]})
    );
    let help = "use `zone_id`; `--fix` does not rename it, because a change of it replaces a \
                deployed resource";
    assert_eq!(ran.each("help"), [help]);

    let inode = || fs::metadata(project.0.path("app.yml")).unwrap().ino();
    let first = inode();
    assert_eq!(project.check("--fix").stderr, "No fix to apply.\n");
    assert_eq!(inode(), first);
}

const FAULTY: &str = r#"ROSTemplateFormatVersion: '2024-05-17' # Today.
Transform: Aliyun::Terraform-v1.5
Parameters:
  country: {Type: String, Default: NO, AllowedValues: [NO, SE, &code 047]}
Workspace:
  main.tf: |
    variable "country" { type = string }
    variable "size" { description = "{\"AllowedValues\": [\"a,\",], }" }
    output "code" { value = file("./main.tf") }
"#;

#[test]
fn rules_with_one_right_answer_are_fixed_without_a_schema() {
    let project = Project::with(&[("app.yml", FAULTY)]);
    let ran = project.0.json(["check", "--fix"]).exits(0);
    let expected = (FAULTY.replace("2024-05-17", "2015-09-01"))
        .replace("NO", "\"NO\"")
        .replace(",], }", "] }")
        .replace("./main", "${path.root}/main");
    assert_eq!(project.text("app.yml"), expected);
    // An alias could use the anchored value as a number.
    assert_eq!(ran.rules(), ["ambiguous-scalar"]);
}

#[test]
fn a_spelling_suggestion_is_not_applied() {
    let text = template("variable \"size\" {}\noutput \"a\" { value = var.sise }");
    let project = Project::with(&[("app.yml", &text)]);
    project.check("--fix").exits(1);
    assert_eq!(project.text("app.yml"), text);
}

#[test]
fn a_fix_that_makes_the_check_worse_is_skipped_and_the_others_are_applied() {
    let text = template("locals {\n a = file(\"absent.txt\")\n b = file(\"main.tf\")\n}");
    let project = Project::with(&[("app.yml", &text)]);
    let ran = project.check("--fix").exits(1);
    let expected = text.replace("(\"main", "(\"${path.root}/main");
    assert_eq!(project.text("app.yml"), expected);
    let warning = "app.yml:6:15: the fix for `file-path` is not applied: the result would break \
                   the rule `file-missing`";
    assert!(ran.stderr.contains(warning), "{ran:?}");
}

#[test]
fn a_template_does_not_grow_past_the_size_limit() {
    let [mut text, _] = before_and_after(&template(SWITCH));
    text += &"#".repeat(rostf_template::MAX_TEMPLATE_BYTES - text.len());
    let project = Project::with(&[("app.yml", &text)]);
    let ran = project.check("--fix").exits(0);
    assert!(ran.stderr.contains("`document-limit`"), "{ran:?}");
    assert!(project.text("app.yml") == text);
}

#[test]
fn more_diagnostics_than_one_check_reports_are_fixed_in_one_run() {
    let resource = |n| format!("resource \"alicloud_vswitch\" \"s{n}\" {{ @ = \"ab\" }}\n");
    let [before, after] = before_and_after(&template(&String::from_iter((0..520).map(resource))));
    let project = Project::with(&[("app.yml", &before)]);
    let ran = project.check("--fix").exits(0);
    assert_eq!(ran.stderr, "Applied 520 fixes to 1 file.\n");
    assert!(project.text("app.yml") == after);
}

#[test]
fn nothing_that_is_ignored_is_fixed() {
    let [text, _] = before_and_after(&template(SWITCH));
    let commented = text.replace("# The name's", "# rostf: ignore[deprecated]");
    let project = Project::with(&[
        ("flag.yml", &text),
        ("comment.yml", &commented),
        ("old/app.yml", &text),
        ("old/.rostf.toml", "[check]\nignore = ['deprecated']"),
    ]);
    project.check("flag.yml --fix --ignore deprecated").exits(0);
    let ran = project.check("comment.yml old --fix").exits(0);
    assert!(
        ran.stderr.contains("a line that ignores the rule"),
        "{ran:?}"
    );
    let texts = ["flag.yml", "old/app.yml", "comment.yml"].map(|path| project.text(path));
    assert_eq!(texts, [&*text, &*text, &*commented]);
}

#[test]
fn the_files_of_a_folder_are_fixed_together() {
    let (resource, output) = SWITCH.split_at(SWITCH.find("output").unwrap());
    let main = before_and_after(&format!("\u{feff}{}", resource.replace('\n', "\r\n")));
    let outputs = before_and_after(output);
    let sections =
        "\u{feff}ROSTemplateFormatVersion: '2024-05-17'\nTransform: Aliyun::Terraform-v1.5\n";
    let project = Project::with(&[
        ("app/main.tf", "module \"net\" { source = \"./net\" }"),
        ("app/net/main.tf", &main[0]),
        ("app/net/outputs.tf", &outputs[0]),
        ("app/rostf.yml", sections),
    ]);
    let ran = project.check("app --fix").exits(0);
    assert_eq!(ran.stderr, "Applied 2 fixes to 3 files.\n");
    assert_eq!(project.text("app/net/main.tf"), main[1]);
    assert_eq!(project.text("app/net/outputs.tf"), outputs[1]);
    let expected = sections.replace("2024-05-17", "2015-09-01");
    assert_eq!(project.text("app/rostf.yml"), expected);
}

#[test]
fn a_link_and_the_mode_of_its_target_are_kept() {
    let [before, after] = before_and_after(&template(SWITCH));
    let project = Project::with(&[("real/app.yml", &before)]);
    let (real, link) = (project.0.path("real/app.yml"), project.0.path("link.yml"));
    fs::set_permissions(&real, Permissions::from_mode(0o440)).unwrap();
    symlink(&real, &link).unwrap();
    let ran = project.check("--diff").exits(1);
    assert_eq!(ran.stdout.matches("+++").count(), 1, "{ran:?}");
    project.check("link.yml --fix").exits(0);
    assert!(link.is_symlink());
    assert_eq!(project.text("real/app.yml"), after);
    assert_eq!(real.metadata().unwrap().mode() & 0o777, 0o440);
    assert_eq!(fs::read_dir(project.0.path("real")).unwrap().count(), 1);
}

#[test]
fn diff_prints_a_patch_and_writes_nothing() {
    let text = "\u{feff}resource \"alicloud_vswitch\" \"a\" {\r\n  name = \"ab\"\r\n}";
    let project = Project::with(&[("app/main.tf", text)]);
    let patch = "--- app/main.tf\n+++ app/main.tf\n@@ -1,3 +1,3 @@\n \
                 \u{feff}resource \"alicloud_vswitch\" \"a\" {\r\n\
                 -  name = \"ab\"\r\n+  vswitch_name = \"ab\"\r\n }\n\
                 \\ No newline at end of file\n";
    assert_eq!(project.check("app --diff --fix").exits(1).stdout, patch);
    let document = project.check("app --diff --format json").exits(1).json();
    assert_eq!(document["fixes"]["diff"], patch);
    assert_eq!(project.text("app/main.tf"), text);

    project.check("app --fix").exits(0);
    assert_eq!(project.check("app --diff").exits(0).stdout, "");
}

#[test]
fn a_diff_does_not_show_a_secret() {
    let parameters = "Parameters:\n  pin: {Type: String, NoEcho: true, Default: 00731}\nWorkspace:";
    let text = template("variable \"pin\" { type = string }").replace("Workspace:", parameters);
    let project = Project::with(&[("app.yml", &text)]);
    let ran = project.check("--diff").exits(1);
    assert!(ran.stdout.contains("+  pin:"), "{ran:?}");
    assert!(!ran.stdout.contains("00731"), "{ran:?}");
    project.check("--fix").exits(0);
    assert_eq!(project.text("app.yml"), text.replace("00731", "\"00731\""));
}

#[test]
fn bad_input_is_reported_and_left_as_it_is() {
    let [good, fixed] = before_and_after(&template(SWITCH));
    let (yaml, hcl) = (format!("{good}A: ["), format!("{good}  b.tf: '{{'\n"));
    let project = Project::with(&[("good.yml", &good), ("yaml.yml", &yaml), ("hcl.yml", &hcl)]);
    project.check("yaml.yml --diff").exits(1);
    let ran = project
        .check("yaml.yml hcl.yml absent.yml good.yml --fix")
        .exits(2);
    assert_eq!(ran.stderr.matches("cannot read absent.yml").count(), 1);
    assert!(ran.stdout.contains("error[document-syntax]"), "{ran:?}");
    let texts = ["good.yml", "yaml.yml", "hcl.yml"].map(|path| project.text(path));
    assert_eq!(texts, [fixed, yaml, hcl]);

    assert!(
        project
            .check("- --fix")
            .exits(2)
            .stderr
            .contains("standard input")
    );
    project.check("--diff --format sarif").exits(2);
}
