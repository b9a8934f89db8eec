use rostf_syntax::source::decode;

#[test]
fn utf8_is_read_with_or_without_a_byte_order_mark() {
    assert_eq!(decode("a: é".as_bytes()), Ok("a: é"));
    assert_eq!(decode("\u{feff}a: é".as_bytes()), Ok("a: é"));
    assert_eq!(decode(b""), Ok(""));
}

#[test]
fn other_encodings_are_named() {
    let cases: [(&[u8], &str, &str); 8] = [
        (b"\xFF\xFEa\0:\0", "UTF-16", ""),
        (b"\xFE\xFF\0a\0:", "UTF-16", ""),
        (b"a\0:\0", "UTF-16", ""),
        (b"\xFF\xFE\0\0a\0\0\0", "UTF-32", ""),
        (b"a: \xD6\xD0\xCE\xC4\n", "GBK", "a: "),
        (b"a: caf\xE9\n", "Latin-1", "a: caf"),
        (b"a: d\xE9j\xE0vu\n", "Latin-1", "a: d"),
        (b"PK\x03\x04\0\0", "binary", ""),
    ];
    for (bytes, cause, prefix) in cases {
        let error = decode(bytes).unwrap_err();
        assert!(error.to_string().contains(cause), "{bytes:?}: {error}");
        assert_eq!(error.valid_prefix(), prefix);
    }
}
