use std::fs;

use rostf_engine::install::{InstallError, InstallRequest, Toolchain};
use rostf_testbed::{Hosting, Reply, zip};

use super::{Machine, assert_error_contains, files_under, providers_of, requiring};

const VPC: &str = "alibaba/vpc/alicloud";

fn call(name: &str, source: &str, constraint: &str) -> String {
    let version = match constraint {
        "" => String::new(),
        constraint => format!("version = \"{constraint}\""),
    };
    format!("module \"{name}\" {{\n source = \"{source}\"\n {version}\n}}\n")
}

fn with_vpc(files: &[(&str, &str)]) -> Machine {
    let machine = Machine::with_placeholder_engines();
    (machine.registry).add_module(VPC, "1.0.0", Hosting::GitHub, files);
    machine
}

/// Each module's key, and the first line of the `main.tf` in its folder.
fn modules_of(toolchain: &Toolchain) -> Vec<String> {
    let describe = |module: &rostf_engine::install::Module| {
        let text = fs::read_to_string(module.directory.join("main.tf")).unwrap();
        format!("{} {}", module.key, text.lines().next().unwrap())
    };
    toolchain.modules.iter().map(describe).collect()
}

#[test]
fn nested_modules_and_their_providers_are_installed() {
    let root = format!("# vpc\n{}", call("switch", "./modules/switch", ""));
    let switch = [
        "# switch\n".to_owned(),
        call("tags", "../tags", ""),
        call("name", "aliyun/name/alicloud//modules/short", "~> 2.0"),
    ];
    let machine = with_vpc(&[
        ("main.tf", &root),
        ("modules/switch/main.tf", &switch.concat()),
        ("modules/tags/main.tf", "# tags"),
        ("examples/main.tf", "terraform {\n backend \"oss\" {}\n}"),
    ]);
    let short = format!("# short\n{}", requiring("hashicorp/random", "< 3.9"));
    for version in ["2.1.0", "3.0.0"] {
        let files = [("modules/short/main.tf", short.as_str())];
        (machine.registry).add_module(
            "aliyun/name/alicloud",
            version,
            Hosting::GitHubInBody,
            &files,
        );
    }
    for version in ["3.1.0", "3.6.0", "3.9.0"] {
        machine.publish("hashicorp/random", version, "5.0");
    }

    let hcl = call("net", VPC, "") + &requiring("hashicorp/random", "!= 3.6.0");
    let toolchain = machine.prepare(&hcl).unwrap();
    let expected = [
        "net # vpc",
        "net.switch # switch",
        "net.switch.tags # tags",
        "net.switch.name # short",
    ];
    assert_eq!(modules_of(&toolchain), expected);
    assert_eq!(providers_of(&toolchain), ["hashicorp/random 3.1.0"]);
    let pins = toolchain.pins();
    let pins: Vec<_> = pins.modules().map(|(k, v)| format!("{k} {v}")).collect();
    assert_eq!(pins, ["net 1.0.0", "net.switch.name 2.1.0"]);
    let is_read_only =
        |file: &std::path::PathBuf| file.metadata().unwrap().permissions().readonly();
    assert!(
        files_under(&toolchain.modules[0].package)
            .iter()
            .all(is_read_only)
    );

    machine.registry.take_requests();
    assert_eq!(modules_of(&machine.prepare(&hcl).unwrap()), expected);
    assert_eq!(machine.registry.take_requests(), [""; 0]);
}

#[test]
fn a_registry_may_point_into_an_archive() {
    let machine = Machine::with_placeholder_engines();
    let inner = format!("# inner\n{}", call("beside", "../beside", ""));
    let files = [
        ("inner/main.tf", inner.as_str()),
        ("inner/sub/main.tf", "# sub"),
        ("beside/main.tf", "# beside"),
    ];
    (machine.registry).add_module(VPC, "1.0.0", Hosting::Zip("inner"), &files);
    let hcl = call("a", VPC, "") + &call("b", &format!("registry.terraform.io/{VPC}//sub"), "");
    let expected = ["a # inner", "a.beside # beside", "b # sub"];
    assert_eq!(modules_of(&machine.prepare(&hcl).unwrap()), expected);

    let error = machine.prepare(&call("a", &format!("{VPC}//absent"), ""));
    assert_error_contains(&error.unwrap_err(), &["no configuration in", "absent"]);
}

#[test]
fn a_stack_keeps_its_version_of_a_module() {
    let machine = with_vpc(&[("main.tf", "# old")]);
    let pins = machine.prepare(&call("a", VPC, "")).unwrap().pins();
    (machine.registry).add_module(VPC, "1.1.0", Hosting::GitHub, &[("main.tf", "# new")]);
    let pinned = |request: &mut InstallRequest| {
        request.pins = pins;
        request.refresh = true;
    };
    let respelt = format!("registry.terraform.io/{VPC}");
    let hcl = call("a", &respelt, "") + &call("b", VPC, "");
    let toolchain = machine.prepare_for("Terraform-v1.5", &hcl, pinned).unwrap();
    assert_eq!(modules_of(&toolchain), ["a # old", "b # new"]);
}

#[test]
fn a_module_that_breaks_the_rules_is_refused_from_the_cache_too() {
    let provisioner = "resource \"random_id\" \"a\" {\n provisioner \"local-exec\" {}\n}";
    let in_json = r#"{"resource": {"random_id": {"a": {"provisioner": {"local-exec": {}}}}}}"#;
    let foreign = call("x", "git::https://h.example/x.git", "");
    let escaping = call("x", "../../other", "");
    for (name, text) in [
        ("extra.tf", provisioner),
        ("extra.tofu", provisioner),
        ("extra.tf.json", in_json),
        ("extra.tf", r#"data "external" "a" {}"#),
        ("extra.tf", &foreign),
        ("extra.tf", &escaping),
    ] {
        let mut machine = with_vpc(&[("main.tf", ""), (name, text)]);
        for downloads in ["upstream", "none"] {
            machine.allow(downloads);
            let error = machine.prepare(&call("a", VPC, "")).unwrap_err();
            assert!(error.diagnostics().is_some(), "{text}: {error}");
            assert_error_contains(&error, &["alibaba/vpc/alicloud 1.0.0 is refused"]);
        }
    }
}

#[test]
fn a_module_that_cannot_run_says_why() {
    for (text, reason) in [
        (
            "terraform { required_version = \">= 1.9\" }",
            "Terraform 1.5.7",
        ),
        (&call("again", VPC, ""), "16 deep"),
    ] {
        let error = with_vpc(&[("main.tf", text)]).prepare(&call("a", VPC, ""));
        assert_error_contains(&error.unwrap_err(), &["cannot be used", reason]);
    }
}

#[test]
fn a_bad_archive_leaves_nothing_behind() {
    let machine = Machine::with_placeholder_engines();
    let archive = (machine.registry).add_module(VPC, "1.0.0", Hosting::Zip(""), &[]);
    for (content, reason) in [
        (zip(&[("main.tf", b""), ("../out.tf", b"")]), "outside"),
        (b"<html>Sign in</html>".to_vec(), "damaged"),
        (vec![0; (64 << 20) + 1], "larger than 64 MiB"),
    ] {
        machine.registry.put(&archive, Reply::body(content));
        let error = machine.prepare(&call("a", VPC, "")).unwrap_err();
        assert!(matches!(error, InstallError::BadPackage { .. }), "{error}");
        assert_error_contains(&error, &[reason]);
        let files = files_under(&machine.path(""));
        assert!(!files.iter().any(|f| f.extension() == Some("tf".as_ref())));
    }
}

#[test]
fn the_help_for_a_missing_module_works() {
    let mut machine = Machine::with_placeholder_engines();
    let hcl = call("a", VPC, ">= 1");
    let folder = format!("MIRROR/registry.terraform.io/{VPC}");
    let phrases = ["(>= 1) is not available", "404", "module-mirror", &folder];
    assert_error_contains(&machine.prepare(&hcl).unwrap_err(), &phrases);

    machine.write(&format!("{folder}/1.2.0/main.tf"), "# mirrored");
    machine.settings.config.module_mirror = Some(machine.path("MIRROR"));
    machine.allow("none");
    let toolchain = machine.prepare(&hcl).unwrap();
    assert_eq!(modules_of(&toolchain), ["a # mirrored"]);
}
