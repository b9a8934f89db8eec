//! `rostf rotate-key`.

use std::fs;
use std::process::Stdio;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rostf_testbed::{ChildGuard, wait_until};
use serde_json::{Value, json};

use super::{Database, Store, assert_says, mode, on_both_databases};
use crate::harness::{Ran, Rostf, template};
use crate::server::{PLAIN, Served};
use crate::stack_support::{SLOW, items, outputs};

on_both_databases!(
    the_key_file_is_replaced_and_a_damaged_value_is_only_reported,
    a_key_in_the_environment_is_rotated_through_a_fault_at_each_step,
    a_killed_rotation_leaves_a_working_store_and_carries_on,
    a_running_server_is_a_reason_to_refuse_and_cannot_write_after_a_forced_rotation,
);

/// The sealed columns that [`Rostf::fill`] writes, in the order in which a rotation visits them.
const FILLED: [(&str, &str); 8] = [
    ("access_keys", "secret"),
    ("change_sets", "plan"),
    ("drift_detections", "resources"),
    ("logs", "lines"),
    ("revisions", "definition"),
    ("stacks", "outputs"),
    ("states", "content"),
    ("stored_parameters", "value"),
];

fn key(byte: u8) -> String {
    STANDARD.encode([byte; 32])
}

impl Database {
    /// How many values of a column are sealed with the key `id`, which is in their bytes 2 to 9.
    fn sealed_with(&self, id: &str, (table, column): (&str, &str)) -> usize {
        let bytes = format!("substr({column}, 2, 8)");
        let found = match self {
            Self::Sqlite(_) => format!("lower(hex({bytes}))"),
            Self::Postgres(..) => format!("encode({bytes}, 'hex')"),
        };
        self.count(&format!("{table} WHERE {found} = '{id}'"))
    }

    /// Runs `test` while a trigger runs `action` before each `event`, such as `UPDATE ON logs`.
    /// `action` has one statement for SQLite and one for PostgreSQL.
    fn with_trigger(&self, event: &str, condition: &str, action: [&str; 2], test: impl FnOnce()) {
        let trigger =
            format!("CREATE TRIGGER fault BEFORE {event} FOR EACH ROW WHEN ({condition})");
        let [sqlite, postgres] = action;
        self.sql(&match self {
            Self::Sqlite(_) => format!("{trigger} BEGIN {sqlite}; END"),
            Self::Postgres(..) => format!(
                "CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql
                     AS $$ BEGIN {postgres}; RETURN NEW; END $$;
                 {trigger} EXECUTE FUNCTION fault()"
            ),
        });
        test();
        self.sql(match self {
            Self::Sqlite(_) => "DROP TRIGGER fault",
            // A session that is still inside the trigger has not noticed that its client is dead.
            Self::Postgres(..) => {
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                 WHERE datname = current_database() AND pid <> pg_backend_pid();
                 DROP FUNCTION fault CASCADE"
            }
        });
    }

    #[track_caller]
    fn assert_rotated(&self, result: &Value) {
        let previous = result["PreviousKeyId"].as_str().unwrap();
        for column in FILLED {
            assert_eq!(self.sealed_with(previous, column), 0, "{column:?}");
        }
        assert_eq!(self.count("sealing_key WHERE previous_key IS NULL"), 1);
    }
}

fn the_key_file_is_replaced_and_a_damaged_value_is_only_reported(Store { rostf, database }: Store) {
    rostf.fill();
    rostf.result("param put broken made-up");
    database.sql("UPDATE stored_parameters SET value = 'damaged' WHERE name = 'broken'");
    let (before, file) = (rostf.contents(), rostf.home().join("key"));
    let old_key = fs::read_to_string(&file).unwrap();

    let result = rostf.result("rotate-key");

    let label = "stored_parameters.value/default/cn-hangzhou/broken/1";
    assert_eq!(result["Damaged"], json!([label]));
    database.assert_rotated(&result);
    assert_ne!(fs::read_to_string(&file).unwrap(), old_key);
    assert_eq!(mode(&file), 0o600);
    let old_file = result["PreviousKeyFile"].as_str().unwrap();
    assert_eq!(fs::read_to_string(old_file).unwrap(), old_key);
    fs::remove_file(old_file).unwrap();
    assert_eq!(rostf.contents(), before);
    let with_old_key = Ran::of(rostf.command(["list"]).env("ROSTF_KEY", old_key));
    assert_says(with_old_key, 2, "needs the same key");
    if let Database::Sqlite(path) = &database {
        let bytes = fs::read(path).unwrap();
        let starts = bytes.windows(9).filter(|start| start[0] == 1);
        let mut ids = starts.map(|start| start[1..].iter().map(|byte| format!("{byte:02x}")));
        let is_left = ids.any(|id| result["PreviousKeyId"] == id.collect::<String>());
        assert!(!is_left, "a free page holds a value with the old key");
    }

    // The operator can also choose the new key.
    let chosen = Ran::of(rostf.command(["rotate-key"]).env("ROSTF_NEW_KEY", key(9)));
    chosen.exits(0);
    assert_eq!(fs::read_to_string(&file).unwrap().trim(), key(9));
    let executed = rostf.result("change-set execute web next");
    assert_eq!(outputs(&executed)["size"], "2");
}

fn a_key_in_the_environment_is_rotated_through_a_fault_at_each_step(store: Store) {
    let (rostf, database) = (store.rostf.with_env("ROSTF_KEY", key(1)), store.database);
    rostf.fill();
    let before = rostf.contents();
    assert_says(rostf.line("rotate-key"), 2, "set ROSTF_NEW_KEY");
    let rostf = rostf.with_env("ROSTF_NEW_KEY", key(2));

    let reseals = FILLED.map(|(table, _)| (format!("UPDATE ON {table}"), "TRUE"));
    let steps = [("INSERT ON audit_log".into(), "TRUE")]
        .into_iter()
        .chain(reseals)
        .chain([("UPDATE ON sealing_key".into(), "NEW.previous_id IS NULL")]);
    for (event, condition) in steps {
        let fail = ["SELECT RAISE(ABORT, 'the fault')", "RAISE 'the fault'"];
        database.with_trigger(&event, condition, fail, || {
            let failed = rostf.line("rotate-key");
            let has_new_key = failed.stderr.contains("already has the new key");
            assert_eq!(has_new_key, event != "INSERT ON audit_log", "{failed:?}");
            assert_says(failed, 1, "the fault");
        });
        assert_eq!(rostf.contents(), before, "after a fault at {event}");
    }
    let third = Ran::of(
        (rostf.command(["rotate-key"])).envs([("ROSTF_KEY", key(2)), ("ROSTF_NEW_KEY", key(3))]),
    );
    assert_says(third, 1, "is unfinished");

    database.assert_rotated(&rostf.result("rotate-key"));
    assert_eq!(rostf.result("rotate-key")["PreviousKeyId"], Value::Null);
    let rostf = rostf.with_env("ROSTF_KEY", key(2));
    assert_eq!(rostf.with_env("ROSTF_NEW_KEY", "").contents(), before);
}

fn a_killed_rotation_leaves_a_working_store_and_carries_on(Store { rostf, database }: Store) {
    rostf.fill();
    let (before, old) = (
        rostf.contents(),
        database.sql("SELECT key_id FROM sealing_key"),
    );
    let never_end = [
        "SELECT (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT MAX(i) FROM n)",
        "PERFORM pg_sleep(600)",
    ];
    database.with_trigger("UPDATE ON states", "TRUE", never_end, || {
        let mut rotation = ChildGuard::spawn(rostf.command(["rotate-key"]).stdout(Stdio::null()));
        wait_until("the rotation reaches the states", || {
            database.sealed_with(&old, ("stacks", "outputs")) == 0
        });
        rotation.kill().unwrap();
        rotation.wait().unwrap();
    });

    // The new key alone opens the values that still have the old one.
    fs::remove_file(rostf.home().join(format!("key.{old}"))).unwrap();
    assert_ne!(database.sealed_with(&old, ("states", "content")), 0);
    assert_eq!(rostf.contents(), before);
    rostf.result("change-set execute web next");
    let checks = rostf.line("doctor app.yml").stdout;
    assert!(checks.contains("a rotation is unfinished"), "{checks}");

    // A server does not prevent the rest of the rotation.
    let served = Served::start(rostf, "");
    let result = served.rostf.result("rotate-key");
    assert_eq!(result["PreviousKeyId"], old);
    database.assert_rotated(&result);
    let stack = served.settled(before[0]["StackId"].as_str().unwrap());
    assert_eq!(outputs(&stack)["size"], "2");
}

fn a_running_server_is_a_reason_to_refuse_and_cannot_write_after_a_forced_rotation(store: Store) {
    let mut served = Served::start(store.rostf, "");
    assert_says(served.rostf.line("rotate-key"), 1, "stop every rostf");
    served.call("ListStacks", &[]);

    // The access key stays readable with the old key, so the request gets as far as its write.
    let fail = ["SELECT RAISE(ABORT, 'the fault')", "RAISE 'the fault'"];
    (store.database).with_trigger("UPDATE ON access_keys", "TRUE", fail, || {
        assert_says(served.rostf.line("rotate-key --force"), 1, "the fault");
    });
    let body = template(PLAIN);
    let create = [("StackName", "web"), ("TemplateBody", &body)];
    let (status, reply) = served.call_as(&served.key, "CreateStack", &create);
    assert_ne!(status, 200);
    let said = format!("{reply}{}", served.log());
    assert!(said.contains("sealing key has changed"), "{said}");

    served.crash_and_restart();
    assert!(items(&served.call("ListStacks", &[]), "Stacks").is_empty());
}

#[test]
fn a_running_operation_is_a_reason_to_refuse_even_with_force() {
    let rostf = Rostf::with_app(SLOW);
    let mut deployment = rostf.deploy_until_slow();
    assert_says(rostf.line("rotate-key --force"), 1, "is running");

    deployment.kill().unwrap();
    deployment.wait().unwrap();

    rostf.result("rotate-key");
    assert_eq!(rostf.result("show web")["Status"], "CREATE_FAILED");
}

#[test]
fn a_linked_key_file_is_not_replaced_and_an_absent_store_is_not_created() {
    let rostf = Rostf::new();
    assert_says(rostf.line("rotate-key"), 2, "there is no database");
    assert!(!rostf.home().exists());

    rostf.result("param put db made-up");
    let (link, target) = (rostf.home().join("key"), rostf.path("mounted"));
    fs::rename(&link, &target).unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    assert_says(rostf.line("rotate-key"), 2, "set ROSTF_NEW_KEY");
    Ran::of(rostf.command(["rotate-key"]).env("ROSTF_NEW_KEY", key(4))).exits(0);

    assert!(link.is_symlink());
    fs::write(target, key(4)).unwrap();
    assert_eq!(rostf.line("param get db").exits(0).stdout, "made-up\n");
}
