use rostf_syntax::number::{Number, NumberError, equal};
use serde_json::Value;

fn number(text: &str) -> Number {
    text.parse().expect("a number")
}

#[test]
fn numbers_print_in_plain_digits() {
    let cases = [
        ("+007.50", "7.5"),
        ("-.5", "-0.5"),
        ("-0.0", "0"),
        ("0e99999999999", "0"),
        ("1.E3", "1000"),
        ("15e-9", "0.000000015"),
        ("36893488147419103233", "36893488147419103233"),
    ];
    for (text, printed) in cases {
        assert_eq!(number(text).to_json().to_string(), printed);
    }
    assert_eq!(number("1e400").to_string().len(), 401);
}

#[test]
fn other_texts_are_refused_by_cause() {
    for text in [
        "", ".", "-", "1e", "e1", "1.2.3", " 1", "1_0", "0x1", "NaN", "inf", "--1",
    ] {
        assert_eq!(
            text.parse::<Number>(),
            Err(NumberError::Malformed),
            "{text}"
        );
    }
    for text in ["1e1000", "1e-1001", "1e999999999", "1e99999999999999999999"] {
        assert_eq!(text.parse::<Number>(), Err(NumberError::OutOfRange));
    }
}

#[test]
fn arithmetic_is_exact_and_bounded() {
    assert_eq!(
        number("0.1").checked_add(&number("0.2")),
        Some(number("0.3"))
    );
    let two_thirds = number("2").checked_div(&number("3")).unwrap();
    assert_eq!(two_thirds.to_string(), format!("0.{}7", "6".repeat(153)));
    assert_eq!(number("1").checked_div(&number("0")), None);
    assert_eq!(number("1e999").checked_mul(&number("10")), None);
    assert!(number("9007199254740993") > number("9007199254740992"));
    assert_eq!(number("2.0").to_i64(), Some(2));
    assert_eq!(number("2.5").to_i64(), None);
}

#[test]
fn equality_looks_past_spelling_and_order() {
    let value = |text| serde_json::from_str::<Value>(text).unwrap();
    assert!(equal(
        &value(r#"{"a":[1.0],"b":1e1}"#),
        &value(r#"{"b":10,"a":[1]}"#)
    ));
    assert!(!equal(&value("[1]"), &value(r#"["1"]"#)));
    assert!(!equal(&value("1e9999"), &value("2e9999")));
}
