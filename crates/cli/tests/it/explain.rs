//! The `explain` command, and the page of rules that it generates.

use std::fs;

use crate::harness::{Rostf, repository};

#[test]
fn a_rule_is_explained_with_an_example_that_breaks_it() {
    let rostf = Rostf::new();
    let text = rostf.run(["explain", "provisioner"]).exits(0).stdout;
    let rule = rostf.json(["explain", "provisioner"]).exits(0).json();
    for part in ["what", "why", "example", "fix"] {
        assert!(text.contains(rule[part].as_str().unwrap().trim()), "{text}");
    }
    rostf.write("example.yml", rule["example"].as_str().unwrap());
    assert_eq!(rostf.json(["check"]).exits(1).rules(), ["provisioner"]);
}

#[test]
fn without_a_name_every_rule_is_listed() {
    let rostf = Rostf::new();
    let text = rostf.run(["explain"]).exits(0).stdout;
    let listed: Vec<_> = text
        .lines()
        .skip(1)
        .filter_map(|line| line.split(' ').next())
        .collect();
    let known: Vec<_> = rostf_template::Rule::all()
        .map(|rule| rule.name())
        .collect();
    assert_eq!(listed, known);
}

#[test]
fn the_page_of_rules_is_up_to_date() {
    let page = Rostf::new().run(["explain", "--all"]).exits(0).stdout;
    let committed = fs::read_to_string(repository("docs/rules.md")).unwrap();
    assert!(
        page == committed,
        "run `cargo run -- explain --all > docs/rules.md`"
    );
}

#[test]
fn the_engine_rule_can_be_explained_and_ignored() {
    let rostf = Rostf::new();
    let rule = rostf.json(["explain", "engine"]).exits(0).json();
    rostf.write("example.yml", rule["example"].as_str().unwrap());
    assert_eq!(
        rostf.json(["check", "--engine"]).exits(1).rules(),
        ["engine"]
    );
    rostf
        .run(["check", "--engine", "--ignore", "engine"])
        .exits(0);
}
