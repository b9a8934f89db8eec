//! Go to definition, and hover.

use super::client::{CURSOR, Editor};
use super::{SHOP, shop_with};

/// [`SHOP`] with a cursor. `marked` is a part of it with the cursor inserted.
fn at(marked: &str) -> String {
    shop_with(&marked.replace(CURSOR, ""), marked)
}

#[test]
fn definition_goes_from_a_name_to_its_declaration_and_then_to_its_section() {
    let mut editor = Editor::start();
    for (from, to) in [
        ("  si‸ze:", "variable ‸\"size\""),
        ("variable \"si‸ze\"", "  ‸size:"),
        ("var.si‸ze", "variable ‸\"size\""),
        ("var.zone‸", "variable ‸\"zone\""),
        ("var.‸cidr", "variable ‸\"cidr\""),
        ("ci‸dr   =", "variable ‸\"cidr\""),
        ("local.na‸me", "  ‸name = \""),
        ("module.n‸et.", "module ‸\"net\""),
        ("net.gate‸way", "output ‸\"gateway\""),
        ("vpc.ma‸in", "‸\"main\""),
        ("ti‸tle:", "output ‸\"title\""),
        ("\"ti‸tle\"", "‸title:"),
    ] {
        let found = editor.ask("definition", &at(from));
        assert_eq!(found["uri"], editor.uri, "{from}");
        let start = editor.bytes(&found["range"]).start;
        assert_eq!(Some(start), at(to).find(CURSOR), "{from}");
    }
    assert!(editor.ask("definition", &at("\"zo‸ne\"")).is_null());
}

#[test]
fn hover_describes_a_name() {
    let mut editor = Editor::with_schema();
    for (marked, word, text) in [
        (
            "var.si‸ze",
            "size",
            "size: number\n\nParameter of type Number, by default 2.\nSize",
        ),
        (
            "var.zo‸ne",
            "zone",
            "zone: any\n\nParameter of type String, required.\n可用区",
        ),
        ("local.‸name", "name", "name: \"商店 🛒 ${var.size}\""),
        ("vpc_‸name", "vpc_name", "vpc_name: string, optional"),
        (
            "\"alicloud_‸vpc",
            "alicloud_vpc",
            "alicloud_vpc: resource of alicloud",
        ),
        (
            "Trans‸form",
            "Transform",
            "Transform\n\nThe engine that runs the Workspace, and its version.",
        ),
    ] {
        let hover = editor.ask("hover", &at(marked));
        assert_eq!(hover["contents"]["value"], text, "{marked}");
        assert_eq!(editor.slice(&hover["range"]), word);
    }
    assert!(editor.ask("hover", &format!("{SHOP}{CURSOR}")).is_null());
}

#[test]
fn hover_hides_a_secret_default() {
    let marked = at("var.si‸ze").replace("Default: 2", "Default: 2\n    NoEcho: true");
    let hover = Editor::start().ask("hover", &marked).to_string();
    assert!(hover.contains("by default ******"), "{hover}");
}
