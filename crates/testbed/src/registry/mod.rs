//! A loopback server that imitates the official release sites and registries, GitHub, a provider
//! network mirror and conda-forge.

mod archives;
mod channel;
mod listener;
mod mirror;
mod proxy;
mod signer;
mod web_server;

use std::path::Path;
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::NamedTempFile;

pub use self::archives::zip;
use self::archives::{sha256, tar_gz};
pub use self::proxy::Proxy;
pub use self::signer::Signer;
use self::web_server::WebServer;
pub use self::web_server::{ReceivedRequest, Reply};
use crate::engines::Engine;
use crate::skip::Unavailable;

/// A mock registry. It serves what a test added to it, and 404 for anything else. It stops when
/// dropped.
pub struct Registry {
    server: WebServer,
    url: String,
    /// The operating system and architecture for which releases are published.
    platform: [&'static str; 2],
    signer: Signer,
    /// A file with the signer's public key. The test configuration lists it in `signing-keys`.
    key_file: NamedTempFile,
}

/// How a registry points to a module's files.
#[derive(Clone, Copy, Debug)]
pub enum Hosting {
    /// A response header names a git repository on GitHub, as in Terraform's registry.
    GitHub,
    /// The JSON body names a git repository on GitHub, as in OpenTofu's registry.
    GitHubInBody,
    /// A response header names a zip file and this folder in it, as a private registry may do.
    Zip(&'static str),
}

impl Registry {
    /// Starts a server with empty lists of releases.
    pub fn start() -> Self {
        Self::start_on("127.0.0.1")
    }

    /// [`start`](Self::start) on another loopback address.
    pub fn start_on(host: &str) -> Self {
        let (server, signer) = (WebServer::start(host), Signer::generate());
        let key_file = NamedTempFile::new().expect("a temporary file");
        fs::write(&key_file, signer.public_key()).expect("a writable file");
        let registry = Self {
            url: format!("http://{}", server.address()),
            server,
            platform: platform(),
            signer,
            key_file,
        };
        registry.edit_conda_index(|_| {});
        let services = json!({"providers.v1": "/v1/providers/", "modules.v1": "/v1/modules/"});
        registry.put_json("/.well-known/terraform.json", &services);
        registry.put_json("/terraform/index.json", &json!({"versions": {}}));
        registry.put_json("/tofu/api.json", &json!({"versions": []}));
        registry
    }

    /// `http://HOST:PORT`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Sets the platform of the releases that are added after this call.
    pub fn set_platform(&mut self, os: &'static str, arch: &'static str) {
        self.platform = [os, arch];
        self.edit_conda_index(|_| {});
    }

    /// The key that signs this server's releases.
    pub fn signer(&self) -> &Signer {
        &self.signer
    }

    /// Starts a proxy that forwards every connection to this server.
    pub fn start_proxy(&self) -> Proxy {
        Proxy::start(self.server.address())
    }

    /// The `[install.upstream]` table of a configuration file that sends every request here.
    pub fn config(&self) -> String {
        let (url, key_file) = (&self.url, self.key_file.path().display());
        format!(
            "[install.upstream]\n\
             terraform-releases = '{url}/terraform'\n\
             opentofu-releases = '{url}/tofu'\n\
             opentofu-versions = '{url}/tofu/api.json'\n\
             terraform-registry = '{url}'\n\
             opentofu-registry = '{url}'\n\
             github-archives = '{url}/github'\n\
             conda-channel = '{url}/conda'\n\
             signing-keys = ['{key_file}']\n"
        )
    }

    /// Publishes a real engine, and returns the path of its archive.
    pub fn add_engine(&self, engine: Engine) -> Result<String, Unavailable> {
        let program = fs::read(engine.binary()?).expect("an installed engine can be read");
        Ok(self.add_engine_as(engine.program, engine.version, &program))
    }

    /// Publishes any bytes as a release of `terraform` or `tofu`, and returns its archive's path.
    pub fn add_engine_as(&self, program: &str, version: &str, content: &[u8]) -> String {
        let file = format!("{program}_{version}_{}.zip", self.platform.join("_"));
        let folder = if program == "tofu" {
            self.edit("/tofu/api.json", Value::Null, |index| {
                push(
                    &mut index["versions"],
                    json!({"id": version, "files": [file]}),
                );
            });
            format!("/tofu/v{version}")
        } else {
            self.edit("/terraform/index.json", Value::Null, |index| {
                index["versions"][version] = json!({"builds": [{"filename": file}]});
            });
            format!("/terraform/{version}")
        };
        let sums = format!("{folder}/{program}_{version}_SHA256SUMS");
        self.add_archive(&folder, &file, &sums, zip(&[(program, content)]));
        let (suffix, signature) = match program {
            "tofu" => ("gpgsig", self.signer.sign(&self.body(&sums))),
            _ => ("sig", self.signer.sign_with_subkey(&self.body(&sums))),
        };
        self.put(&format!("{sums}.{suffix}"), Reply::body(signature));
        format!("{folder}/{file}")
    }

    /// Publishes `binary` as a release of `NAMESPACE/NAME` that supports a plugin protocol such as
    /// `5.0`. Returns the path of its archive.
    pub fn add_provider(
        &self,
        source: &str,
        version: &str,
        protocol: &str,
        binary: &Path,
    ) -> String {
        let [os, arch] = self.platform;
        let name = source.rsplit('/').next().unwrap_or(source);
        let base = format!("/v1/providers/{source}");
        let release = json!({
            "version": version, "protocols": [protocol], "platforms": [{"os": os, "arch": arch}],
        });
        let index = format!("{base}/versions");
        self.edit(&index, json!({"versions": []}), |index| {
            push(&mut index["versions"], release);
        });

        let content = fs::read(binary).expect("the provider can be read");
        let program = format!("terraform-provider-{name}_v{version}_x5");
        let archive = zip(&[(&program, &content)]);
        let folder = format!("/files/{source}/{version}");
        let file = format!("terraform-provider-{name}_{version}_{os}_{arch}.zip");
        let sums = format!("{folder}/SHA256SUMS");
        let shasum = self.add_archive(&folder, &file, &sums, archive);
        let signature = self.signer.sign(&self.body(&sums));
        self.put(&format!("{sums}.sig"), Reply::body(signature));

        // Real releases are downloaded through a redirect.
        let (redirect_path, path) = (format!("/releases/{file}"), format!("{folder}/{file}"));
        let redirect = Reply::status(302).with_header("Location", path.clone());
        self.put(&redirect_path, redirect);
        let build = json!({
            "filename": file, "download_url": redirect_path, "shasums_url": sums, "shasum": shasum,
            "shasums_signature_url": format!("{sums}.sig"),
            "signing_keys": {"gpg_public_keys": [{"ascii_armor": self.signer.public_key()}]},
        });
        self.put_json(&format!("{base}/{version}/download/{os}/{arch}"), &build);
        path
    }

    /// Publishes `files` as a release of `NAMESPACE/NAME/SYSTEM`, and returns its archive's path.
    pub fn add_module(
        &self,
        address: &str,
        version: &str,
        hosting: Hosting,
        files: &[(&str, &str)],
    ) -> String {
        let base = format!("/v1/modules/{address}");
        let empty = json!({"modules": [{"versions": []}]});
        self.edit(&format!("{base}/versions"), empty, |index| {
            let versions = &mut index["modules"][0]["versions"];
            push(versions, json!({"version": version}));
        });

        let name = address.replace('/', "-");
        let (path, archive, location) = match hosting {
            Hosting::Zip(folder) => {
                let path = format!("/files/{name}-{version}.zip");
                let files: Vec<_> = files.iter().map(|(n, t)| (*n, t.as_bytes())).collect();
                (path.clone(), zip(&files), format!("{path}//{folder}"))
            }
            Hosting::GitHub | Hosting::GitHubInBody => (
                format!("/github/owner/{name}/tar.gz/v{version}"),
                tar_gz(&format!("{name}-{version}"), files),
                format!("git::https://github.com/owner/{name}?ref=v{version}"),
            ),
        };
        self.put(&path, Reply::body(archive));
        let pointer = match hosting {
            Hosting::GitHubInBody => Reply::body(json!({"location": location}).to_string()),
            _ => Reply::status(204).with_header("X-Terraform-Get", location),
        };
        self.put(&format!("{base}/{version}/download"), pointer);
        path
    }

    /// Sets the reply for a path, and returns the previous reply.
    pub fn put(&self, path: &str, reply: Reply) -> Option<Reply> {
        self.server.state().replies.insert(path.to_owned(), reply)
    }

    /// Queues replies for a path. Each answers one request, and after the last one the normal reply
    /// is used again.
    pub fn queue(&self, path: &str, replies: impl IntoIterator<Item = Reply>) {
        let replies = replies.into_iter().collect();
        self.server.state().queued.insert(path.to_owned(), replies);
    }

    /// The body that is served for a path.
    pub fn body(&self, path: &str) -> Vec<u8> {
        self.server.state().replies[path].body.to_vec()
    }

    /// Changes the JSON document at a path. `empty` is the document to start from if there is none.
    pub fn edit(&self, path: &str, empty: Value, change: impl FnOnce(&mut Value)) {
        let reply = self.server.state().replies.get(path).cloned();
        let document = reply.and_then(|reply| serde_json::from_slice(&reply.body).ok());
        let mut document = document.unwrap_or(empty);
        change(&mut document);
        self.put_json(path, &document);
    }

    /// Delays all replies until [`resume`](Self::resume), to imitate a very slow network.
    pub fn pause(&self) {
        self.server.set_paused(true);
    }

    /// Answers again, beginning with the requests that have waited.
    pub fn resume(&self) {
        self.server.set_paused(false);
    }

    /// The paths that were asked for since the requests were last taken.
    pub fn take_requests(&self) -> Vec<String> {
        let requests = self.take_full_requests().into_iter();
        requests.map(|request| request.path).collect()
    }

    /// [`take_requests`](Self::take_requests), with the headers.
    pub fn take_full_requests(&self) -> Vec<ReceivedRequest> {
        std::mem::take(&mut self.server.state().requests)
    }

    fn add_archive(&self, folder: &str, file: &str, sums: &str, archive: Vec<u8>) -> String {
        let sum = sha256(&archive);
        let other = "0".repeat(64);
        let lines = format!("{other}  {file}.sig\n{sum}  {file}\n");
        self.put(sums, Reply::body(lines));
        self.put(&format!("{folder}/{file}"), Reply::body(archive));
        sum
    }

    fn put_json(&self, path: &str, document: &Value) {
        self.put(path, Reply::body(document.to_string()));
    }
}

fn push(list: &mut Value, item: Value) {
    list.as_array_mut().expect("this is a list").push(item);
}

fn platform() -> [&'static str; 2] {
    [env::consts::OS, env::consts::ARCH].map(|name| match name {
        "macos" => "darwin",
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        same => same,
    })
}
