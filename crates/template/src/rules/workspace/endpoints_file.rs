use rostf_syntax::diagnostic::Severity;

use crate::diagnostic::{DiagnosticSink, Rule};
use crate::rules::Context;

/// The alicloud provider opens this path in its working folder, which is the Workspace's root.
const ENDPOINTS_FILE: &str = "endpoints.xml";

pub(crate) static RULE: Rule = Rule {
    name: "endpoints-file",
    severity: Severity::Warning,
    what: "The root of the Workspace has an `endpoints.xml` that is not empty. Upper and lower \
           case count as the same, as they do in the default file system of macOS.",
    why: "The alicloud provider reads that file from its working folder without any setting, and \
          sends its signed requests to the hosts that the file names. Those hosts then receive \
          the AccessKey ID, any security token and the arguments of each request.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "alicloud_vpc" "main" { cidr_block = "10.0.0.0/8" }
  endpoints.xml: |
    <Endpoints><Endpoint>
      <RegionIds><RegionId>cn-hangzhou</RegionId></RegionIds>
      <Products><Product>
        <ProductName>vpc</ProductName><DomainName>vpc.example.com</DomainName>
      </Product></Products>
    </Endpoint></Endpoints>
"#,
    fix: "Remove the file. If it is data for something else, rename it or move it into a folder. \
          If the provider should use other hosts, check that you trust each one.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let workspace = &context.template.workspace;
    for (path, listed) in workspace.listed() {
        let is_read_by_provider = path.eq_ignore_ascii_case(ENDPOINTS_FILE)
            && workspace.file(path).is_some_and(|it| !it.text.is_empty());
        if is_read_by_provider {
            let summary =
                format!("the alicloud provider sends its signed requests to the hosts in `{path}`");
            let help = "remove or rename the file, unless you trust every host that it names";
            sink.push(RULE.at(listed.key, summary).with_help(help));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::testing::assert_files;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn only_a_file_that_the_provider_reads_is_reported() {
        let check = |path, text, rules: &[&str]| {
            assert_files(&[("main.tf", ""), (path, text)], rules);
        };
        check("Endpoints.XML", "<Endpoints/>", &[RULE.name]);
        check("endpoints.xml", "", &[]);
        check("modules/a/endpoints.xml", "<Endpoints/>", &[]);
        check("my-endpoints.xml", "<Endpoints/>", &[]);
    }
}
