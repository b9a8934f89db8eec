//! A release's `SHA256SUMS` file, and its signature.

use std::fs;

use crate::install::download::{Client, redact};
use crate::install::error::{FetchError, InstallError};
use crate::install::settings::UpstreamUrls;
use crate::install::signature::Keyring;

pub(super) struct Checksums {
    /// The file's URL, without secrets.
    url: String,
    content: Vec<u8>,
}

impl Checksums {
    pub(super) fn get(client: &Client, url: &str) -> Result<Self, FetchError> {
        Ok(Self {
            url: redact(url),
            content: client.get(url)?.body,
        })
    }

    /// Verifies the first signature that exists at one of `signature_urls`, against `keyring` and
    /// the keys in the `signing-keys` setting.
    pub(super) fn verify(
        &self,
        client: &Client,
        signature_urls: &[String],
        mut keyring: Keyring,
        settings: &UpstreamUrls,
    ) -> Result<(), FetchError> {
        add_configured_keys(&mut keyring, settings)?;
        let mut absence = "no signature is named for it".to_owned();
        for url in signature_urls {
            let signature = match client.get(url) {
                Ok(document) => document.body,
                // Object stores answer 403 for a missing file.
                Err(FetchError::NotFound(reason) | FetchError::Refused(reason)) => {
                    absence = reason;
                    continue;
                }
                Err(error) => return Err(self.unverified(&error.to_string())),
            };
            return (keyring.verify(&self.content, &signature))
                .map_err(|error| self.unverified(&format!("{} {error}", redact(url))));
        }
        self.accept_unsigned(client, &absence, settings)
    }

    /// Decides about a file that cannot be verified because its signature or the signing key is
    /// missing. Accepts it with a warning if `allow-unsigned` is set, and otherwise refuses it.
    pub(super) fn accept_unsigned(
        &self,
        client: &Client,
        reason: &str,
        settings: &UpstreamUrls,
    ) -> Result<(), FetchError> {
        if !settings.allow_unsigned {
            return Err(self.unverified(&format!(
                "{reason} (for a trusted site that has no signatures, set `allow-unsigned = true` \
                 in `[install.upstream]`)"
            )));
        }
        client.reporter.warn(self.unverified(reason).to_string());
        Ok(())
    }

    /// The first of these files that is listed, and its checksum.
    pub(super) fn first_of(&self, files: Vec<String>) -> Result<(String, String), FetchError> {
        let content = String::from_utf8_lossy(&self.content);
        let listed = files.iter().find_map(|file| {
            let mut lines = content.lines().filter_map(|line| line.split_once(' '));
            let (checksum, _) =
                lines.find(|(_, name)| name.trim().trim_start_matches('*') == file)?;
            Some((file.clone(), checksum.to_owned()))
        });
        listed.ok_or_else(|| {
            FetchError::Corrupt(format!(
                "{} has no line for {}",
                self.url,
                files.join(" or ")
            ))
        })
    }

    pub(super) fn unverified(&self, reason: &str) -> FetchError {
        let url = &self.url;
        FetchError::Corrupt(format!(
            "the signature of {url} cannot be verified: {reason}"
        ))
    }
}

fn add_configured_keys(keyring: &mut Keyring, settings: &UpstreamUrls) -> Result<(), InstallError> {
    for path in &settings.signing_keys {
        let data = fs::read(path).map_err(|error| format!("cannot be read: {error}"));
        let added = data.and_then(|data| keyring.add(&data).map_err(|error| error.to_string()));
        added.map_err(|reason| InstallError::Misconfigured {
            key: "upstream.signing-keys",
            path: path.clone(),
            reason,
        })?;
    }
    Ok(())
}
