//! Starting a server, and which environment variables reach its providers.

use rostf_testbed::{Moto, require};
use rustix::process::Signal;

use super::{Served, text};
use crate::harness::Rostf;

#[test]
fn a_port_in_use_or_a_bad_setting_stops_the_server_with_the_cause() {
    let mut served = Served::start(Rostf::new(), "");
    let second = served
        .rostf
        .run(["serve", "--listen", served.endpoint()])
        .exits(1);
    assert!(
        second.stderr.contains("cannot listen on 127.0.0.1:"),
        "{second:?}"
    );
    served.process.signal(Signal::TERM);
    assert!(served.process.wait().unwrap().success());

    for (setting, cause) in [
        (
            "template-hosts = ['https://a.example']",
            "is not a host such as",
        ),
        (
            "tls = {certificate = 'absent.pem', key = 'key.pem'}",
            "absent.pem for TLS",
        ),
        ("concurrency = 0", "nonzero"),
    ] {
        let config = format!("stacks.sandbox = 'best-effort'\nserver.{setting}");
        served.rostf.write("config.toml", config);
        let ran = served.rostf.line("serve --listen 127.0.0.1:0");
        assert!(ran.code != 0 && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn providers_get_the_accounts_credentials_and_not_the_servers() {
    let moto = require!(Moto::start());
    let block = moto.provider_block();
    let keyless = block.lines().filter(|line| !line.contains("_key"));
    let hcl = keyless.collect::<Vec<_>>().join("\n")
        + r#"
resource "aws_ssm_parameter" "p" {
  name  = "p"
  type  = "String"
  value = "v"
}"#;
    let rostf = Rostf::new()
        .with_env("AWS_ACCESS_KEY_ID", "made-up")
        .with_env("AWS_SECRET_ACCESS_KEY", "made-up");
    // The provider must not query the instance metadata service when it has no keys.
    let config = "[accounts.default.credentials]
        AWS_EC2_METADATA_DISABLED = 'true'
        [accounts.shop.credentials]
        AWS_EC2_METADATA_DISABLED = 'true'
        AWS_ACCESS_KEY_ID = 'made-up'
        AWS_SECRET_ACCESS_KEY = 'made-up'";
    let mut served = Served::start(rostf, config);

    let stack = served.settled(&served.create("web", &hcl, &[]));
    assert_eq!(stack["Status"], "CREATE_FAILED");
    assert!(
        text(&stack, "StatusReason").contains("No valid credential sources"),
        "{stack}"
    );

    served.key = served.new_key("--account shop");
    let stack = served.settled(&served.create("web", &hcl, &[]));
    assert_eq!(stack["Status"], "CREATE_COMPLETE", "{stack}");
}
