//! What the page of a change set shows.

use super::access::{Session, between, status};
use crate::harness::{Rostf, template};
use crate::server::{PLAIN, Served, text};

#[test]
fn a_change_set_shows_forgotten_objects_tags_and_warnings() {
    let served = Served::start(Rostf::new(), "");
    let write = |hcl| {
        let text = template(hcl).replace("Terraform-v1.5", "OpenTofu-v1.8");
        served.rostf.write("app.yml", text);
    };
    write(r#"resource "terraform_data" "archive" {}"#);
    served.rostf.deploy("").exits(0);
    write(
        r#"removed { from = terraform_data.archive }
check "spare" {
  assert {
    condition     = path.cwd == ""
    error_message = "No <b>spare</b>."
  }
}"#,
    );
    let set = (served.rostf).result("change-set create next app.yml --name web --tag ticket=7");

    let path = format!("/change-sets/{}", text(&set, "ChangeSetId"));
    let page = Session::open(&served, &served.key).get(&served, &path);
    for shown in [
        "The existing object is not destroyed.",
        "No &#60;b&#62;spare",
        "app.yml:8:25",
        "ticket",
    ] {
        assert!(page.contains(shown), "no {shown:?} in:\n{page}");
    }
}

#[test]
fn a_change_set_puts_destruction_first_and_shows_the_changed_lines_of_a_script() {
    let served = Served::start(Rostf::new(), "");
    let write = |port, last| {
        let hcl = format!(
            r#"variable "token" {{
  default   = "s3cr3t-{port}"
  sensitive = true
}}
resource "terraform_data" "a" {{
  input = <<-END
    install nginx
    listen {port}
  END
}}
resource "terraform_data" "m" {{ triggers_replace = {port} }}
resource "terraform_data" "{last}" {{}}"#
        );
        served.rostf.write("app.yml", template(&hcl));
    };
    write(8080, "z");
    served.rostf.deploy("").exits(0);
    write(9090, "b");
    let set = (served.rostf).result("change-set create next app.yml --name web");

    let path = format!("/change-sets/{}", text(&set, "ChangeSetId"));
    let page = Session::open(&served, &served.key).get(&served, &path);
    let order = ["z", "m", "a", "b"].map(|it| page.find(&format!("terraform_data.{it}<")).unwrap());
    assert!(order.is_sorted(), "{page}");
    for shown in [
        "destroyed or replaced: 2",
        r#""same"> install nginx"#,
        r#""removed">-listen 8080"#,
        r#""added">+listen 9090"#,
        r#""added">+        listen 9090"#,
    ] {
        assert!(page.contains(shown), "no {shown:?} in:\n{page}");
    }
    assert!(!page.contains("s3cr3t"), "{page}");
}

#[test]
fn a_change_set_decodes_scripts_in_base64_but_no_name_and_no_secret() {
    let hcl = r#"variable "port" { default = "8080" }
variable "token" {
  default     = "s3cr3t-token"
  description = "{\"NoEcho\": true}"
}
resource "terraform_data" "a" {
  input = {
    user_data       = base64encode("echo 安装 <nginx>\nlisten ${var.port}\n")
    command_content = base64encode("echo ${var.port}")
    encoded_now     = var.port == "8080" ? "set -e\nold\n" : base64encode("set -e\nnew\n")
    name            = var.port == "8080" ? "d2ViLXNlcnZlcg==" : "ICAg"
    with_secret     = base64encode("login ${var.token}\nopen ${var.port}\n")
  }
}"#;
    let served = Served::start(Rostf::with_app(hcl), "");
    served.rostf.deploy("").exits(0);
    let set = (served.rostf).result("change-set create next app.yml --name web -p port=9090");

    let path = format!("/change-sets/{}", text(&set, "ChangeSetId"));
    let page = Session::open(&served, &served.key).get(&served, &path);
    for shown in [
        r#""same"> echo 安装 &#60;nginx&#62;"#,
        r#""removed">-listen 8080"#,
        r#""added">+listen 9090"#,
        r#""added">+echo 9090"#,
        r#""same"> set -e"#,
        "d2ViLXNlcnZlcg==",
    ] {
        assert!(page.contains(shown), "no {shown:?} in:\n{page}");
    }
    assert_eq!(page.matches("Decoded from base64").count(), 3, "{page}");
    assert!(!page.contains("s3cr3t"), "{page}");
}

#[test]
fn a_change_set_that_cannot_be_executed_any_more_says_why() {
    let served = Served::start(Rostf::with_app(PLAIN), "[accounts.blue]");
    served.rostf.deploy("").exits(0);
    let create = |name: &str, size: u32| {
        let line = format!("change-set create {name} app.yml --name web -p size={size}");
        text(&served.rostf.result(&line), "ChangeSetId")
    };
    let session = Session::open(&served, &served.key);
    let assert_status = |id: &str, expected| {
        let page = session.get(&served, &format!("/change-sets/{id}"));
        assert!(
            between(&page, r#"id="status""#, "</div>").contains(expected),
            "{page}"
        );
    };
    let outdated = create("outdated", 2);
    assert_status(&outdated, "Ready");
    served.rostf.deploy("-p size=3").exits(0);
    assert_status(&outdated, "Out of date");

    let [superseded, deleted, executed] = [4, 5, 6].map(|it| create(&format!("to-{it}"), it));
    served.call("DeleteChangeSet", &[("ChangeSetId", &deleted)]);
    served.call("ExecuteChangeSet", &[("ChangeSetId", &executed)]);
    assert_status(&superseded, "Out of date");
    assert_status(&deleted, "Deleted");
    let stranger = Session::open(&served, &served.new_key("--account blue"));
    assert_eq!(
        status(&stranger.get(&served, &format!("/change-sets/{superseded}"))),
        "404"
    );
}
