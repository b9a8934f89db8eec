//! Helpers that try several values for one argument.

use crate::Rule;
use crate::testing::assert_hcl;

/// `argument` is `TYPE.NAME`, and `beside` is the rest of the resource's body.
fn resource(argument: &str, beside: &str, value: &str) -> String {
    let (type_name, name) = argument.split_once('.').unwrap();
    format!("resource {type_name} a {{\n{name} = \"{value}\"\n{beside}\n}}")
}

#[track_caller]
pub(in crate::rules::cloud) fn assert_accepts(argument: &str, beside: &str, values: &[&str]) {
    for value in values {
        assert_hcl(&resource(argument, beside, value), &[]);
    }
}

#[track_caller]
pub(in crate::rules::cloud) fn assert_refuses(
    rule: &Rule,
    argument: &str,
    beside: &str,
    values: &[&str],
) {
    for value in values {
        assert_hcl(&resource(argument, beside, value), &[rule.name]);
    }
}
