//! How `check` searches folders.

use crate::harness::{PROVISIONER, Rostf, template};

#[test]
fn a_search_skips_other_files_and_respects_gitignore() {
    let rostf = Rostf::new();
    for name in [
        "app.yml",
        "deep/APP.YAML",
        "build/out.yml",
        "a.gen.yml",
        ".hidden/x.yml",
    ] {
        rostf.write(name, template(PROVISIONER));
    }
    rostf.write(".gitignore", "/build\n*.gen.yml\n");
    rostf.write("compose.yml", "services: {}\n");
    rostf.write("chart.yaml", "{{ not: yaml\n");
    rostf.write("package.json", "[]");
    rostf.write(
        "native.yml",
        "ROSTemplateFormatVersion: '2015-09-01'\nResources: {}\n",
    );
    rostf.write("large.json", format!("[{}0]", "0,".repeat(500_000)));
    let ran = rostf.json(["check"]).exits(1);
    assert_eq!(ran.each("file"), ["app.yml", "deep/APP.YAML"]);
}

#[test]
fn a_named_file_is_checked_once_whether_or_not_a_search_finds_it() {
    let rostf = Rostf::new();
    rostf.write(".gitignore", "ignored.yml\n");
    rostf.write("ignored.yml", template(PROVISIONER));
    rostf.write("app.yml", template(PROVISIONER));
    rostf.write("list.yml", "- not a template\n");
    let ran = rostf.json(["check", ".", "ignored.yml", "./app.yml", "list.yml"]);
    assert_eq!(ran.each("file"), ["app.yml", "list.yml", "ignored.yml"]);
}

#[test]
fn a_search_reports_a_template_that_does_not_parse() {
    let rostf = Rostf::new();
    rostf.write("broken.yml", template(PROVISIONER) + "Outputs: [\n");
    assert_eq!(rostf.json(["check"]).exits(1).rules(), ["document-syntax"]);
}

#[test]
fn a_search_that_finds_nothing_says_so() {
    let ran = Rostf::new().run(["check"]).exits(0);
    assert_eq!(ran.stdout, "");
    assert_eq!(ran.stderr, "warning: found no Terraform-type template\n");
}

#[test]
fn many_files_are_reported_in_the_order_of_their_names() {
    let rostf = Rostf::new();
    let names: Vec<_> = (0..60).map(|n| format!("{}/{n:02}.yml", n / 20)).collect();
    for (index, name) in names.iter().enumerate().rev() {
        // The files differ in size, so that the threads finish out of order.
        let padding = "# comment\n".repeat(index % 3 * 1000);
        rostf.write(name, template(&(padding + PROVISIONER)));
    }
    assert_eq!(rostf.json(["check"]).exits(1).each("file"), names);
}
