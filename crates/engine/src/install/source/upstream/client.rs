//! Requests to a release site or registry, with their failures sorted by kind.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use ureq::http::Response;
use ureq::{Agent, Body};
use url::Url;

use crate::install::archive::{self, Format, Limits};
use crate::install::error::{Setback, at};
use crate::install::source::OnReceive;

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(2 * 3600);
const RETRY_PAUSE: Duration = Duration::from_millis(300);
const MAX_DOCUMENT_BYTES: u64 = 32 << 20;

pub(super) struct Client<'a> {
    agent: Agent,
    /// A site that is reached over TLS may not send us on to plain HTTP.
    https_only: bool,
    on_receive: OnReceive<'a>,
}

/// An archive to download.
pub(super) struct Download<'a> {
    pub(super) url: &'a str,
    pub(super) format: Format,
    pub(super) limits: Limits,
    pub(super) sha256: Option<&'a str>,
}

impl<'a> Client<'a> {
    pub(super) fn new(site: &str, on_receive: OnReceive<'a>) -> Self {
        Self {
            agent: crate::http::agent(DOWNLOAD_TIMEOUT),
            https_only: !site.starts_with("http://"),
            on_receive,
        }
    }

    /// A successful response. A server that says it is busy gets a second chance.
    pub(super) fn get(&self, url: &str) -> Result<Response<Body>, Setback> {
        let call = || {
            let request = self.agent.get(url).config().https_only(self.https_only);
            (request.build().call()).map_err(|error| unreachable(url, error))
        };
        let mut response = call()?;
        if matches!(response.status().as_u16(), 429 | 502..=504) {
            thread::sleep(RETRY_PAUSE);
            response = call()?;
        }
        let answer = format!("{} answers {}", shown(url), response.status());
        match response.status().as_u16() {
            200..=299 => Ok(response),
            404 | 410 => Err(Setback::Lacks(answer)),
            _ => Err(Setback::Failed(answer)),
        }
    }

    pub(super) fn json<T: DeserializeOwned>(&self, url: &str) -> Result<T, Setback> {
        json_of(url, self.get(url)?)
    }

    /// The address of one of a registry's services, such as `modules.v1`.
    pub(super) fn discover(&self, registry: &str, service: &str) -> Result<String, Setback> {
        let url = under(registry, ".well-known/terraform.json");
        let services: serde_json::Value = self.json(&url)?;
        let missing = || Setback::Failed(format!("{} does not offer {service}", shown(&url)));
        resolve(&url, services[service].as_str().ok_or_else(missing)?)
    }

    /// The checksum that a `SHA256SUMS` file gives for `file_name`.
    pub(super) fn published_sum(&self, url: &str, file_name: &str) -> Result<String, Setback> {
        let sums = text_of(url, self.get(url)?)?;
        let sum = sums.lines().find_map(|line| {
            let (sum, name) = line.split_once(' ')?;
            (name.trim().trim_start_matches('*') == file_name).then_some(sum)
        });
        let missing = || Setback::Corrupt(format!("{} has no line for {file_name}", shown(url)));
        sum.map(str::to_owned).ok_or_else(missing)
    }

    /// Downloads an archive, verifies it, and only then unpacks it into `folder`.
    pub(super) fn unpack(&self, download: &Download, folder: &Path) -> Result<(), Setback> {
        let mut file = tempfile::tempfile_in(folder).map_err(at(folder))?;
        let actual = self.save(download, &mut file, folder)?;
        if let Some(published) = download.sha256
            && !published.eq_ignore_ascii_case(&actual)
        {
            let url = shown(download.url);
            return Err(Setback::Corrupt(format!(
                "the SHA-256 checksum of {url} is {actual}, but {published} was published"
            )));
        }
        file.rewind().map_err(at(folder))?;
        archive::unpack(file, download.format, download.limits, folder)
    }

    /// Writes the archive to `file`, which lies in `folder`, and gives its checksum.
    fn save(&self, download: &Download, file: &mut File, folder: &Path) -> Result<String, Setback> {
        let Download { url, limits, .. } = *download;
        let body = self.get(url)?.into_body();
        let total = body.content_length();
        let mut body = body.into_reader();
        let (mut hasher, mut received) = (Sha256::new(), 0);
        let mut buffer = vec![0; 1 << 16];
        loop {
            if total.unwrap_or(0).max(received) > limits.packed << 20 {
                let reason = format!("{} is larger than {} MiB", shown(url), limits.packed);
                return Err(Setback::Corrupt(reason));
            }
            let count = body.read(&mut buffer).map_err(|e| broke_off(url, e))?;
            if count == 0 {
                return Ok(hex::encode(hasher.finalize()));
            }
            hasher.update(&buffer[..count]);
            file.write_all(&buffer[..count]).map_err(at(folder))?;
            let whole_mib = received >> 20;
            received += count as u64;
            if received >> 20 > whole_mib {
                (self.on_receive)(received, total);
            }
        }
    }
}

pub(super) fn json_of<T: DeserializeOwned>(
    url: &str,
    response: Response<Body>,
) -> Result<T, Setback> {
    serde_json::from_str(&text_of(url, response)?).map_err(|error| {
        Setback::Failed(format!(
            "{} gives an unexpected answer: {error}",
            shown(url)
        ))
    })
}

fn text_of(url: &str, response: Response<Body>) -> Result<String, Setback> {
    let body = response.into_body().into_reader();
    std::io::read_to_string(body.take(MAX_DOCUMENT_BYTES)).map_err(|e| broke_off(url, e))
}

/// `path` below `base`, which may or may not end in a slash.
pub(super) fn under(base: &str, path: &str) -> String {
    format!("{}/{path}", base.trim_end_matches('/'))
}

/// An address that the document at `base` gives, which may be relative.
pub(super) fn resolve(base: &str, reference: &str) -> Result<String, Setback> {
    let url = Url::parse(base).and_then(|base| base.join(reference));
    url.map(String::from)
        .map_err(|error| Setback::Failed(format!("{} gives a bad address: {error}", shown(base))))
}

/// The address without its password and query, either of which may be a secret.
pub(super) fn shown(url: &str) -> String {
    let Ok(mut url) = Url::parse(url) else {
        return format!("`{url}`");
    };
    // These fail only for an address that cannot have them.
    let _ = (url.set_username(""), url.set_password(None));
    url.set_query(None);
    url.into()
}

fn unreachable(url: &str, error: ureq::Error) -> Setback {
    Setback::Unreachable(format!("{} cannot be reached: {error}", shown(url)))
}

fn broke_off(url: &str, error: std::io::Error) -> Setback {
    Setback::Failed(format!("{} cannot be read to its end: {error}", shown(url)))
}
