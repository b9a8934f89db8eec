//! Every place that shows a failure shows the cloud's error first.
//!
//! These tests use a failed condition instead of the provider. The condition's message has the same
//! form as the provider's errors.

use serde_json::Value;

use crate::harness::{Rostf, template};
use crate::server::{Served, text};
use crate::stack_support::{fields, items};

const PROVIDER_ERROR: &str = "\\u001b[31m[ERROR]\\u001b[0m alicloud/resource_alicloud_vpc.go:244: \
    Resource alicloud_vpc CreateVpc Failed!!! [SDK alibaba-cloud-sdk-go ERROR]:\\n\
    SDKError:\\n   StatusCode: 400\\n   Code: QuotaExceeded.Vpc\\n   \
    Message: code: 400, No VPC is left for ${nonsensitive(var.password)}. request id: 0A1B2C3D-4E5F\\n   \
    Data: {\\\"Signed\\\":\\\"POST&%2F&SecurityToken%3DCAIS%252BCANARY\\\"}";

const SUMMARY: &str =
    "QuotaExceeded.Vpc: No VPC is left for ****** (request id 0A1B2C3D-4E5F, action CreateVpc).";
const HINT: &str = "The account has reached a quota.";

/// A resource that fails with [`PROVIDER_ERROR`] in a `precondition` or a `postcondition`.
fn failing(block: &str, condition: &str) -> String {
    format!(
        r#"variable "password" {{
  default   = "CANARY-password"
  sensitive = true
}}
resource "terraform_data" "vpc" {{
  lifecycle {{
    {block} {{
      condition     = {condition}
      error_message = "{PROVIDER_ERROR}"
    }}
  }}
}}"#
    )
}

fn fails_in_plan() -> String {
    failing("precondition", r#"var.password == """#)
}

fn fails_in_apply() -> String {
    failing("postcondition", r#"self.id == """#)
}

#[track_caller]
fn assert_explained(shown: &str) {
    assert!(shown.contains(SUMMARY) && shown.contains(HINT), "{shown}");
    for unwanted in ["[31m", ".go:", "SDKError", "CANARY"] {
        assert!(!shown.contains(unwanted), "{unwanted} shows in: {shown}");
    }
}

#[test]
fn a_failed_deployment_shows_the_cloud_error_and_logs_the_whole_text() {
    let rostf = Rostf::with_app(&fails_in_apply());
    let ran = rostf.line("deploy app.yml --name web --yes").exits(1);
    assert!(
        ran.stderr.contains(&format!("error[engine]: {SUMMARY}")),
        "{ran:?}"
    );
    assert_explained(&ran.stderr);
    assert_explained(&ran.stdout);

    let stack = rostf.result("show web");
    let reason = text(&stack, "StatusReason");
    assert!(reason.starts_with(&format!("{SUMMARY} {HINT}")), "{reason}");
    let events = rostf.result("events web");
    assert_explained(&fields(items(&events, "Events"), &["StatusReason"]).join("\n"));

    let log = rostf.line("logs web").exits(0).stdout;
    let first_line = "[ERROR] alicloud/resource_alicloud_vpc.go:244: Resource alicloud_vpc";
    assert!(
        log.contains(first_line) && log.contains("StatusCode: 400"),
        "{log}"
    );
    assert!(!log.contains("[31m") && !log.contains("CANARY"), "{log}");
}

#[test]
fn a_failed_preview_has_the_cloud_error_as_its_diagnostic() {
    let rostf = Rostf::with_app(&fails_in_plan());
    let ran = rostf.json(["preview", "app.yml", "--name", "web"]).exits(1);
    assert_eq!(ran.each("message"), [SUMMARY]);
    assert_explained(&ran.stdout);
}

#[test]
fn the_api_returns_the_cloud_error() {
    let served = Served::start(Rostf::new(), "");
    let body = template(&fails_in_plan());
    let preview = [("StackName", "web"), ("TemplateBody", &*body)];
    let (status, reply): (_, Value) = served.call_as(&served.key, "PreviewStack", &preview);
    assert_eq!(status, 400);
    assert_explained(&reply.to_string());

    let id = served.create("web", &fails_in_apply(), &[]);
    assert_explained(&text(&served.settled(&id), "StatusReason"));
}
