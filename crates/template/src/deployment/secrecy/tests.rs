use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Secrecy::{Derived, Embedded, Parameter, Plain, Possible};
use super::{ResourceObject, ResourceObjects, SecretPlaces};
use crate::base::secret::MASK;
use crate::{Policy, StackIdentity};

const SECRET: &str = "made-up-secret";

const VARIABLES: &str = r#"
variable "secret" {}
variable "pin" {}
variable "empty" {}
variable "login" { type = object({ user = string, code = string }) }
variable "plain" { default = "plain" }
"#;

const CHILD: &str = r#"
variable "text" { default = "" }
variable "names" {
  type    = set(string)
  default = []
}
resource "terraform_data" "named" { for_each = var.names }
output "same" { value = var.text }
output "constant" { value = "constant" }
"#;

/// Traces `main` with the NoEcho parameters `secret`, `pin`, `empty` and `login.code`. Each object is a block,
/// its attributes, and the same attributes as the engine masks them.
#[track_caller]
fn trace(main: &str, objects: &[(&str, Value, Value)]) -> SecretPlaces {
    let no_echo = json!({"Type": "String", "NoEcho": true});
    let fields = json!({"Parameters": {"user": {"Type": "String"}, "code": no_echo}});
    let login = json!({"Type": "Json", "AssociationPropertyMetadata": fields});
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": "Aliyun::Terraform-v1.5",
        "Parameters": {"secret": no_echo, "pin": no_echo, "empty": no_echo, "login": login},
        "Workspace": {"main.tf": format!("{VARIABLES}{main}"), "child/main.tf": CHILD},
    });
    let compiled = crate::check(
        "app.json",
        template.to_string().as_bytes(),
        &Policy::default(),
    )
    .compile()
    .unwrap_or_else(|diagnostics| panic!("{diagnostics}"));
    let values = [
        ("secret", SECRET),
        ("pin", "10"),
        ("empty", ""),
        ("login", r#"{"user": "root", "code": "1234"}"#),
    ];
    let deployment = compiled.bind(&values.into_iter().collect(), &StackIdentity::default());
    let mut by_block = BTreeMap::<_, Vec<_>>::new();
    for (block, attributes, masked) in objects {
        let object = ResourceObject { attributes, masked };
        by_block
            .entry((*block).to_owned())
            .or_default()
            .push(object);
    }
    let objects = ResourceObjects {
        by_block,
        contains_secret: &|text| text.contains(SECRET),
    };
    (deployment.unwrap()).secret_places(SecretPlaces::default(), &objects)
}

#[test]
fn an_expression_is_as_secret_as_the_data_that_flows_into_it() {
    let declarations = r#"
locals {
  login = { user = "root", password = var.secret }
  both  = [local.login, { user = "guest", password = "none" }]
}
module "child" {
  source = "./child"
  text   = local.login.password
}
module "other" { source = "./child" }
resource "terraform_data" "login" { input = local.login }
resource "random_password" "generated" { length = 12 }
resource "random_pet" "named" { prefix = var.secret }
resource "random_pet" "triggered" { keepers = { secret = var.secret } }
resource "alicloud_instance" "server" {
  count    = 2
  password = var.secret
  dynamic "data_disks" {
    for_each = [var.secret]
    content {
      name = data_disks.value
      size = 20
    }
  }
}
data "alicloud_ram_policy_document" "policy" { version = var.secret }
"#;
    let cases = [
        ("var.secret", Parameter),
        ("var.pin", Derived),
        ("var.empty", Plain),
        ("var.plain", Plain),
        ("var.login.user", Plain),
        ("var.login.code", Derived),
        (r#""a${var.secret}""#, Embedded),
        (r#""a${var.pin}""#, Derived),
        (r#""%{ for it in local.both }${it.user}%{ endfor }""#, Plain),
        (
            r#""%{ for it in local.both }${it.password}%{ endfor }""#,
            Embedded,
        ),
        ("sha256(var.secret)", Derived),
        ("var.pin + 1", Derived),
        ("length(var.secret)", Plain),
        (r#"var.secret == "" ? "no" : "yes""#, Plain),
        (r#"{ a = "b" }[var.secret]"#, Derived),
        ("nonsensitive(sha256(var.secret))", Possible),
        ("nonsensitive(var.secret)", Parameter),
        (r#"sensitive("text")"#, Derived),
        ("local.both[0].user", Plain),
        ("local.both[1].password", Plain),
        ("local.both[*].password", Parameter),
        ("local.both.*.user[0]", Plain),
        (r#"lookup(merge(local.login, {}), "user", "")"#, Plain),
        ("flatten([[local.login]])[0].password", Parameter),
        ("merge(local.both...).password", Parameter),
        ("keys({ (var.secret) = 1 })", Parameter),
        ("[for key, value in local.login : key]", Plain),
        ("[for var in [1] : var]", Plain),
        ("module.child.same", Parameter),
        ("module.child.constant", Plain),
        ("module.other.same", Plain),
        ("terraform_data.login.id", Plain),
        ("terraform_data.login.output.user", Plain),
        ("terraform_data.login.output.password", Parameter),
        ("random_password.generated.result", Derived),
        ("random_pet.named.id", Embedded),
        ("random_pet.triggered.id", Plain),
        (r#"join(",", alicloud_instance.server[*].id)"#, Plain),
        ("alicloud_instance.server[0].password", Parameter),
        ("alicloud_instance.server[0].data_disks[0].name", Parameter),
        ("alicloud_instance.server[0].data_disks[0].size", Plain),
        ("alicloud_instance.server[0].vnc_password", Derived),
        ("data.alicloud_ram_policy_document.policy.document", Derived),
    ];
    let outputs: String = (cases.iter().enumerate())
        .map(|(at, (value, _))| format!("output \"o{at}\" {{ value = {value} }}\n"))
        .collect();
    let places = trace(&format!("{declarations}{outputs}"), &[]);
    for (at, (value, expected)) in cases.iter().enumerate() {
        let found = places.output(&format!("o{at}")).highest();
        assert_eq!(found, *expected, "{value}");
    }
}

#[test]
fn keys_are_secret_only_if_they_come_from_a_secret() {
    let main = r#"
resource "terraform_data" "set" { for_each = toset([var.secret]) }
resource "terraform_data" "map" { for_each = { name = var.secret } }
resource "terraform_data" "chained" { for_each = terraform_data.set }
module "child" {
  source   = "./child"
  for_each = { for it in [var.secret] : md5(it) => 1 }
  names    = [var.secret]
}
"#;
    let places = trace(main, &[]);
    let keys = [
        "terraform_data.set",
        "terraform_data.map",
        "terraform_data.chained",
        "module.child",
        "module.child.terraform_data.named",
    ];
    let expected = [Parameter, Plain, Parameter, Derived, Parameter];
    assert_eq!(keys.map(|owner| places.keys(owner)), expected);
}

#[test]
fn the_objects_show_what_a_provider_has_copied_or_marked() {
    let main = r#"
resource "alicloud_db_account" "admin" {
  account_name = var.secret
  description  = "not made-up-secret, by chance"
}
resource "alicloud_cs_kubernetes" "cluster" {}
output "id" { value = upper(alicloud_db_account.admin.id) }
output "status" { value = alicloud_db_account.admin.status }
output "description" { value = alicloud_db_account.admin.description }
output "config" { value = alicloud_cs_kubernetes.cluster.config }
"#;
    let account = json!({
        "account_name": SECRET,
        "description": format!("not {SECRET}, by chance"),
        "id": format!("rm-1:{SECRET}"),
        "status": "Available",
    });
    let objects = [
        ("alicloud_db_account.admin", account.clone(), account),
        (
            "alicloud_cs_kubernetes.cluster",
            json!({"config": "text"}),
            json!({"config": MASK}),
        ),
    ];
    let places = trace(main, &objects);
    let found = ["id", "status", "description", "config"].map(|it| places.output(it).highest());
    assert_eq!(found, [Derived, Plain, Plain, Derived]);
}

#[test]
fn a_registry_module_that_gets_a_secret_may_put_it_anywhere() {
    let main = r#"
module "server" {
  source   = "alibaba/ecs-instance/alicloud"
  password = var.secret
}
module "network" { source = "alibaba/vpc/alicloud" }
output "server" { value = module.server.this_instance_id }
output "network" { value = module.network.vpc_id }
"#;
    let places = trace(main, &[]);
    assert_eq!(places.output("server").highest(), Possible);
    assert_eq!(places.attributes("module.server.a_b.c").highest(), Possible);
    assert!(places.output("network").is_plain());
    assert!(places.attributes("module.network.a_b.c").is_plain());
}

#[test]
fn long_chains_cycles_and_doubling_structures_are_traced() {
    let mut main = "locals {\ncycle = [local.cycle, var.secret]\n".to_owned();
    for at in 0..3000 {
        main += &format!("chain{at} = local.chain{}\n", at + 1);
    }
    for at in 0..30 {
        main += &format!(
            "twice{at} = [local.twice{next}, local.twice{next}]\n",
            next = at + 1
        );
    }
    main += "chain3000 = var.secret\ntwice30 = var.secret\n}\n";
    for name in ["cycle", "chain0", "twice0"] {
        main += &format!("output \"{name}\" {{ value = local.{name} }}\n");
    }
    let places = trace(&main, &[]);
    for name in ["cycle", "chain0", "twice0"] {
        assert_eq!(places.output(name).highest(), Parameter, "{name}");
    }
}
