//! Real providers against real servers: aws on moto, kubernetes and helm on kube-apiserver.

use rostf_engine::Confinement;
use rostf_testbed::{Kubernetes, Moto, Provider, Unavailable, require};
use serde_json::{Value, json};

use crate::console::access::{Session, between};
use crate::harness::Rostf;
use crate::server::{Served, text};
use crate::stack_support::items;

/// A `terraform` block that pins each provider to the version that these tests were written for.
pub(crate) fn pinned(providers: &[Provider]) -> String {
    let pins = providers
        .iter()
        .map(|it| format!("{} = {{ version = {:?} }}\n", it.name, it.version));
    format!(
        "terraform {{\nrequired_providers {{\n{}}}\n}}\n",
        pins.collect::<String>()
    )
}

fn aws(moto: &Moto, resources: &str) -> String {
    pinned(&[Provider::AWS]) + &moto.provider_block() + resources
}

/// The status of each resource, with the path, expected and actual value of each difference.
fn drift(rostf: &Rostf) -> Value {
    let document = rostf.result("drift web");
    let resource = |drift: &Value| {
        let differences = items(drift, "PropertyDifferences")
            .iter()
            .map(|difference| {
                let path = difference["PropertyPath"].as_str().expect("a path");
                (
                    path,
                    json!([difference["ExpectedValue"], difference["ActualValue"]]),
                )
            });
        let address = drift["Address"].as_str().expect("an address").to_owned();
        (
            address,
            json!([drift["ResourceDriftStatus"], differences.collect::<Value>()]),
        )
    };
    items(&document, "ResourceDrifts")
        .iter()
        .map(resource)
        .collect()
}

#[test]
fn aws_resources_drift_are_updated_and_destroyed() {
    let moto = require!(Moto::start());
    let resources = r#"
variable "note" { default = "first" }
resource "aws_ssm_parameter" "changed" {
  name           = "/app/changed"
  type           = "String"
  insecure_value = "intended"
}
resource "aws_ssm_parameter" "tagged" {
  name  = "/app/tagged"
  type  = "String"
  value = "same"
}
resource "aws_ssm_parameter" "removed" {
  name  = "/app/removed"
  type  = "String"
  value = var.note
}"#;
    let served = Served::start(Rostf::with_app(&aws(&moto, resources)), "");
    let rostf = &served.rostf;
    let value =
        |name| moto.ssm("GetParameter", &json!({"Name": name}))["Parameter"]["Value"].take();

    let id = text(&rostf.deploy("").exits(0).json(), "StackId");
    assert_eq!(
        [value("/app/changed"), value("/app/removed")],
        ["intended", "first"]
    );

    let manual_change =
        json!({"Name": "/app/changed", "Type": "String", "Value": "meddled", "Overwrite": true});
    moto.ssm("PutParameter", &manual_change);
    moto.ssm("DeleteParameter", &json!({"Name": "/app/removed"}));
    let tags = json!([{"Key": "by", "Value": "hand"}]);
    let tagging = json!({"ResourceType": "Parameter", "ResourceId": "/app/tagged", "Tags": tags});
    moto.ssm("AddTagsToResource", &tagging);
    let found = drift(rostf);
    let changed = &found["aws_ssm_parameter.changed"];
    assert_eq!(changed[0], "MODIFIED");
    assert_eq!(
        changed[1]["/insecure_value"],
        json!(["intended", "meddled"]),
        "{found}"
    );
    assert_eq!(found["aws_ssm_parameter.removed"][0], "DELETED");

    let page = Session::open(&served, &served.key).get(&served, &format!("/stacks/{id}?tab=drift"));
    for (name, shown) in [
        ("changed", ["Expected", "Actual", "intended", "meddled"]),
        ("tagged", ["Expected", "Actual", "tags.by", "hand"]),
    ] {
        let start = format!(">Modified</span> <code>aws_ssm_parameter.{name}<");
        let item = between(&page, &start, "</details>");
        assert!(shown.map(|it| item.find(it).expect(item)).is_sorted());
    }
    assert!(page.contains(">Drifted<") && page.contains(">Deleted<"));

    assert_eq!(
        rostf.deploy("-p note=second").exits(0).json()["Status"],
        "UPDATE_COMPLETE"
    );
    assert_eq!(
        [value("/app/changed"), value("/app/removed")],
        ["intended", "second"]
    );

    rostf.run(["destroy", "web", "--yes"]).exits(0);
    assert_eq!(
        moto.ssm("DescribeParameters", &json!({}))["Parameters"],
        json!([])
    );
}

#[test]
fn a_provider_reads_the_workspace_and_no_other_file() {
    require!(landlock());
    let moto = require!(Moto::start());
    let outside = tempfile::tempdir().unwrap();
    let canary = outside.path().join("canary.txt");
    std::fs::write(&canary, "canary-content").unwrap();
    let resources = format!(
        r#"
resource "aws_s3_bucket" "files" {{ bucket = "files" }}
resource "aws_s3_object" "inside" {{
  bucket = aws_s3_bucket.files.id
  key    = "inside"
  source = "note.txt"
}}
resource "aws_s3_object" "outside" {{
  bucket = aws_s3_object.inside.bucket
  key    = "outside"
  source = {canary:?}
}}"#
    );
    let files = [
        ("main.tf", &*aws(&moto, &resources)),
        ("note.txt", "a note"),
    ];
    let rostf = Rostf::with_workspace("Terraform-v1.5", &files);

    let failed = rostf.deploy("").exits(1);
    assert_eq!(failed.json()["Status"], "CREATE_FAILED");
    assert!(
        failed.stdout.contains("canary.txt: permission denied"),
        "{failed:?}"
    );
    assert_eq!(moto.s3("/files/inside"), "a note");
    assert!(!moto.s3("/files").contains("outside"));
}

fn landlock() -> Result<(), Unavailable> {
    match Confinement::available() {
        Confinement::Unconfined => Err(Unavailable::new("no Landlock here")),
        _ => Ok(()),
    }
}

const CONFIG_MAPS: &str = "/api/v1/namespaces/default/configmaps";

const CHART_OBJECT: &str = "apiVersion: v1
kind: ConfigMap
metadata:
  name: from-chart
data:
  colour: {{ .Values.colour }}
";

fn cluster_app(cluster: &Kubernetes, transform: &str) -> Rostf {
    let access = cluster.provider_arguments();
    let main = format!(
        r#"
variable "colour" {{ default = "green" }}
provider "kubernetes" {{
{access}}}
provider "helm" {{
kubernetes {{
{access}}}
}}
resource "kubernetes_config_map" "changed" {{
  metadata {{ name = "changed" }}
  data = {{ colour = var.colour }}
}}
resource "kubernetes_secret" "removed" {{
  metadata {{ name = "removed" }}
  data = {{ key = "cluster-secret" }}
}}
resource "helm_release" "chart" {{
  name   = "chart"
  chart  = "${{path.module}}/chart"
  values = ["colour: ${{var.colour}}"]
}}"#
    );
    let files = [
        ("main.tf", &*main),
        (
            "versions.tf",
            &pinned(&[Provider::KUBERNETES, Provider::HELM]),
        ),
        (
            "chart/Chart.yaml",
            "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
        ),
        ("chart/templates/object.yaml", CHART_OBJECT),
    ];
    Rostf::with_workspace(transform, &files)
}

#[test]
fn kubernetes_objects_and_a_chart_drift_are_updated_and_destroyed() {
    let cluster = require!(Kubernetes::start());
    let secrets = "/api/v1/namespaces/default/secrets";
    let colours = || {
        ["changed", "from-chart"]
            .map(|name| cluster.get(&format!("{CONFIG_MAPS}/{name}"))["data"]["colour"].take())
    };
    for transform in ["Terraform-v0.12", "Terraform-v1.3", "OpenTofu-v1.8"] {
        let rostf = cluster_app(&cluster, transform);
        rostf.deploy("").exits(0);
        assert_eq!(colours(), ["green", "green"]);

        cluster.patch(
            &format!("{CONFIG_MAPS}/changed"),
            &json!({"data": {"colour": "red"}}),
        );
        cluster.delete(&format!("{secrets}/removed"));
        let found = drift(&rostf);
        let changed = &found["kubernetes_config_map.changed"];
        assert_eq!(changed[0], "MODIFIED", "{transform}");
        assert_eq!(
            changed[1]["/data/colour"],
            json!(["green", "red"]),
            "{transform}"
        );
        assert_eq!(
            found["kubernetes_secret.removed"][0], "DELETED",
            "{transform}"
        );
        assert_eq!(
            found["helm_release.chart"],
            json!(["IN_SYNC", {}]),
            "{transform}"
        );

        rostf.deploy("-p colour=blue").exits(0);
        assert_eq!(colours(), ["blue", "blue"]);
        cluster.get(&format!("{secrets}/removed"));

        rostf.run(["destroy", "web", "--yes"]).exits(0);
        // Helm keeps its releases in secrets.
        for kind in [CONFIG_MAPS, secrets] {
            assert_eq!(cluster.get(kind)["items"], json!([]), "{transform}");
        }
    }
}

#[test]
fn the_template_provider_renders_on_every_engine() {
    let main = r#"
data "template_cloudinit_config" "boot" {
  gzip          = false
  base64_encode = false
  part { content = "echo hello" }
}
output "boot" { value = data.template_cloudinit_config.boot.rendered }"#;
    for transform in [
        "Terraform-v0.12",
        "Terraform-v1.3",
        "Terraform-v1.5",
        "OpenTofu-v1.8",
    ] {
        let rostf = Rostf::with_workspace(transform, &[("main.tf", main)]);
        let stack = rostf.deploy("").exits(0).json();
        let rendered = stack["Outputs"][0]["OutputValue"].as_str().unwrap();
        assert!(rendered.contains("multipart/mixed") && rendered.contains("echo hello"));
        assert_eq!(
            stack["Resources"],
            json!([]),
            "a data source is no resource"
        );
    }
}
