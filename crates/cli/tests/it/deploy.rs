//! Creating, updating and destroying stacks, with real engines and providers.

use serde_json::json;

use crate::harness::{PROVISIONER, Rostf, repository, template};
use crate::stack_support::{SIZED, fields, items, outputs, statuses};

#[test]
fn the_example_deploys_and_prints_progress_and_outputs() {
    let rostf = Rostf::new();
    std::fs::copy(repository("examples/hello.yml"), rostf.path("hello.yml")).unwrap();

    let ran = rostf.line("deploy hello.yml --name hello").exits(0);

    assert!(
        ran.stderr.contains("CREATE_COMPLETE     random_"),
        "{ran:?}"
    );
    assert!(ran.stderr.contains("CREATE_COMPLETE     time_"), "{ran:?}");
    assert!(
        ran.stdout
            .starts_with("Stack hello is CREATE_COMPLETE.\n\nOutput "),
        "{ran:?}"
    );
    assert!(
        rostf
            .line("show hello")
            .exits(0)
            .stdout
            .contains("Terraform 1.5.7")
    );
    assert!(
        rostf
            .line("list")
            .exits(0)
            .stdout
            .contains("hello  CREATE_COMPLETE  cn-hangzhou")
    );
    assert!(
        rostf
            .line("logs hello")
            .exits(0)
            .stdout
            .contains("Apply complete!")
    );
}

#[test]
fn deploying_again_updates_in_place_and_destroy_removes_everything() {
    let rostf = Rostf::with_app(SIZED);
    let created = rostf.deploy("").exits(0).json();
    let updated = rostf.deploy("-p size=2").exits(0).json();

    assert_eq!(updated["StackId"], created["StackId"]);
    assert_eq!(
        outputs(&updated),
        json!({"kept": outputs(&created)["kept"], "size": 2})
    );
    assert_eq!(
        updated["Parameters"],
        json!([{"ParameterKey": "size", "ParameterValue": "2"}])
    );
    assert_eq!(rostf.result("show web"), updated);

    let deleted = rostf.result("destroy web --yes");
    assert_eq!(
        (&deleted["Status"], &deleted["Resources"]),
        (&json!("DELETE_COMPLETE"), &json!([]))
    );
    assert_eq!(rostf.result("list"), json!({"Stacks": []}));

    let id = created["StackId"].as_str().unwrap();
    assert_eq!(
        rostf.result(&format!("state pull {id}"))["resources"],
        json!([])
    );
    let events = fields(
        items(&rostf.result(&format!("events {id}")), "Events"),
        &["LogicalResourceId", "Status"],
    );
    let history = |subject: &str| -> Vec<_> {
        events
            .iter()
            .rev()
            .filter_map(|event| event.strip_prefix(subject))
            .collect()
    };
    let whole_life = ["CREATE", "UPDATE", "DELETE"]
        .map(|a| [format!("{a}_IN_PROGRESS"), format!("{a}_COMPLETE")]);
    assert_eq!(history("web "), whole_life.concat());
    assert_eq!(history("sized "), whole_life.concat());
    assert_eq!(history("kept ").len(), 4);

    assert_ne!(
        rostf.deploy("").exits(0).json()["StackId"],
        id,
        "the name is free again"
    );
}

#[test]
fn an_update_keeps_earlier_values_only_when_asked() {
    let rostf = Rostf::with_app(SIZED);
    rostf.deploy("-p size=7").exits(0);
    assert_eq!(
        outputs(&rostf.deploy("--keep-values").exits(0).json())["size"],
        7
    );
    assert_eq!(outputs(&rostf.deploy("").exits(0).json())["size"], 1);
}

#[test]
fn values_on_the_command_line_override_a_file() {
    let rostf = Rostf::with_app(
        "variable \"a\" {}\nvariable \"b\" {}\noutput \"o\" { value = [var.a, var.b] }",
    );
    rostf.write("values.yml", "a: 00731\nb: file\n");
    let stack = rostf
        .deploy("--params values.yml -p b=${1+1}")
        .exits(0)
        .json();
    assert_eq!(outputs(&stack)["o"], json!(["00731", "${1+1}"]));
}

#[test]
fn bad_input_creates_nothing() {
    let rostf = Rostf::with_app(SIZED);
    assert_eq!(
        rostf.deploy("-p size=big -p sise=1").exits(1).rules().len(),
        2
    );
    assert!(
        rostf
            .deploy("-p hunter2")
            .exits(2)
            .stdout
            .contains("KEY=VALUE")
    );
    rostf.deploy("--tag acs:x=1").exits(2);
    rostf.write("app.yml", template(PROVISIONER));
    assert_eq!(rostf.deploy("").exits(1).rules(), ["provisioner"]);
    assert_eq!(rostf.result("list"), json!({"Stacks": []}));
}

/// The second resource fails after the first has been created, unless `var.bits` is small.
const FAILS_HALFWAY: &str = r#"variable "bits" { default = 40 }
resource "random_integer" "first" {
  min = 1
  max = 3
}
resource "terraform_data" "second" {
  input = cidrsubnet("10.0.0.0/8", var.bits, random_integer.first.result)
}"#;

#[test]
fn a_failed_apply_keeps_its_partial_state_and_points_at_the_line() {
    let rostf = Rostf::with_app(FAILS_HALFWAY);
    let ran = rostf.deploy("").exits(1);
    let stack = ran.json();

    assert_eq!(stack["Status"], "CREATE_FAILED");
    assert_eq!(statuses(&stack), ["random_integer.first CREATE_COMPLETE"]);
    assert!(
        stack["StatusReason"]
            .as_str()
            .unwrap()
            .contains("cidrsubnet"),
        "{stack}"
    );
    assert_eq!(stack["diagnostics"][0]["line"], 11);
    assert!(ran.stderr.contains("app.yml:11:"), "{ran:?}");

    let deleted = rostf.line("destroy web --yes").exits(0);
    assert!(
        deleted
            .stderr
            .contains("DELETE_COMPLETE     random_integer.first"),
        "{deleted:?}"
    );
}

#[test]
fn deploying_a_failed_stack_continues_it() {
    let rostf = Rostf::with_app(FAILS_HALFWAY);
    let failed = rostf.deploy("").exits(1).json();
    let continued = rostf.deploy("-p bits=8").exits(0).json();

    assert_eq!(continued["Status"], "CREATE_COMPLETE");
    assert_eq!(continued["Resources"][0], failed["Resources"][0]);
    assert_eq!(items(&continued, "Resources").len(), 2);
}

#[test]
fn an_update_that_fails_before_any_change_keeps_the_old_template() {
    let rostf = Rostf::with_app(SIZED);
    let created = rostf.deploy("").exits(0).json();
    rostf.write(
        "app.yml",
        template("output \"o\" { value = [1][length(path.cwd)] }"),
    );

    let failed = rostf.deploy("").exits(1).json();

    assert_eq!(failed["Status"], "UPDATE_FAILED");
    for kept in ["Parameters", "Outputs", "Resources"] {
        assert_eq!(failed[kept], created[kept]);
    }
    assert_eq!(rostf.result("drift web")["StackDriftStatus"], "IN_SYNC");
}

#[test]
fn the_transform_changes_only_as_ros_allows() {
    let rostf = Rostf::new();
    let deploy_as = |transform: &str, hcl: &str| {
        rostf.write(
            "app.yml",
            template(hcl).replace("Terraform-v1.5", transform),
        );
        rostf.deploy("")
    };
    let pet = "resource \"random_pet\" \"p\" {}\noutput \"p\" { value = random_pet.p.id }";
    let created = deploy_as("Terraform-v1.3", pet).exits(0).json();
    assert_eq!(created["Engine"]["Version"], "1.3.9");

    assert_eq!(
        deploy_as("OpenTofu-v1.8", pet).exits(1).rules(),
        ["transform-change"]
    );
    let checked = format!(
        "{pet}\ncheck \"c\" {{\nassert {{\ncondition = random_pet.p.id != \"\"\nerror_message = \"x\"\n}}\n}}"
    );
    let moved = deploy_as("Terraform-v1.5", &checked).exits(0).json();
    assert_eq!(
        (outputs(&moved), &moved["Engine"]["Version"]),
        (outputs(&created), &json!("1.5.7"))
    );

    // Terraform 1.3 cannot read the results of a `check` block.
    let state = rostf.result("state pull web");
    assert_eq!(
        deploy_as("Terraform-v1.3", pet).exits(1).json()["Status"],
        "UPDATE_FAILED"
    );
    assert_eq!(rostf.result("state pull web"), state);
    rostf.result("destroy web --yes");
}

#[test]
fn the_working_folder_has_the_same_path_in_every_operation() {
    let rostf = Rostf::with_app("resource \"terraform_data\" \"d\" { input = path.cwd }");
    rostf.deploy("").exits(0);
    assert_eq!(
        rostf.line("preview app.yml --name web").exits(0).stdout,
        "No resource changes.\n"
    );
}

#[test]
fn stacks_in_different_regions_can_have_the_same_name() {
    let rostf = Rostf::with_app(
        "variable \"ALIYUN__Region\" {}\noutput \"r\" { value = var.ALIYUN__Region }",
    )
    .with_env("ALIBABA_CLOUD_REGION", "cn-beijing");
    assert_eq!(
        outputs(&rostf.deploy("").exits(0).json())["r"],
        "cn-beijing"
    );
    rostf.deploy("--region ap-northeast-1").exits(0);

    assert!(
        rostf
            .line("show web")
            .exits(2)
            .stderr
            .contains("ap-northeast-1, cn-beijing")
    );
    assert_eq!(
        outputs(&rostf.result("show web --region ap-northeast-1"))["r"],
        "ap-northeast-1"
    );
}
