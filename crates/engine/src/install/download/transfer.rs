//! Downloads one file, resuming after a broken connection, and verifies its checksum.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use sha2::{Digest, Sha256};
use ureq::Body;
use ureq::http::{Response, StatusCode};

use super::Download;
use super::retry::{AttemptError, Retries};
use super::urls::redact;
use crate::install::error::{FetchError, io_error};
use crate::install::progress::Reporter;

/// An attempt that receives more of the file than all earlier attempts resets the retry count. This
/// is the maximum number of such resets.
const MAX_RESUMPTIONS: u32 = 100;
const REPORT_INTERVAL_BYTES: u64 = 256 << 10;

/// Requests the file with these extra headers.
type Send<'a> = &'a dyn Fn(&[(&str, String)]) -> Result<Response<Body>, AttemptError>;

struct Transfer<'a> {
    download: &'a Download<'a>,
    folder: &'a Path,
    reporter: &'a Reporter<'a>,
    file: File,
    /// The hash of everything written to `file`, over all attempts.
    hasher: Sha256,
    received: u64,
    /// The `ETag` or `Last-Modified` of the response that `file` began with.
    validator: Option<String>,
    /// Whether `file` holds parts of more than one response.
    is_resumed: bool,
    /// Set to false when the server answers a range request incorrectly.
    may_resume: bool,
}

/// Returns the verified file, positioned at its start.
pub(super) fn run(
    download: &Download,
    folder: &Path,
    reporter: &Reporter,
    send: Send,
) -> Result<File, FetchError> {
    let mut transfer = Transfer {
        download,
        folder,
        reporter,
        file: tempfile::tempfile_in(folder).map_err(io_error(folder))?,
        hasher: Sha256::new(),
        received: 0,
        validator: None,
        is_resumed: false,
        may_resume: true,
    };
    let (mut retries, mut furthest, mut resumptions) = (Retries::new(), 0, 0);
    while let Err(mut failure) = transfer.attempt(send) {
        if transfer.received > furthest && resumptions < MAX_RESUMPTIONS {
            (retries, furthest) = (Retries::new(), transfer.received);
            resumptions += 1;
        }
        // The server was reachable a moment ago, so the outage may be short.
        if furthest > 0 && matches!(failure.error, FetchError::Unreachable(_)) {
            failure = AttemptError::transient(failure.error);
        }
        // If a download fails after it has started, report `Corrupt`, so that the search does not
        // silently select another release.
        retries
            .wait(failure, reporter)
            .map_err(|error| match error {
                FetchError::Local(_) => error,
                _ if furthest > 0 => FetchError::Corrupt(error.to_string()),
                _ => error,
            })?;
    }
    transfer.file.rewind().map_err(io_error(folder))?;
    Ok(transfer.file)
}

impl Transfer<'_> {
    fn attempt(&mut self, send: Send) -> Result<(), AttemptError> {
        let url = self.download.url;
        // Resume only with a validator or a checksum. Otherwise parts of two different files could
        // be joined without being detected.
        let is_checked = self.validator.is_some() || !self.download.sha256.is_empty();
        let asks_for_range = self.received > 0 && self.may_resume && is_checked;
        // A range counts encoded bytes, so the body must not be compressed in transit.
        let mut headers = vec![("accept-encoding", "identity".to_owned())];
        if asks_for_range {
            headers.push(("range", format!("bytes={}-", self.received)));
            headers.extend(self.validator.clone().map(|value| ("if-range", value)));
        }
        let response = send(&headers)?;
        match response.status() {
            StatusCode::PARTIAL_CONTENT if range_start(&response) == Some(self.received) => {
                self.is_resumed = true;
            }
            StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE => {
                return Err(self.stop_resuming("answers with the wrong part of the file"));
            }
            status if status.is_success() => self.restart(validator(&response))?,
            _ => return Err(AttemptError::from_status(url, &response)),
        }
        let total = match response.status() {
            StatusCode::PARTIAL_CONTENT => range_total(&response),
            _ => response.body().content_length(),
        };
        self.receive(response.into_body(), total)?;
        self.verify()
    }

    fn restart(&mut self, validator: Option<String>) -> Result<(), FetchError> {
        (self.file.set_len(0).and_then(|()| self.file.rewind())).map_err(io_error(self.folder))?;
        (self.hasher, self.received) = (Sha256::new(), 0);
        (self.validator, self.is_resumed) = (validator, false);
        Ok(())
    }

    fn receive(&mut self, body: Body, total: Option<u64>) -> Result<(), AttemptError> {
        let (url, max_mib) = (redact(self.download.url), self.download.limits.packed);
        let broke_off = |received: u64, cause: String| {
            let reason = format!("the download of {url} broke off after {received} bytes: {cause}");
            AttemptError::transient(FetchError::Corrupt(reason))
        };
        let mut body = body.into_reader();
        let mut buffer = vec![0; 1 << 16];
        loop {
            if total.unwrap_or(0).max(self.received) > max_mib << 20 {
                let reason = format!("{url} is larger than {max_mib} MiB");
                return Err(FetchError::Corrupt(reason).into());
            }
            let count = match body.read(&mut buffer) {
                Ok(0) if total.is_some_and(|total| self.received < total) => {
                    return Err(broke_off(self.received, "the server sent no more".into()));
                }
                Ok(0) => return Ok(()),
                Ok(count) => count,
                Err(error) => return Err(broke_off(self.received, error.to_string())),
            };
            self.hasher.update(&buffer[..count]);
            let written = self.file.write_all(&buffer[..count]);
            written.map_err(|error| FetchError::from(io_error(self.folder)(error)))?;
            let reports = self.received / REPORT_INTERVAL_BYTES;
            self.received += count as u64;
            if self.received / REPORT_INTERVAL_BYTES > reports {
                self.reporter.received(self.received, total);
            }
        }
    }

    fn verify(&mut self) -> Result<(), AttemptError> {
        let actual = hex::encode(self.hasher.clone().finalize());
        let published = self.download.sha256;
        if published.is_empty() || published.iter().any(|it| it.eq_ignore_ascii_case(&actual)) {
            return Ok(());
        }
        if self.is_resumed {
            return Err(self.stop_resuming("has the wrong checksum after being resumed"));
        }
        let (url, published) = (redact(self.download.url), published.join(" or "));
        let reason =
            format!("the SHA-256 checksum of {url} is {actual}, but {published} was published");
        Err(FetchError::Corrupt(reason).into())
    }

    /// Makes the next attempt ask for the whole file.
    fn stop_resuming(&mut self, problem: &str) -> AttemptError {
        self.may_resume = false;
        let reason = format!("{} {problem}", redact(self.download.url));
        AttemptError::transient(FetchError::Corrupt(reason))
    }
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// `If-Range` does not take a weak `ETag`.
fn validator(response: &Response<Body>) -> Option<String> {
    let etag = header(response, "etag").filter(|etag| !etag.starts_with("W/"));
    (etag.or_else(|| header(response, "last-modified"))).map(str::to_owned)
}

/// `Content-Range` has the form `bytes START-END/TOTAL`.
fn range_start(response: &Response<Body>) -> Option<u64> {
    let range = header(response, "content-range")?.strip_prefix("bytes ")?;
    range.split_once('-')?.0.parse().ok()
}

fn range_total(response: &Response<Body>) -> Option<u64> {
    let (_, total) = header(response, "content-range")?.split_once('/')?;
    total.parse().ok()
}
