//! `rostf doctor`.

use std::fs;

use rostf_testbed::{MockCloud, Postgres, Registry, require};
use serde_json::{Value, json};

use crate::harness::{Ran, Rostf, repository};
use crate::stack_support::{fields, items};

/// `STATUS MESSAGE HELP` for each check called `name`, one to a line.
fn checks(ran: &Ran, name: &str) -> String {
    let document = ran.json();
    let named = items(&document, "checks")
        .iter()
        .filter(|it| it["name"] == name);
    let named: Vec<Value> = named.cloned().collect();
    fields(&named, &["status", "message", "help"]).join("\n")
}

#[track_caller]
fn assert_check(ran: &Ran, name: &str, status: &str, parts: &[&str]) {
    let text = checks(ran, name);
    assert!(text.starts_with(status), "{name}: {text}");
    for part in parts {
        assert!(text.contains(part), "{name} lacks `{part}`: {text}");
    }
}

/// A user whose template needs no provider, so that no source is asked.
fn plain() -> Rostf {
    Rostf::with_app(r#"output "a" { value = 1 }"#)
}

#[test]
fn it_names_what_a_deployment_then_uses_and_changes_nothing() {
    let rostf = Rostf::new();
    fs::copy(repository("examples/hello.yml"), rostf.path("app.yml")).unwrap();
    rostf.result("install app.yml");

    let ran = rostf.json(["doctor", "app.yml"]).exits(0);

    assert!(!rostf.home().exists());
    assert_check(&ran, "database", "ok", &["SQLite, to be created at"]);
    assert_check(&ran, "credentials", "ok", &["does not use alicloud"]);
    assert_check(&ran, "region", "ok", &["cn-hangzhou"]);
    let engine = &rostf.deploy("").exits(0).json()["Engine"];
    let version = engine["Version"].as_str().unwrap();
    assert_check(&ran, "engine", "ok", &[version, "installed"]);
    for (source, version) in engine["Providers"].as_object().unwrap() {
        let name = source.rsplit('/').next().unwrap();
        let expected = format!("{name} {}, installed", version.as_str().unwrap());
        assert_check(&ran, "provider", "ok", &[&expected]);
    }
    let text = rostf.line("doctor app.yml").exits(0).stdout;
    assert!(text.contains("database     ok"), "{text}");
}

#[test]
fn it_says_how_to_mend_a_machine_that_has_nothing() {
    let rostf = Rostf::new();
    let cache = rostf.path("cache");
    let rostf = (rostf.with_env("ROSTF_CACHE", cache))
        .with_env("PATH", "")
        .with_env("https_proxy", "ftp://me:CANARY@proxy.example");
    rostf.write(".home/config.toml", "stacks.sandbox = 'off'");

    let ran = rostf.json(["doctor", "--offline"]).exits(1);

    assert_check(&ran, "engine", "error", &["ROSTF_DOWNLOAD"]);
    assert_check(&ran, "provider", "error", &["alicloud"]);
    assert_check(&ran, "proxy", "error", &["https_proxy"]);
    assert_check(&ran, "sandbox", "warning", &["remove `sandbox"]);
    assert_check(&ran, "credentials", "warning", &["aliyun configure"]);
    assert!(!ran.stdout.contains("CANARY"), "{ran:?}");

    rostf.write(".user/.terraformrc", "provider_installation {");
    let ran = rostf.json(["doctor", "--offline"]).exits(1);
    assert_check(&ran, "sources", "error", &[".terraformrc"]);
}

#[test]
fn it_names_the_mirror_and_the_proxy_and_downloads_no_package() {
    let mirror = Registry::start();
    mirror.add_mirrored_provider(
        "registry.terraform.io/aliyun/alicloud",
        "1.254.0",
        b"program",
    );
    let url = mirror.mirror_url();
    let rostf = Rostf::new();
    let cache = rostf.path("cache");
    let rostf = (rostf.with_env("ROSTF_CACHE", &cache))
        .with_env("ROSTF_MIRROR", &url)
        .with_env("all_proxy", "socks5://me:CANARY@127.0.0.1:9");

    let ran = rostf.json(["doctor"]).exits(0);

    assert_check(
        &ran,
        "provider",
        "ok",
        &["1.254.0, to be fetched from", &url],
    );
    assert_check(&ran, "sources", "ok", &[&url]);
    let proxies = checks(&ran, "proxy");
    assert!(
        proxies.contains("ok none for http://127.0.0.1"),
        "{proxies}"
    );
    assert!(
        proxies.contains("warning socks5://127.0.0.1:9"),
        "{proxies}"
    );
    assert!(!ran.stdout.contains("CANARY"), "{ran:?}");
    assert!(!cache.join("providers").exists());
}

#[test]
fn it_asks_whose_credential_it_is_only_on_request() {
    let cloud = MockCloud::start();
    cloud.add_key("LTAI-alice", "CANARY");
    let arn = cloud.add_role("deployer", 3600);
    let profile = json!({"name": "ops", "mode": "RamRoleArn", "region_id": "cn-shanghai",
        "access_key_id": "LTAI-alice", "access_key_secret": "CANARY", "ram_role_arn": arn});
    let rostf = plain().with_env("ALIBABA_CLOUD_STS_ENDPOINT", cloud.url());
    let file = json!({"current": "ops", "profiles": [profile]});
    rostf.write(".user/.aliyun/config.json", file.to_string());

    let ran = rostf.json(["doctor", "--offline"]);
    assert_check(&ran, "credentials", "ok", &["profile `ops` in", &arn]);
    assert_check(&ran, "region", "ok", &["cn-shanghai"]);
    assert_eq!(cloud.calls().len(), 0);

    let identity = || rostf.json(["doctor", "app.yml", "--identity"]);
    let ran = identity().exits(0);
    let cure = format!("set `id = \"{}\"`", MockCloud::ACCOUNT_ID);
    assert_check(
        &ran,
        "identity",
        "warning",
        &["deployer", "valid until", &cure],
    );
    assert!(!ran.stdout.contains("CANARY") && !ran.stdout.contains(&cloud.issued()[0].token));

    let config = format!("accounts.default.id = '{}'", MockCloud::ACCOUNT_ID);
    rostf.write(".home/config.toml", config);
    assert_check(&identity(), "identity", "ok", &[MockCloud::ACCOUNT_ID]);

    cloud.fail("AssumeRole", 403, "NoPermission", "You are not authorized.");
    let ran = identity().exits(1);
    assert_check(
        &ran,
        "identity",
        "error",
        &["NoPermission", "sts:AssumeRole"],
    );

    let as_server = rostf.json(["doctor", "app.yml", "--identity", "--account", "default"]);
    assert_check(&as_server, "credentials", "error", &["config file: none"]);
}

#[test]
fn it_checks_the_sealing_key_of_both_databases() {
    let postgres = require!(Postgres::shared());
    let on_postgres = plain().with_env("ROSTF_DATABASE_URL", postgres.new_database());
    let ran = on_postgres.json(["doctor", "app.yml"]);
    assert_check(
        &ran,
        "database",
        "ok",
        &["PostgreSQL", "creates its tables"],
    );

    for (rostf, product) in [(plain(), "SQLite 3"), (on_postgres, "PostgreSQL")] {
        rostf.result("list");
        let doctor = || rostf.json(["doctor", "app.yml"]);
        assert_check(&doctor().exits(0), "database", "ok", &[product]);
        fs::remove_file(rostf.home().join("key")).unwrap();
        assert_check(
            &doctor().exits(1),
            "database",
            "error",
            &["restore that file"],
        );
        assert!(!rostf.home().join("key").exists());
    }
}
