//! Approvals, as a requester and an approver use them on the command line.

use std::thread;

use rostf_testbed::{Postgres, require};
use serde_json::{Value, json};

use super::{Key, Served, outcome, text};
use crate::damage::sqlite;
use crate::harness::{Ran, Rostf, template};
use crate::stack_support::{fields, files_holding, items, outputs};

/// A new `size` replaces the resource, and a new `label` or `password` changes it in place.
pub(super) const APP: &str = r#"variable "size" { default = "1" }
variable "label" { default = "a" }
variable "password" {
  default   = "first-password"
  sensitive = true
}
resource "terraform_data" "disk" {
  input            = [var.label, var.password]
  triggers_replace = var.size
}
resource "terraform_data" "other" {}
output "size" { value = terraform_data.disk.triggers_replace }"#;

/// A server, and the command lines of two people who can both make changes and approve them.
struct Team {
    served: Served,
    ana: Rostf,
    bo: Rostf,
}

impl Team {
    fn start(rostf: Rostf) -> Self {
        let served = Served::start(rostf, "");
        let [ana, bo] = ["ana", "bo"].map(|name| person(&served, &approver(&served, name)));
        Self { served, ana, bo }
    }

    fn with_stack(requirement: &str) -> Self {
        Self::start(Rostf::new()).requiring(requirement)
    }

    /// Deploys the stack `web`, and then sets the account's requirement.
    fn requiring(self, requirement: &str) -> Self {
        self.ana.deploy("").exits(0);
        self.ana.result(&format!("approval require {requirement}"));
        self
    }

    fn approve(&self, id: &str) {
        assert_eq!(
            self.bo.result(&format!("approval approve {id}"))["Status"],
            "APPROVED"
        );
    }

    fn shown(&self, id: &str) -> Value {
        self.bo.result(&format!("approval show {id}"))
    }

    fn size(&self) -> Value {
        outputs(&self.ana.result("show web"))["size"].clone()
    }
}

fn approver(served: &Served, name: &str) -> Key {
    served.new_key(&format!("--name {name} --role administer,approve"))
}

fn person(served: &Served, key: &Key) -> Rostf {
    served.client(key, APP)
}

/// The id of the request that a command has stopped to wait for.
#[track_caller]
fn awaited(ran: Ran) -> String {
    text(&ran.exits(1).json()["error"], "approval")
}

#[track_caller]
fn asks(who: &Rostf, line: &str) -> String {
    awaited(who.json(line.split_whitespace()))
}

#[track_caller]
fn refused(who: &Rostf, line: &str, reason: &str) {
    let ran = who.line(line).exits(1);
    assert!(ran.stderr.contains(reason), "{ran:?}");
}

#[test]
fn each_command_carries_on_after_its_approval() {
    assert_life_cycle(Rostf::new());
}

#[test]
fn approvals_are_the_same_on_postgresql() {
    let postgres = require!(Postgres::shared());
    assert_life_cycle(Rostf::new().with_env("ROSTF_DATABASE_URL", postgres.new_database()));
}

fn assert_life_cycle(rostf: Rostf) {
    let team = Team::start(rostf);
    let Team { served, ana, bo } = &team;
    ana.result("approval require destructive");
    ana.result("approval require all");

    let deploy = "deploy app.yml --name web --tag team=db --protect";
    let creation = asks(ana, deploy);
    refused(ana, deploy, &format!("rostf approval approve {creation}"));
    assert_eq!(ana.result("show web")["Status"], "REVIEW_IN_PROGRESS");
    assert_eq!(
        fields(
            items(&bo.result("approval list"), "Approvals"),
            &["Status", "RequestedBy/Name"]
        ),
        ["WAITING ana"]
    );
    team.approve(&creation);
    assert_eq!(ana.result(deploy)["Status"], "CREATE_COMPLETE");
    ana.deploy("").exits(0);
    ana.result("protect web --off");

    let mut state = ana.line("state pull web").exits(0).json();
    state["serial"] = json!(100);
    state["resources"].as_array_mut().unwrap().pop();
    ana.write("edited.tfstate", state.to_string());
    let push = asks(ana, "state push web edited.tfstate");
    let objects = |id| {
        fields(
            items(&team.shown(id)["Content"], "Objects"),
            &["Action", "Address"],
        )
    };
    assert_eq!(objects(&push), ["Forget terraform_data.other"]);
    team.approve(&push);
    ana.result("state push web edited.tfstate");

    let deletion = asks(ana, "destroy web --yes");
    assert_eq!(objects(&deletion), ["Destroy terraform_data.disk"]);
    team.approve(&deletion);
    assert_eq!(ana.result("destroy web --yes")["Status"], "DELETE_COMPLETE");

    let shown = team.shown(&creation);
    assert_eq!(shown["Status"], "USED");
    assert_eq!(items(&shown["Content"]["ChangeSet"], "Changes").len(), 2);
    let audit = served.rostf.result("audit");
    let mut entries = items(&audit, "Entries").to_vec();
    entries.retain(|it| text(it, "Detail").contains(&text(&shown, "Digest")));
    assert_eq!(
        fields(&entries, &["Action", "ActorName"]),
        [
            "approval.use ana",
            "approval.approve bo",
            "approval.request ana"
        ]
    );
    let report = served.rostf.json(["doctor"]).json();
    assert!(
        fields(items(&report, "checks"), &["name", "status"]).contains(&"store ok".into()),
        "{report}"
    );
}

#[test]
fn only_a_change_that_destroys_waits_under_the_lesser_requirement() {
    let team = Team::with_stack("destructive");
    let Team { served, ana, .. } = &team;
    ana.deploy("-p label=b").exits(0);

    let id = text(&ana.result("show web"), "StackId");
    let update = |name, value| {
        let value = [
            ("Parameters.1.ParameterKey", name),
            ("Parameters.1.ParameterValue", value),
        ];
        served.call("UpdateStack", &[&[("StackId", &*id)], &value[..]].concat());
        served.settled(&id)
    };
    assert_eq!(update("label", "c")["Status"], "UPDATE_COMPLETE");
    let states = ana.result("state list web");
    let reason = text(&update("size", "2"), "StatusReason");
    assert!(
        reason.contains("requires approval")
            && reason.contains("terraform_data.disk would be replaced"),
        "{reason}"
    );
    assert_eq!(ana.result("state list web"), states);

    let body = template(APP);
    let abandoning = [
        ("StackName", "loose"),
        ("TemplateBody", &*body),
        ("CreateOption", "AbandonStackOnCreationComplete"),
    ];
    let reply = served.call_as(&served.key, "CreateStack", &abandoning);
    assert_eq!(outcome(reply), "403 ChangeSetRequired");

    awaited(ana.deploy("--replace terraform_data.other"));
    team.approve(&awaited(ana.deploy("-p size=2")));
    assert_eq!(
        items(&ana.result("approval list web"), "Approvals").len(),
        1
    );
    ana.deploy("-p size=2").exits(0);
    assert_eq!(team.size(), "2");

    team.approve(&asks(ana, "rollback web --yes"));
    ana.result("rollback web --yes");
    assert_eq!(team.size(), "1");
}

#[test]
fn an_approval_allows_only_what_was_shown_and_ends_when_the_stack_changes() {
    let team = Team::with_stack("all");
    let Team { served, ana, bo } = &team;

    let approved = awaited(ana.deploy("-p size=2 -p password=second-password"));
    team.approve(&approved);
    assert_ne!(
        awaited(ana.deploy("-p size=2 -p password=third-password")),
        approved
    );
    assert_ne!(
        awaited(ana.deploy("-p size=3 -p password=second-password")),
        approved
    );
    let keeping = asks(ana, "destroy web --yes --retain terraform_data.disk");
    team.approve(&keeping);
    for options in ["", "--retain-all", "--retain terraform_data.other"] {
        assert_ne!(asks(ana, &format!("destroy web --yes {options}")), keeping);
    }

    let state = ana.line("state pull web").exits(0).stdout;
    ana.write(
        "a.tfstate",
        state.replace("first-password", "fourth-password"),
    );
    ana.write(
        "b.tfstate",
        state.replace("first-password", "fifth-password"),
    );
    let push = asks(ana, "state push web a.tfstate --force");
    team.approve(&push);
    assert_ne!(asks(ana, "state push web b.tfstate --force"), push);
    for id in [&approved, &push] {
        let shown = bo.line(&format!("approval show {id}")).exits(0).stdout;
        assert!(
            shown.contains("terraform_data.disk") && !shown.contains("-password"),
            "{shown}"
        );
    }
    assert!(files_holding(&served.rostf.home(), "second-password").is_empty());
    assert_eq!(team.size(), "1");

    // To answer no at the prompt does not lose the approval.
    ana.line("deploy app.yml --name web -p size=2 -p password=second-password")
        .exits(1);
    ana.deploy("-p size=2 -p password=second-password").exits(0);
    assert_eq!(ana.result("approval list")["Approvals"], json!([]));
    assert_eq!(team.shown(&keeping)["Status"], "EXPIRED");
    assert_ne!(
        asks(ana, "destroy web --yes --retain terraform_data.disk"),
        keeping
    );
}

#[test]
fn a_forced_deletion_needs_an_approval_that_names_the_stacks_it_affects() {
    let team = Team::with_stack("destructive");
    let ana = &team.ana;
    let settings = |id: &str| team.shown(id)["Content"]["Settings"].clone();
    let force = "destroy web --yes --force";

    let plain = asks(ana, "destroy web --yes");
    assert_eq!(settings(&plain), json!({"destroys-resources": "true"}));
    team.approve(&plain);
    let unused = asks(ana, force);
    assert_eq!(settings(&unused)["force"], "true");
    team.approve(&unused);

    ana.result("deploy app.yml --name user --yes --from-output label=web.size");
    let used = asks(ana, force);
    assert_eq!(settings(&used)["outputs-used-by"], "user");
    team.approve(&used);
    assert_eq!(ana.result(force)["Status"], "DELETE_COMPLETE");
    let statuses = [plain, unused, used].map(|id| text(&team.shown(&id), "Status"));
    assert_eq!(statuses, ["EXPIRED", "EXPIRED", "USED"]);
}

#[test]
fn nobody_approves_their_own_change_or_lowers_the_requirement() {
    let team = Team::with_stack("all");
    let Team { served, ana, bo } = &team;
    refused(ana, "approval require destructive", "only the operator");
    ana.line("keys create --role approve").exits(2);

    ana.result("change-set create next app.yml --name web -p size=2");
    let id = asks(bo, "change-set execute web next");
    let approve = format!("approval approve {id}");
    let second_key = person(served, &approver(served, "Ana"));
    for involved in [ana, bo, &second_key] {
        refused(involved, &approve, "someone else must approve");
    }
    refused(&person(served, &served.key), &approve, "role approve");
    let stranger = person(served, &served.new_key("--account other --role approve"));
    refused(&stranger, &approve, "no request for approval");

    let revoked = approver(served, "cy");
    person(served, &revoked).result(&approve);
    served.rostf.result(&format!("keys revoke {}", revoked.id));
    let again = asks(ana, "change-set execute web next");
    assert_eq!(team.shown(&id)["Status"], "EXPIRED");

    served.rostf.result(&format!("approval approve {again}"));
    bo.result(&format!("approval reject {again} --comment later"));
    refused(ana, "change-set execute web next", "(bo): later");
    refused(
        &served.rostf,
        &format!("approval approve {again}"),
        "must be withdrawn",
    );
    ana.result(&format!("approval withdraw {again}"));
    team.approve(&asks(ana, "change-set execute web next"));
    assert_eq!(team.size(), "1");
    ana.result("change-set execute web next");
    assert_eq!(team.size(), "2");
}

#[test]
fn concurrent_calls_make_one_request_and_use_it_once() {
    assert_used_once(Rostf::new());
}

#[test]
fn concurrent_calls_are_the_same_on_postgresql() {
    let postgres = require!(Postgres::shared());
    assert_used_once(Rostf::new().with_env("ROSTF_DATABASE_URL", postgres.new_database()));
}

fn assert_used_once(rostf: Rostf) {
    let team = Team::start(rostf).requiring("all");
    let served = &team.served;
    let id = text(&team.ana.result("show web"), "StackId");
    let state = team.ana.line("state pull web").exits(0).stdout;
    let parameters = [("StackId", &*id), ("State", &*state)];
    let push_four_times = || {
        thread::scope(|scope| {
            let push = || served.call_as(&served.key, "PutStackState", &parameters);
            [(); 4]
                .map(|()| scope.spawn(push))
                .map(|it| it.join().unwrap())
        })
    };

    let asked = push_four_times().map(|(_, reply)| text(&reply, "ApprovalId"));
    assert!(asked.iter().all(|id| *id == asked[0]), "{asked:?}");
    team.approve(&asked[0]);
    let mut outcomes = push_four_times().map(outcome);
    outcomes.sort();
    assert_eq!(outcomes[0], "200 OK");
    assert_eq!(outcomes[1..], ["403 ApprovalRequired"; 3]);
}

#[test]
fn the_local_command_line_waits_too_and_a_key_approves_without_a_server() {
    let rostf = Rostf::with_app(APP);
    let warned = rostf.line("approval require all").exits(0).stderr;
    assert!(
        warned.contains("no key of this account can approve"),
        "{warned}"
    );
    let key = rostf.result("keys create --name bo --role approve");

    let id = awaited(rostf.deploy(""));
    refused(
        &rostf,
        &format!("approval approve {id}"),
        "someone else must approve",
    );
    let approve_with = |secret: &str| {
        let mut command = rostf.command(["approval", "approve", &id]);
        command.env("ROSTF_ACCESS_KEY_ID", text(&key, "AccessKeyId"));
        Ran::of(command.env("ROSTF_ACCESS_KEY_SECRET", secret))
    };
    approve_with("wrong").exits(2);
    approve_with(&text(&key, "AccessKeySecret")).exits(0);
    rostf.deploy("").exits(0);

    asks(&rostf, "destroy web --yes --retain-all");
    assert_eq!(
        rostf.result("approval require --account shop")["Requirement"],
        "none"
    );
    rostf.result("approval require none");
    rostf.result("destroy web --yes");
}

#[test]
fn an_import_carries_on_after_its_approval() {
    let team = Team::start(Rostf::new());
    team.ana.result("approval require all");
    let import = "import app.yml --name web --yes --resource terraform_data.other=";

    let id = asks(&team.ana, &format!("{import}first"));
    team.approve(&id);

    assert_ne!(asks(&team.ana, &format!("{import}second")), id);
    let stack = team.ana.result(&format!("{import}first"));
    assert_eq!(stack["Status"], "IMPORT_CREATE_COMPLETE");
}

#[test]
fn damage_allows_nothing_and_a_damaged_stack_can_still_be_abandoned() {
    let team = Team::with_stack("destructive");
    let Team { served, ana, .. } = &team;
    sqlite(
        &served.rostf,
        "UPDATE approval_requirements SET requirement = 'garbled';
         UPDATE states SET content = secrets",
    );
    assert_eq!(ana.result("approval require")["Requirement"], "all");

    let abandon = "destroy web --yes --retain-all";
    let first = asks(ana, abandon);
    assert_eq!(team.shown(&first)["Summary"], "abandonment (2 to retain)");
    team.approve(&first);
    sqlite(&served.rostf, "UPDATE approvals SET fingerprint = content");

    team.approve(&asks(ana, abandon));
    assert_eq!(ana.result(abandon)["Status"], "DELETE_COMPLETE");
}

#[test]
fn retention_deletes_the_requests_that_ended_with_the_old_audit_entries() {
    let rostf = Rostf::with_app(APP);
    let config = rostf.write("config.toml", "[retention]\naudit-days = 30\n");
    let rostf = rostf.with_env("ROSTF_CONFIG", config);
    rostf.deploy("").exits(0);
    rostf.result("approval require all");
    let ended = asks(&rostf, "destroy web --yes");
    rostf.result(&format!("approval withdraw {ended}"));
    let open = asks(&rostf, "destroy web --yes");
    sqlite(
        &rostf,
        "UPDATE audit_log SET id = '00' || substr(id, 3);
         UPDATE approvals SET created_at = 1, ended_at = ended_at - ended_at + 1",
    );

    rostf.result("prune");

    let kept = rostf.result("approval list --all");
    assert_eq!(fields(items(&kept, "Approvals"), &["ApprovalId"]), [open]);
}
