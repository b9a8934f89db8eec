//! The `unpack` command, and packing its result again.

use std::fs;

use crate::harness::{CLEAN, PROVISIONER, Rostf, example_templates, template};

const APP: &str = "\
# Keep me.
ROSTemplateFormatVersion: 2015-09-01
Transform: \"Aliyun::Terraform-v1.2\"
Workspace:
  # The root.
  main.tf: |-
    module \"boot\" { source = \"./modules/boot\" }

  modules/boot/main.tf: \"output \\\"a\\\" {\\r\\n  value = 1\\r\\n}\\r\\n\"
  NOTES: >
    Nothing reads
    this.
Description: 'Mine'  # And me.
";

fn unpacked() -> Rostf {
    let rostf = Rostf::with_files(&[("app.yml", APP)]);
    let ran = rostf.line("unpack app.yml app").exits(0);
    assert_eq!(ran.stdout, "Wrote 3 files and rostf.yml to app.\n");
    assert_eq!(ran.stderr, "");
    rostf
}

#[test]
fn the_examples_survive_a_round_trip_byte_for_byte() {
    for example in example_templates() {
        let rostf = Rostf::new();
        fs::copy(&example, rostf.path("app.yml")).unwrap();
        rostf.line("unpack app.yml app").exits(0);
        rostf.line("pack app -o back.yml").exits(0);
        assert_eq!(rostf.text_of("back.yml"), rostf.text_of("app.yml"));
    }
}

#[test]
fn files_have_their_exact_content_and_the_rest_stays_editable() {
    let rostf = unpacked();
    let module = rostf.text_of("app/modules/boot/main.tf");
    assert_eq!(module, "output \"a\" {\r\n  value = 1\r\n}\r\n");
    assert_eq!(rostf.text_of("app/NOTES"), "Nothing reads this.\n");
    rostf.line("pack app -o app.yml --check").exits(0);

    let outline = rostf.text_of("app/rostf.yml");
    assert!(!outline.contains("source"), "{outline}");
    rostf.write("app/rostf.yml", outline.replace("Mine", "Ours"));
    rostf.line("pack app -o app.yml").exits(0);
    assert_eq!(rostf.text_of("app.yml"), APP.replace("Mine", "Ours"));
}

#[test]
fn editing_adding_or_removing_a_file_changes_only_its_entry() {
    let rostf = unpacked();
    let mut expected = APP.to_owned();
    let mut packs_as = |before: &str, after: &str| {
        rostf.line("pack app -o app.yml --check").exits(1);
        assert_eq!(rostf.text_of("app.yml"), expected);
        expected = expected.replacen(before, after, 1);
        let ran = rostf.line("pack app -o app.yml").exits(0);
        assert_eq!(rostf.text_of("app.yml"), expected);
        ran.stderr
    };
    let main = rostf.text_of("app/main.tf");
    rostf.write("app/main.tf", main.replacen("boot", "start", 1));
    packs_as("\"boot\"", "\"start\"");

    rostf.write("app/extra.tf", "# extra\n");
    packs_as("Description", "  extra.tf: |\n    # extra\nDescription");

    fs::remove_file(rostf.path("app/NOTES")).unwrap();
    let said = packs_as("  NOTES: >\n    Nothing reads\n    this.\n", "");
    assert!(said.contains("lists NOTES, which is gone"), "{said}");
}

#[test]
fn unpack_writes_nothing_if_a_file_was_edited_unless_forced() {
    let rostf = unpacked();
    rostf.line("unpack app.yml app").exits(0);
    rostf.write("app/main.tf", "# a day's work");
    fs::remove_file(rostf.path("app/NOTES")).unwrap();

    let ran = rostf.line("unpack app.yml app").exits(1);
    assert!(ran.stderr.contains("overwrite app/main.tf;"), "{ran:?}");
    assert_eq!(rostf.text_of("app/main.tf"), "# a day's work");
    assert!(!rostf.path("app/NOTES").exists());

    rostf.write("app/stray.tf", "");
    let ran = rostf.line("unpack app.yml app --force").exits(0);
    assert!(ran.stderr.contains("stray.tf was there before"), "{ran:?}");
    assert!(rostf.text_of("app/main.tf").starts_with("module"));
}

#[test]
fn nothing_is_written_through_a_link() {
    for (link, target) in [("app/modules", "outside"), ("app/NOTES", "outside/new")] {
        let rostf = Rostf::with_files(&[("app.yml", APP), ("outside/kept", "")]);
        rostf.link(link, target);
        let ran = rostf.line("unpack app.yml app --force").exits(1);
        assert!(ran.stderr.contains(&format!("{link} is a link")), "{ran:?}");
        assert_eq!(fs::read_dir(rostf.path("outside")).unwrap().count(), 1);
        assert!(!rostf.path("app/main.tf").exists());
    }
}

#[test]
fn a_path_outside_the_folder_is_refused_but_other_errors_are_not() {
    let rostf = Rostf::with_app(PROVISIONER);
    let absolute = rostf.path("escaped").display().to_string();
    for path in ["../escaped", &absolute, "main.tf/below"] {
        rostf.write("bad.yml", format!("{}  {path}: x\n", template(CLEAN)));
        let ran = rostf.json(["unpack", "bad.yml", "app"]).exits(1);
        assert_eq!(ran.rules(), ["path-form"]);
        assert!(!rostf.path("app").exists() && !rostf.path("escaped").exists());
    }
    let ran = rostf.line("unpack app.yml app").exits(0);
    assert!(ran.stderr.contains("the template has errors"), "{ran:?}");
}

#[test]
fn names_that_cannot_be_files_stay_in_the_outline() {
    let text = template(CLEAN) + "  rostf.yml: a\n  .git/config: b\n  MAIN.TF: c\n";
    let rostf = Rostf::with_files(&[("app.yml", &text)]);
    let ran = rostf.line("unpack app.yml app").exits(0);
    assert_eq!(ran.stderr.matches("stays in rostf.yml").count(), 3);
    assert!(!rostf.path("app/.git").exists());
    assert_eq!(rostf.line("pack app -o -").exits(0).stdout, text);
}
