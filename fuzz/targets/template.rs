//! Checks that any input is checked without a panic, and compiles if and only if the check finds no
//! error.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rostf_template::{FileAnalysis, Policy, check};

fuzz_target!(|bytes: &[u8]| {
    let policy = Policy::default();
    // `FileAnalysis` also looks for templates nested in a native template.
    let file_analysis = FileAnalysis::of_document("template.yml", bytes, &policy);
    file_analysis.diagnostics().to_string();

    let analysis = check("template.yml", bytes, &policy);
    let diagnostics = analysis.diagnostics();
    for label in diagnostics.iter().flat_map(|diagnostic| &diagnostic.labels) {
        let location = diagnostics.sources().locate(label.span);
        assert!(location.text.get(location.span.range()).is_some());
    }
    let has_errors = diagnostics.has_errors();
    assert_eq!(analysis.compile().is_err(), has_errors);
});
