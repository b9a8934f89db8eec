//! The captions of a form's options, and the template's own texts, in each language.

use super::access::{between, request};
use super::serve_form;
use crate::choices::{PICKERS, cloud, config};
use crate::harness::Rostf;

const TEXTS: &str = include_str!("form_texts.yml");

/// The form of `source` in English, Chinese and Japanese, after `typed` has been sent.
fn forms(source: &str, config: &str, options: &str, typed: &str) -> [String; 3] {
    let rostf = Rostf::new();
    rostf.write("app.yml", source);
    rostf.write("config.toml", config);
    let (_process, url) = serve_form(&rostf, &format!("app.yml --config config.toml{options}"));
    ["en", "zh-CN", "ja"].map(|language| {
        let header = format!("Accept-Language: {language}");
        request(&url, "POST /console/form", &[&header], typed)
    })
}

/// The text after `start`, up to the next tag, in each of `forms`.
#[track_caller]
fn texts<'a>(forms: &'a [String; 3], start: &str) -> [&'a str; 3] {
    forms.each_ref().map(|form| {
        let text = between(form, start, "</");
        text.rsplit('>').next().unwrap().trim()
    })
}

#[test]
fn options_have_built_in_captions_unless_the_template_has_its_own() {
    let forms = forms(TEXTS, "", " --offline", "");
    for (value, captions) in [
        ("Postpaid", ["Pay-as-you-go", "按量付费", "従量課金"]),
        (
            "cloud_efficiency",
            ["Ultra disk", "高效云盘", "Ultra ディスク"],
        ),
    ] {
        let expected = captions.map(|caption| format!("{caption} · {value}"));
        assert_eq!(texts(&forms, &format!(r#"value="{value}""#)), expected);
    }
    for (start, expected) in [
        (r#"value="PrePaid""#, ["Yearly", "按年", "Yearly"]),
        (r#"value="cloud_ssd""#, ["Fast", "Fast", "高速"]),
        (r#"value="Barter""#, ["Barter"; 3]),
        (r#"value="cloud_auto""#, ["cloud_auto"; 3]),
        (
            "caption.p.region",
            ["China (Beijing)", "华北2（北京）", "中国（北京）"],
        ),
        (r#"for="p.billing""#, ["Billing", "计费", "課金"]),
        ("group.1", ["Money", "费用", "料金"]),
        (r#"id="about""#, ["A shop", "商店", "ショップ"]),
    ] {
        assert_eq!(texts(&forms, start), expected);
    }
}

#[test]
fn live_choices_are_described_in_the_users_language() {
    let cloud = cloud();
    let forms = forms(PICKERS, &config(&cloud), "", "p.machine=ecs.g7.large");
    assert_eq!(
        texts(&forms, r#"<option value="ecs.g7.large""#),
        [
            "2 vCPU, 8 GiB",
            "2 核 vCPU，8 GiB 内存",
            "2 vCPU、メモリ 8 GiB"
        ]
    );
    assert_eq!(
        texts(&forms, r#"<option value="cloud_essd""#),
        [
            "Enterprise SSD (ESSD)",
            "ESSD 云盘",
            "エンタープライズ SSD（ESSD）"
        ]
    );
}

#[test]
fn an_authors_messages_are_shown_as_they_are_written() {
    let typed = "p.host=xx&p.name=xx&p.blank=xx&p.login.user=xx";
    let forms = forms(TEXTS, "", " --offline", typed);
    let fault = |entry: &str| texts(&forms, &format!(r#"id="faults.p.{entry}""#));

    let like_rostfs = "line 1 of the overrides is not name=value";
    assert_eq!([fault("host"), fault("login.user")], [[like_rostfs; 3]; 2]);
    for general in texts(&forms, "notice bad fault") {
        assert_eq!(general, format!("internal: {like_rostfs}"));
    }
    assert_eq!(fault("name")[0], "Use &#60;name&#62;.");
    assert!(forms[1].contains("<b>一个</b>字</p>"), "{}", forms[1]);
    assert_eq!(fault("blank")[0], "The value must have at most 1 character");
    assert_eq!(fault("folders")[0], "This is required.");
}
