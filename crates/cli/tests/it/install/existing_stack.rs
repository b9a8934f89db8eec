//! A stack can be deleted after its packages, their sources or the policy have changed.

use std::fs;

use rostf_testbed::{Engine, Hosting, Provider, Registry, require};

use super::deploy::{PET, V1_5, deploy, engines_setting};
use super::{assert_has, newcomer, publish_random, write_app};

#[test]
fn a_provider_that_left_the_cache_is_downloaded_again_or_replaced_for_a_deletion() {
    let (registry, later) = (Registry::start(), Registry::start());
    require!(publish_random(&registry));
    let engines = require!(engines_setting(&[Engine::TERRAFORM_1_5]));
    let rostf = newcomer(&registry, &engines);
    write_app(&rostf, V1_5, PET);
    for name in ["one", "two"] {
        deploy(&rostf, name, &[]).exits(0);
    }
    let empty_cache = |name| fs::rename(rostf.path("cache"), rostf.path(name)).unwrap();

    empty_cache("first-cache");
    rostf.line("destroy one --yes").exits(0);

    empty_cache("second-cache");
    let config = format!("[install]\n{engines}\n{}", later.config());
    rostf.write("config.toml", config);
    let binary = require!(Provider::RANDOM.package()).binary;
    later.add_provider("hashicorp/random", "4.0.0", "5.0", &binary);
    let refused = rostf.line("destroy two --yes").exits(1);
    assert_has(&(refused.stdout + &refused.stderr), &["is not available"]);

    empty_cache("third-cache");
    later.add_provider("hashicorp/random", "3.99.0", "5.0", &binary);
    let deleted = rostf.line("destroy two --yes").exits(0);
    assert_has(&deleted.stderr, &["is not available, so 3.99.0 is used"]);
}

#[test]
fn a_stricter_policy_refuses_an_update_but_not_a_drift_detection_or_a_deletion() {
    let registry = Registry::start();
    let binary = require!(Provider::RANDOM.package()).binary;
    registry.add_provider("acme/random", "1.0.0", "5.0", &binary);
    let source =
        "terraform {\n required_providers {\n random = { source = \"acme/random\" }\n}\n}\n";
    let files = [("main.tf", &*format!("{source}{PET}"))];
    registry.add_module("acme/pet/alicloud", "1.0.0", Hosting::GitHub, &files);
    let engines = require!(engines_setting(&[Engine::TERRAFORM_1_5]));
    let rostf = newcomer(&registry, &engines);
    let strict = fs::read_to_string(rostf.path("config.toml")).unwrap();
    let policy = "[policy]\nproviders = [\"acme/random\"]\nmodule-namespaces = [\"acme\"]\n";
    rostf.write("config.toml", format!("{strict}\n{policy}"));
    write_app(
        &rostf,
        V1_5,
        "module \"pet\" { source = \"acme/pet/alicloud\" }",
    );
    deploy(&rostf, "web", &[]).exits(0);

    rostf.write("config.toml", strict);
    assert_eq!(
        deploy(&rostf, "web", &[]).exits(1).rules(),
        ["module-source"]
    );
    rostf.line("drift web").exits(0);
    assert_eq!(
        rostf.result("destroy web --yes")["Status"],
        "DELETE_COMPLETE"
    );
}
