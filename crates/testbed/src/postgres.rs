//! A real PostgreSQL server on loopback.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustix::process::{Signal, geteuid};
use tempfile::TempDir;

use crate::conda;
use crate::process::{ChildGuard, free_port, wait_until};
use crate::skip::Unavailable;

const PACKAGES: &[&str] = &["postgresql>=15"];
/// PostgreSQL refuses to run as root, so root runs it as `nobody`.
const NOBODY: u32 = 65534;

/// A private server that is stopped and deleted on drop.
///
/// It runs without `fsync`. Data can therefore be lost if the machine crashes, but not if only the
/// server does.
#[derive(Debug)]
pub struct Postgres {
    // Declared before `folder`, so that the server stops before the folder is deleted.
    server: Option<ChildGuard>,
    folder: TempDir,
    programs: PathBuf,
    port: u16,
    databases: AtomicUsize,
}

impl Postgres {
    /// Starts a new server: the machine's own PostgreSQL if it has one, or else conda-forge's.
    pub fn start() -> Result<Self, Unavailable> {
        let folder = tempfile::tempdir().expect("a temporary folder");
        fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o755))
            .expect("the temporary folder is writable");
        let data = folder.path().join("data");
        fs::create_dir(&data).expect("the temporary folder is writable");
        if geteuid().is_root() {
            chown(&data, Some(NOBODY), Some(NOBODY)).expect("root can change the owner");
        }
        let mut postgres = Self {
            server: None,
            programs: programs(folder.path())?,
            folder,
            port: free_port(),
            databases: AtomicUsize::new(0),
        };
        let mut initdb = postgres.command("initdb");
        initdb.args(["--pgdata=data", "--username=postgres", "--auth=trust"]);
        run_checked(initdb.args(["--encoding=UTF8", "--locale=C", "--no-sync"]));
        postgres.resume();
        Ok(postgres)
    }

    /// Returns a server that is shared by all tests that hold it at the same time.
    pub fn shared() -> Result<Arc<Self>, Unavailable> {
        // A strong reference in a static would never be dropped, and leave the server running.
        static SHARED: Mutex<Weak<Postgres>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(postgres) = shared.upgrade() {
            return Ok(postgres);
        }
        let postgres = Arc::new(Self::start()?);
        *shared = Arc::downgrade(&postgres);
        Ok(postgres)
    }

    /// Creates an empty database and returns its URL.
    pub fn new_database(&self) -> String {
        let name = format!("test{}", self.databases.fetch_add(1, Ordering::Relaxed));
        self.query(&self.url("postgres"), &format!("CREATE DATABASE {name}"));
        self.url(&name)
    }

    /// Runs SQL in the database at `url`. Returns one line for each row, with `|` between columns.
    pub fn query(&self, url: &str, sql: &str) -> String {
        let mut psql = self.command("psql");
        psql.args(["--no-psqlrc", "--no-align", "--tuples-only", "--quiet"]);
        let output = run_checked(psql.args(["--command", sql, url]));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// Copies the database at `from` into the empty one at `to`, as a backup and a restore would.
    pub fn dump_and_restore(&self, from: &str, to: &str) {
        let dump = run_checked(self.command("pg_dump").args(["--format=custom", from]));
        let file = self.folder.path().join("backup.dump");
        std::fs::write(&file, dump.stdout).expect("a writable folder");
        run_checked(self.command("pg_restore").args(["--dbname", to]).arg(file));
    }

    /// Stops the server as a crash would: no checkpoint, and every connection is cut.
    pub fn stop(&mut self) {
        self.server = None;
    }

    /// Starts a stopped server on the same port, and waits until it has recovered.
    pub fn resume(&mut self) {
        assert!(self.server.is_none(), "PostgreSQL is already running");
        let log_path = self.folder.path().join("server.log");
        let mut server = ChildGuard::spawn(
            self.command("postgres")
                .args(["-D", "data", "-F", "-h", "127.0.0.1", "-k", ""])
                .args(["-p", &self.port.to_string(), "-N", "300", "-B", "32MB"])
                .stderr(File::create(&log_path).expect("the temporary folder is writable")),
        )
        .stopped_by(Signal::QUIT);
        wait_until("PostgreSQL accepts connections", || {
            let log = || fs::read_to_string(&log_path).unwrap_or_default();
            assert!(server.is_running(), "PostgreSQL has exited: {}", log());
            let mut probe = self.command("pg_isready");
            probe.args(["--quiet", "--dbname", &self.url("postgres")]);
            probe.status().is_ok_and(|status| status.success())
        });
        self.server = Some(server);
    }

    /// [`stop`](Self::stop), then [`resume`](Self::resume).
    pub fn restart(&mut self) {
        self.stop();
        self.resume();
    }

    fn url(&self, database: &str) -> String {
        format!("postgres://postgres@127.0.0.1:{}/{database}", self.port)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        // Clear the environment, so that the developer's `PG*` variables cannot point a client at
        // another server.
        command.env_clear().env("LC_ALL", "C");
        command.current_dir(self.folder.path());
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

/// The folder that holds `postgres`, `initdb` and `psql`.
fn programs(scratch: &Path) -> Result<PathBuf, Unavailable> {
    if let Some(installed) = installed_programs() {
        return Ok(installed);
    }
    let prefix = if geteuid().is_root() {
        // `nobody` cannot enter root's home, where the test cache is.
        let prefix = scratch.join("conda");
        conda::create(&prefix, PACKAGES)?;
        prefix
    } else {
        conda::conda_env("postgresql", PACKAGES)?
    };
    Ok(prefix.join("bin"))
}

fn installed_programs() -> Option<PathBuf> {
    let output = Command::new("pg_config").arg("--bindir").output().ok()?;
    let folder = PathBuf::from(String::from_utf8(output.stdout).ok()?.trim());
    // Check for `initdb`, because a machine may have only the client programs.
    (folder.is_absolute() && folder.join("initdb").is_file()).then_some(folder)
}

#[track_caller]
fn run_checked(command: &mut Command) -> Output {
    match command.output() {
        Ok(output) if output.status.success() => output,
        Ok(output) => panic!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)),
        Err(error) => panic!("{command:?}: {error}"),
    }
}
