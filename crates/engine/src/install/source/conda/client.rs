//! conda-forge, through the user's own micromamba, mamba or conda.
//!
//! The client knows the user's proxies and channel mirrors, and verifies each package's checksum.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rostf_template::Version;
use serde_json::Value;

use super::name::installed_name;
use crate::files::remove_folder;
use crate::install::InstallSettings;
use crate::install::cache::{Cache, CacheLock};
use crate::install::error::{FetchError, io_error};
use crate::install::package::Package;
use crate::install::progress::Reporter;
use crate::install::source::origin::Remote;
use crate::install::source::process::{self, ProcessOutput};

const CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];
const SEARCH_TIMEOUT: Duration = Duration::from_secs(300);
const CREATE_TIMEOUT: Duration = Duration::from_secs(1800);

pub(in crate::install::source) struct CondaClient<'a> {
    client: PathBuf,
    package: Package<'a>,
    name: String,
    cache: &'a Path,
}

impl<'a> CondaClient<'a> {
    pub(in crate::install::source) fn find(
        package: Package<'a>,
        name: &str,
        settings: &'a InstallSettings,
    ) -> Option<Self> {
        let search_path = settings.search_path.as_deref();
        let client = CLIENTS
            .iter()
            .find_map(|client| process::executables(client, search_path).into_iter().next())?;
        Some(Self {
            client,
            package,
            name: name.to_owned(),
            cache: &settings.cache,
        })
    }

    pub(in crate::install::source) fn location(&self) -> String {
        self.client.display().to_string()
    }

    /// Two clients can corrupt a shared package folder, so only one runs at a time.
    fn lock(&self) -> Result<CacheLock, FetchError> {
        Ok(Cache::new(self.cache).lock("conda", || {})?)
    }

    fn command(&self, lock: &CacheLock, verb: &str) -> Result<Command, FetchError> {
        let mut command = Command::new(&self.client);
        command
            .args([verb, "--override-channels", "--channel", "conda-forge"])
            .env("CONDA_PKGS_DIRS", self.downloads())
            .env("CONDA_ALWAYS_SOFTLINK", "false")
            // Pass the lock file, which is empty, as standard input. The client then keeps the lock
            // even if rostf is killed.
            .stdin(lock.share()?);
        Ok(command)
    }

    fn run(&self, command: &mut Command, timeout: Duration) -> Result<ProcessOutput, FetchError> {
        process::run(command, timeout)
            .map_err(|error| FetchError::Unreachable(format!("{}: {error}", self.client.display())))
    }

    fn downloads(&self) -> PathBuf {
        self.cache.join("work/conda-packages")
    }

    /// Deletes the downloaded packages, and keeps the channel's index.
    fn discard_downloads(&self) {
        let entries = fs::read_dir(self.downloads()).into_iter().flatten();
        for entry in entries.flatten().filter(|e| e.file_name() != "cache") {
            let _ = remove_folder(&entry.path()).or_else(|_| fs::remove_file(entry.path()));
        }
    }

    /// Returns an error message that has the end of a failed client's output, on one line.
    fn failure_message(&self, output: &ProcessOutput) -> String {
        let message = match output.stderr.trim() {
            "" => &output.stdout,
            stderr => stderr,
        };
        let words: Vec<_> = message.split_whitespace().collect();
        let end = &words[words.len().saturating_sub(40)..];
        format!("{} failed: {}", self.client.display(), end.join(" "))
    }
}

impl Remote for CondaClient<'_> {
    fn identity(&self) -> String {
        format!("conda-forge {}", self.name)
    }

    fn versions(&self, _: &Reporter) -> Result<Vec<String>, FetchError> {
        let lock = self.lock()?;
        let mut command = self.command(&lock, "search")?;
        command.args(["--json", &self.name]);
        let output = self.run(&mut command, SEARCH_TIMEOUT)?;
        let answer = serde_json::from_str(&output.stdout).unwrap_or_default();
        listed_versions(&answer, &self.name)
            .ok_or_else(|| FetchError::Unreachable(self.failure_message(&output)))
    }

    fn fetch(&self, version: &Version, folder: &Path, _: &Reporter) -> Result<(), FetchError> {
        let lock = self.lock()?;
        // Always use the same path for the prefix (the folder of a conda environment), because
        // conda clients keep a list of every prefix that they have created.
        let prefix = lock.empty_folder()?.join("prefix");
        let mut command = self.command(&lock, "create")?;
        command
            .args(["--yes", "--quiet", "--no-deps", "--prefix"])
            .arg(&prefix)
            .arg(format!("{}=={version}", self.name));
        let output = self.run(&mut command, CREATE_TIMEOUT);
        self.discard_downloads();
        let output = output?;
        if !output.succeeded {
            return Err(FetchError::NotFound(self.failure_message(&output)));
        }

        let missing = || FetchError::NotFound("that package lacks the program".to_owned());
        let program = find_program(self.package, &prefix).ok_or_else(missing)?;
        let name = installed_name(self.package, version);
        Ok(fs::rename(&program, folder.join(name)).map_err(io_error(&program))?)
    }
}

/// Parses the output of `search --json`, in mamba's or conda's format. Returns `None` if the search
/// failed.
fn listed_versions(answer: &Value, name: &str) -> Option<Vec<String>> {
    let exception = answer["exception_name"].as_str().unwrap_or_default();
    if exception.starts_with("PackagesNotFound") {
        return Some(Vec::new());
    }
    let builds = (answer["result"]["pkgs"].as_array()).or_else(|| answer[name].as_array())?;
    let builds = builds.iter().filter(|build| build["name"] == name);
    let versions = builds.filter_map(|build| build["version"].as_str());
    Some(versions.map(str::to_owned).collect())
}

/// Searches `folder` recursively. Older provider packages put the executable in `bin`, and newer
/// ones use the nested layout of a filesystem mirror.
fn find_program(package: Package, folder: &Path) -> Option<PathBuf> {
    if let Some(program) = package.program_in(folder) {
        return program.canonicalize().ok();
    }
    let entries = fs::read_dir(folder).ok()?.flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .find_map(|entry| find_program(package, &entry.path()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn both_clients_answers_are_read() {
        let builds = json!([
            {"name": "terraform", "version": "1.5.7"},
            {"name": "terraform-docs", "version": "0.19.0"},
        ]);
        let read = |answer| listed_versions(&answer, "terraform");
        let expected = Some(vec!["1.5.7".to_owned()]);
        assert_eq!(read(json!({"result": {"pkgs": builds}})), expected);
        assert_eq!(read(json!({"terraform": builds})), expected);
        let failure = |name| read(json!({"exception_name": name}));
        assert_eq!(failure("PackagesNotFoundError"), Some(Vec::new()));
        assert_eq!(failure("PackagesNotFoundInChannelsError"), Some(Vec::new()));
        assert_eq!(failure("CondaHTTPError"), None);
    }
}
