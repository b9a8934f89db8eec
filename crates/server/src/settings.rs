//! The `[server]` table of the config file.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use rostf_stacks::Region;
use rostf_template::form::Pickers;
use secrecy::SecretString;
use serde::{Deserialize, Deserializer};

use crate::allowed_hosts::AllowedHosts;

/// The settings of a server.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct ServerSettings {
    pub listen: SocketAddr,
    /// If this is set, the port accepts only HTTPS.
    pub tls: Option<TlsSettings>,
    /// The maximum number of operations that this process runs at the same time. The same limit
    /// applies separately to previews and validations.
    pub concurrency: NonZeroUsize,
    /// The maximum number of open connections.
    pub connections: NonZeroUsize,
    /// The rate limit for each client IP address. 0 means no limit.
    pub requests_per_second: u32,
    /// How long running operations and requests may continue after the process is told to stop.
    pub shutdown_seconds: u32,
    /// The bearer token that `/metrics` requires. If there is none, `/metrics` answers only clients
    /// on a loopback address.
    #[serde(deserialize_with = "deserialize_secret")]
    pub metrics_token: Option<SecretString>,
    /// The hosts that a `TemplateURL` may point to.
    pub template_hosts: AllowedHosts,
    /// The hosts that `NotificationURLs` may point to.
    pub notification_hosts: AllowedHosts,
    /// The options that forms list for parameters that select a cloud resource.
    pub pickers: Pickers,
    /// The default region in the form for a new stack. The config file sets it under `[stacks]`.
    #[serde(skip)]
    pub region: Region,
}

/// The server's certificate and private key, as PEM files.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TlsSettings {
    /// The server's certificate, followed by any intermediate ones.
    pub certificate: PathBuf,
    pub key: PathBuf,
}

fn deserialize_secret<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<SecretString>, D::Error> {
    String::deserialize(input).map(|text| Some(text.into()))
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            tls: None,
            concurrency: const { NonZeroUsize::new(4).expect("four is not zero") },
            connections: const { NonZeroUsize::new(512).expect("512 is not zero") },
            requests_per_second: 200,
            shutdown_seconds: 20,
            metrics_token: None,
            template_hosts: AllowedHosts::default(),
            notification_hosts: AllowedHosts::default(),
            pickers: Pickers::default(),
            region: Region::default(),
        }
    }
}

impl ServerSettings {
    /// Resolves relative paths against `folder`, which is the folder of the config file.
    pub fn resolve_paths(&mut self, folder: &Path) {
        if let Some(TlsSettings { certificate, key }) = &mut self.tls {
            (*certificate, *key) = (folder.join(&certificate), folder.join(&key));
        }
    }
}
