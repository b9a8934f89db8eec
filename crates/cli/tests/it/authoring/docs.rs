//! The `docs` command.

use crate::harness::{CLEAN, Rostf, template};

#[test]
fn tables_escape_special_characters_and_mask_secrets() {
    let hcl = "variable \"zone\" {}\nvariable \"size\" {}\n\
               variable \"key\" {\n  default = \"hunter2\"\n  sensitive = true\n}\n\
               output \"url\" {\n  value = 1\n  description = \"<b>a|b</b>\\n*c*\"\n}";
    let sections = "\
Description: {en: Web, zh-cn: 网站}
Parameters:
  zone: {Type: String, Label: {en: Zone, zh-cn: 可用区}, AllowedPattern: 'a|`b', MaxLength: 9}
  size: {Type: Number, Default: 2, AllowedValues: [2, 4], MinValue: 1, MaxValue: 8}
";
    let rostf = Rostf::with_files(&[("app.yml", &(template(hcl) + sections))]);
    let expected = r"网站

## Parameters

| Name | Label | Type | Default | Allowed |
| --- | --- | --- | --- | --- |
| `zone` | 可用区 | String | **required** | length at most 9<br>matches `` a\|`b `` |
| `size` |  | Number | `2` | `2`, `4`<br>1 to 8 |
| `key` |  | String | `******` |  |

## Outputs

| Name | Description |
| --- | --- |
| `url` | &lt;b>a\|b&lt;/b><br>\*c\* |
";
    let ran = rostf.line("docs app.yml --language zh-cn").exits(0);
    assert_eq!(ran.stdout, expected);
}

#[test]
fn an_empty_table_is_printed_as_none() {
    let page = "## Parameters\n\nNone.\n\n## Outputs\n\nNone.\n";
    assert_eq!(
        Rostf::with_app(CLEAN).result("docs app.yml")["markdown"],
        page
    );
}
