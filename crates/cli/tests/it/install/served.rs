//! A server with an empty cache, whose clients wait only a few seconds for a reply.

use rostf_testbed::{Engine, Registry, require};

use super::{assert_has, newcomer, publish_random};
use crate::server::{Served, text};

const PET: &str = r#"resource "random_pet" "a" {}"#;

fn serve(registry: &Registry) -> Served {
    Served::start(newcomer(registry, ""), &registry.config())
}

#[test]
fn a_stack_is_accepted_while_its_engine_is_still_being_fetched() {
    let registry = Registry::start();
    require!(registry.add_engine(Engine::TERRAFORM_1_3));
    require!(publish_random(&registry));
    let served = serve(&registry);
    registry.pause();

    let body = crate::harness::template(PET).replace("v1.5", "v1.2");
    let create = |name: &str| {
        let parameters = [("StackName", name), ("TemplateBody", &body)];
        text(&served.call("CreateStack", &parameters), "StackId")
    };
    let (web, unwanted) = (create("web"), create("unwanted"));
    served.call("CancelStackOperation", &[("StackId", &unwanted)]);
    assert_has(
        &text(&served.settled(&unwanted), "StatusReason"),
        &["cancelled"],
    );
    let waiting = served.call("GetStack", &[("StackId", &web)]);
    assert_eq!(waiting["Status"], "CREATE_IN_PROGRESS");

    registry.resume();
    let stack = served.settled(&web);
    assert_eq!(stack["Status"], "CREATE_COMPLETE", "{stack}");
    // While the stack waited, it showed the expected engine, 1.2. That version was not available,
    // so 1.3.9 ran.
    assert_has(&waiting["Engine"].to_string(), &["1.2."]);
    assert_has(&stack["Engine"].to_string(), &["1.3.9"]);
}

#[test]
fn a_download_that_fails_after_the_reply_fails_the_stack() {
    let registry = Registry::start();
    let served = serve(&registry);
    registry.pause();
    let id = served.create("web", PET, &[]);
    registry.resume();

    let stack = served.settled(&id);
    assert_eq!(stack["Status"], "CREATE_FAILED");
    assert_has(
        &text(&stack, "StatusReason"),
        &["Terraform 1.5 is not available"],
    );
}
