//! A loopback server in place of the makers' release sites, their registries and GitHub.

use std::collections::HashMap;
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::{env, fs, thread};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tiny_http::{Header, Response, Server};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::engines::Engine;
use crate::skip::Unavailable;

/// Serves what was added to it, and 404 for anything else. It stops when dropped.
pub struct Registry {
    server: Arc<Server>,
    url: String,
    site: Arc<Mutex<Site>>,
}

/// The answer for one path.
#[derive(Clone, Debug)]
pub struct Reply {
    status: u16,
    header: Option<(&'static str, String)>,
    body: Arc<[u8]>,
}

/// How a registry points to a module's files.
#[derive(Clone, Copy, Debug)]
pub enum Hosting {
    /// A header names a git repository on GitHub, as at Terraform's registry.
    GitHub,
    /// A JSON body does so, as at OpenTofu's registry.
    GitHubInBody,
    /// A header names a zip file and this folder in it, as a private registry may.
    Zip(&'static str),
}

#[derive(Default)]
struct Site {
    replies: HashMap<String, Reply>,
    requests: Vec<String>,
    /// The requests that wait, while the site is paused.
    held: Option<Vec<tiny_http::Request>>,
}

impl Reply {
    /// 200 with this body.
    pub fn body(body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: 200,
            header: None,
            body: body.into().into(),
        }
    }

    /// This status with no body.
    pub fn status(status: u16) -> Self {
        Self {
            status,
            ..Self::body([])
        }
    }

    fn with_header(self, name: &'static str, value: String) -> Self {
        let header = Some((name, value));
        Self { header, ..self }
    }
}

impl Registry {
    /// Starts a server with empty lists of releases.
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").expect("loopback has a free port"));
        let registry = Self {
            url: format!("http://{}", server.server_addr()),
            server: Arc::clone(&server),
            site: Arc::default(),
        };
        let site = Arc::clone(&registry.site);
        thread::spawn(move || server.incoming_requests().for_each(|r| answer(r, &site)));

        let services = json!({"providers.v1": "/v1/providers/", "modules.v1": "/v1/modules/"});
        registry.put_json("/.well-known/terraform.json", &services);
        registry.put_json("/terraform/index.json", &json!({"versions": {}}));
        registry.put_json("/tofu/api.json", &json!({"versions": []}));
        registry
    }

    /// The `[install.upstream]` table of a configuration file that sends every request here.
    pub fn config(&self) -> String {
        let url = &self.url;
        format!(
            "[install.upstream]\n\
             terraform-releases = '{url}/terraform'\n\
             opentofu-releases = '{url}/tofu'\n\
             opentofu-versions = '{url}/tofu/api.json'\n\
             terraform-registry = '{url}'\n\
             opentofu-registry = '{url}'\n\
             github-archives = '{url}/github'\n"
        )
    }

    /// Publishes a real engine, and gives the path of its archive.
    pub fn add_engine(&self, engine: Engine) -> Result<String, Unavailable> {
        let program = fs::read(engine.binary()?).expect("an installed engine can be read");
        Ok(self.add_engine_as(engine.program, engine.version, &program))
    }

    /// Publishes any bytes as a release of `terraform` or `tofu`, and gives its archive's path.
    pub fn add_engine_as(&self, program: &str, version: &str, content: &[u8]) -> String {
        let file = format!("{program}_{version}_{}.zip", platform().join("_"));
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
        format!("{folder}/{file}")
    }

    /// Publishes `binary` as a release of `NAMESPACE/NAME` that speaks a plugin protocol such as
    /// `5.0`, and gives the path of its archive.
    pub fn add_provider(
        &self,
        source: &str,
        version: &str,
        protocol: &str,
        binary: &Path,
    ) -> String {
        let [os, arch] = platform();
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

        // Real releases are downloaded through a redirect.
        let (entrance, path) = (format!("/releases/{file}"), format!("{folder}/{file}"));
        let redirect = Reply::status(302).with_header("Location", path.clone());
        self.put(&entrance, redirect);
        let build = json!({
            "filename": file, "download_url": entrance, "shasums_url": sums, "shasum": shasum,
        });
        self.put_json(&format!("{base}/{version}/download/{os}/{arch}"), &build);
        path
    }

    /// Publishes `files` as a release of `NAMESPACE/NAME/SYSTEM`, and gives its archive's path.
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

    /// Sets the answer for a path, and gives the one that it had.
    pub fn put(&self, path: &str, reply: Reply) -> Option<Reply> {
        lock(&self.site).replies.insert(path.to_owned(), reply)
    }

    /// Answers nothing until [`resume`](Self::resume), as over a very slow link.
    pub fn pause(&self) {
        lock(&self.site).held.get_or_insert_default();
    }

    /// Answers again, beginning with the requests that have waited.
    pub fn resume(&self) {
        let held = lock(&self.site).held.take();
        for request in held.into_iter().flatten() {
            answer(request, &self.site);
        }
    }

    /// The paths that were asked for since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.site).requests)
    }

    fn add_archive(&self, folder: &str, file: &str, sums: &str, archive: Vec<u8>) -> String {
        let sum = hex::encode(Sha256::digest(&archive));
        let other = "0".repeat(64);
        let lines = format!("{other}  {file}.sig\n{sum}  {file}\n");
        self.put(sums, Reply::body(lines));
        self.put(&format!("{folder}/{file}"), Reply::body(archive));
        sum
    }

    fn put_json(&self, path: &str, document: &Value) {
        self.put(path, Reply::body(document.to_string()));
    }

    fn edit(&self, path: &str, empty: Value, change: impl FnOnce(&mut Value)) {
        let reply = lock(&self.site).replies.get(path).cloned();
        let document = reply.and_then(|reply| serde_json::from_slice(&reply.body).ok());
        let mut document = document.unwrap_or(empty);
        change(&mut document);
        self.put_json(path, &document);
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(request: tiny_http::Request, site: &Mutex<Site>) {
    let reply = {
        let mut site = lock(site);
        if let Some(held) = &mut site.held {
            return held.push(request);
        }
        site.requests.push(request.url().to_owned());
        site.replies.get(request.url()).cloned()
    };
    let reply = reply.unwrap_or_else(|| Reply::status(404));
    let header = |(name, value)| Header::from_bytes(name, value).expect("the header is ASCII");
    let headers = reply.header.into_iter().map(header).collect();
    let length = Some(reply.body.len());
    let body = Cursor::new(reply.body);
    let response = Response::new(reply.status.into(), headers, body, length, None);
    // A client may hang up early, which is its own affair.
    thread::spawn(|| request.respond(response.with_chunked_threshold(usize::MAX)));
}

fn lock(site: &Mutex<Site>) -> MutexGuard<'_, Site> {
    site.lock().expect("no holder of the lock panics")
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

/// A zip file. Only small files are compressed, since that is slow without optimisation.
pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let write = || {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in files {
            let method = match content.len() {
                ..0x1_0000 => CompressionMethod::Deflated,
                _ => CompressionMethod::Stored,
            };
            zip.start_file(
                name,
                SimpleFileOptions::default().compression_method(method),
            )?;
            zip.write_all(content)?;
        }
        zip.finish()
    };
    write().expect("memory takes any write").into_inner()
}

/// An archive as GitHub makes it: a global header, then everything in one top folder.
fn tar_gz(top: &str, files: &[(&str, &str)]) -> Vec<u8> {
    let write = || {
        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        let mut append = |kind, path: &str, content: &str| {
            let mut header = tar::Header::new_ustar();
            header.set_entry_type(kind);
            header.set_size(content.len() as u64);
            header.set_mode(0o664);
            tar.append_data(&mut header, path, content.as_bytes())
        };
        let comment = "16 comment=0a1b\n";
        append(tar::EntryType::XGlobalHeader, "pax_global_header", comment)?;
        for (name, text) in files {
            append(tar::EntryType::Regular, &format!("{top}/{name}"), text)?;
        }
        tar.into_inner()?.finish()
    };
    write().expect("memory takes any write")
}
