//! `rostf backup` and `rostf restore`.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::{Store, assert_says, mode};
use crate::harness::{Ran, Rostf};
use crate::server::{PLAIN, Served};
use crate::stack_support::{SLOW, files_holding, outputs};

fn restore(rostf: &Rostf, file: &Path, options: &[&str]) -> Ran {
    Ran::of(rostf.command(["restore"]).arg(file).args(options))
}

#[test]
fn a_backup_has_the_key_only_on_request_and_restores_on_another_machine() {
    let first = Rostf::with_app(PLAIN);
    first.fill();
    let key = fs::read_to_string(first.home().join("key")).unwrap();
    let without = first.line("backup plain.tar").exits(0).stdout;
    assert!(without.contains("is not inside the file"), "{without}");
    assert_eq!(first.result("backup full.tar --with-key")["HasKey"], true);
    let [plain, full] = ["plain.tar", "full.tar"].map(|name| first.path(name));
    let with_key = files_holding(&first.path(""), key.trim());
    assert!(with_key.contains(&full) && !with_key.contains(&plain));
    assert_eq!([mode(&plain), mode(&full)], [0o600; 2]);
    assert_says(first.line("backup plain.tar"), 1, "never replaces");

    let second = Rostf::new();
    assert_says(restore(&second, &plain, &[]), 2, "does not hold its key");
    assert!(!second.home().join("rostf.db").exists());
    let second = second.with_env("ROSTF_KEY", &key);
    restore(&second, &plain, &[]).exits(0);
    assert_eq!(second.contents(), first.contents());

    let third = Rostf::new();
    restore(&third, &full, &[]).exits(0);
    let modes = ["", "rostf.db", "key"].map(|name| mode(&third.home().join(name)));
    assert_eq!(modes, [0o700, 0o600, 0o600]);
    assert_eq!(third.contents(), first.contents());
    let executed = third.result("change-set execute web next");
    assert_eq!(outputs(&executed)["size"], "2");
}

#[test]
fn a_home_is_replaced_only_with_force_and_its_database_is_kept() {
    let rostf = Rostf::new();
    let value = |rostf: &Rostf| rostf.line("param get db").exits(0).stdout;
    rostf.result("param put db earlier");
    rostf.result("backup old.tar");
    rostf.result("rotate-key");
    let mut served = Served::start(rostf, "");
    // The server keeps the database open, so this write stays in SQLite's log.
    served.rostf.result("param put db later");

    assert_says(served.rostf.line("restore old.tar"), 1, "--force");
    let in_use = format!("process {} has the database open", served.process.id());
    assert_says(served.rostf.line("restore old.tar --force"), 1, &in_use);
    served.process.kill().unwrap();
    served.process.wait().unwrap();
    let rostf = served.rostf;
    let later_key = fs::read_to_string(rostf.home().join("key")).unwrap();
    let restored = rostf.result("restore old.tar --force");

    assert_eq!(value(&rostf), "earlier\n");
    assert_eq!(files_holding(&rostf.home(), later_key.trim()).len(), 1);
    let replaced = Rostf::new()
        .with_env("ROSTF_HOME", restored["ReplacedFolder"].as_str().unwrap())
        .with_env("ROSTF_KEY", later_key);
    assert_eq!(value(&replaced), "later\n");
}

#[test]
fn an_operation_that_ran_during_the_backup_is_failed_and_can_be_continued() {
    let first = Rostf::with_app(SLOW);
    let mut deployment = first.deploy_until_slow();
    let backup = first.result("backup busy.tar --with-key");
    assert_eq!(backup["BusyStacks"], json!(["web"]));
    assert!(deployment.is_running());

    let second = Rostf::with_app(SLOW);
    let restored = restore(&second, &first.path("busy.tar"), &[]);

    assert_says(restored, 0, "stack web had an unfinished operation");
    assert_eq!(second.result("show web")["Status"], "CREATE_FAILED");
    assert_eq!(
        second.result("destroy web --yes")["Status"],
        "DELETE_COMPLETE"
    );
    first.line("cancel web --quick").exits(0);
}

#[test]
fn an_operation_that_was_queued_in_the_backup_is_not_run_again() {
    let served = Served::start_with(Rostf::new(), "", &["--no-worker"]);
    served.create("web", PLAIN, &[]);
    served.rostf.result("backup queued.tar --with-key");

    let second = Rostf::new();
    restore(&second, &served.rostf.path("queued.tar"), &[]).exits(0);

    assert_eq!(second.result("show web")["Status"], "CREATE_FAILED");
}

#[test]
fn a_damaged_cut_foreign_or_newer_file_changes_nothing() {
    let Store { rostf, database } = Store::new(None);
    rostf.result("param put db kept");
    rostf.result("backup good.tar --with-key");
    let good = fs::read(rostf.path("good.tar")).unwrap();
    let mut changed = good.clone();
    changed[good.len() / 2] ^= 1;
    // rostf refuses to back up a database of a newer version, so a script makes that backup.
    fs::copy(rostf.home().join("rostf.db"), rostf.path("bare.db")).unwrap();
    let make_newer = "import hashlib, io, json, sqlite3, tarfile
db = sqlite3.connect('bare.db', isolation_level=None)
db.execute('UPDATE _sqlx_migrations SET version = 999 WHERE version = 1')
db.close()
manifest = json.load(tarfile.open('good.tar').extractfile('manifest.json'))
data = open('bare.db', 'rb').read()
manifest.update({'has-key': False, 'database-sha256': hashlib.sha256(data).hexdigest()})
with tarfile.open('newer.tar', 'w', format=tarfile.GNU_FORMAT) as tar:
    for name, content in ('manifest.json', json.dumps(manifest).encode()), ('rostf.db', data):
        entry = tarfile.TarInfo(name)
        entry.size = len(content)
        tar.addfile(entry, io.BytesIO(content))";
    Ran::of(rostf.program("python3").args(["-c", make_newer])).exits(0);
    rostf.write("changed.tar", changed);
    rostf.write("cut.tar", &good[..good.len() / 2]);
    rostf.write("empty.tar", "");
    let names = || {
        let entries = fs::read_dir(rostf.home()).unwrap();
        let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name()).collect();
        names.retain(|name| name != "maintenance.lock");
        names.sort();
        names
    };
    let before = names();

    for (file, cause) in [
        ("changed.tar", "damaged or incomplete"),
        ("cut.tar", "damaged or incomplete"),
        ("empty.tar", "is not a file that `rostf backup` wrote"),
        ("bare.db", "is not a file that `rostf backup` wrote"),
        ("newer.tar", "from a newer rostf"),
        ("absent.tar", "cannot read"),
    ] {
        assert_says(rostf.run(["restore", file, "--force"]), 2, cause);
    }

    assert_eq!(names(), before);
    assert_eq!(
        database.count("audit_log WHERE action = 'store.restore'"),
        0
    );
    assert_eq!(rostf.line("param get db").exits(0).stdout, "kept\n");
}

#[test]
fn postgresql_a_server_and_an_absent_store_are_refused() {
    let rostf = Rostf::new();
    assert_says(rostf.line("backup b.tar"), 2, "there is no database");
    for line in ["backup b.tar", "restore b.tar"] {
        let run = |name, value| Ran::of(rostf.command(line.split(' ')).env(name, value));
        let postgres = run("ROSTF_DATABASE_URL", "postgres://127.0.0.1:1/rostf");
        assert_says(postgres, 2, "pg_dump");
        let remote = run("ROSTF_ENDPOINT", "http://127.0.0.1:1");
        assert_says(remote, 2, "not through --endpoint");
    }
    assert!(!rostf.home().exists() && !rostf.path("b.tar").exists());
}
