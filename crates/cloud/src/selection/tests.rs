use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;

const ROLE: &str = "acs:ram::1:role/deployer";

/// Variables from text such as `A=1 B=2`. A name that starts with `_` gets `ALIBABA_CLOUD` first.
fn layer(origin: &str, text: &str) -> Variables {
    let pairs = text.split_whitespace().map(|pair| {
        let (name, value) = pair.split_once('=').unwrap();
        let prefix = if name.starts_with('_') {
            "ALIBABA_CLOUD"
        } else {
            ""
        };
        (format!("{prefix}{name}"), value.into())
    });
    Variables::new(origin, pairs.collect())
}

struct Home(TempDir);

impl Home {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_file(text: &str) -> Self {
        let home = Self::empty();
        fs::create_dir(home.0.path().join(".aliyun")).unwrap();
        fs::write(home.0.path().join(DEFAULT_PROFILE_FILE), text).unwrap();
        home
    }

    /// The first profile is the current one.
    fn with_profiles(profiles: &Value) -> Self {
        Self::with_file(&json!({"current": profiles[0]["name"], "profiles": profiles}).to_string())
    }

    fn select(&self, config: &str, shell: &str) -> Result<Option<Selection>, String> {
        let layers = [layer("config", config), layer("shell", shell)];
        Selection::new(&layers, Some(self.0.path()), true).map_err(|error| error.to_string())
    }

    fn source(&self, config: &str, shell: &str) -> String {
        outline(&self.select(config, shell).unwrap().unwrap().source)
    }

    fn error(&self, config: &str, shell: &str) -> String {
        let error = self.select(config, shell).unwrap_err();
        assert!(!error.contains("CANARY"), "{error}");
        error.replace(self.0.path().to_str().unwrap(), "~")
    }
}

fn outline(source: &Source) -> String {
    match source {
        Source::Static(key) => {
            let parts: Vec<_> = [key.key_id.clone()]
                .into_iter()
                .chain(key.secrets())
                .collect();
            parts.join(":")
        }
        Source::Uri(url) => url.to_string(),
        Source::EcsRole(_) => "ecs".into(),
        Source::Process { program, arguments } => format!("{program} {arguments:?}"),
        Source::CloudSso(sign_in) => format!("sso {}", sign_in.account_id),
        Source::Oidc { role, .. } => format!("oidc > {}", role.arn),
        Source::AssumeRole { base, role, .. } => format!("{} > {}", outline(base), role.arn),
    }
}

fn key_profile(name: &str) -> Value {
    json!({"name": name, "mode": "AK", "access_key_id": name, "access_key_secret": "s"})
}

#[test]
fn the_first_layer_with_a_source_gives_the_whole_credential() {
    let home = Home::with_profiles(&json!([key_profile("current"), key_profile("work")]));
    let shell = "ALICLOUD_ACCESS_KEY=STS.b ALICLOUD_SECRET_KEY=bs ALICLOUD_SECURITY_TOKEN=bt";
    let config = "_ACCESS_KEY_ID=a _ACCESS_KEY_SECRET=as";

    assert_eq!(home.source(config, shell), "a:as");
    assert_eq!(home.source("_PROFILE=work", shell), "work:s");
    assert_eq!(home.source("", shell), "STS.b:bs:bt");
    assert_eq!(home.source("", "_PROFILE="), "current:s");
    assert_eq!(
        home.select(config, shell).unwrap().unwrap().ignored(),
        ["ALICLOUD_ACCESS_KEY in shell"]
    );
    assert!(home.select("", "_IGNORE_PROFILE=TRUE").unwrap().is_none());
    assert!(Home::empty().select("", "").unwrap().is_none());
}

#[test]
fn the_parts_of_two_keys_are_never_mixed() {
    let home = Home::empty();
    let other = "_ACCESS_KEY_ID=STS.b _ACCESS_KEY_SECRET=bs _SECURITY_TOKEN=bt";
    for (shell, expected) in [
        (
            format!("ALICLOUD_ACCESS_KEY=a ALICLOUD_SECRET_KEY=as {other}"),
            "a:as",
        ),
        ("ALICLOUD_ACCESS_KEY=a _ACCESS_KEY_SECRET=as".into(), "a:as"),
        (
            "ALICLOUD_ACCESS_KEY=a ALICLOUD_SECRET_KEY=as _SECURITY_TOKEN=old".into(),
            "a:as",
        ),
        (
            "ALICLOUD_ACCESS_KEY=STS.a ALICLOUD_SECRET_KEY=as _SECURITY_TOKEN=at".into(),
            "STS.a:as:at",
        ),
    ] {
        assert_eq!(home.source("", &shell), expected, "{shell}");
    }
    for (config, shell, expected) in [
        ("_ACCESS_KEY_ID=a", other, "_KEY_SECRET is not"),
        ("_ACCESS_KEY_SECRET=CANARY", other, "_KEY_ID is not"),
        (
            "",
            &format!("ALICLOUD_ACCESS_KEY=a {other}"),
            "ALICLOUD_SECRET_KEY is not",
        ),
        (
            "_ACCESS_KEY_ID=STS.a _ACCESS_KEY_SECRET=CANARY",
            other,
            "_SECURITY_TOKEN is not",
        ),
    ] {
        let error = home.error(config, shell);
        assert!(error.ends_with(expected), "{error}");
    }
}

#[test]
fn a_role_variable_is_assumed_on_top_unless_it_belongs_to_oidc() {
    let home = Home::empty();
    let (key, role) = (
        "_ACCESS_KEY_ID=a _ACCESS_KEY_SECRET=s",
        format!("_ROLE_ARN={ROLE}"),
    );
    let oidc = format!("{role} _OIDC_PROVIDER_ARN=p _OIDC_TOKEN_FILE=/token");

    assert_eq!(home.source(key, &role), format!("a:s > {ROLE}"));
    assert_eq!(home.source(&role, key), format!("a:s > {ROLE}"));
    assert_eq!(home.source(key, &oidc), "a:s");
    assert_eq!(home.source("", &oidc), format!("oidc > {ROLE}"));
    assert_eq!(home.source(&role, &oidc), format!("oidc > {ROLE}"));
    assert_eq!(
        home.source("_ROLE_ARN=second", &oidc),
        format!("oidc > {ROLE} > second")
    );
    assert!(home.error("", &role).contains("without a credential"));
    let error = home.error("", "_OIDC_PROVIDER_ARN=p _OIDC_TOKEN=CANARY");
    assert!(error.ends_with("ALIBABA_CLOUD_ROLE_ARN is not"), "{error}");
}

#[test]
fn every_profile_mode_leads_to_its_source() {
    let later = 4_000_000_000_u32;
    let profile = |name: &str, mode: &str, fields: Value| {
        let mut profile = key_profile(name);
        profile["mode"] = mode.into();
        profile["ram_role_arn"] = name.into();
        (profile.as_object_mut().unwrap()).extend(fields.as_object().unwrap().clone());
        profile
    };
    let sign_in = |expiry: u32| {
        json!({"cloud_sso_sign_in_url": "https://sso.example/x/login", "access_token": "a",
            "cloud_sso_account_id": "42", "cloud_sso_access_config": "c", "sts_token": "t",
            "cloud_sso_access_token_expire": expiry, "sts_expiration": later})
    };
    let cases = [
        ("key", "AK", json!({"sts_token": "stale"}), "key:s"),
        ("sts", "ststoken", json!({"sts_token": "t"}), "sts:s:t"),
        ("role", "RamRoleArn", json!({}), "role:s > role"),
        ("bare", "", json!({"sts_token": null}), "bare:s > bare"),
        (
            "chain",
            "ChainableRamRoleArn",
            json!({"source_profile": "role"}),
            "role:s > role > chain",
        ),
        ("ecs", "EcsRamRole", json!({"ram_role_name": "web"}), "ecs"),
        ("two", "RamRoleArnWithRoleName", json!({}), "ecs > two"),
        (
            "uri",
            "CredentialsURI",
            json!({"credentials_uri": "http://vault.example/k"}),
            "http://vault.example/k",
        ),
        (
            "pod",
            "OIDC",
            json!({"oidc_provider_arn": "p", "oidc_token_file": "/t"}),
            "oidc > pod",
        ),
        (
            "tool",
            "External",
            json!({"process_command": "'/opt/my tool' get \"a b\""}),
            r#"/opt/my tool ["get", "a b"]"#,
        ),
        ("sso", "CloudSSO", sign_in(later), "sso 42"),
        ("saved", "CloudSSO", sign_in(1), "saved:s:t"),
        ("web", "OAuth", sign_in(0), "web:s:t"),
    ];
    let profiles =
        (cases.iter()).map(|(name, mode, fields, _)| profile(name, mode, fields.clone()));
    let home = Home::with_profiles(&profiles.collect());
    for (name, _, _, expected) in cases {
        assert_eq!(home.source("", &format!("_PROFILE={name}")), expected);
    }
}

#[test]
fn a_bad_profile_is_an_error_that_names_the_file_and_never_another_identity() {
    let chained = |name, base| {
        json!({"name": name, "mode": "ChainableRamRoleArn", "source_profile": base,
            "ram_role_arn": ROLE})
    };
    let home = Home::with_profiles(&json!([
        key_profile("good"),
        {"name": "half", "mode": "AK", "access_key_id": "a", "access_key_secret": ""},
        {"name": "rsa", "mode": "RsaKeyPair"},
        {"name": "ecs", "mode": "EcsRamRole"},
        {"name": "old", "mode": "OAuth", "sts_expiration": 1},
        chained("x", "y"),
        chained("y", "x"),
    ]));
    for (profile, expected) in [
        (
            "nope",
            "no profile named `nope`; the file has `good`, `half`",
        ),
        ("half", "profile `half` has no `access_key_secret`"),
        ("rsa", "the mode `RsaKeyPair`"),
        ("ecs", "ALIBABA_CLOUD_ECS_METADATA_DISABLED"),
        ("old", "sign-in of profile `old` has expired"),
        ("x", "lead back to profile `x`"),
    ] {
        let shell = format!("_PROFILE={profile} _ECS_METADATA_DISABLED=true");
        let error = home.error("", &shell);
        assert!(error.contains("from ~/.aliyun/config.json: "), "{error}");
        assert!(error.contains(expected), "{error}");
    }
    for (text, expected) in [
        ("{\n\"current\": CANARY", "not valid JSON at line 2"),
        (
            r#"{"profiles": [{"expired_seconds": "CANARY"}]}"#,
            "wrong type at line 1",
        ),
    ] {
        let error = Home::with_file(text).error("", "");
        assert!(error.contains(expected), "{error}");
    }
    let error = Home::empty().error("", "_PROFILE=work");
    assert!(
        error.contains("cannot read ~/.aliyun/config.json"),
        "{error}"
    );
}

#[test]
fn a_file_saved_on_windows_is_read() {
    let file = json!({"profiles": [key_profile("default")]});
    let text = format!("\u{feff}{file:#}\n").replace('\n', "\r\n");
    assert_eq!(Home::with_file(&text).source("", ""), "default:s");
}

#[test]
fn the_shell_cannot_redirect_a_configured_profile() {
    let home = Home::with_profiles(&json!([key_profile("work")]));
    let mut other = key_profile("work");
    other["access_key_id"] = "other".into();
    let text = json!({"current": "work", "profiles": [other]}).to_string();
    fs::write(home.0.path().join("other.json"), text).unwrap();
    let file = "_CREDENTIALS_FILE=~/other.json";

    assert_eq!(home.source("_PROFILE=work", file), "work:s");
    assert_eq!(home.source(file, "_PROFILE=work"), "other:s");
    assert_eq!(home.source("", file), "other:s");
}

#[test]
fn the_sts_endpoint_comes_from_variables_then_the_profile() {
    let mut profile = key_profile("role");
    profile["mode"] = "RamRoleArn".into();
    profile["ram_role_arn"] = ROLE.into();
    profile["sts_region"] = "cn-beijing".into();
    let home = Home::with_profiles(&json!([profile]));
    for (shell, expected) in [
        ("", "https://sts.cn-beijing.aliyuncs.com/"),
        (
            "_STS_REGION=cn-shanghai _VPC_ENDPOINT_ENABLED=true",
            "https://sts-vpc.cn-shanghai.aliyuncs.com/",
        ),
        (
            "_ENDPOINT_STS=sts.example:8443",
            "https://sts.example:8443/",
        ),
        ("_STS_ENDPOINT=http://127.0.0.1:1", "http://127.0.0.1:1/"),
        (
            "_ACCESS_KEY_ID=a _ACCESS_KEY_SECRET=s",
            "https://sts.aliyuncs.com/",
        ),
    ] {
        let selection = home.select("", shell).unwrap().unwrap();
        assert_eq!(selection.sts_endpoint.as_str(), expected);
    }
    assert!(
        home.error("", "_STS_REGION=a.example/")
            .contains("region ID")
    );
}
