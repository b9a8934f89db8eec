//! Runs the built binary as a user would, with a temporary working folder and home folder.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs, thread};

use rostf_testbed::{QUIET_ENVIRONMENT, rostf_cache};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Rostf {
    folder: TempDir,
    environment: Vec<(OsString, OsString)>,
}

impl Rostf {
    pub(crate) fn new() -> Self {
        let rostf = Self {
            folder: tempfile::tempdir().expect("a temporary folder"),
            environment: Vec::new(),
        };
        let home = rostf.home();
        let download = env::var_os("ROSTF_DOWNLOAD").unwrap_or_else(|| "conda".into());
        rostf
            .with_env("ROSTF_HOME", home)
            .with_env("ROSTF_CACHE", rostf_cache())
            .with_env("ROSTF_DOWNLOAD", download)
    }

    pub(crate) fn with_env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.environment.push((name.into(), value.as_ref().into()));
        self
    }

    /// A path in the folder where commands run.
    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.path(".home")
    }

    /// The user's home folder, which does not exist until a test writes in it.
    pub(crate) fn user_home(&self) -> PathBuf {
        self.path(".user")
    }

    pub(crate) fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().expect("a file's path")).expect("a writable folder");
        fs::write(&path, content).expect("a writable folder");
        path
    }

    #[track_caller]
    pub(crate) fn text_of(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).expect("a text file")
    }

    pub(crate) fn command(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_rostf"));
        // The developer's aliyun profiles and Terraform settings must not reach a test.
        command.env("HOME", self.user_home());
        command.env_remove("XDG_CONFIG_HOME");
        command.env_remove("XDG_DATA_HOME");
        command.envs(self.environment.clone()).args(arguments);
        command
    }

    /// Another program, such as a shell, in the same folder and environment.
    pub(crate) fn program(&self, program: impl AsRef<OsStr>) -> Command {
        // The developer's settings for databases, cloud accounts and colour must not affect a test.
        const PRIVATE: [&str; 8] = [
            "ROSTF_", "ALIBABA", "ALICLOUD", "AWS_", "KUBE", "TF_", "CLICOLOR", "NO_COLOR",
        ];
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if PRIVATE.iter().any(|prefix| text.starts_with(prefix)) {
                command.env_remove(&name);
            }
        }
        command
            .current_dir(self.folder.path())
            .envs(QUIET_ENVIRONMENT)
            .envs(self.environment.clone())
            .stdin(Stdio::null());
        command
    }

    pub(crate) fn run(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// [`run`](Self::run) with `--format json`.
    pub(crate) fn json(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Ran {
        Ran::of(self.command(arguments).args(["--format", "json"]))
    }

    pub(crate) fn run_with_input(
        &self,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
        input: impl AsRef<[u8]>,
    ) -> Ran {
        let mut command = self.command(arguments);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.stdin(Stdio::piped()).spawn().expect("rostf starts");
        let (mut stdin, input) = (child.stdin.take().expect("a pipe"), input.as_ref());
        thread::scope(|scope| {
            // rostf may exit without reading all input, so a failed write is not an error.
            scope.spawn(move || stdin.write_all(input).is_ok());
            child.wait_with_output().expect("rostf ends").into()
        })
    }
}

/// The exit code and the output of a finished command.
#[derive(Debug)]
pub(crate) struct Ran {
    /// -1 if a signal ended it.
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).expect("UTF-8 on standard output"),
            stderr: String::from_utf8(output.stderr).expect("UTF-8 on standard error"),
        }
    }
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().expect("the program starts").into()
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        let Self { stdout, stderr, .. } = &self;
        assert_eq!(self.code, code, "\nstdout:\n{stdout}\nstderr:\n{stderr}");
        self
    }

    /// Standard output, which must be exactly one JSON document.
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(document) => document,
            Err(error) => panic!("not one JSON document ({error}): {self:?}"),
        }
    }

    /// The rule of each diagnostic, in order.
    #[track_caller]
    pub(crate) fn rules(&self) -> Vec<String> {
        self.each("rule")
    }

    /// One text field of each diagnostic, in order.
    #[track_caller]
    pub(crate) fn each(&self, field: &str) -> Vec<String> {
        let document = self.json();
        let Some(diagnostics) = document["diagnostics"].as_array() else {
            panic!("no diagnostics: {self:?}");
        };
        let texts = diagnostics.iter().map(|entry| entry[field].as_str());
        texts.map(|text| text.expect("a text").into()).collect()
    }
}

/// A Terraform 1.5 template with this `main.tf`, whose first line is line 5.
pub(crate) fn template(hcl: &str) -> String {
    let body: String = hcl.lines().map(|line| format!("    {line}\n")).collect();
    "ROSTemplateFormatVersion: '2015-09-01'\n\
     Transform: Aliyun::Terraform-v1.5\n\
     Workspace:\n  main.tf: |\n"
        .to_owned()
        + &body
}

/// A path in this repository.
pub(crate) fn repository(relative: &str) -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.join("../..").join(relative)
}

/// This process's PATH, with the built binary first.
pub(crate) fn path_with_rostf() -> OsString {
    let own = Path::new(env!("CARGO_BIN_EXE_rostf")).parent();
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = own.map(Path::to_owned).into_iter();
    env::join_paths(folders.chain(env::split_paths(&inherited))).expect("plain folder names")
}

/// HCL that has no diagnostics.
pub(crate) const CLEAN: &str = "resource \"random_pet\" \"name\" {}";
/// HCL that breaks the rule `provisioner` at line 2, column 3.
pub(crate) const PROVISIONER: &str =
    "resource \"random_pet\" \"name\" {\n  provisioner \"local-exec\" {}\n}";
/// HCL that causes the warning `file-missing`.
pub(crate) const MISSING_FILE: &str = "locals { text = file(\"${path.module}/absent.txt\") }";

/// The templates in the repository's `examples` folder, without their test files.
pub(crate) fn example_templates() -> Vec<PathBuf> {
    let entries = fs::read_dir(repository("examples")).expect("the examples");
    let paths = entries.map(|entry| entry.expect("a readable folder").path());
    let is_template = |name: &str| name.ends_with(".yml") && !name.ends_with(".test.yml");
    paths
        .filter(|it| is_template(&it.to_string_lossy()))
        .collect()
}
