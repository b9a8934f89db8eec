//! Distinguishes Terraform-type templates from other files.

use super::nested;
use super::sections::{is_terraform_root, mentions_engine};
use crate::diagnostic::DiagnosticSink;

/// Whether a file is intended as a Terraform-type template, or as a native template with nested
/// Terraform-type templates.
///
/// An invalid template counts if it can still be recognized. A text search decides most files
/// without parsing them.
pub fn is_terraform_template(bytes: &[u8]) -> bool {
    // `from_utf8` is several times faster than `from_utf8_lossy` on valid text.
    let mut text = simdutf8::basic::from_utf8(bytes)
        .map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
    if memchr::memchr(0, bytes).is_some() {
        // Removing NUL bytes is enough to recognize a UTF-16 template. The check then reports the
        // encoding.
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
