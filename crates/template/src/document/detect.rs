//! Telling Terraform-type templates from the other files of a folder.

use super::nested;
use super::sections::{is_terraform_root, mentions_engine};
use crate::diagnostic::DiagnosticSink;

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
    let mut sink = DiagnosticSink::default();
    match super::load("", bytes, &mut sink) {
        Some((_, document)) => {
            is_terraform_root(&document.root)
                || !nested::find(&document, &mut sink).is_empty()
                || sink.has_fatal()
        }
        None => has_format,
    }
}
