//! Old history is deleted, and what a user can still need is not.

use super::{Store, assert_says, on_both_databases};
use crate::harness::{Rostf, template};
use crate::server::Served;
use crate::stack_support::{fields, items, outputs};

on_both_databases!(
    the_history_of_a_stack_stops_growing,
    a_change_set_and_rejected_or_unparsed_states_outlive_the_limits,
    the_audit_log_is_deleted_only_on_request_and_says_so,
);

const SMALLEST: &str = "states = 2\noperations = 2";

fn versions(rostf: &Rostf, stack: &str) -> Vec<u64> {
    let listed = rostf.result(&format!("state list {stack}"));
    let versions = items(&listed, "StateVersions").iter();
    versions.map(|it| it["Version"].as_u64().unwrap()).collect()
}

fn the_history_of_a_stack_stops_growing(Store { rostf, database }: Store) {
    rostf.set_retention(SMALLEST);
    let update = |size| rostf.deploy(&format!("-p size={size}")).exits(0).json();
    let rows = || ["states", "operations", "revisions", "events"].map(|it| database.count(it));
    for size in 0..3 {
        update(size);
    }
    let before = rows();
    assert_eq!(before[..3], [2, 2, 2]);

    update(3);
    let stack = update(4);

    assert_eq!(rows(), before);
    assert_eq!(outputs(&stack)["size"], "4");
    let logs = rostf.line("logs web --all").exits(0).stdout;
    assert_eq!(logs.matches("Apply complete!").count(), 2);
    assert_says(rostf.line("state pull web --version 1"), 1, "no state");

    // A deleted stack keeps its last state.
    rostf.result("destroy web --yes");
    let id = stack["StackId"].as_str().unwrap();
    rostf.result("prune");
    assert_eq!(versions(&rostf, id).len(), 2);
    rostf.result(&format!("state pull {id}"));
}

fn a_change_set_and_rejected_or_unparsed_states_outlive_the_limits(
    Store { rostf, database }: Store,
) {
    rostf.set_retention("states = 'all'\noperations = 'all'");
    rostf.deploy("").exits(0);
    rostf.write("state.json", rostf.line("state pull web").exits(0).stdout);
    for _ in 0..4 {
        rostf.result("state push web state.json");
    }
    database.sql("UPDATE states SET origin = 'rejected' WHERE version = 1");
    // A state that rostf could not parse is stored without a lineage.
    database.sql("UPDATE states SET lineage = '' WHERE version = 2");
    for (name, size) in [("wanted", 5), ("b", 6), ("c", 7), ("d", 8)] {
        rostf.result(&format!(
            "change-set create {name} app.yml --name web -p size={size}"
        ));
    }
    rostf.result("change-set delete web b");
    for _ in 0..3 {
        rostf.result("drift web");
    }
    let all = versions(&rostf, "web");
    assert_eq!(rostf.result("prune")["States"], 0);

    rostf.set_retention(SMALLEST);
    let counted = rostf.result("prune --dry-run");
    assert_eq!(versions(&rostf, "web"), all);
    let pruned = rostf.result("prune --compact");

    for result in [counted, pruned] {
        assert_eq!(result["States"], all.len() - 4);
        assert_eq!(result["Operations"], 2, "one plan and one drift detection");
    }
    assert_eq!(versions(&rostf, "web"), [all[0], all[1], 2, 1]);
    assert_eq!(database.count("drift_detections"), 2);
    let executed = rostf.result("change-set execute web wanted");
    assert_eq!(outputs(&executed)["size"], "5");

    // A push is pruned like an operation.
    rostf.write("state.json", rostf.line("state pull web").exits(0).stdout);
    rostf.result("state push web state.json");
    assert_eq!(versions(&rostf, "web").len(), 4);
}

fn the_audit_log_is_deleted_only_on_request_and_says_so(Store { rostf, database }: Store) {
    let actions = || fields(items(&rostf.result("audit"), "Entries"), &["Action"]);
    rostf.result("keys create");
    database.sql("UPDATE audit_log SET created_at = 1000, id = '00000000001000000000-old'");
    rostf.result("prune");
    assert_eq!(actions(), ["key.create"]);

    rostf.set_retention("audit-days = 365");
    rostf.deploy("").exits(0);

    assert_eq!(actions(), ["audit.prune", "stack.create"]);
}

#[test]
fn a_server_prunes_while_it_runs() {
    let Store { rostf, database } = Store::new(None);
    let served = Served::start(rostf, &format!("[retention]\n{SMALLEST}"));
    let id = served.create("web", crate::server::PLAIN, &[]);
    served.settled(&id);
    for size in ["2", "3"] {
        let update = [
            ("StackId", id.as_str()),
            ("Parameters.1.ParameterKey", "size"),
            ("Parameters.1.ParameterValue", size),
        ];
        served.call("UpdateStack", &update);
        assert_eq!(served.settled(&id)["Status"], "UPDATE_COMPLETE");
    }

    rostf_testbed::wait_until("the creation is pruned", || {
        database.count("operations") == 2
    });
    assert_eq!(database.count("states"), 2);
}

#[test]
fn a_schema_is_deleted_only_when_no_revision_uses_it() {
    let Store { rostf, database } = Store::new(None);
    rostf.write("schema.json", rostf_testbed::SMALL_ALICLOUD_SCHEMA);
    rostf.write("app.yml", template(r#"resource "alicloud_vpc" "main" {}"#));
    rostf.deploy("--simulate --schema schema.json").exits(0);
    database.sql("INSERT INTO schemas SELECT 'unused', content FROM schemas");

    assert_eq!(rostf.result("prune")["Schemas"], 1);

    assert_eq!(database.count("schemas"), 1);
    rostf.result("destroy web --yes");
}

#[test]
fn a_running_operation_and_its_states_are_not_pruned() {
    let Store { rostf, database } = Store::new(None);
    rostf.deploy("").exits(0);
    rostf.write("state.json", rostf.line("state pull web").exits(0).stdout);
    for _ in 0..5 {
        rostf.result("state push web state.json");
    }
    // The creation now looks as if it still ran and had stored the first three versions.
    database
        .sql("UPDATE operations SET live_stack = stack_id, phase = 'applying', lease_until = 9e15");
    database.sql("UPDATE states SET operation_id = (SELECT id FROM operations) WHERE version <= 3");
    let all = versions(&rostf, "web");

    rostf.set_retention(SMALLEST);
    rostf.result("prune");

    assert_eq!(versions(&rostf, "web"), [all[0], all[1], 3, 2, 1]);
    assert_eq!(database.count("operations WHERE phase = 'applying'"), 1);
}

#[test]
fn a_limit_that_is_too_low_or_misspelt_is_refused() {
    let rostf = Rostf::new();
    for setting in [
        "states = 1",
        "operations = 0",
        "states = -1",
        "states = 'none'",
    ] {
        rostf.set_retention(setting);
        assert_says(rostf.line("list"), 2, "a number from 2, or \"all\"");
    }
}
