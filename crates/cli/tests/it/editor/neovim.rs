//! The language server in Neovim, with the configuration from the manual.

use std::fs;

use rostf_testbed::{conda_env, require};
use serde_json::json;

use super::{SHOP, shop_with};
use crate::harness::{Ran, Rostf, path_with_rostf, repository};

#[test]
fn neovim_shows_an_error_in_embedded_hcl_and_completes_a_variable() {
    let neovim = require!(conda_env("neovim", &["nvim=0.12.2"])).join("bin/nvim");
    let mut rostf = Rostf::new().with_env("PATH", path_with_rostf());
    for kind in ["CONFIG", "DATA", "STATE", "CACHE"] {
        let folder = rostf.path(kind);
        rostf = rostf.with_env(&format!("XDG_{kind}_HOME"), folder);
    }
    let manual = fs::read_to_string(repository("docs/editors.md")).unwrap();
    let set_up = manual.split("```").find_map(|it| it.strip_prefix("lua"));
    rostf.write("init.lua", set_up.unwrap());
    rostf.write("user.lua", include_str!("user.lua"));
    let file = rostf.write("app.yml", shop_with("${var.size}", "${var.sise}"));

    let arguments = [
        "--headless",
        "-n",
        "-u",
        "init.lua",
        "app.yml",
        "-S",
        "user.lua",
    ];
    let ran = Ran::of(rostf.program(neovim).args(arguments)).exits(0);
    let seen = json!({ "code": "undeclared", "line": 14, "underlined": "sise" });
    assert_eq!(ran.json(), seen);
    assert_eq!(fs::read_to_string(file).unwrap(), SHOP);
}
