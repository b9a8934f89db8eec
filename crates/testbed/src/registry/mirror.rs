//! Publishes providers as a network mirror does.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::archives::{sha256, zip};
use super::{Registry, Reply};

impl Registry {
    /// The base URL of this server's network mirror.
    pub fn mirror_url(&self) -> String {
        format!("{}/mirror/", self.url)
    }

    /// Publishes `program` in the network mirror as a release of `HOST/NAMESPACE/NAME`, with an `h1:`
    /// and a `zh:` hash, and returns the path of its archive.
    pub fn add_mirrored_provider(&self, address: &str, version: &str, program: &[u8]) -> String {
        let name = address.rsplit('/').next().unwrap_or(address);
        let folder = format!("/mirror/{address}");
        self.edit(&format!("{folder}/index.json"), json!({}), |index| {
            index["versions"][version] = json!({});
        });

        let program_name = format!("terraform-provider-{name}_v{version}");
        let archive = zip(&[(&program_name, program)]);
        let listing = Sha256::digest(format!("{}  {program_name}\n", sha256(program)));
        let hashes = [
            format!("h1:{}", BASE64_STANDARD.encode(listing)),
            format!("zh:{}", sha256(&archive)),
        ];
        let platform = self.platform.join("_");
        let file = format!("terraform-provider-{name}_{version}_{platform}.zip");
        self.edit(&format!("{folder}/{version}.json"), json!({}), |release| {
            release["archives"][platform] = json!({"url": file, "hashes": hashes});
        });
        let path = format!("{folder}/{file}");
        self.put(&path, Reply::body(archive));
        path
    }
}
