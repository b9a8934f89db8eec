//! Telling Terraform-type templates from the other files of a folder.

use rostf_syntax::yaml::Node;

use super::nested;
use crate::report::Report;

/// Whether a file is meant as a Terraform-type template, or as a native one that nests some.
///
/// A broken template counts as long as it can be recognised. Most files are not parsed for this.
pub fn is_terraform_template(bytes: &[u8]) -> bool {
    let mut text = String::from_utf8_lossy(bytes);
    if text.contains('\0') {
        // Enough to recognise UTF-16, which the check will then name as the fault.
        text = text.replace('\0', "").into();
    }
    let has_format = text.contains("ROSTemplateFormatVersion");
    if !(mentions_engine(&text) || has_format && text.contains("Workspace")) {
        return false;
    }
    if text
        .lines()
        .any(|line| line.starts_with("Transform:") && mentions_engine(line))
    {
        return true;
    }
    let mut report = Report::default();
    match super::load("", bytes, &mut report) {
        Some((_, document)) => {
            is_terraform_root(&document.root)
                || !nested::find(&document, &mut report).is_empty()
                || report.has_ended()
        }
        None => has_format,
    }
}

pub(crate) fn is_terraform_root(root: &Node) -> bool {
    let has = |section| root.get(section).is_some();
    root.get("Transform")
        .and_then(Node::text)
        .is_some_and(mentions_engine)
        || has("Workspace") && (has("ROSTemplateFormatVersion") || has("Transform"))
}

pub(super) fn mentions_engine(text: &str) -> bool {
    text.contains("Aliyun::Terraform") || text.contains("Aliyun::OpenTofu")
}
