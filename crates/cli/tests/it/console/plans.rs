//! What the page of a change set shows.

use super::access::Session;
use crate::harness::{Rostf, template};
use crate::server::{Served, text};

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
