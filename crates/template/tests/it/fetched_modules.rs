//! The rules for modules that come from a registry.

use rostf_template::{Diagnostics, FetchedModule, Policy, check_fetched_module};

use crate::locations;

fn fetch(directory: &str, files: &[(&str, &str)]) -> Result<FetchedModule, Diagnostics> {
    let files = files
        .iter()
        .map(|(path, text)| ((*path).to_owned(), text.as_bytes().to_vec()));
    check_fetched_module(
        "vpc",
        &files.collect::<Vec<_>>(),
        directory,
        &Policy::default(),
    )
}

#[test]
fn a_package_may_read_files_and_call_its_own_folders() {
    let module = fetch(
        "modules/a",
        &[
            ("modules/a/main.tf", "module root { source = \"../..\" }"),
            (
                "main.tf",
                "resource alicloud_vpc a { b = templatefile(var.c, {}) }",
            ),
            (
                "more.tf",
                "module more { source = \"aliyun/more/alicloud\" }",
            ),
            ("examples/main.tf", "resource null_resource a {}"),
        ],
    )
    .unwrap();
    assert!(
        module
            .providers()
            .iter()
            .map(|it| it.source.name())
            .eq(["alicloud"])
    );
    assert!(
        module
            .module_calls()
            .iter()
            .map(|call| &call.key)
            .eq(["root", "root.more"])
    );
}

#[test]
fn what_could_run_or_leak_is_refused() {
    let provisioner = "resource terraform_data a {\n  provisioner \"local-exec\" {}\n}";
    for (path, text, diagnostic) in [
        ("a.tf", provisioner, "provisioner vpc/a.tf:2:3"),
        ("a.debug.tf", provisioner, "provisioner vpc/a.debug.tf:2:3"),
        ("main.tofu", provisioner, "provisioner vpc/main.tofu:2:3"),
        (
            "a.tf",
            "terraform {\nbackend s3 {}\n}",
            "backend vpc/a.tf:2:1",
        ),
        ("a.tf", "data external a {}", "provider-source vpc/a.tf:1:6"),
        (
            "a.tf",
            "provider kubernetes {\nexec {}\n}",
            "forbidden-setting vpc/a.tf:2:1",
        ),
        (
            "a.tf",
            "data template_file a {}",
            "forbidden-type vpc/a.tf:1:6",
        ),
        (
            "a.tf",
            "module a { source = \"../a\" }",
            "module-source vpc/a.tf:1:21",
        ),
        (
            "a.tf",
            "module a { source = \"acme/a/alicloud\" }",
            "module-source vpc/a.tf:1:21",
        ),
        (
            "a.tf",
            "module a { source = \"./\" }",
            "document-limit vpc/a.tf:1:1",
        ),
        (
            "a.tf",
            "ephemeral external a {}",
            "unknown-block vpc/a.tf:1:1",
        ),
        ("a.tf", "locals {", "hcl-syntax vpc/a.tf:1:8"),
        ("a.tf.json", "{}", "hcl-syntax vpc/a.tf.json:1:1"),
    ] {
        let refusal = fetch("", &[("main.tf", ""), (path, text)]).unwrap_err();
        assert_eq!(locations(&refusal), [diagnostic]);
    }
}

#[test]
fn a_folder_without_configuration_is_no_module() {
    assert_eq!(
        locations(&fetch("gone", &[("main.tf", "")]).unwrap_err()),
        ["module-missing"]
    );
}

#[test]
fn a_duplicate_and_an_override_without_a_base_are_refused() {
    for (path, text, expected) in [
        (
            "z.tf",
            "variable a {}",
            "duplicate-declaration vpc/z.tf:1:1",
        ),
        (
            "override.tf",
            "variable b {}",
            "undeclared vpc/override.tf:1:10",
        ),
    ] {
        let refusal = fetch("", &[("main.tf", "variable a {}"), (path, text)]).unwrap_err();
        assert_eq!(locations(&refusal), [expected]);
    }
}
