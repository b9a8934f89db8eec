//! The pages for a team's work: the catalogue, approvals, stack groups, keys and the audit log.

use rostf_testbed::{require, wait_until};

use super::access::{Session, between, status};
use super::actions::filled;
use super::{Browser, publish};
use crate::harness::{Rostf, template};
use crate::server::{PLAIN, Served, text};

const APP: &str = r#"variable "size" { default = "1" }
variable "label" { default = "a" }
variable "password" {
  default     = ""
  description = "{\"NoEcho\": true}"
}
resource "terraform_data" "disk" {
  input            = var.label
  triggers_replace = var.size
}
resource "terraform_data" "network" {}
output "length" { value = length(var.password) }"#;

/// Submits the last form of `page` to `path`, twice, and returns the path of the next page.
#[track_caller]
fn submit(
    (served, session): (&Served, &Session),
    page: &str,
    path: &str,
    typed: &[(&str, &str)],
) -> String {
    let body = filled(&session.get(served, page), typed);
    let [first, again] = [(); 2].map(|()| session.post(served, path, &body));
    let next = between(&first, "location: /console", "\r");
    assert_eq!(between(&again, "location: /console", "\r"), next);
    next.to_owned()
}

#[test]
fn a_template_is_shared_deployed_approved_and_rolled_out_in_the_browser() {
    let browser = require!(Browser::find());
    let served = Served::start(Rostf::new(), "[accounts.shop]\ncatalogue = [\"default\"]");
    served.rostf.write("app.yml", template(APP));
    browser.visit("team.js", &served);
}

#[test]
fn a_deletion_leads_to_its_request_and_back_with_the_same_resources_kept() {
    let served = Served::start(Rostf::new(), "");
    let id = served.create("web", APP, &[]);
    served.settled(&id);
    let asker = Session::open(&served, &served.new_key("--role administer,approve"));
    let approver = Session::open(&served, &served.new_key("--role approve"));
    served.rostf.result("approval require destructive");
    let delete = format!("/stacks/{id}/delete");
    let typed = [("name", "web"), ("keep", "terraform_data.network")];
    let ask = || submit((&served, &asker), &delete, &delete, &typed);
    let act = |session: &Session, request: &str, action: &str, typed: &[(&str, &str)]| {
        let path = format!("{request}/{action}");
        assert_eq!(submit((&served, session), request, &path, typed), request);
    };

    let rejected = ask();
    let page = asker.get(&served, &rejected);
    assert!(page.contains("someone else must approve"), "{page}");
    assert!(!page.contains(r#"value="APPROVED""#), "{page}");
    let no = [("verdict", "REJECTED"), ("comment", "not today")];
    act(&approver, &rejected, "decide", &no);
    assert_eq!(ask(), rejected);
    assert!(asker.get(&served, &rejected).contains("not today"));
    act(&asker, &rejected, "withdraw", &[]);

    let request = ask();
    assert_ne!(request, rejected);
    assert!(!asker.get(&served, "/approvals").contains(&rejected));
    assert!(asker.get(&served, "/approvals?ended=1").contains(&rejected));
    act(&approver, &request, "decide", &[("verdict", "APPROVED")]);
    let page = asker.get(&served, &request);
    let back = between(&page, r#"primary bad" href="/console"#, "\"");
    let form = asker.get(&served, back);
    assert!(
        form.contains(r#"value="terraform_data.network" checked"#),
        "{form}"
    );
    assert!(!form.contains(r#"value="terraform_data.disk" checked"#));
    assert_eq!(
        submit((&served, &asker), back, back, &typed),
        format!("/stacks/{id}")
    );
    assert_eq!(served.settled(&id)["Status"], "DELETE_COMPLETE");
}

#[test]
fn an_approved_forced_deletion_does_not_lead_to_a_plain_one() {
    let served = Served::start(Rostf::new(), "");
    served.settled(&served.create("web", APP, &[]));
    served.rostf.result("approval require destructive");
    let asked = served.rostf.json(["destroy", "web", "--yes", "--force"]);
    let id = text(&asked.exits(1).json()["error"], "approval");
    let key = served.new_key("--role administer,approve");
    let approved = served.call_as(&key, "ApproveChange", &[("ApprovalId", &id)]);
    assert_eq!(approved.0, 200, "{approved:?}");

    let page = Session::open(&served, &key).get(&served, &format!("/approvals/{id}"));
    assert!(page.contains(">force</dt>"), "{page}");
    assert!(!page.contains("/delete?approval="), "{page}");
}

#[test]
fn a_new_stack_that_needs_approval_is_offered_only_as_a_change_set() {
    let served = Served::start(Rostf::new(), "");
    let form = format!(
        "/deploy?template={}&version=v1",
        publish(&served, &template(PLAIN))
    );
    served.rostf.result("approval require all");
    let session = Session::open(&served, &served.key);
    assert!(!session.get(&served, &form).contains(r#"value="deploy""#));
    let typed = [("name", "web"), ("intent", "change-set")];
    let set = submit((&served, &session), &form, &form, &typed);
    let id = set.trim_start_matches("/change-sets/");
    served.polled("GetChangeSet", ("ChangeSetId", id), "Status");
    let request = submit((&served, &session), &set, &format!("{set}/execute"), &[]);
    assert!(request.starts_with("/approvals/"), "{request}");
    assert!(session.get(&served, &set).contains(&request));
}

#[test]
fn a_group_is_updated_stopped_emptied_and_deleted() {
    let served = Served::start(Rostf::new(), "");
    let create = format!(
        "/groups/edit?template={}&version=v1",
        publish(&served, &template(APP))
    );
    let session = Session::open(&served, &served.key);
    let user = (&served, &session);
    let form = |path: &str, typed: &[(&str, &str)]| submit(user, path, path, typed);
    let typed = [
        ("name", "fleet"),
        ("p.password", "s3cr3t"),
        ("intent", "save"),
    ];
    let group = form(&create, &typed);
    let shows = |text: &str| wait_until(text, || session.get(&served, &group).contains(text));
    let update = group.replace("/groups/", "/groups/edit?group=");
    let old_update = filled(&session.get(&served, &update), &[("intent", "save")]);

    let place = [("accounts", "default"), ("regions", "r1")];
    form(&format!("{group}/add"), &place);
    shows(">Succeeded<");
    let refused = session.post(&served, &update, &old_update);
    assert!(refused.contains("Nothing was done"), "{refused}");

    // An empty secret keeps its value.
    form(
        &update,
        &[("p.label", "b"), ("p.password", ""), ("intent", "save")],
    );
    shows(">Succeeded<");
    let instance = served.rostf.result("group instance fleet default r1");
    let instance = instance.get("StackInstance").unwrap_or(&instance);
    assert_eq!(instance["Outputs"][0]["OutputValue"], 6, "{instance}");
    let values = session.get(&served, &format!("{group}?tab=parameters"));
    assert!(
        values.contains(">b<") && !values.contains("s3cr3t"),
        "{values}"
    );

    // Stopping withdraws the request that an instance waits for.
    served.rostf.result("approval require all");
    form(&update, &[("p.label", "c"), ("intent", "save")]);
    shows(">Request for approval<");
    let page = session.get(&served, &group);
    let stop = between(&page, r#"action="/console/group-operations"#, "\"");
    submit(user, &group, &format!("/group-operations{stop}"), &[]);
    shows(">Stopped<");
    assert!(
        session
            .get(&served, "/approvals?ended=1")
            .contains(">Withdrawn<")
    );
    let operations = session.get(&served, &format!("{group}?tab=operations"));
    assert_eq!(operations.matches("operation=").count(), 3, "{operations}");

    let remove = format!("{group}/remove");
    let mistyped = filled(&session.get(&served, &remove), &place);
    assert!(
        session
            .post(&served, &remove, &mistyped)
            .contains("not the group")
    );
    form(
        &remove,
        &[place[0], place[1], ("name", "fleet"), ("retain", "on")],
    );
    shows(">Delete<");
    assert_eq!(
        submit(user, &group, &format!("{group}/delete"), &[]),
        "/groups"
    );
    assert!(!session.get(&served, "/groups").contains("fleet"));
}

#[test]
fn a_page_offers_only_what_the_role_allows() {
    let served = Served::start(Rostf::new(), "");
    let library = format!("/templates/{}", publish(&served, &template(PLAIN)));
    let [owner, reader, deployer, administrator] = [
        "",
        "--read-only",
        "--account shop --role deploy",
        "--account shop",
    ]
    .map(|options| Session::open(&served, &served.new_key(options)));
    let typed = [("accounts", "shop"), ("versions", "latest")];
    submit(
        (&served, &owner),
        &library,
        &format!("{library}/share"),
        &typed,
    );

    // The owner is not in the catalogue of `shop`.
    for (session, deploys, shares) in [
        (&owner, true, true),
        (&reader, false, false),
        (&deployer, false, false),
        (&administrator, true, false),
    ] {
        let page = session.get(&served, &library);
        let offers = [">Create stack<", ">Stop sharing<"].map(|it| page.contains(it));
        assert_eq!(offers, [deploys, shares], "{page}");
    }
    for page in ["/keys", "/audit", "/groups/edit"] {
        let statuses =
            [&owner, &reader, &deployer].map(|it| status(&it.get(&served, page)).to_owned());
        assert_eq!(statuses, ["200", "403", "403"], "{page}");
    }
    assert!(
        !administrator
            .get(&served, "/audit")
            .contains("template.share")
    );

    let unshare = format!("{library}/unshare");
    submit(
        (&served, &owner),
        &library,
        &unshare,
        &[("recipient", "shop")],
    );
    assert_eq!(status(&administrator.get(&served, &library)), "404");
}
