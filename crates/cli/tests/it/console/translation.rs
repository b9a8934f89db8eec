//! Errors, diagnostics and reasons are in the page's language. JSON and rule names are not.

use std::collections::BTreeSet;

use rostf_i18n::{Language, translate};
use rostf_template::{Policy, Rule};
use url::form_urlencoded;

use super::access::{Session, between, status};
use super::actions::filled;
use super::publish;
use crate::harness::{Rostf, template};
use crate::server::{PLAIN, Served, text};

/// Words that almost every English message has, and that no name in the tests is.
const ENGLISH_WORDS: &str = "a an are as be but by cannot has have is it must no not of or that \
                             the this to with";

fn open_in(language: &str, served: &Served) -> Session {
    let mut session = Session::open(served, &served.key);
    session.cookie += &format!("; rostf_language={language}");
    session
}

/// Whether `text` has Chinese or Japanese, and no English outside backticks.
fn is_translated(text: &str) -> bool {
    let prose: Vec<_> = text.split('`').step_by(2).collect();
    let mut words = prose
        .iter()
        .flat_map(|it| it.split([' ', ',', ';', '，', '；', '。']));
    !text.is_ascii() && !words.any(|word| ENGLISH_WORDS.split_whitespace().any(|it| it == word))
}

/// `text`, and one copy for each of its lines and each of a few mistakes in that line.
fn with_mistakes(text: &str) -> Vec<String> {
    let mistakes: [fn(&str) -> String; 7] = [
        |_| String::new(),
        |line| format!("{line}\n{line}"),
        |line| format!(" {line}"),
        |line| format!("{line} ["),
        |line| line.replacen('"', "", 1),
        |line| line.replacen('e', "x", 1),
        |line| format!("{}: [1]", line.split(':').next().unwrap()),
    ];
    let changed = text.lines().flat_map(|line| {
        let replaced = mistakes.iter().map(|mistake| mistake(line));
        replaced.map(move |replaced| text.replacen(line, &replaced, 1))
    });
    changed.chain([text.to_owned()]).collect()
}

#[test]
fn no_diagnostic_of_a_broken_template_keeps_english() {
    let mut messages = BTreeSet::new();
    for text in Rule::all().flat_map(|rule| with_mistakes(rule.example())) {
        let analysis = rostf_template::check("t", text.as_bytes(), &Policy::default());
        for found in analysis.diagnostics() {
            messages.extend(
                [found.summary.clone()]
                    .into_iter()
                    .chain(found.help.clone()),
            );
        }
    }
    assert!(messages.len() > 150, "only {} messages", messages.len());
    for language in [Language::Chinese, Language::Japanese] {
        let both = messages.iter().map(|it| (it, translate(it, language)));
        let english: Vec<_> = both
            .filter(|(_, translated)| !translated.as_deref().is_some_and(is_translated))
            .collect();
        assert!(english.is_empty(), "{english:#?}");
    }
}

#[test]
fn the_editor_translates_a_diagnostic_but_not_its_rule_or_the_users_text() {
    let served = Served::start(Rostf::new(), "");
    let source = template(r#"resource "terraform_data" "a" { input = var.the_size }"#);
    for (language, undeclared) in [("zh-CN", "没有变量"), ("ja", "がありません")] {
        let session = open_in(language, &served);
        let mut body = form_urlencoded::Serializer::new(String::new());
        let body = body.append_pair("source", &source).finish();
        let reply = session.post(
            &served,
            "/templates/check",
            &format!("{}&{body}", session.csrf),
        );
        let message = between(&reply, "<p>", "</p>");
        assert!(
            message.contains(undeclared) && message.contains("the_size"),
            "{reply}"
        );
        assert!(
            is_translated(message) && reply.contains(">undeclared<"),
            "{reply}"
        );
    }
}

#[test]
fn the_form_translates_constraints_and_the_services_refusals() {
    let served = Served::start(Rostf::new(), "");
    let parameters = "Parameters:\n  size:\n    Type: Number\n    MaxValue: 9\n";
    let id = publish(&served, &(template(PLAIN) + parameters));
    served.settled(&served.create("web", PLAIN, &[]));
    let path = format!("/deploy?template={id}&version=v1");
    for language in ["zh-CN", "ja"] {
        let session = open_in(language, &served);
        let submit = |name, size| {
            let typed = [
                ("name", name),
                ("region", "cn-hangzhou"),
                ("p.size", size),
                ("intent", "deploy"),
            ];
            session.post(
                &served,
                &path,
                &filled(&session.get(&served, &path), &typed),
            )
        };
        let reply = submit("-web", "10");
        for (field, limit) in [("name", "255"), ("p.size", "9")] {
            let faults = between(&reply, &format!(r#"id="faults.{field}""#), "</p>");
            let (_, fault) = faults.rsplit_once('>').unwrap();
            assert!(is_translated(fault) && fault.contains(limit), "{fault}");
        }
        let reply = submit("web", "2");
        let refusal = between(&reply, r#"class="notice bad">"#, "<");
        assert!(is_translated(refusal) && refusal.contains("web"), "{reply}");
    }
}

#[test]
fn a_stored_reason_is_translated_for_a_page_but_not_for_the_api() {
    let served = Served::start(Rostf::new(), "");
    let id = served.create(
        "slow",
        r#"resource "time_sleep" "wait" { create_duration = "600s" }"#,
        &[],
    );
    served.call(
        "CancelStackOperation",
        &[("StackId", &id), ("CancelType", "Quick")],
    );
    let reason = text(&served.settled(&id), "StatusReason");
    assert!(reason.is_ascii() && reason.contains("cancel"), "{reason}");

    let session = open_in("zh-CN", &served);
    let page = session.get(&served, &format!("/stacks/{id}"));
    let shown = between(&page, r#"id="reason">"#, "<");
    assert!(is_translated(shown) && shown.contains("取消"), "{shown}");
    let events = session.get(&served, &format!("/stacks/{id}?tab=events"));
    assert!(
        events.contains(shown) && !events.contains(&reason),
        "{events}"
    );

    let body = format!("{}&seconds=1", session.csrf);
    let reply = session.post(&served, &format!("/stacks/{id}/drift-schedule"), &body);
    assert_eq!(status(&reply), "400", "{reply}");
    assert!(
        is_translated(between(&reply, r#"role="alert">"#, "<")),
        "{reply}"
    );
}
