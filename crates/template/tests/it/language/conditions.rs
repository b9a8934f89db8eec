use super::*;

const VARIABLES: &str =
    "variable \"stage\" { default = \"dev\" }\nvariable \"nodes\" {\ntype = number\ndefault = 1\n}";

fn violated_rules(sections: &str, values: &[(&str, &str)]) -> String {
    bind(&template(sections, VARIABLES), values)
        .err()
        .map(|diagnostics| rules(&diagnostics))
        .unwrap_or_default()
}

fn asserting(test: &str) -> String {
    format!(
        "Mappings: {{Size: {{1: {{name: small}}, '2': {{name: large}}}}}}
Conditions:
  Test: {{Fn::Not: Live}}
  Live: !Equals [!Ref stage, prod]
  Failing: !Equals [!FindInMap [Size, !Ref stage, name], small]
Rules: {{R: {{Assertions: [{{Assert: {test}}}]}}}}"
    )
}

#[test]
fn an_assertion_fails_only_by_being_false() {
    for (test, expected) in [
        ("Test", ""),
        ("Live", "rule-failed"),
        ("{Condition: Live}", "rule-failed"),
        ("!Not [Live]", ""),
        ("!Not [!Equals [!Ref nodes, 1]]", "rule-failed"),
        ("!And [Test, true, {Condition: Live}]", "rule-failed"),
        ("!Or [false, Test]", ""),
        ("!Or [Test, Failing]", ""),
        ("!If [Live, !FindInMap [Size, !Ref stage, name], true]", ""),
        ("!Equals [!FindInMap [Size, !Ref nodes, name], small]", ""),
        ("!Equals [!Ref nodes, '1']", "rule-failed"),
        ("!Equals [!Ref ALIYUN::Region, cn-hangzhou]", ""),
        ("!Length ''", ""),
        ("!Ref ALIYUN::NoValue", ""),
        ("Failing", "expression"),
        ("!Not [!Ref stage]", "expression"),
    ] {
        assert_eq!(violated_rules(&asserting(test), &[]), expected, "{test}");
    }
    let by_number = asserting("!FindInMap [Size, !Ref nodes, name]");
    assert_eq!(violated_rules(&by_number, &[("nodes", "2")]), "expression");
}

#[test]
fn a_rule_applies_when_its_condition_is_truthy() {
    let sections =
        "Rules: {R: {RuleCondition: !Ref nodes, Assertions: [{Assert: false}, {Assert: false}]}}";
    assert_eq!(violated_rules(sections, &[("nodes", "0")]), "");
    assert_eq!(
        violated_rules(sections, &[("nodes", "2")]),
        "rule-failed rule-failed"
    );
    assert_eq!(violated_rules(sections, &[("nodes", "x")]), "value-invalid");
}

#[test]
fn errors_that_do_not_depend_on_values_are_found_by_the_check() {
    let nested = |depth| format!("{}true{}", "{Fn::Not: ".repeat(depth), "}".repeat(depth));
    assert_rules(&template(&asserting(&nested(20)), VARIABLES), "");
    for test in [
        "Nope",
        "{Condition: Nope}",
        "!Ref nope",
        "!Ref [stage]",
        "!Ref ALIYUN::Index",
        "!Equal [1, 1]",
        "!EachMemberEquals [[1], 1]",
        "!GetAtt [a, b]",
        "!Sub '${stage}'",
        "!Equals [!Ref stage]",
        "!And [Live]",
        "!Not [Live, Live]",
        "!If [Live, 1]",
        "!Or [Live, !Join ['', [!Ref stage]]]",
        "!Contains [!Str [!Ref stage], a]",
        "!FindInMap [Nope, !Ref stage, name]",
        "!FindInMap [Size, !Ref stage, nope]",
        "!FindInMap [Size, 2, !Ref stage]",
        "!MatchPattern ['(', !Ref stage]",
        "!Jq [First, $ENV, !Ref stage]",
        "!Calculate ['{0} ** 2', 0, [!Ref nodes]]",
        &nested(21),
    ] {
        assert_rules(&template(&asserting(test), VARIABLES), "expression");
    }
}

#[test]
fn a_malformed_section_gives_one_diagnostic() {
    let many = format!(
        "Rules: {{R: {{Assertions: [{}]}}}}",
        "{Assert: true},".repeat(101)
    );
    for (sections, expected) in [
        ("Conditions: {A: !Not [B], B: !Not [A]}", "expression"),
        ("Conditions: {A: A}", "expression"),
        ("Conditions: {A: [true]}", "expression"),
        (
            "Conditions: [A]\nRules: {R: {Assertions: [{Assert: A}]}}",
            "section-shape",
        ),
        ("Mappings: {M: {a: {b: !Ref stage}}}", "expression"),
        (
            "Mappings: {M: {a: 1}}\nConditions: {A: !FindInMap [M, a, b]}",
            "section-shape",
        ),
        ("Rules: {R: {Assert: true}}", "section-shape"),
        (
            "Rules: {R: {Assertions: [{AssertDescription: x}]}}",
            "section-shape",
        ),
        (
            "Rules: {R: {RuleConditon: true, Assertions: []}}",
            "section-shape?",
        ),
        (&many, "section-shape"),
    ] {
        assert_rules(&template(sections, VARIABLES), expected);
    }
}

#[test]
fn a_long_chain_of_conditions_is_evaluated() {
    let chain: String = (0..10_001)
        .map(|n| format!("  C{n}: !Not [C{}]\n", n + 1))
        .collect();
    let sections = format!(
        "Conditions:\n{chain}  C10001: true\nRules: {{R: {{Assertions: [{{Assert: C0}}]}}}}"
    );
    assert_eq!(violated_rules(&sections, &[]), "rule-failed");
}

#[test]
fn section_files_are_merged_and_the_section_takes_precedence() {
    let files = [
        ("main.tf", VARIABLES),
        (".mappings", r#"{"Most": {"dev": {"nodes": 2}}}"#),
        (
            ".conditions",
            r#"{"Fits": false, "Few": {"Fn::Equals":
                [{"Ref": "nodes"}, {"Fn::FindInMap": ["Most", "dev", "nodes"]}]}}"#,
        ),
        (".rules", r#"{"R": {"Assertions": [{"Assert": "Fits"}]}}"#),
    ];
    let text = with_files("Conditions: {Fits: Few}", &files);
    assert!(bind(&text, &[("nodes", "2")]).is_ok());
    assert_eq!(rules(&bind(&text, &[]).unwrap_err()), "rule-failed");
    for broken in ["{", "[]"] {
        let files = [("main.tf", VARIABLES), (".conditions", broken), files[3]];
        assert_rules(&with_files("", &files), "section-shape");
    }
}
