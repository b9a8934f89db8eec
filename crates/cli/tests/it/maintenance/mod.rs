//! Retention, rotation of the sealing key, backup and restore.

#![expect(clippy::unwrap_used, reason = "a fixture that fails is a failed test")]

mod backup;
mod retention;
mod rotation;
mod upgrade;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rostf_testbed::Postgres;
use serde_json::{Value, json};

use crate::harness::{Ran, Rostf};
use crate::server::PLAIN;

/// Declares each function as one test for each database. The functions take a [`Store`].
macro_rules! on_both_databases {
    ($($test:ident),+ $(,)?) => {
        mod sqlite {
            $(#[test]
            fn $test() {
                super::$test(super::Store::new(None));
            })+
        }
        mod postgres {
            $(#[test]
            fn $test() {
                let server = rostf_testbed::require!(rostf_testbed::Postgres::shared());
                super::$test(super::Store::new(Some(server)));
            })+
        }
    };
}
use on_both_databases;

/// A user whose `app.yml` has [`PLAIN`], and direct access to that user's database.
struct Store {
    rostf: Rostf,
    database: Database,
}

enum Database {
    Sqlite(PathBuf),
    Postgres(Arc<Postgres>, String),
}

impl Store {
    fn new(server: Option<Arc<Postgres>>) -> Self {
        let rostf = Rostf::with_app(PLAIN);
        match server {
            None => Self {
                database: Database::Sqlite(rostf.home().join("rostf.db")),
                rostf,
            },
            Some(server) => {
                let url = server.new_database();
                Self {
                    rostf: rostf.with_env("ROSTF_DATABASE_URL", &url),
                    database: Database::Postgres(server, url),
                }
            }
        }
    }
}

impl Database {
    /// Runs one statement. Returns one line for each row, with `|` between columns.
    fn sql(&self, statement: &str) -> String {
        const SCRIPT: &str = "import sqlite3, sys
db = sqlite3.connect(sys.argv[1], timeout=60, isolation_level=None)
for row in db.execute(sys.argv[2]): print(*row, sep='|')";
        match self {
            Self::Postgres(server, url) => server.query(url, statement),
            Self::Sqlite(path) => {
                let mut python = std::process::Command::new("python3");
                python.args(["-c", SCRIPT]).arg(path).arg(statement);
                Ran::of(&mut python).exits(0).stdout.trim().to_owned()
            }
        }
    }

    fn count(&self, rows: &str) -> usize {
        let count = self.sql(&format!("SELECT COUNT(*) FROM {rows}"));
        count.parse().unwrap()
    }
}

impl Rostf {
    /// Sets the `[retention]` table of the config file.
    fn set_retention(&self, settings: &str) {
        self.write(".home/config.toml", format!("[retention]\n{settings}\n"));
    }

    /// Fills the store with the stack `web` and with the other records that [`Self::contents`]
    /// reads.
    fn fill(&self) {
        self.deploy("").exits(0);
        self.result("drift web");
        self.result("change-set create next app.yml --name web -p size=2");
        self.result("param put db made-up --secret");
        self.result("keys create");
    }

    /// What the commands that decrypt stored values print.
    fn contents(&self) -> Value {
        let lines = [
            "show web",
            "logs web",
            "state pull web",
            "change-set show web next",
            "param get db --reveal",
            "keys list",
        ];
        json!(lines.map(|line| self.result(line)))
    }
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[track_caller]
fn assert_says(ran: Ran, code: i32, text: &str) {
    let ran = ran.exits(code);
    assert!(ran.stderr.contains(text), "{ran:?}");
}
