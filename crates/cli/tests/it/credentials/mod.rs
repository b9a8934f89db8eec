//! Alibaba Cloud credentials, from the user's settings to the provider's process.

#![expect(clippy::unwrap_used, reason = "a fixture that fails is a failed test")]

mod expiry;
mod ram_role;
mod sources;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use rostf_engine::install::platform;
use rostf_testbed::{MockCloud, install_once};
use serde_json::{Value, json};

use crate::harness::{Ran, Rostf, template};

const VPC: &str = r#"resource "alicloud_vpc" "main" {}"#;

/// The newest release that cannot take a renewed token, and the first that can.
const OLD_PROVIDER: &str = "1.265.0";
const NEW_PROVIDER: &str = "1.266.0";

/// A RAM user's long-term key, which the mock cloud knows.
const BASE_ID: &str = "LTAI-base";
const BASE_SECRET: &str = "CANARY-base-secret";

/// The mock cloud, and a mirror with `fake_provider.rs` as its only alicloud release.
struct Cloud {
    mock: MockCloud,
    mirror: PathBuf,
    reports: TcpListener,
}

/// The variables that the provider was started with, and what its profile's command printed.
type Launch = BTreeMap<String, String>;

impl Cloud {
    fn with_provider(version: &str) -> Self {
        let source = include_str!("fake_provider.rs");
        let mirror = install_once("fake-alicloud", &[version, source], |mirror| {
            let release = format!("registry.terraform.io/aliyun/alicloud/{version}");
            let folder = mirror.join(release).join(platform());
            fs::create_dir_all(&folder).unwrap();
            fs::write(mirror.join("main.rs"), source).unwrap();
            let program = folder.join(format!("terraform-provider-alicloud_v{version}"));
            let mut rustc = Command::new("rustc");
            rustc.arg(mirror.join("main.rs")).arg("--edition=2024");
            Ran::of(rustc.arg("-o").arg(program)).exits(0);
            Ok(())
        });
        let mock = MockCloud::start();
        mock.add_key(BASE_ID, BASE_SECRET);
        let reports = TcpListener::bind("127.0.0.1:0").unwrap();
        reports.set_nonblocking(true).unwrap();
        Self {
            mock,
            mirror: mirror.unwrap(),
            reports,
        }
    }

    /// A config file that ends in the default account's `credentials` table.
    fn config(&self, credentials: &str) -> String {
        format!(
            "[install]\nprovider-mirrors = [{:?}]\n[oos]\nendpoint = {url:?}\n\
             [accounts.default.credentials]\nALICLOUD_TEST_ADDRESS = '{}'\n\
             ALIBABA_CLOUD_STS_ENDPOINT = {url:?}\n{credentials}\n",
            self.mirror,
            self.reports.local_addr().unwrap(),
            url = self.mock.url(),
        )
    }

    /// A user whose `app.yml` has a VPC. The config file has `credentials`, and the environment has
    /// the variables in `shell`.
    fn user(&self, credentials: &str, shell: &[(&str, impl AsRef<OsStr>)]) -> Rostf {
        let rostf = Rostf::with_app(VPC);
        rostf.write(".home/config.toml", self.config(credentials));
        (shell.iter()).fold(rostf, |rostf, (name, value)| rostf.with_env(name, value))
    }

    /// The launches since the last call.
    fn launches(&self) -> Vec<Launch> {
        let connections = self.reports.incoming().map_while(Result::ok);
        let launches = connections.map(|stream| {
            stream.set_nonblocking(false).unwrap();
            let text = io::read_to_string(stream).unwrap();
            let pairs = text.lines().map(|line| line.split_once('=').unwrap());
            pairs.map(|(k, v)| (k.to_owned(), v.to_owned())).collect()
        });
        launches.collect()
    }

    /// The last launch, of which there must be one.
    #[track_caller]
    fn launch(&self) -> Launch {
        self.launches().pop().expect("the provider was started")
    }

    /// Deploys until the fake provider fails, and checks that nothing secret was shown or logged.
    #[track_caller]
    fn deploy(&self, rostf: &Rostf, options: &str) -> (Ran, Launch) {
        let ran = rostf.line(&format!("deploy app.yml --name web --yes {options}"));
        let logs = rostf.line("logs web").stdout;
        assert!(logs.contains("PRINTED"), "{ran:?}\n{logs}");
        self.assert_no_secret(&format!("{}{}{logs}", ran.stdout, ran.stderr));
        (ran.exits(1), self.launch())
    }

    #[track_caller]
    fn assert_no_secret(&self, text: &str) {
        let issued = self.mock.issued();
        let issued = issued.iter().flat_map(|key| [&*key.secret, &*key.token]);
        for secret in issued.chain(["CANARY"]) {
            assert!(!text.contains(secret), "{secret} shows in: {text}");
        }
    }

    /// `ACTION KEY_ID` for each call that the cloud has received.
    fn calls(&self) -> Vec<String> {
        let calls = self.mock.calls().into_iter();
        (calls.map(|call| format!("{} {}", call.action, call.access_key_id))).collect()
    }

    /// Checks that `launch` has the key that was issued last, and nothing of the base key.
    #[track_caller]
    fn assert_has_only_the_last_token(&self, launch: &Launch) {
        let issued = self.mock.issued().pop().expect("a token was issued");
        assert_eq!(key_of(launch), [issued.id, issued.secret, issued.token]);
        let all = format!("{launch:?}");
        assert!(!all.contains(BASE_ID) && !all.contains("CANARY"), "{all}");
    }
}

const NO_VARIABLES: &[(&str, &str)] = &[];
const BASE_KEY: [(&str, &str); 2] = [
    ("ALIBABA_CLOUD_ACCESS_KEY_ID", BASE_ID),
    ("ALIBABA_CLOUD_ACCESS_KEY_SECRET", BASE_SECRET),
];

fn base_key_as_toml() -> String {
    BASE_KEY.map(|(k, v)| format!("{k} = '{v}'\n")).concat()
}

/// The key's ID, secret and token. They must be the same under the old and the new names.
#[track_caller]
fn key_of(launch: &Launch) -> [String; 3] {
    let read = |names: [&str; 3]| names.map(|name| launch.get(name).cloned().unwrap_or_default());
    let old = read([
        "ALICLOUD_ACCESS_KEY",
        "ALICLOUD_SECRET_KEY",
        "ALICLOUD_SECURITY_TOKEN",
    ]);
    let new = read([
        "ALIBABA_CLOUD_ACCESS_KEY_ID",
        "ALIBABA_CLOUD_ACCESS_KEY_SECRET",
        "ALIBABA_CLOUD_SECURITY_TOKEN",
    ]);
    assert_eq!(old, new);
    old
}

/// Writes `~/.aliyun/config.json`. The first profile is the current one.
fn write_profiles(rostf: &Rostf, profiles: &Value) {
    let file = json!({"current": profiles[0]["name"], "profiles": profiles, "meta_path": ""});
    rostf.write(".user/.aliyun/config.json", format!("{file:#}"));
}

fn role_profile(arn: &str) -> Value {
    json!({
        "name": "ops", "mode": "RamRoleArn", "region_id": "cn-shanghai",
        "access_key_id": BASE_ID, "access_key_secret": BASE_SECRET,
        "ram_role_arn": arn, "ram_session_name": "alice", "expired_seconds": 900,
    })
}

/// A template with a VPC, whose parameter `word` is the OOS parameter `greeting`.
fn template_with_oos_reference() -> String {
    template(&format!("{VPC}\nvariable \"word\" {{ type = string }}"))
        + "Parameters:\n  word: {Type: 'ALIYUN::OOS::Parameter::Value', Default: greeting}\n"
}
