//! Tests each function in a complete template: once with constant arguments, and once with the same
//! arguments passed in a parameter.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::FUNCTIONS;
use crate::{Given, Policy, StackIdentity, Values};

fn evaluate(function: &str, arguments: &Value, given: &Value) -> Result<Value, String> {
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": "Aliyun::Terraform-v1.5",
        "Mappings": {"Quota": {"dev": {"sizes": [1, 2]}}},
        "Parameters": {"given": {"Type": "Json"}},
        "Outputs": {"result": {"Value": {format!("Fn::{function}"): arguments}}},
        "Workspace": {"main.tf": "variable \"given\" {}\noutput \"result\" { value = 0 }"},
    });
    let analysis = crate::check(
        "app.json",
        template.to_string().as_bytes(),
        &Policy::default(),
    );
    let compiled = analysis.compile().map_err(|diagnostics| {
        assert!(
            diagnostics
                .iter()
                .all(|diagnostic| diagnostic.code == "expression"),
            "{diagnostics}"
        );
        diagnostics.to_string()
    })?;
    let mut stack = StackIdentity::new("id", "web", "cn-hangzhou");
    stack
        .zones
        .insert("cn-hangzhou".into(), vec!["cn-hangzhou-h".into()]);
    let values = Values::from_iter([("given", Given::Text(given.to_string()))]);
    let output = compiled
        .bind(&values, &stack)
        .unwrap()
        .outputs(&BTreeMap::new())
        .remove(0);
    output.error.map_or(Ok(output.value), Err)
}

fn call(function: &str, arguments: &str) -> [Result<Value, String>; 2] {
    let arguments = serde_json::from_str(arguments).unwrap();
    [
        evaluate(function, &arguments, &Value::Null),
        evaluate(function, &json!({"Ref": "given"}), &arguments),
    ]
}

/// The rows of a table whose cells are separated by two or more spaces.
fn rows(table: &str) -> impl Iterator<Item = [&str; 3]> {
    table.lines().filter(|line| !line.is_empty()).map(|line| {
        let cells = line
            .split("  ")
            .map(str::trim)
            .filter(|cell| !cell.is_empty());
        cells.collect::<Vec<_>>().try_into().unwrap()
    })
}

const RESULTS: &str = r#"
Equals           ["2", 2]                                false
Equals           [[1, {"a": true}], [1.0, {"a": 1}]]     true
Equals           [9007199254740993, 9007199254740992]    false
Contains         [["x", "z"], "z"]                       true
Contains         [[1, 2], "2"]                           false
EachMemberIn     [[], ["x"]]                             true
EachMemberIn     [["x", "y"], ["x"]]                     false
MatchPattern     ["v[0-9]", "v12"]                       false
MatchPattern     ["v[0-9]+", "v12"]                      true
Any              [0, "", "x"]                            true
Any              [0.0, "", [], {}, null, false]          false
Any              null                                    null
FindInMap        ["Quota", "dev", "sizes"]               [1, 2]
Select           [-1, ["p", "q"]]                        "q"
Select           ["1:", ["p", "q", "r"]]                 ["q", "r"]
Select           ["::-2", [1, 2, 3, 4]]                  [4, 2]
Select           ["-9:9:2", [1, 2, 3]]                   [1, 3]
Select           ["2:0:-1", [1, 2, 3]]                   [3, 2]
Select           ["::-1", []]                            []
Select           [5, ["p"]]                              ""
Select           ["0", "[7]"]                            7
Select           ["k", {"j": 1}, 2]                      2
Select           [null, ["p"], null, "no"]               null
Select           ["k", "", "d", "no"]                    "d"
Join             ["-", ["a", 7, null]]                   "a-7-"
Join             ["", [true]]                            "True"
Join             ["-", null]                             ""
Split            [":", "a::b"]                           ["a", "", "b"]
Split            [":", null]                             []
Replace          [{"o": "0"}, "foo"]                     "f00"
Replace          [{"a": "b", "b": null}, "abc"]          "c"
Replace          [{"a": "b"}, null]                      null
Length           ["a", "b"]                              2
Length           "可用区"                                3
Length           null                                    0
Index            ["q", ["p", "q"]]                       1
Index            ["r", ["p", "q"]]                       null
Str              8                                       "8"
Str              {"a": [true, null], "b": "c"}           "{\"a\": [true, null], \"b\": \"c\"}"
Str              true                                    "True"
Str              null                                    "None"
GetJsonValue     ["port", {"port": 80}]                  "80"
GetJsonValue     ["a", "{\"a\": \"b\"}"]                 "b"
GetJsonValue     ["a", ""]                               null
Add              [[1], [2]]                              [1, 2]
Add              [0.1, 0.2, 36893488147419103233]        36893488147419103233.3
Add              [{"a": {"x": 1}}, {"a": {"z": 2}}]      {"a": {"z": 2}}
Add              [1, null]                               null
Min              [4, -9.5]                               -9.5
Min              []                                      null
Max              [4, 9]                                  9
Max              [4, null]                               null
Avg              [1, [1, "4"]]                           2.5
Avg              [0, [5, null]]                          2
Avg              [-1, [3, 4]]                            4
Calculate        ["{0}/4", 1, [10]]                      2.5
Calculate        ["1/3*3 - -(2+1)*2", 0]                 7
Calculate        ["-7 // 2 * 10 + -7 % 2", 0]            -39
Calculate        ["0.125", 2]                            0.12
ListMerge        [["a"], null, ["b"]]                    ["a", "b"]
MergeMap         [{"a": {"x": 1}}, {"a": {"z": 2}}]      {"a": {"x": 1, "z": 2}}
MergeMapToList   [{"a": [1, 2]}, {"b": [9], "c": []}]    [{"a": 1, "b": 9}, {"a": 2, "b": 9}]
MergeMapToList   [{"a": []}]                             null
SelectMapList    ["k", [{"k": 1}, {"j": 2}]]             [1]
SelectMapList    ["k", null]                             null
MemberListToMap  ["K", "V", [".member.0.K=a", ".member.0.V=b"]]  {"a": "b"}
Base64Encode     "hi"                                    "aGk=\n"
Base64Encode     null                                    null
Base64Decode     "aGk=\n"                                "hi"
Cidr             ["10.1.0.0/16", 2, 8]                   ["10.1.0.0/24", "10.1.1.0/24"]
Jq               ["First", ".a", {"a": 5}]               5
Jq               ["All", ".[] | select(. > 1)", "[1, 2, 3]"]  [2, 3]
Jq               ["First", "empty", 1]                   null
Jq               ["First", ". + 1", 36893488147419103233]  36893488147419103234
Jq               ["First", ".[] *= 2 | del(.[0]) | .[0] += 1", [1, 2]]  [5]
Jq               ["First", ".a as $b | {a, $b}", {"a": 1}]  {"a": 1, "b": 1}
Jq               ["First", "{\"c\\(.a)\": [paths]}", {"a": 1}]  {"c1": [["a"]]}
Jq               ["First", "map(gsub(\"a\"; \"b\")) | sort | join(\"-\")", ["c", "aa"]]  "bb-c"
Jq               ["First", "[limit(3; repeat(1))] | add | tojson | fromjson", 0]  3
FormatTime       "100%%f"                                "100%f"
FormatTime       ["%z", "UTC"]                           "+0000"
Indent           ["a\nb\n", 1]                           "a\n \u0020b\n"
Indent           ["a\nb", 1, 1, true]                    " a\n b"
GetAZs           "cn-hangzhou"                           ["cn-hangzhou-h"]
GetAZs           ""                                      ["cn-hangzhou-h"]
"#;

const ERRORS: &str = r#"
Equals              [1]                           takes 2 arguments, not 1
Contains            [[[1]], 1]                    must be scalars
EachMemberIn        ["x", ["x"]]                  argument 1 must be a list, not a string
MatchPattern        ["(", "a"]                    no regular expression
MatchPattern        ["1", 1]                      argument 2 must be a string
Any                 "x"                           takes a list, not a string
FindInMap           ["Quota", "prod", "sizes"]    lacks the first key: "prod"
FindInMap           ["Qouta", "dev", "sizes"]     did you mean `Quota`
Select              [5, ["p"], "", "Too few"]     Too few
Select              ["::0", ["p"]]                step is not 0
Select              [0, {"a": 1}]                 must be a string
Join                ["-", [1.5]]                  strings, integers
Split               ["", "ab"]                    separator is empty
Replace             [{"a": []}, "a"]              must be a scalar
Length              5                             not a number
Index               ["q", "pq"]                   must be a list
Str                 {"Fn::Length": 5}             not a number
GetJsonValue        ["a", "[1]"]                  must hold an object
Add                 [1, [2]]                      all numbers, all lists or all maps
Min                 ["1"]                         must be numbers
Max                 1                             takes a list
Avg                 [1, []]                       the list is empty
Calculate           ["2 ** 3", 0]                 a formula is made of
Calculate           ["1 / {0}", 0, [0]]           divides by zero
Calculate           ["{1}", 0, [0]]               past the end
ListMerge           [["a"], "b"]                  argument 2 must be a list
MergeMap            [{}]                          takes 2 arguments
MergeMapToList      [{"a": 1}]                    must be a list
SelectMapList       ["k", [1]]                    must be maps
MemberListToMap     ["K", "V", ["a"]]             `path=value`
Base64Encode        1                             takes a string
Base64Decode        "?"                           not Base64
Cidr                ["10.1.0.0/24", 2, 8]         do not fit
Cidr                ["10.1.0.0/16", 257, 1]       from 1 to 256
Jq                  ["Some", ".", 1]              `First` or `All`
Jq                  ["First", ".[", 1]            not valid jq
Jq                  ["First", ".a", 1]            the script fails
Jq                  ["First", "$ENV", 1]          `$ENV`
Jq                  ["First", "env", 1]           `env`
Jq                  ["First", "input", 1]         `input`
Jq                  ["First", "halt", 1]          `halt`
FormatTime          ["%Y", "Mars/Olympus"]        time zone
Indent              ["a", 21]                     from 0 to 20
GetAZs              "eu-west-1"                   none are configured for the region: eu-west-1
TransformNamespace  ["Condition", "a", "b"]       native ROS templates
"#;

#[test]
fn calls_give_their_results() {
    for [function, arguments, result] in rows(RESULTS) {
        let result = Ok(serde_json::from_str(result).unwrap());
        for outcome in call(function, arguments) {
            assert_eq!(outcome, result, "{function} {arguments}");
        }
    }
}

#[test]
fn wrong_calls_are_refused() {
    for [function, arguments, cause] in rows(ERRORS) {
        // A parameter's value is data, so a nested call in it would not be evaluated.
        let ways = if arguments.contains("Fn::") { 1 } else { 2 };
        for outcome in call(function, arguments).into_iter().take(ways) {
            let message = outcome.expect_err(arguments);
            assert!(message.contains(cause), "{function} {arguments}: {message}");
        }
    }
}

#[test]
fn the_tables_cover_every_function() {
    let mut all: BTreeSet<_> = FUNCTIONS.iter().map(|function| function.name).collect();
    assert_eq!(rows(ERRORS).map(|row| row[0]).collect::<BTreeSet<_>>(), all);
    all.remove("TransformNamespace");
    assert_eq!(
        rows(RESULTS).map(|row| row[0]).collect::<BTreeSet<_>>(),
        all
    );
}

#[test]
fn oversized_results_are_refused() {
    let long = "a".repeat(100_000);
    for (function, arguments) in [
        ("Replace", json!([{"a": long}, long])),
        ("Join", json!([long, vec![0; 10_000]])),
        (
            "MergeMapToList",
            json!([{"a": [long], "b": vec![0; 10_000]}]),
        ),
        ("Indent", json!(["\n".repeat(100_000), 20, 4])),
    ] {
        let message = evaluate(function, &arguments, &Value::Null).unwrap_err();
        assert!(
            message.contains("larger than 2 MiB"),
            "{function}: {message}"
        );
    }
}

#[test]
fn jq_scripts_stop_at_the_limits() {
    for script in [
        "def f: f; f",
        "def f: 1 + f; f",
        "last(repeat(1))",
        "[range(1e18)]",
        "try (range(1e18) | empty) catch 1",
        "\"a\" * 9999999999",
        "\"a\" | . *= 9999999999",
        "reduce range(99) as $i (\"a\"; . + .)",
        "reduce range(99) as $i (9; . * .)",
        "reduce range(99) as $i (0; [., .]) | tojson",
        "reduce range(999999) as $i (0; [.])",
        "(\"a\" * 200000) as $s | [range(9999) | \"\"] | .[] += $s",
        "\"[\" * 200000 | fromjson",
        "\"a\" * 200000 | test(\"(a{999}){99}b\")",
        "[range(30) | [0, 1]] | [combinations]",
    ] {
        let message = evaluate("Jq", &json!(["All", script, 0]), &Value::Null).unwrap_err();
        assert!(
            message.contains("limit") || message.contains("256 KiB"),
            "{script}: {message}"
        );
    }
}

#[test]
fn the_deepest_jq_scripts_do_not_overflow_the_stack() {
    for script in [
        "(".repeat(4096),
        "-".repeat(4095) + "x",
        "[".repeat(2047) + &"]".repeat(2047),
    ] {
        assert!(evaluate("Jq", &json!(["First", script, 0]), &Value::Null).is_err());
    }
}
