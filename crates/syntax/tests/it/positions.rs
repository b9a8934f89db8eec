//! An error planted in embedded HCL is reported at its line and column in the outer file.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use rostf_syntax::source::{SourceId, Sources, Span};
use rostf_syntax::{hcl, yaml};

use crate::harness::{runner, source};

/// A character that appears nowhere else in the text, and that no scalar style escapes.
const PLANTED_ERROR: &str = "^";

/// HCL that every style has to escape or fold in some way.
const LINES: &[&str] = &[
    "b {\n  a = \"it's \\\"quoted\\\" \\\\ \\n\"\n}",
    "b { a = \"中文 é 😀 ''\" }",
    "b {\n\ta = <<E\n  $${x} \\u0041\n\nE\n}",
    "// wide\u{3000}and\u{a0}hard spaces / slash",
    "b   \"x\"   {}",
    "",
];

#[derive(Clone, Copy, Debug)]
enum Style {
    Literal,
    Folded,
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Json,
    AsciiJson,
}

const STYLES: &[Style] = &[
    Style::Literal,
    Style::Folded,
    Style::Plain,
    Style::SingleQuoted,
    Style::DoubleQuoted,
    Style::Json,
    Style::AsciiJson,
];

/// A document that holds `text` under the key `file`.
fn wrap(text: &str, style: Style) -> String {
    // Where lines are folded, it takes an empty line to make a line break.
    let spread = || text.replace('\n', "\n\n  ");
    let json = || serde_json::to_string(text).expect("a string");
    let value = match style {
        Style::Literal => format!("|2 # note\n  {}", text.replace('\n', "\n  ")),
        Style::Folded => format!(">2-\n  {}", spread()),
        Style::Plain => spread(),
        Style::SingleQuoted => format!("'{}'", spread().replace('\'', "''")),
        Style::DoubleQuoted => json()
            .replace(" = ", " \\\n   \\x3d\n  ")
            .replace('😀', "\\U0001F600")
            .replace('\u{a0}', "\\_"),
        Style::Json => return format!("{{\n\t\"é\": 1, \"file\": {}\n}}", json()),
        Style::AsciiJson => {
            let spell = |unit: u16| match u8::try_from(unit) {
                Ok(b'/') => "\\/".to_owned(),
                Ok(byte @ ..=0x7F) => char::from(byte).to_string(),
                _ => format!("\\u{unit:04x}"),
            };
            let escaped: String = json().encode_utf16().map(spell).collect();
            return format!("{{\"file\":{escaped}}}");
        }
    };
    format!("é: 1\nfile: &anchor {value}\nlast: 2\n")
}

fn unwrap_file(sources: &mut Sources, id: SourceId, name: &str) -> SourceId {
    let root = yaml::parse(sources, id).expect("a document").root;
    let file = root.get("file").expect("the key");
    file.embed(sources, Some(name)).expect("a scalar")
}

fn assert_found(outer: &str, layers: usize) {
    let (mut sources, root) = source(outer);
    let inner = (0..layers).fold(root, |id, _| unwrap_file(&mut sources, id, "main.tf"));
    let errors = hcl::parse(&sources, inner).errors;
    assert_eq!(errors.len(), 1, "{errors:?}");

    let offset = outer.find(PLANTED_ERROR).expect("the fault");
    let lines: Vec<_> = outer[..offset].split('\n').collect();
    let column = lines[lines.len() - 1].chars().count() + 1;
    let location = sources.locate(errors[0].span());
    assert_eq!((location.line, location.column), (lines.len(), column));
    assert_eq!(sources.slice(location.span), PLANTED_ERROR);
    assert_eq!(location.workspace_file, Some("main.tf"));
    assert_eq!(
        sources.innermost(root, offset),
        (inner, errors[0].span().start())
    );
}

fn faulty_hcl() -> impl Strategy<Value = String> {
    (vec(select(LINES), 0..6), any::<Index>()).prop_map(|(mut lines, at)| {
        lines.insert(at.index(lines.len() + 1), "c { é = [\"\\\\'😀\", ^] }");
        format!("first {{}}\n{}\nlast {{}}", lines.join("\n"))
    })
}

#[test]
fn in_every_style() {
    let inputs = (faulty_hcl(), select(STYLES), select(&["\n", "\r\n"][..]));
    let property = |(text, style, line_end): (String, Style, &str)| {
        assert_found(&wrap(&text, style).replace('\n', line_end), 1);
        Ok(())
    };
    runner(1000).run(&inputs, property).unwrap();
}

#[test]
fn in_a_document_inside_a_document() {
    // These styles keep all white space of the inner document, and therefore its meaning.
    let outer_styles = select(&[Style::Literal, Style::Json, Style::AsciiJson][..]);
    let inputs = (faulty_hcl(), select(STYLES), outer_styles);
    let property = |(text, inner, outer): (String, Style, Style)| {
        assert_found(&wrap(&wrap(&text, inner), outer), 2);
        Ok(())
    };
    runner(500).run(&inputs, property).unwrap();
}

#[test]
fn in_json_inside_an_hcl_string() {
    let quoted = r#"a = "{\"\u00e9\\\"$${\":\n ^}""#;
    let heredoc = "a = <<-E\n  {\"\\\\ $${\":\n    ^}\n  E\n";
    for (text, &style) in [quoted, heredoc]
        .into_iter()
        .zip([&Style::Json, &Style::Literal])
    {
        let outer = wrap(text, style);
        let (mut sources, root) = source(&outer);
        let file = unwrap_file(&mut sources, root, "main.tf");
        let value = hcl::parse(&sources, file).body.attributes.remove(0).value;
        let inner = value.embed(&mut sources, value.as_string().unwrap());
        let location = sources.locate(yaml::parse_json(&sources, inner).unwrap_err().span());
        assert_eq!(Some(location.span.start()), outer.find(PLANTED_ERROR));
        assert_eq!(location.workspace_file, Some("main.tf"));
    }
}

#[test]
fn white_space_maps_to_what_it_follows_and_a_cursor_keeps_its_line() {
    let outer = "file: |\n  a =\n\n  b = 1\n";
    let (mut sources, root) = source(outer);
    let inner = unwrap_file(&mut sources, root, "main.tf");
    let place = |range| {
        let location = sources.locate(Span::new(inner, range));
        (location.line, location.column)
    };
    assert_eq!(place(3..4), (2, 6));
    assert_eq!(place(11..11), (4, 8));
    let empty_line = outer.find("\n\n").unwrap() + 1;
    assert_eq!(sources.innermost(root, empty_line), (inner, 4));
    assert_eq!(sources.innermost(root, 2), (root, 2));
}
