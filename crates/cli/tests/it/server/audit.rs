//! The audit log records every change and who made it.

use rostf_testbed::{Postgres, require};

use super::{PLAIN, Served, text};
use crate::harness::{Rostf, template};
use crate::stack_support::{SLOW, fields, items};

#[test]
fn changes_through_the_api_name_their_key_and_request() {
    let postgres = require!(Postgres::shared());
    let rostf = Rostf::new().with_env("ROSTF_DATABASE_URL", postgres.new_database());
    let served = Served::start(rostf, "");
    let made = served.call(
        "CreateTemplate",
        &[("TemplateName", "web"), ("TemplateBody", &template(PLAIN))],
    );
    let id = text(&made, "TemplateId");
    served.call(
        "UpdateTemplate",
        &[("TemplateId", &id), ("TemplateBody", &template(SLOW))],
    );
    let tag = [
        ("ResourceType", "template"),
        ("ResourceId.1", &id),
        ("Tag.1.Key", "team"),
        ("All", "true"),
    ];
    served.call("TagResources", &tag);
    assert_eq!(served.call("ListTagKeys", &tag)["Keys"][0], "team");
    assert_eq!(
        served.call("ListTagResources", &tag)["TagResources"][0]["ResourceId"],
        *id
    );
    served.call("UntagResources", &tag);
    let stack = text(
        &served.call("CreateStack", &[("StackName", "web"), ("TemplateId", &id)]),
        "StackId",
    );
    served.call(
        "CancelStackOperation",
        &[("StackId", &stack), ("CancelType", "Quick")],
    );
    served.call("DeleteTemplate", &[("TemplateId", &id)]);

    let log = served
        .rostf
        .result(&format!("audit --actor {}", served.key.id));
    let entries = items(&log, "Entries");
    assert_eq!(
        fields(entries, &["Action", "Subject"]),
        [
            format!("template.delete {id}"),
            format!("stack.cancel {stack}"),
            format!("stack.create {stack}"),
            format!("template.untag {id}"),
            format!("template.tag {id}"),
            format!("template.update {id}"),
            format!("template.create {id}"),
        ]
    );
    assert_eq!(entries[6]["RequestId"], made["RequestId"]);
}

#[test]
fn changes_through_the_command_line_are_logged_without_their_values() {
    let rostf = Rostf::with_app(PLAIN);
    let key = text(&rostf.result("keys create --account shop"), "AccessKeyId");
    rostf.deploy("").exits(0);
    rostf.write("pulled.json", rostf.line("state pull web").exits(0).stdout);
    let steps = [
        (&*format!("keys revoke {key}"), "shop key.revoke"),
        (
            "param put password hunter2-x --secret",
            "default parameter.put",
        ),
        ("param delete password", "default parameter.delete"),
        ("tag web team=db", "default stack.tag"),
        ("protect web", "default stack.protect"),
        ("protect web --off", "default stack.unprotect"),
        ("state push web pulled.json", "default state.push"),
        (
            "change-set create a app.yml --name web -p size=hunter2-x",
            "default change-set.create",
        ),
        ("change-set delete web a", "default change-set.delete"),
        ("destroy web --yes", "default stack.delete"),
    ];
    for (line, _) in steps {
        rostf.line(line).exits(0);
    }

    let log = rostf.result("audit");
    let mut expected = vec!["shop key.create", "default stack.create"];
    expected.extend(steps.map(|(_, entry)| entry));
    expected.reverse();
    assert_eq!(
        fields(items(&log, "Entries"), &["Account", "Action"]),
        expected
    );
    assert!(text(&log["Entries"][0], "Actor").starts_with("local:"));
    assert!(!log.to_string().contains("hunter2"));
    let count = |options| items(&rostf.result(&format!("audit {options}")), "Entries").len();
    assert_eq!(
        ["--account shop", "--limit 3", "--since 2999-01-01"].map(count),
        [2, 3, 0]
    );
}
