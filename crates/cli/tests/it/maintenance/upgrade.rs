//! Maintenance of the databases that version 0.1 wrote.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::{Database, Store, on_both_databases};
use crate::harness::{Rostf, repository};
use crate::stack_support::outputs;
use crate::stored::KEY;

on_both_databases!(
    a_stack_of_0_1_is_read_updated_and_deleted_after_a_rotation,
    what_0_1_stored_is_pruned_only_on_request,
);

impl Store {
    /// Makes the store a copy of one that version 0.1 wrote, with its key in the key file.
    fn load_0_1(&self) {
        let stored = |name| repository("crates/cli/tests/it/stored").join(name);
        let key_file = self.rostf.write(".home/key", KEY);
        fs::set_permissions(key_file, fs::Permissions::from_mode(0o600)).unwrap();
        match &self.database {
            Database::Sqlite(path) => drop(fs::copy(stored("0.1.sqlite"), path).unwrap()),
            postgres => {
                drop(postgres.sql(&fs::read_to_string(stored("0.1.postgres.sql")).unwrap()))
            }
        }
    }
}

fn a_stack_of_0_1_is_read_updated_and_deleted_after_a_rotation(store: Store) {
    store.load_0_1();
    let rostf = store.rostf;
    let before = rostf.contents();
    assert_eq!(
        outputs(&before[0]),
        json!({"size": "00731", "url": "db://******@host"})
    );

    assert_eq!(rostf.result("rotate-key")["Damaged"], json!([]));

    assert_eq!(rostf.contents(), before);
    let executed = rostf.result("change-set execute web next");
    assert_eq!(outputs(&executed)["size"], "2");
    assert_eq!(
        outputs(&rostf.deploy("-p size=3").exits(0).json())["size"],
        "3"
    );
    assert_eq!(
        rostf.result("destroy web --yes")["Status"],
        "DELETE_COMPLETE"
    );
}

fn what_0_1_stored_is_pruned_only_on_request(store: Store) {
    store.load_0_1();
    let Store { rostf, database } = store;
    let old_rows = || {
        let tables = ["states", "operations", "revisions", "events"];
        tables.map(|table| database.count(&format!("{table} WHERE created_at = 0")))
    };
    for table in ["states", "operations", "revisions", "events"] {
        database.sql(&format!("UPDATE {table} SET created_at = 0"));
    }
    let before = old_rows();
    rostf.set_retention("states = 2\noperations = 2");
    for size in 3..6 {
        rostf.deploy(&format!("-p size={size}")).exits(0);
    }
    rostf.result("prune");
    assert_eq!(old_rows(), before);
    assert_eq!(database.count("states"), before[0] + 2);

    rostf.set_retention("states = 2\noperations = 2\ninclude-pre-upgrade = true");
    let pruned = rostf.result("prune");

    assert_eq!(pruned["States"], before[0]);
    assert_eq!(pruned["Operations"], 1, "the creation");
    assert_eq!(
        rostf.result("destroy web --yes")["Status"],
        "DELETE_COMPLETE"
    );
}

#[test]
fn a_backup_and_a_restore_do_not_upgrade_the_database() {
    let (first, second) = (Store::new(None), Store::new(None));
    first.load_0_1();
    let migrations = first.database.count("_sqlx_migrations");
    let file = second.rostf.path("0.1.tar");

    let backup = ["backup", "--with-key", file.to_str().unwrap()];
    first.rostf.run(backup).exits(0);
    second.rostf.result("restore 0.1.tar");

    let [original, restored]: [Rostf; 2] = [first, second].map(|Store { rostf, database }| {
        assert_eq!(database.count("_sqlx_migrations"), migrations);
        rostf
    });
    assert_eq!(restored.contents(), original.contents());
}
