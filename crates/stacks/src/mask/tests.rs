use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rostf_engine::{Address, State};
use rostf_template::{Deployment, Policy, StackIdentity};
use serde_json::{Value, json};

use super::{Mask, StoredMask};

fn mask(secrets: &[&str]) -> Mask {
    let mut mask = Mask::default();
    mask.add(secrets.iter().map(|&secret| secret.to_owned()));
    mask
}

/// A template with this `main.tf` and the NoEcho parameter `secret`.
fn deployment(main: &str, secret: &str) -> Deployment {
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": "Aliyun::Terraform-v1.5",
        "Parameters": {"secret": {"Type": "String", "NoEcho": true}},
        "Workspace": {"main.tf": format!("variable \"secret\" {{}}\n{main}")},
    });
    let analysis = rostf_template::check(
        "app.json",
        template.to_string().as_bytes(),
        &Policy::default(),
    );
    let values = [("secret", secret)].into_iter().collect();
    let deployment = analysis
        .compile()
        .unwrap()
        .bind(&values, &StackIdentity::default());
    deployment.unwrap()
}

/// A state whose one resource is `alicloud_vpc.it`.
fn state(attributes: &Value) -> State {
    let resource = json!({
        "mode": "managed", "type": "alicloud_vpc", "name": "it", "provider": "provider.alicloud",
        "instances": [{"attributes": attributes}],
    });
    let state = json!({"version": 4, "lineage": "l", "serial": 1, "resources": [resource]});
    State::parse(state.to_string()).unwrap()
}

/// The mask that is loaded after an apply of `deployment` has changed the state to `new`.
fn applied(mut mask: Mask, deployment: &Deployment, new: &State) -> Mask {
    mask.add_deployment(deployment, "salt".into());
    mask.add_state(new);
    let stored = serde_json::to_string(&mask.after_apply(new).stored(new)).unwrap();
    serde_json::from_str::<StoredMask>(&stored)
        .unwrap()
        .load(new)
}

#[test]
fn text_hides_every_spelling() {
    let secret = "p<a>\"ss\\é ${word}\x01";
    for spelling in [
        secret,
        "P<A>\"SS\\É ${WORD}\x01",
        "\x01}drow{$ é\\ss\">a<p",
        r#"p<a>\"ss\\é ${word}\u0001"#,
        r#"p<a>\"ss\\é $${word}\u0001"#,
        r#"p<a>\"ss\\é ${word}\x01"#,
        r#"p\u003ca\u003e\"ss\\é ${word}\u0001"#,
        r#"p\\u003ca\\u003e\\\"ss\\\\é ${word}\\u0001"#,
        r#"p<a>\"ss\\\u00e9 ${word}\u0001"#,
        "p%3Ca%3E%22ss%5C%C3%A9%20%24%7Bword%7D%01",
        "p%3ca%3e%22ss%5c%c3%a9+%24%7bword%7d%01",
        "p%253Ca%253E%2522ss%255C%25C3%25A9%2520%2524%257Bword%257D%2501",
        &STANDARD.encode(secret),
    ] {
        let shown = mask(&[secret]).text(&format!("is {spelling}."));
        assert_eq!(shown, "is ******.", "{spelling}");
    }
    assert_eq!(mask(&["cafe\u{301}-latte"]).text("café-latte"), "******");
}

#[test]
fn text_hides_a_secret_inside_longer_base64_at_every_offset() {
    for prefix in ["export P=", "export PW=", "export PWD="] {
        let script = format!("{prefix}correct-horse\nrun");
        let utf16: Vec<_> = script.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for encoded in [STANDARD.encode(&script), STANDARD.encode(utf16)] {
            let shown = mask(&["correct-horse"]).text(&encoded);
            assert!(
                shown.len() <= encoded.len() - 16 + Mask::HIDDEN.len(),
                "{shown}"
            );
        }
    }
}

#[test]
fn text_hides_overlapping_secrets_short_words_and_lines() {
    assert_eq!(
        mask(&["abcdef", "defghi", "cdef"]).text("<abcdefghi>"),
        "<******>"
    );
    assert_eq!(
        mask(&["at", "", " "]).text("created at 9"),
        "created ****** 9"
    );
    let key = "MIIEvQIBADANBg\nkqhkiG9w0BAQEF\n";
    assert_eq!(mask(&[key]).text("   kqhkiG9w0BAQEF"), "   ******");
}

#[test]
fn text_hides_a_secret_of_any_length() {
    let long: String = (0..12_000).map(|number| format!("{number}密")).collect();
    let lengths = (1..150).chain([long.chars().count()]);
    let secrets = lengths.map(|length| long.chars().take(length).collect());
    for secret in secrets.chain(["x".repeat(60_000)]) {
        let shown = mask(&[&secret]).text(&format!("名 {secret} 名"));
        assert_eq!(shown, "名 ****** 名", "{} bytes", secret.len());
    }
}

#[test]
fn attributes_are_hidden_by_where_they_came_from() {
    let main = r#"resource "alicloud_vpc" "it" {
  description = "for ${var.secret}"
  vpc_name    = "the network of developers"
  tags        = { team = "developers", hash = md5(var.secret), (var.secret) = "key" }
}"#;
    let state = state(&json!({
        "id": "vpc-1",
        "description": "for developers",
        "vpc_name": "the network of developers",
        "tags": {"team": "developers", "hash": "0123456789", "developers": "key"},
        "arn": "acs:vpc:developers",
    }));
    let mask = applied(Mask::default(), &deployment(main, "developers"), &state);
    let mut shown = mask.attributes(&state.instances()[0]);
    let tags = shown["tags"].take().to_string();
    let expected = json!({
        "id": "vpc-1",
        "description": "for ******",
        "vpc_name": "the network of developers",
        "tags": null,
        "arn": "acs:vpc:******",
    });
    assert_eq!(shown, expected);
    assert!(
        tags.starts_with(r#"{"team":"developers","hash":"******","******-"#),
        "{tags}"
    );
    assert_eq!(
        mask.text("hash 0123456789 of vpc-1"),
        "hash ****** of vpc-1"
    );
}

#[test]
fn hidden_keys_stay_different_and_depend_on_the_salt() {
    let main = r#"resource "alicloud_vpc" "it" { for_each = toset(split(",", var.secret)) }"#;
    let shown = |salt: &str, key: &str| {
        let mut mask = Mask::default();
        mask.add_deployment(&deployment(main, "a,b"), salt.into());
        let address: Address = format!("alicloud_vpc.it[\"{key}\"]").parse().unwrap();
        mask.address(&address).to_string()
    };
    assert!(shown("one", "a").starts_with("alicloud_vpc.it[\"******-"));
    assert_eq!(shown("one", "a"), shown("one", "a"));
    assert_ne!(shown("one", "a"), shown("one", "b"));
    assert_ne!(shown("one", "a"), shown("two", "a"));
}

#[test]
fn an_attribute_stays_hidden_until_its_value_changes() {
    let secret = r#"resource "alicloud_vpc" "it" { description = md5(var.secret) }"#;
    let plain = deployment(r#"resource "alicloud_vpc" "it" {}"#, "unused");
    let [old, new] = ["old", "new"].map(|text| state(&json!({"description": text})));
    let shown =
        |mask: &Mask, state: &State| mask.attributes(&state.instances()[0])["description"].take();

    let mask = applied(Mask::default(), &deployment(secret, "made-up"), &old);
    let mask = applied(mask, &plain, &old);
    assert_eq!(shown(&mask, &old), "******");
    assert_eq!(shown(&applied(mask, &plain, &new), &new), "new");
}

#[test]
fn the_stored_secrets_do_not_grow_with_the_number_of_updates() {
    let main = r#"resource "alicloud_vpc" "it" { description = var.secret }"#;
    let header = "-----BEGIN MADE-UP KEY-----".repeat(3);
    let (mut succeeding, mut failing) = (Mask::default(), Mask::default());
    let mut sizes = Vec::new();
    for round in 1000..1120 {
        let secret = format!("{header}\n{round}");
        let (deployment, new) = (
            deployment(main, &secret),
            state(&json!({"description": secret})),
        );
        succeeding = applied(succeeding, &deployment, &new);
        failing.add_deployment(&deployment, "salt".into());
        let stored = [&succeeding, &failing].map(|mask| mask.stored(&new));
        sizes.push(stored.map(|it| serde_json::to_string(&it).unwrap().len()));
    }
    assert_eq!(sizes[0][0], sizes[119][0]);
    assert_eq!(sizes[110][1], sizes[119][1]);
}

#[test]
fn the_secrets_that_version_0_1_stored_are_searched_for_until_the_next_apply() {
    let long: String = (0..15_000).map(|number| number.to_string()).collect();
    let state = state(&json!({"description": long, "cidr_block": "10.0.0.0/16"}));
    let stored: StoredMask = serde_json::from_value(json!([long, "10"])).unwrap();
    let mask = stored.load(&state);
    assert_eq!(
        mask.attributes(&state.instances()[0])["description"],
        "******"
    );

    let main = r#"resource "alicloud_vpc" "it" { description = var.secret }"#;
    let mask = applied(mask, &deployment(main, &long), &state);
    let expected = json!({"description": "******", "cidr_block": "10.0.0.0/16"});
    assert_eq!(mask.attributes(&state.instances()[0]), expected);
}

#[test]
fn a_credential_is_hidden_in_any_value() {
    let mut mask = Mask::default();
    mask.add_credentials(["made-up-token".to_owned()]);
    assert_eq!(
        mask.output("any", &json!(["is made-up-token"])),
        json!(["is ******"])
    );
}
