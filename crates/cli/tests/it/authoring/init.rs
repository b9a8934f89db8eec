//! The `init` command.

use rostf_template::Transform;

use crate::harness::{CLEAN, Rostf};
use crate::stack_support::outputs;

#[test]
fn the_starter_template_deploys_unchanged() {
    let rostf = Rostf::new();
    rostf.line("init").exits(0);
    let stack = rostf.result("deploy template.yml --name demo");
    assert!(
        outputs(&stack)["name"]
            .as_str()
            .unwrap()
            .starts_with("dev-")
    );
}

#[test]
fn the_starter_template_is_valid_in_every_format_and_for_every_transform() {
    let rostf = Rostf::new();
    let suffixes = [".yml", ".json", ""].iter().cycle();
    for (index, (transform, suffix)) in Transform::ALL.iter().zip(suffixes).enumerate() {
        let path = format!("new/app{index}{suffix}");
        rostf.result(&format!("init {path} --transform {transform}"));
        let inspected = rostf.result(&format!("inspect {path}"));
        assert_eq!(inspected["Transform"], transform.name());
    }
    let ran = rostf.line("check new").exits(0);
    assert_eq!(ran.stdout, "Checked 11 templates: no faults.\n");
}

#[test]
fn init_overwrites_nothing() {
    let rostf = Rostf::with_files(&[("template.yml", "mine"), ("tf/vpc.tf", CLEAN)]);
    rostf.line("init").exits(1);
    rostf.line("init tf").exits(1);
    assert_eq!(rostf.text_of("template.yml"), "mine");
    assert!(!rostf.path("tf/main.tf").exists());
}
