//! The `[server]` table of the config file.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use rostf_stacks::Region;
use rostf_template::form::Pickers;
use secrecy::SecretString;
use serde::{Deserialize, Deserializer};

use crate::AllowedHosts;

/// The limit on a request's head, and on its body. Percent-encoding can make 1.5 MiB of the
/// largest template, and its values come on top.
pub(crate) const MAX_REQUEST_BYTES: usize = 4 << 20;

/// What the operator decides about a server.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct ServerSettings {
    pub listen: SocketAddr,
    /// With this, the port speaks HTTPS and nothing else.
    pub tls: Option<TlsSettings>,
    /// How many operations this process runs at once, and how many previews.
    pub concurrency: NonZeroUsize,
    /// How many connections may be open at once.
    pub connections: NonZeroUsize,
    /// The limit on one address; 0 for none.
    pub requests_per_second: u32,
    /// How long operations under way may go on once the process is told to stop.
    pub shutdown_seconds: u32,
    /// What `/metrics` asks for. Without it, only loopback addresses get an answer.
    #[serde(deserialize_with = "secret")]
    pub metrics_token: Option<SecretString>,
    /// Where a `TemplateURL` may lead.
    pub template_hosts: AllowedHosts,
    /// Where `NotificationURLs` may lead.
    pub notification_hosts: AllowedHosts,
    /// What the cloud pickers of a form offer.
    pub pickers: Pickers,
    /// The region that the form of a new stack starts with. It is set under `[stacks]`.
    #[serde(skip)]
    pub region: Region,
}

/// The server's identity, as PEM files.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TlsSettings {
    /// The server's certificate, followed by any intermediate ones.
    pub certificate: PathBuf,
    pub key: PathBuf,
}

fn secret<'de, D: Deserializer<'de>>(input: D) -> Result<Option<SecretString>, D::Error> {
    String::deserialize(input).map(|text| Some(text.into()))
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            tls: None,
            concurrency: const { NonZeroUsize::new(4).expect("four is not zero") },
            connections: const { NonZeroUsize::new(512).expect("this is not zero") },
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
    /// Reads relative paths from `folder`, which holds the config file.
    pub fn resolve_paths(&mut self, folder: &Path) {
        if let Some(TlsSettings { certificate, key }) = &mut self.tls {
            (*certificate, *key) = (folder.join(&certificate), folder.join(&key));
        }
    }
}
