//! Random HCL.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

type Text = BoxedStrategy<String>;

fn one_of(choices: &'static [&'static str]) -> Text {
    select(choices).prop_map(str::to_owned).boxed()
}

/// Picks one of `shapes`, and replaces each `@` in it with a text from `inner`.
fn shaped(shapes: &'static [&'static str], inner: Text) -> Text {
    let fill = move |shape: &'static str| {
        vec(inner.clone(), shape.matches('@').count()).prop_map(move |mut fillings| {
            fillings.push(String::new());
            let pairs = shape.split('@').zip(&fillings);
            pairs
                .flat_map(|(piece, filling)| [piece, filling])
                .collect()
        })
    };
    select(shapes).prop_flat_map(fill).boxed()
}

fn joined(piece: Text, most: usize, separator: &'static str) -> Text {
    vec(piece, 0..=most)
        .prop_map(move |pieces| pieces.join(separator))
        .boxed()
}

/// The inside of a heredoc whose marker is `E`.
fn heredoc_text() -> Text {
    let piece = one_of(&[
        "a",
        "é",
        " ",
        "  ",
        "    ",
        "\t",
        "\u{3000}",
        "\n",
        "\n",
        "\n  ",
        "\n    ",
        "\r\n",
        "E.",
        "E x",
        "$",
        "%",
        "$${",
        "%%{",
        "{",
        "}",
        "~",
        "\\",
        "\\n",
        "\"",
        "#",
        "/*",
        "${1}",
        "${~ 1}",
        "${1 ~}",
        "${\n\"x\"\n}",
    ]);
    let directives = &[
        "@%{ if true }@%{ else }@%{ endif }@",
        "@%{~ if false ~}@%{~ else ~}@%{~ endif ~}@",
        "@%{ for x in [1, 2] ~}@${x}@%{~ endfor }@",
    ];
    prop_oneof![
        joined(piece.clone(), 12, ""),
        shaped(directives, joined(piece, 3, ""))
    ]
    .boxed()
}

/// Quoted strings and heredocs that try escapes, strip markers and indentation.
pub(super) fn template() -> Text {
    let piece = one_of(&[
        "a",
        " ",
        "$",
        "%",
        "$${",
        "%%{",
        "{",
        "}",
        "~",
        "\\\\",
        "\\n",
        "\\\"",
        "\\u0301",
        "\\u0024",
        "\\U0001F600",
        "${1}",
        "${~ true}",
        "${\" b \" ~}",
        "${\"\"}",
    ]);
    prop_oneof![
        shaped(&["\"@\""], joined(piece, 6, "")),
        shaped(
            &["<<E\n@\nE\n", "<<-E\n@\n  E\n", "<<-E\n  @\nE \n"],
            heredoc_text()
        ),
    ]
    .boxed()
}

/// A number. Fractions are sums of powers of two, on which binary and decimal arithmetic agree.
/// Large numbers are ones that a float cannot hold exactly, because Terraform 1.5 rounds the
/// others, such as 2^65, to 17 digits when it prints them.
fn number() -> Text {
    let shapes = &[
        "@ + @",
        "@ - @",
        "@ * @ + @",
        "@ / 4",
        "@ % 3",
        "-@",
        "(@)",
        "[@, @][1]",
        "(@ < @ ? @ : @)",
        "(@ >= @ == true || !false && @ != @ ? 1 : 2)",
    ];
    one_of(&[
        "1",
        "2",
        "7",
        "007",
        "0.5",
        "2.25",
        "1e2",
        "1.E1",
        "\"3\"",
        "12345678901234567890123",
    ])
    .prop_recursive(2, 8, 3, move |inner| shaped(shapes, inner))
    .boxed()
}

/// Tuples and objects of plain values.
pub(super) fn data() -> Text {
    let shapes = &[
        "[@]",
        "[@, @]",
        "[@, @, @]",
        "{a = @}",
        "{a = @, b = @}",
        "{b = @, c = @}",
    ];
    one_of(&[
        "1", "2.50", "\"1\"", "\"x\"", "\"true\"", "true", "null", "[]", "{}",
    ])
    .prop_recursive(2, 8, 3, move |inner| shaped(shapes, inner))
    .boxed()
}

/// Expressions with no free variable. Some have no value.
pub(super) fn constant() -> Text {
    let shapes = &[
        "[@, @]",
        "[\n@, # c\n@,\n]",
        "{a = @, b : @}",
        "{\n\"a\" = @\na = @\n}",
        "{(@) = @}",
        "(@)",
        "(@)[0]",
        "(@).a",
        "(@)[\"a\"]",
        "(@)[*]",
        "(@)[*].a",
        "(@).*.a[0]",
        "([@]).0",
        "\"${@}\"",
        "\"<${@}>\"",
        "((@) == (@))",
        "!(@)",
        "[for x in @ : x]",
        "[for k, v in @ : [k, v] if k != 0]",
        "{for k, v in @ : k => @}",
        "{for v in [@, @] : \"k\" => v...}",
        "\"%{ for v in @ }${v},%{ endfor }\"",
    ];
    let choice = shaped(&["(true ? @ : @)", "(false ? @ : @)"], data());
    prop_oneof![number(), data(), choice]
        .prop_recursive(2, 8, 2, move |inner| shaped(shapes, inner))
        .boxed()
}

pub(super) fn type_constraint() -> Text {
    let shapes = &[
        "list(@)",
        "set(@)",
        "map(@)",
        "tuple([@, @])",
        "object({a = @})",
        "object({a = @, b = optional(@)})",
        "object({a = optional(string, 1), b = optional(@)})",
    ];
    one_of(&["string", "string", "number", "bool", "any", "any"])
        .prop_recursive(2, 4, 2, move |inner| shaped(shapes, inner))
        .boxed()
}

/// Well-formed files.
fn body() -> Text {
    let shapes = &[
        "f(@, @)",
        "f(\n@...\n)",
        "a.b[@].c",
        "a.*.b.0",
        "a[*].b",
        "@ ? @ : @",
        "@ && !@",
        "[@]",
        "{ é-1 = @ }",
        "\"a${@}\"",
        "(\n@ /* c */\n)",
        "{\nfor k in @ :\nk => @\n}",
    ];
    let simple = one_of(&["a", "1", "1.5e3", "\"s\"", "null"]);
    let expression = prop_oneof![3 => simple, 1 => template(), 1 => constant()].prop_recursive(
        2,
        4,
        2,
        move |inner| shaped(shapes, inner),
    );
    let items = &[
        "a = @\n",
        "a = @ // c\nb = @\r\n",
        "one { a = @ }\n",
        "/* c */ a = @",
    ];
    let blocks = &[
        "b {\n@}\n",
        "b \"l\" m {\n@\n}\nc {}\n",
        "b { # c\n@}\nb {\n@}",
    ];
    shaped(items, expression.boxed())
        .prop_recursive(2, 3, 2, move |inner| shaped(blocks, inner))
        .boxed()
}

/// Files with up to two small edits, which often break them and often do not.
pub(super) fn damaged_file() -> Text {
    let insert = one_of(&[
        "", "", "", "\n", "\n", "\r", " ", "\"", "\\", "{", "}", "[", "]", "(", ")", ",", ".",
        "...", "*", "=", "=>", ":", "?", "-", "$", "${", "%{", "~", "#", "/*", "*/", "<<E\n", "E",
        "\nE\n", "0", "e", "for ", " if ", "\u{feff}", "\u{a0}", ";",
    ]);
    (body(), vec((any::<Index>(), 0..2_usize, insert), 0..=2))
        .prop_map(|(mut text, edits)| {
            for (at, removed, insert) in edits {
                let start = text.floor_char_boundary(at.index(text.len() + 1));
                let end = text.ceil_char_boundary(start + removed);
                text.replace_range(start..end, &insert);
            }
            text
        })
        .boxed()
}
