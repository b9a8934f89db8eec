//! A real Kubernetes API server on loopback, with its etcd. No pod ever runs.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;
use ureq::tls::TlsConfig;

use crate::conda::conda_env;
use crate::moto::text;
use crate::process::{ChildGuard, free_port, run_installer, wait_until};
use crate::skip::Unavailable;

const PACKAGES: &[&str] = &["kubernetes-server=1.34.3", "etcd=3.4.16", "openssl"];
const TOKEN: &str = "test-token";

/// A private cluster that is stopped and deleted on drop.
#[derive(Debug)]
pub struct Kubernetes {
    // Declared before `folder`, so that the servers stop before the folder is deleted.
    api_server: ChildGuard,
    _etcd: ChildGuard,
    folder: TempDir,
    url: String,
    agent: ureq::Agent,
}

impl Kubernetes {
    /// Starts an empty cluster, and waits until its `default` namespace exists.
    pub fn start() -> Result<Self, Unavailable> {
        let programs = conda_env("kubernetes", PACKAGES)?.join("bin");
        let folder = tempfile::tempdir().expect("a temporary folder");
        let command = |program| server_command(&programs, program, folder.path());
        let users = format!("{TOKEN},admin,1,system:masters\n");
        fs::write(folder.path().join("tokens.csv"), users)
            .expect("the temporary folder is writable");
        run_installer(command("openssl").args(["genrsa", "-out", "accounts.key", "2048"]))?;

        let (etcd_port, port) = (free_port(), free_port());
        let etcd_url = format!("http://127.0.0.1:{etcd_port}");
        let peer_url = format!("http://127.0.0.1:{}", free_port());
        let mut etcd = ChildGuard::spawn(command("etcd").args([
            format!("--listen-client-urls={etcd_url}"),
            format!("--advertise-client-urls={etcd_url}"),
            format!("--listen-peer-urls={peer_url}"),
            format!("--initial-advertise-peer-urls={peer_url}"),
            format!("--initial-cluster=default={peer_url}"),
        ]));
        etcd.wait_for_port(etcd_port);
        let api_server = ChildGuard::spawn(
            command("kube-apiserver")
                .args([
                    format!("--etcd-servers={etcd_url}"),
                    format!("--secure-port={port}"),
                ])
                .args(["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"])
                .args(["--endpoint-reconciler-type=none", "--cert-dir=certificates"])
                .args(["--token-auth-file=tokens.csv", "--authorization-mode=RBAC"])
                .args([
                    "--service-account-key-file=accounts.key",
                    "--service-account-issuer=test",
                ])
                .arg("--service-account-signing-key-file=accounts.key")
                .arg("--service-cluster-ip-range=10.0.0.0/24"),
        );
        let mut cluster = Self {
            api_server: api_server.stopped_by(Signal::KILL),
            _etcd: etcd.stopped_by(Signal::KILL),
            folder,
            url: format!("https://127.0.0.1:{port}"),
            agent: agent(),
        };
        cluster.wait_until_ready();
        Ok(cluster)
    }

    /// Returns the `provider` arguments with which the kubernetes and helm providers connect to
    /// this cluster.
    pub fn provider_arguments(&self) -> String {
        format!(
            "host = \"{}\"\ntoken = \"{TOKEN}\"\ninsecure = true\n",
            self.url
        )
    }

    /// Reads a path such as `/api/v1/namespaces/default/configmaps`. Panics if it fails.
    pub fn get(&self, path: &str) -> Value {
        json(text(
            self.authorized(self.agent.get(self.url_of(path))).call(),
        ))
    }

    /// Merges `patch` into an object. Panics if it fails.
    pub fn patch(&self, path: &str, patch: &Value) -> Value {
        let request = self.authorized(self.agent.patch(self.url_of(path)));
        json(text(
            request
                .content_type("application/merge-patch+json")
                .send(patch.to_string()),
        ))
    }

    /// Deletes an object. Panics if it fails.
    pub fn delete(&self, path: &str) {
        text(self.authorized(self.agent.delete(self.url_of(path))).call());
    }

    fn url_of(&self, path: &str) -> String {
        format!("{}{path}", self.url)
    }

    fn authorized<B>(&self, request: ureq::RequestBuilder<B>) -> ureq::RequestBuilder<B> {
        request.header("Authorization", format!("Bearer {TOKEN}"))
    }

    fn wait_until_ready(&mut self) {
        wait_until("the Kubernetes API server is ready", || {
            let log = self.folder.path().join("kube-apiserver.log");
            let log = || fs::read_to_string(log).unwrap_or_default();
            assert!(
                self.api_server.is_running(),
                "kube-apiserver has exited: {}",
                log()
            );
            ["/readyz", "/api/v1/namespaces/default"]
                .iter()
                .all(|path| {
                    self.authorized(self.agent.get(self.url_of(path)))
                        .call()
                        .is_ok()
                })
        });
    }
}

fn server_command(programs: &Path, program: &str, folder: &Path) -> Command {
    let log = File::create(folder.join(format!("{program}.log")))
        .expect("the temporary folder is writable");
    let mut command = Command::new(programs.join(program));
    command
        .env_clear()
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(log);
    command
}

/// Returns a client that does not verify certificates, because the server generates a self-signed
/// one at each start.
#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, which loopback does not need"
)]
fn agent() -> ureq::Agent {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .disable_verification(true);
    ureq::Agent::config_builder()
        .proxy(None)
        .tls_config(tls.build())
        .build()
        .into()
}

fn json(text: String) -> Value {
    serde_json::from_str(&text).expect("the server answers in JSON")
}
