//! HTTP requests for documents and archives, with retries.

mod retry;
mod transfer;
mod urls;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use ureq::config::RedirectAuthHeaders;
use ureq::http::{HeaderMap, Response};
use ureq::{Agent, Body, ResponseExt};

use self::retry::{AttemptError, Retries};
pub(super) use self::urls::{join, redact, resolve};
use super::archive::{self, ArchiveFormat, SizeLimits};
use super::error::FetchError;
use super::progress::Reporter;

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(2 * 3600);
const MAX_DOCUMENT_BYTES: u64 = 32 << 20;

/// Makes the requests to one site.
pub(super) struct Client<'a> {
    agent: Agent,
    /// A site that uses HTTPS may not redirect or refer to plain HTTP.
    https_only: bool,
    /// Sent with requests for documents, and never with a download.
    token: Option<&'a SecretString>,
    pub(super) reporter: &'a Reporter<'a>,
}

/// A small response, read whole.
pub(super) struct Document {
    /// The URL after any redirects. Relative URLs in the document start from it.
    pub(super) url: String,
    pub(super) headers: HeaderMap,
    pub(super) body: Vec<u8>,
}

/// A large file to download.
pub(super) struct Download<'a> {
    pub(super) url: &'a str,
    pub(super) limits: SizeLimits,
    /// The accepted SHA-256 checksums, in hex. If the list is empty, the file is not verified.
    pub(super) sha256: &'a [String],
}

impl<'a> Client<'a> {
    pub(super) fn new(site: &str, reporter: &'a Reporter<'a>) -> Self {
        Self {
            agent: crate::http::agent(DOWNLOAD_TIMEOUT),
            https_only: !site.starts_with("http://"),
            token: None,
            reporter,
        }
    }

    pub(super) fn with_token(self, token: Option<&'a SecretString>) -> Self {
        Self { token, ..self }
    }

    pub(super) fn get(&self, url: &str) -> Result<Document, FetchError> {
        let mut retries = Retries::new();
        loop {
            match self.try_get(url) {
                Ok(document) => return Ok(document),
                Err(failure) => retries.wait(failure, self.reporter)?,
            }
        }
    }

    /// Downloads and verifies a file. The result is an anonymous temporary file in `folder`, which
    /// is deleted when it is closed.
    pub(super) fn download(&self, download: &Download, folder: &Path) -> Result<File, FetchError> {
        transfer::run(download, folder, self.reporter, &|headers| {
            self.send(download.url, headers)
        })
    }

    /// Downloads an archive, verifies it, and only then unpacks it into `folder`.
    pub(super) fn unpack(
        &self,
        download: &Download,
        format: ArchiveFormat,
        folder: &Path,
    ) -> Result<(), FetchError> {
        let file = self.download(download, folder)?;
        archive::unpack(file, format, download.limits, folder)
            .map_err(|error| error.in_file(&redact(download.url)))
    }

    fn try_get(&self, url: &str) -> Result<Document, AttemptError> {
        let bearer = |token: &SecretString| format!("Bearer {}", token.expose_secret());
        let authorization = self.token.map(|token| ("authorization", bearer(token)));
        let response = self.send(url, authorization.as_slice())?;
        if !response.status().is_success() {
            return Err(AttemptError::from_status(url, &response));
        }
        let final_url = response.get_uri().to_string();
        let (head, body) = response.into_parts();
        let mut bytes = Vec::new();
        let mut reader = body.into_reader().take(MAX_DOCUMENT_BYTES + 1);
        if let Err(error) = reader.read_to_end(&mut bytes) {
            let reason = format!("{} cannot be read to its end: {error}", redact(url));
            return Err(AttemptError::transient(FetchError::Failed(reason)));
        }
        if reader.limit() == 0 {
            let limit = MAX_DOCUMENT_BYTES >> 20;
            let reason = format!("{} is larger than {limit} MiB", redact(url));
            return Err(FetchError::Failed(reason).into());
        }
        Ok(Document {
            url: final_url,
            headers: head.headers,
            body: bytes,
        })
    }

    fn send(&self, url: &str, headers: &[(&str, String)]) -> Result<Response<Body>, AttemptError> {
        let mut request = (self.agent.get(url).config())
            .https_only(self.https_only)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .build();
        for (name, value) in headers {
            request = request.header(*name, value);
        }
        (request.call()).map_err(|error| AttemptError::from_transport(url, &error))
    }
}

impl Document {
    pub(super) fn json<T: DeserializeOwned>(&self) -> Result<T, FetchError> {
        let body = self.body.strip_prefix("\u{feff}".as_bytes());
        serde_json::from_slice(body.unwrap_or(&self.body)).map_err(|error| self.unexpected(&error))
    }

    fn unexpected(&self, error: &serde_json::Error) -> FetchError {
        let url = redact(&self.url);
        FetchError::Failed(format!("{url} gives an unexpected answer: {error}"))
    }
}
