//! What an import may and may not do, and what it leaves when it fails.

use rostf_testbed::SMALL_ALICLOUD_SCHEMA;
use serde_json::json;

use crate::harness::{Rostf, template};
use crate::stack_support::{fields, items, statuses};

const UUID: &str = "aabbccdd-eeff-0011-2233-445566778899";

const BASE: &str = "resource \"random_pet\" \"base\" {}\n";

const ADOPTED: &str = "resource \"random_uuid\" \"u\" {}\n";

fn import(address: &str) -> String {
    format!("import app.yml --name web --yes --resource {address}={UUID}")
}

fn has_object(rostf: &Rostf) -> bool {
    rostf.line("state pull web").stdout.contains(UUID)
}

#[test]
fn an_import_works_beside_a_count_that_depends_on_a_new_resource() {
    let hcl = r#"resource "terraform_data" "a" { count = 1 }
resource "terraform_data" "b" { count = length(terraform_data.a) }
module "m" {
  source   = "./m"
  for_each = toset(["x"])
}"#;
    for transform in ["Terraform-v1.5", "OpenTofu-v1.8"] {
        let rostf = Rostf::with_workspace(transform, &[("main.tf", hcl), ("m/main.tf", ADOPTED)]);
        let stack = rostf.result(&import(r#"module.m["x"].random_uuid.u"#));
        assert_eq!(
            statuses(&stack),
            [
                "terraform_data.a[0] CREATE_COMPLETE",
                "terraform_data.b[0] CREATE_COMPLETE",
                r#"module.m["x"].random_uuid.u IMPORT_COMPLETE"#,
            ],
            "{transform}"
        );
        assert_eq!(stack["Resources"][2]["PhysicalResourceId"], UUID);
    }
}

#[test]
fn the_import_command_is_used_where_an_import_block_cannot_be() {
    let own_block = format!("{ADOPTED}import {{\n  to = random_uuid.u\n  id = \"{UUID}\"\n}}");
    for (transform, hcl) in [
        ("Terraform-v0.12", ADOPTED),
        ("Terraform-v1.3", ADOPTED),
        ("Terraform-v1.5", &own_block),
    ] {
        let rostf = Rostf::with_workspace(transform, &[("main.tf", hcl)]);
        let stack = rostf.result(&import("random_uuid.u"));
        assert_eq!(
            statuses(&stack),
            ["random_uuid.u IMPORT_COMPLETE"],
            "{transform}"
        );
        assert!(has_object(&rostf), "{transform}");
    }
}

#[test]
fn an_object_is_imported_whether_or_not_the_root_module_names_its_provider() {
    let required = r#"terraform {
  required_providers {
    alicloud = { source = "aliyun/alicloud" }
  }
}
"#;
    let module = format!("{required}resource \"alicloud_vpc\" \"main\" {{}}");
    for root in ["", required] {
        let main = format!("{root}module \"m\" {{ source = \"./m\" }}");
        let files = [("main.tf", &*main), ("m/main.tf", &module)];
        let rostf = Rostf::with_workspace("Terraform-v1.5", &files);
        rostf.write("schema.json", SMALL_ALICLOUD_SCHEMA);
        let import = import("module.m.alicloud_vpc.main");
        rostf.result(&format!("{import} --simulate --schema schema.json"));
        assert!(has_object(&rostf), "{root}");
    }
}

#[test]
fn an_import_to_a_key_that_the_template_does_not_produce_is_refused() {
    let hcl = "resource \"random_uuid\" \"u\" { for_each = toset([\"blue\"]) }";
    for transform in ["Terraform-v1.3", "Terraform-v1.5", "OpenTofu-v1.8"] {
        let rostf = Rostf::with_workspace(transform, &[("main.tf", hcl)]);
        let refused = rostf.line(&format!("{} --protect", import(r#"random_uuid.u["bleu"]"#)));
        assert!(refused.exits(1).stderr.contains("bleu"), "{transform}");
        assert_eq!(rostf.result("list"), json!({"Stacks": []}), "{transform}");
    }
}

#[test]
fn an_import_destroys_nothing_and_takes_no_address_that_is_in_use() {
    let taken = format!("{BASE}resource \"random_uuid\" \"taken\" {{}}\n");
    let rostf = Rostf::with_app(&taken);
    let created = rostf.deploy("").exits(0).json();
    let replaced = format!("{taken}resource \"random_uuid\" \"u\" {{ keepers = {{ a = 1 }} }}");
    let moved =
        format!("{BASE}{ADOPTED}moved {{\n  from = random_uuid.taken\n  to = random_uuid.u\n}}");
    for (hcl, address, reason) in [
        (
            &*replaced,
            "random_uuid.u",
            "random_uuid.u would be replaced to change /keepers",
        ),
        (&taken, "random_uuid.absent", "random_uuid.absent"),
        (
            ADOPTED,
            "random_uuid.u",
            "random_pet.base would be destroyed",
        ),
        (
            &moved,
            "random_uuid.u",
            "random_uuid.taken moves to random_uuid.u",
        ),
        (
            &taken,
            "random_uuid.taken",
            "already has an object at random_uuid.taken",
        ),
    ] {
        rostf.write("app.yml", template(hcl));
        let refused = rostf.line(&import(address)).exits(1);
        assert!(refused.stderr.contains(reason), "{refused:?}");
    }
    let twice = format!("{} --resource random_uuid.u=other", import("random_uuid.u"));
    assert!(rostf.line(&twice).exits(2).stderr.contains("given twice"));
    assert_eq!(rostf.result("show web"), created);
}

#[test]
fn an_import_that_fails_in_the_apply_keeps_its_template_and_can_be_repeated() {
    let failing = r#"variable "ready" {}
output "ready" {
  value = true
  precondition {
    condition     = timestamp() != "" ? var.ready == "yes" : true
    error_message = "Not ready."
  }
}"#;
    for (exists, status) in [(true, "IMPORT_UPDATE"), (false, "IMPORT_CREATE")] {
        let rostf = Rostf::with_app(BASE);
        if exists {
            rostf.deploy("").exits(0);
        }
        rostf.write("app.yml", template(&format!("{BASE}{ADOPTED}{failing}")));
        rostf
            .line(&format!("{} -p ready=no", import("random_uuid.u")))
            .exits(1);

        let stack = rostf.result("show web");
        assert_eq!(stack["Status"], format!("{status}_FAILED"));
        assert_eq!(
            fields(items(&stack, "Parameters"), &["ParameterKey"])
                .iter()
                .filter(|it| *it == "ready")
                .count(),
            1
        );
        assert!(has_object(&rostf));

        let stack = rostf.result(&format!("{} -p ready=yes", import("random_uuid.u")));
        assert_eq!(stack["Status"], format!("{status}_COMPLETE"));
    }
}
